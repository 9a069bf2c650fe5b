#include "tools/farm/asset_route.hpp"

#include <algorithm>
#include <chrono>

#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "io/refusal.hpp"
#include "sinew/rig.hpp"
#include "sinew/survey.hpp"
#include "tools/common/request.hpp"
#include "tools/farm/batch_assets.hpp"

namespace sinew::farm {
namespace {

fs::path input_of(const Json& task) {
    return path_in(task["root"]) / path_in(task["name"]);
}

/// From the input's folder, so that a library may move.
std::string source_name(const Json& task, const fs::path& file) {
    return text_of(fs::absolute(file).lexically_normal().lexically_relative(input_of(task).parent_path()));
}

void add_sources(Json& read, const Json& task, const std::vector<fs::path>& files) {
    for (const fs::path& file : files) {
        if (const std::string name = source_name(task, file); !read.contains(name)) read[name] = file_hash(file);
    }
}

bool hashes_match(const Json& hashes, const fs::path& folder) {
    for (auto file = hashes.begin(); file != hashes.end(); ++file) {
        if (*file != file_hash((folder / path_in(file.key())).lexically_normal())) return false;
    }
    return true;
}

Json options_among(const options::Options& wanted, const Json& options) {
    Json taken = Json::object();
    for (const options::Option& option : wanted) {
        if (options.contains(option.key())) taken[option.key()] = options[option.key()];
    }
    return taken;
}

Json taken_by(const std::string& command, const Json& options) {
    return options_among(tools::request_options(command), options);
}

Json delivery_options(const Json& options) {
    DeliveryOptions unused;
    return options_among(options::options_of(unused), options);
}

void append_new(Json& list, const Json& more) {
    for (const Json& item : more) {
        if (std::find(list.begin(), list.end(), item) == list.end()) list.push_back(item);
    }
}

/// One asset's way through the jobs.
class Route {
public:
    Route(const Json& task, CardLink& card)
        : task_(task), options_(task["options"]), input_(input_of(task)), card_(card) {
        run_["threads"] = task["threads"];
    }

    [[nodiscard]] Survey inspect(const fs::path& model) const {
        SurveyOptions options{.threads = task_["threads"].get<int>()};
        for (const Json& folder : options_.value("textures", Json::array())) {
            options.texture_folders.push_back(path_in(folder));
        }
        return survey(model, options);
    }

    [[nodiscard]] bool keeps_skin(const Survey& found) const {
        if (found.joints == 0 || options_.value("replace", Json()) == true) return false;
        RigOptions briefed;
        for (const Json& brief : options_.value("brief", Json::array())) apply_brief(path_in(brief), briefed);
        return !briefed.replace;
    }

    Json check() { return run("check", taken_by("check", options_), "input", input_, {}); }

    /// Each returns the report. This one throws `ErrorKind::nothing_to_rig` for what is to be skipped.
    Json rig(const fs::path& output) {
        try {
            return run("rig", options_, "input", input_, output);
        } catch (const Error& error) {
            const bool stated = error.kind() == ErrorKind::bad_input && briefed().value("plan", Json()) == "mechanical";
            if (!stated && (error.kind() != ErrorKind::nothing_to_rig || check()["plan"] != "mechanical")) throw;
        }
        // The rest of the options are meant for the batch's creatures.
        Json options = delivery_options(options_);
        options.update(taken_by("check", options_));
        if (briefed().value("plan", Json()) == "mechanical") options["brief"].push_back(text_of(brief_beside(input_)));
        options["plan"] = "mechanical";
        options["replace"] = true;
        return run("rig", options, "input", input_, output);
    }

    Json test_and_keep(const Survey& found, const fs::path& output) {
        const fs::path bound = output.parent_path() / ".bound.glb", repaired = output.parent_path() / ".repaired.glb";
        Json options = options_;
        fs::path model = input_;
        // A brief that says so is about the asset's own rig. Any other may be meant for a bare mesh of the same name.
        if (const Json edits = briefed(); edits.value("replace", Json()) == false) {
            options.update(edits);
            if (rebind(edits, bound)) {
                model = bound;
                options["poses_from"] = text_of(input_);
            }
        }
        const bool repairs = !options.value("repair", Json()).empty() || options.value("test_clip", Json()) == true;
        Json report = run("test", taken_by("test", options), "rigged", model, repairs ? repaired : fs::path());
        if (repairs) model = repaired;

        // As in `rig`, the clips are meant for the batch's creatures.
        const bool animates =
            !options_.value("clip", Json()).empty() && report["plan"] != "mechanical" && report["plan"] != "none";
        if (!animates && delivery_options(options_).empty() && model == input_ && found.sources.size() == 1 &&
            input_.extension() == output.extension()) {
            write_file(output, read_file(input_).data);
        } else {
            const char* command = animates ? "animate" : "convert";
            const Json written =
                run(command, taken_by(command, options_), animates ? "rigged" : "input", model, output);
            for (const char* key : {"profile", "changes", "joints"}) report[key] = written[key];
            if (animates) {
                for (const char* key : {"clips", "warnings"}) append_new(report[key], written[key]);
            }
        }
        for (const fs::path& step : {bound, repaired}) {
            std::erase(sources, step);
            fs::remove(step);
        }
        return report;
    }

