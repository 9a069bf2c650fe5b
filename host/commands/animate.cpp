#include "sinew/animate.hpp"

#include "animation/generate/clip_table.hpp"
#include "animation/retarget/bind_pose.hpp"
#include "commands/clip_requests.hpp"
#include "commands/options/table.hpp"
#include "io/gltf/skin/mechanism_notes.hpp"
#include "io/gltf/skin/skeleton_copies.hpp"

namespace sinew {

std::vector<std::string> list_clips(const std::filesystem::path& rigged) {
    Job job("animate", rigged, {}, {.backend = BackendChoice::cpu}, {});
    Plan plan = Plan::mechanical;
    job.run([&] {
        const Asset asset = job.read_input().asset;
        if (is_mechanism(asset)) return;
        const Asset standing = motion::in_bind_pose(with_one_skeleton(asset)).asset;
        plan = read_rig(job.context, model_of(job.context, standing)).plan;
    });
    return plan == Plan::mechanical ? std::vector<std::string>{"operate"} : motion::clips_of_plan(plan);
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
        const AnimatedAsset animated = with_requested_clips(job, job.read_input(), options.motion);
        job.describe(animated.rig);
        job.report.clips = animated.clips;
        job.write_output([&] { return animated.asset; });
    });
}

}  // namespace sinew
