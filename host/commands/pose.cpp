#include "sinew/animate.hpp"

#include "animation/clip_builder.hpp"
#include "commands/job.hpp"
#include "commands/options/table.hpp"

namespace sinew {

Report pose(const std::filesystem::path& rigged, const std::filesystem::path& pose_file,
            const std::filesystem::path& output, const PoseFileOptions& options) {
    Job job("pose", rigged, output, options.run, options.files);
    return job.run([&] {
        options::validate(options);
        job.will_deliver(options.delivery);
        job.will_read(pose_file);
        ClipBuilder builder(job.context, job.read_input(), {.frame_rate = options.frame_rate});
        job.context.stage("clips", [&] { builder.pose(pose_file); });
        job.describe(builder.rig());
        job.report.clips = builder.names();
        job.write_output([&] { return builder.finish(); });
    });
}

}  // namespace sinew