    std::vector<fs::path> sources;  ///< Of the jobs so far.

private:
    /// The members of the brief beside the input.
    [[nodiscard]] Json briefed() const {
        const fs::path file = brief_beside(input_);
        return file.empty() ? Json::object() : read_brief(file);
    }

    /// Returns false, and writes nothing, if the brief leaves the joints and the weights as they are.
    bool rebind(const Json& brief, const fs::path& output) {
        const auto states = [&](const char* key) { return !brief.value(key, Json()).empty(); };
        if (!states("landmarks") && !states("rigid") && !states("method")) return false;
        Json options = taken_by("bind", brief);
        options["local"] = !states("method");
        if (options_.contains("textures")) options["textures"] = options_["textures"];
        run("bind", options, "input", input_, output);
        return true;
    }

    Json run(const char* command, Json request, const char* input_key, const fs::path& input, const fs::path& output) {
        request.update(run_);
        request["command"] = command;
        request[input_key] = text_of(input);
        if (!output.empty()) request["output"] = text_of(output);
        const options::Result result =
            tools::run_request(request.dump(), {.many_jobs = task_.value("many_jobs", false), .shared_card = &card_});
        if (const auto* report = std::get_if<Report>(&result)) {
            sources.insert(sources.end(), report->sources.begin(), report->sources.end());
        }
        return Json::parse(tools::json_of(result));
    }

    const Json &task_, &options_;
    fs::path input_;
    CardLink& card_;
    Json run_;
};

Json result_of_report(const Json& task, const Json& report) {
    const Json findings = report.value("findings", Json::array());
    const Json& warnings = report["warnings"];
    std::string reason = warnings.empty() ? "" : warnings[0];
    if (!findings.empty()) {
        const Json& worst = findings[0];
        reason = worst.value("symptom", "") + " at " + worst.value("joint", "") + ": " + worst.value("description", "");
    }
    std::size_t failures = 0;
    for (const Json& finding : findings) failures += finding["severity"] == "fail" ? 1 : 0;
    Json result = empty_result(task["name"], failures > 0 ? "fail" : (reason.empty() ? "pass" : "warn"), reason);
    result["route"] = report["command"] == "test" ? "test" : (report["plan"] == "mechanical" ? "mechanism" : "rig");
    result["output"] = task["output"];
    result["plan"] = report["plan"];
    result["joints"] = report["joints"].size();
    result["confidence"] = report.value("confidence", Json());
    result["failures"] = failures;
    result["warnings"] = findings.size() - failures + warnings.size();
    return result;
}

/// Fills the staging folder, and returns the record's "result".
Json work_on(const Json& task, Route& route, const Survey& found) {
    const fs::path staging = path_in(task["staging"]), output = staging / path_in(task["output"]).filename();
    const auto write_beside = [&](const char* ending, const std::string& content) {
        write_file(output.string() + ending, content);
        return task["output"].get<std::string>() + ending;
    };
    Json result;
    std::string thumbnail = found.thumbnail;
    try {
        const bool kept = route.keeps_skin(found);
        Json report = kept ? route.test_and_keep(found, output) : route.rig(output);
        // Without these, the same assets give the same bytes. The journal has the time.
        for (const char* key : {"seconds", "stages", "threads"}) report.erase(key);
        report["input"] = task["name"];
        report["output"] = task["output"];
        result = result_of_report(task, report);
        result["report"] = write_beside(".json", report.dump(1) + "\n");
        if (!kept && (output.extension() == ".glb" || output.extension() == ".gltf" || output.extension() == ".vrm")) {
            thumbnail = route.inspect(output).thumbnail;
        }
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::nothing_to_rig) throw;
        result = empty_result(task["name"], "skipped", "T" + tools::text_from_bytes(error.cause().substr(1)) + ".");
        result["plan"] = "none";
    }
    result["triangles"] = found.triangles;
    result["thumbnail"] = write_beside(".png", thumbnail);
    return result;
}

Json estimate_for(Route& route, const fs::path& input) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    const auto seconds = [&] { return std::chrono::duration<double>(Clock::now() - start).count(); };
    Json estimate;
    try {
        const Survey found = route.inspect(input);
        const double survey_seconds = seconds();
        const Json checked = route.check();
        const Json& plan = checked["plan"];
        const bool kept = route.keeps_skin(found), non_creature = !kept && (plan == "none" || plan == "mechanical");
        estimate["route"] = kept ? "test" : (plan == "none" ? "skip" : (non_creature ? "mechanism" : "rig"));
        // A creature is surveyed before and after. Anything else is refused by `rig`, and then checked.
        estimate["seconds"] =
            non_creature ? 2 * seconds() : 2 * survey_seconds + checked["estimate"]["seconds"].get<double>();
        estimate["bytes"] = checked["estimate"]["bytes"];
    } catch (const Error&) {
        estimate["route"] = "error";
        estimate["seconds"] = seconds();
    }
    return estimate;
}

