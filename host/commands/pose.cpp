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
        Export posed{.asset = job.context.stage("write", [&] { return builder.finish(); }), .clips = builder.names()};
        posed.describe(builder.rig());
        return job.report(job.write_output(std::move(posed)));
    });
}

}  // namespace sinew
