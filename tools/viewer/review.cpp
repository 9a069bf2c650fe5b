#include "tools/viewer/review.hpp"

#include "io/encodings.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "io/refusal.hpp"
#include "sinew/check.hpp"
#include "sinew/test.hpp"
#include "tools/common/text.hpp"
#include "tools/server/http.hpp"
#include "tools/viewer/page.hpp"

namespace sinew::viewer {
namespace {

/// The paths on this machine are nothing to a colleague.
Json without_paths(const std::string& document) {
    Json json = Json::parse(document);
    json.erase("input");
    json.erase("output");
    return json;
}

/// Empty where the job refuses the model as it is, which is an answer here: it has no skin, say, or no surface.
template <typename Job>
Json unless_refused(const Job& job) {
    try {
        return without_paths(to_json(job()));
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::bad_input || farm::is_disk_failure(error)) throw;
        return {};
    }
}

}  // namespace

void write_review(const fs::path& model, const fs::path& output, const ConvertOptions& options) {
    const std::string ending = lower_case(output.extension());
    if (ending != ".html" && ending != ".htm") {
        refuse_input(output, "a review is a web page", "Give it a name that ends in .html.");
    }
    const ScratchFolder scratch;
    const fs::path plain = scratch.path() / "plain.glb", posed = scratch.path() / "posed.glb";
    const Report read = convert(model, plain, options);
    check_output(output, read.sources);
    tools::print_list("Warning ", read.warnings);

    // A mechanism, or a skin that is too broken to pose, takes no test clip.
    const TestOptions with_clip{.run = options.run, .proof = {.test_clip = true}, .output = posed};
    Json report = unless_refused([&] { return test_rig(plain, with_clip); });
    const fs::path& shown = report.is_null() ? plain : posed;
    if (report.is_null()) report = unless_refused([&] { return test_rig(plain, {.run = options.run}); });

    Json review;
    review["format"] = "sinew-review/1";
    review["name"] = tools::printable(model.filename().native());
    review["check"] = unless_refused([&] { return check(plain, {.run = options.run}); });
    Json& side = review["sides"][0];
    side["label"] = "";
    side["model"] = to_base64(read_file(shown).data);
    side["report"] = report;
    write_file(output, page_with(review));
}

}  // namespace sinew::viewer