/// A reader that warned may have missed a texture, which may have come since.
bool has_new_sources(const Json& task, const Route& route) {
    try {
        return std::ranges::any_of(route.inspect(input_of(task)).sources, [&](const fs::path& file) {
            return !task["previous"]["read"].contains(source_name(task, file));
        });
    } catch (const Error&) {
        return true;
    }
}

Json record_of(const Json& task, Route& route, const ProgressCallback& on_progress) {
    const fs::path input = input_of(task), staging = path_in(task["staging"]);
    std::error_code failure;
    const auto clear_staging = [&] {
        fs::remove_all(staging, failure);
        if (fs::create_directory(staging, failure); failure) refuse_write(staging, failure);
    };
    clear_staging();
    Json record;
    // Hashed before the work, so that a change during it is seen next time.
    record["read"] = named_files(task);
    try {
        if (fs::equivalent(input, path_in(task["folder"]) / path_in(task["output"]), failure)) {
            refuse_input("", "its output would overwrite it", "Write to another folder.");
        }
        check_format(input);
        const Survey found = route.inspect(input);
        add_sources(record["read"], task, found.sources);
        on_progress({record["read"].dump()});
        record["result"] = work_on(task, route, found);
        add_sources(record["read"], task, route.sources);
        if (!found.warnings.empty()) record["again"] = "read";
    } catch (const Error& error) {
        if (is_disk_failure(error) || error.kind() == ErrorKind::backend) throw;
        clear_staging();
        record["result"] = failed_result(task, error);
        if (has_readable_export(input)) record["result"]["status"] = "skipped";
        record["again"] = "work";  // A refusal is quick, and its cause may lie in a file that was never opened.
    } catch (const std::exception& error) {
        clear_staging();
        record["result"] = failed_result(task, {ErrorKind::internal, "", error.what(), "Please report this fault."});
        record["again"] = "work";
    }
    record["wrote"] = Json::object();
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(staging)) {
        if (entry.is_regular_file())
            record["wrote"][text_of(entry.path().lexically_relative(staging))] = file_hash(entry);
    }
    return record;
}

Json answer_to(const Json& task, const ProgressCallback& on_progress, CardLink& card) {
    Route route(task, card);
    const Json previous = task.value("previous", Json());
    const bool unchanged = is_unchanged(task);
    if (task["mode"] == "verify") return unchanged ? Json() : Json::object();
    const std::string again = unchanged ? previous.value("again", "") : "work";
    if (again.empty() || (again == "read" && !has_new_sources(task, route))) return {};
    if (task["mode"] == "probe") return Json::object();
    if (task["mode"] == "estimate") return estimate_for(route, input_of(task));
    const Json record = record_of(task, route, on_progress);
    const bool same_refusal =
        unchanged && previous.value("again", "") == "work" && record["result"] == previous["result"];
    return same_refusal ? Json() : record;
}

}  // namespace

std::string do_asset(const std::string& task_text, const ProgressCallback& on_progress, CardLink& card) {
    try {
        return answer_to(Json::parse(task_text), on_progress, card).dump();
    } catch (const Error& error) {
        return tools::error_reply(error);
    }
}

bool is_unchanged(const Json& task) {
    if (!task.contains("previous")) return false;
    Json outputs = task["previous"]["wrote"];
    outputs.update(task["previous"].value("edited", Json::object()));
    return hashes_match(task["previous"]["read"], input_of(task).parent_path()) &&
           hashes_match(outputs, (path_in(task["folder"]) / path_in(task["output"])).parent_path());
}

Json named_files(const Json& task) {
    std::vector<fs::path> files{input_of(task)};
    for (const Json& value : task["options"]) {
        for (const Json& word : value) {
            if (word.is_string() && path_in(word).is_absolute()) files.push_back(path_in(word));
        }
    }
    Json read = Json::object();
    add_sources(read, task, files);
    return read;
}

Json empty_result(const Json& input, const char* status, const std::string& reason) {
    Json result;
    for (const char* key : {"route", "output", "report", "thumbnail", "plan"}) result[key] = "";
    for (const char* key : {"triangles", "joints", "failures", "warnings"}) result[key] = 0;
    result["input"] = input;
    result["status"] = status;
    result["reason"] = reason;
    return result;
}

Json failed_result(const Json& task, const Error& error) {
    const bool other_file = !error.file().empty() && error.file() != input_of(task);
    std::string reason = (other_file ? fs::path(error.file()).filename().string() + ": " : "") + error.cause();
    if (!other_file && !reason.empty())
        reason[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(reason[0])));
    return empty_result(task["name"], "error", tools::text_from_bytes(reason + ". " + error.remedy()));
}

}  // namespace sinew::farm
