#include "sinew/animate.hpp"

#include "animation/clip_builder.hpp"
#include "commands/job_inputs.hpp"
#include "commands/options/table.hpp"
#include "io/gltf/skin/mechanism_notes.hpp"

namespace sinew {

std::vector<std::string> list_clips(const std::filesystem::path& rigged) {
    Job job("animate", rigged, {}, {.backend = BackendChoice::cpu}, {});
    return job.run([&] {
        const Model model = job.read_input();
        if (is_mechanism(model.asset)) return std::vector<std::string>{"operate"};
        return ClipBuilder(job.context, model, {}).fitting_clips();
    });
}

Report animate(const std::filesystem::path& rigged, const std::filesystem::path& output,
               const AnimateOptions& options) {
    Job job("animate", rigged, output, options.run, options.files);
    return job.run([&] {
        options::validate(options);
        if (options.motion.clips.empty()) {
            job.context.refuse("no clip was named", "Add --clip NAME or --clip FILE. --list shows the names.");
        }
        if (output.empty()) job.context.refuse("no output was named", "Add -o FILE.");
        job.will_deliver(options.delivery);
        will_read_clips(job, options.motion);
        return job.report(job.write_output(with_requested_clips(job, job.read_input(), options.motion)));
    });
}

Report pose(const std::filesystem::path& rigged, const std::filesystem::path& pose_file,
            const std::filesystem::path& output, const PoseFileOptions& options) {
    Job job("pose", rigged, output, options.run, options.files);
    return job.run([&] {
        options::validate(options);
        job.will_deliver(options.delivery);
        job.will_read(pose_file);
        ClipBuilder builder(job.context, job.read_input(), {.frame_rate = options.frame_rate});
        job.context.stage("clips", [&] { builder.pose(pose_file); });
        Export posed{.asset = job.context.stage("write", [&] { return builder.finish(); }), .clips = builder.names()};
        posed.describe(builder.rig());
        return job.report(job.write_output(std::move(posed)));
    });
}

}  // namespace sinew
