#include <algorithm>
#include <cstdio>
#include <memory>

#include "sinew/animate.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/job_runner.hpp"

namespace sinew::cli {
namespace {

/// Commas part clips, unless the whole word names a file.
void add_clips(std::vector<std::string>& clips, const std::string& word) {
    std::error_code ignored;
    const bool whole = std::filesystem::exists(word, ignored);
    for (std::size_t start = 0; start < word.size();) {
        const std::size_t end = whole ? word.size() : std::min(word.find(',', start), word.size());
        if (end > start) clips.push_back(word.substr(start, end - start));
        start = end + 1;
    }
}

void declare_frame_rate(Arguments& arguments, double& frame_rate) {
    arguments.number("--fps", frame_rate, 1, 240, "Keys a second in a clip, 1 to 240 (default: 30)");
}

}  // namespace

void declare_options(Arguments& arguments, ClipOptions& options) {
    arguments.each(
        "--clip,--clips", "NAME|FILE", [&options](const std::string& word) { add_clips(options.clips, word); },
        "Clips to make, such as idle,walk, or BVH, glTF or FBX files or folders to retarget; may be repeated");
    arguments.each(
        "--take", "NAME", [&options](const std::string& word) { options.takes.push_back(word); },
        "Use only this clip of the files; may be repeated");
    arguments.file("--map", options.map, "Say which of the files' bones is which");
    arguments.number("--speed", options.speed, 0.05, 20, "Times the clip's natural pace (default: 1)");
    declare_frame_rate(arguments, options.frame_rate);
    arguments.flag("--root-motion", options.root_motion, "Let clips travel, rather than stay in place");
}

Action animate_command(Arguments& arguments) {
    struct Animate : Request<AnimateOptions> {
        bool list = false;
    };
    const auto request = std::make_shared<Animate>();
    arguments.required_file("rigged", request->models.input, "A skinned model, from sinew or from any other tool");
    arguments.file("-o,--output", request->models.output, "The model to write, with the clips");
    arguments.flag("--list", request->list, "Print the clips that can be made for it, and write nothing");
    declare_options(arguments, request->options.motion);
    declare_options(arguments, request->options.delivery);
    declare_options(arguments, request->options.files);
    declare_options(arguments, request->options.run);
    return [request] {
        if (request->list) {
            for (const std::string& name : list_clips(request->models.input)) std::puts(name.c_str());
            return Status::done;
        }
        return run_job(request->options.run,
                       [&] { return animate(request->models.input, request->models.output, request->options); });
    };
}

Action pose_command(Arguments& arguments) {
    struct Posing : Request<PoseFileOptions> {
        std::filesystem::path file;
    };
    const auto request = std::make_shared<Posing>();
    arguments.required_file("rigged", request->models.input, "A skinned model, from sinew or from any other tool");
    arguments.required_file("pose", request->file, "A .json file of angles and targets");
    arguments.required_file("-o,--output", request->models.output, "The model to write, with the pose as a clip");
    declare_frame_rate(arguments, request->options.frame_rate);
    declare_options(arguments, request->options.delivery);
    declare_options(arguments, request->options.files);
    declare_options(arguments, request->options.run);
    return [request] {
        return run_job(request->options.run, [&] {
            return pose(request->models.input, request->file, request->models.output, request->options);
        });
    };
}

}  // namespace sinew::cli
