#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <memory>

#include "sinew/check.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/job_runner.hpp"
#include "tools/cli/request.hpp"
#include "tools/cli/terminal.hpp"

namespace sinew::cli {
namespace {

struct CheckRequest {
    std::filesystem::path input;
    CheckOptions options;
    bool json = false;
};

template <typename... Numbers>
std::string in_digits(const char* format, Numbers... numbers) {
    std::array<char, 128> text{};
    std::snprintf(text.data(), text.size(), format, static_cast<double>(numbers)...);
    return text.data();
}

void print_checkup(const Checkup& checkup) {
    print_line("Read    ", checkup.input.string() + ": " + counted(checkup.triangles, "triangle") + ", " +
                               counted(checkup.shells, "shell") + ", " + counted(checkup.materials.size(), "material"));
    print_line("Plan    ", checkup.plan + in_digits(", %.0f%% sure: ", 100 * checkup.confidence) + checkup.reason);
    std::string shape = in_digits("%.3g wide, %.3g high, %.3g deep; %.0f%% symmetric", checkup.size.x, checkup.size.y,
                                  checkup.size.z, 100 * checkup.symmetry);
    if (checkup.plan == "biped") shape += "; pose: " + checkup.pose;
    print_line("Shape   ", shape);
    for (const Finding& finding : checkup.findings) {
        constexpr std::array labels = {"Note    ", "Warning ", "Error   "};
        // What lies on a plane of the world is there but for rounding.
        const float least = 1e-3F * std::max({checkup.size.x, checkup.size.y, checkup.size.z});
        const auto tidy = [least](float value) { return std::abs(value) < least ? 0 : value; };
        const Vec3 at{tidy(finding.position.x), tidy(finding.position.y), tidy(finding.position.z)};
        const bool whole = finding.place == "the whole model";
        const std::string place = whole ? "" : finding.place + in_digits(" (%.3g, %.3g, %.3g): ", at.x, at.y, at.z);
        print_line(labels[static_cast<int>(finding.severity)], place + finding.message);
        print_line("        ", finding.remedy);
    }
    if (checkup.plan == "none") return;
    print_line("Rig     ", counted(checkup.joints, "joint") + in_digits(", in about %.2f s and %.0f MB",
                                                                        checkup.rig_seconds, checkup.rig_bytes / 1e6));
}

}  // namespace

Action check_command(Arguments& arguments) {
    const auto request = std::make_shared<CheckRequest>();
    arguments.required_file("input", request->input, "The model, in any format that rig reads");
    arguments.flag("--json", request->json, "Print the answer as JSON on stdout");
    declare_options(arguments, request->options.body);
    arguments.folders("--textures", request->options.texture_folders, "Also look for textures here; may be repeated");
    declare_options(arguments, request->options.run);
    return [request] {
        Checkup checkup;
        with_progress(request->options.run, [&] { checkup = check(request->input, request->options); });
        if (Caller* caller = current_caller()) {
            caller->document = to_json(checkup);
        } else if (request->json) {
            std::fputs(to_json(checkup).c_str(), stdout);
        } else {
            print_checkup(checkup);
        }
        return checkup.plan == "none" ? Status::nothing_to_rig : Status::done;
    };
}

}  // namespace sinew::cli
