// The job `pose`.
#include <algorithm>
#include <cmath>

#include "animation/retarget/bind_pose.hpp"
#include "commands/motion_files.hpp"
#include "commands/motion_stages.hpp"
#include "commands/options/table.hpp"
#include "core/box.hpp"
#include "io/gltf/skin/skeleton_copies.hpp"

namespace sinew {
namespace {

void warn_of_shortfalls(Context& context, const Rig& rig, std::span<const motion::IkLimb> limbs,
                        std::span<const motion::PoseKey> keys, bool limits) {
    Box box;
    for (const JointAxes& lever : rig.axes) box.add(lever.end);
    for (std::size_t number = 1; number <= keys.size(); ++number) {
        const motion::PoseKey& key = keys[number - 1];
        const auto warn = [&](const std::string& name, const char* what) {
            context.warnings.push_back("In key " + std::to_string(number).append(", ").append(name).append(what));
        };
        for (const int joint : rig.order) {
            const Quat turn = motion::rotation_from_angles(rig, joint, key.angles[joint]);
            const float held_back = motion::angle_of(motion::clamped_rotation(rig, joint, turn) * inverse(turn));
            if (limits && held_back > radians(1)) warn(rig.skeleton.joints[joint].name, " stops at its limit.");
        }
        const Pose solved = motion::solve_key(rig, limbs, key, limits);
        for (std::size_t k = 0; k < key.goals.size(); ++k) {
            const motion::IkLimb& limb = limbs[k];
            if (!key.goals[k] || key.goals[k]->blend < 1 || limb.solver == motion::Solver::look) continue;
            const Vec3 reached = motion::posed_point(rig, solved, limb.effector.joint, limb.effector.point);
            const float miss = distance(reached, key.goals[k]->target);
            if (miss > 0.01F * box.longest_side()) warn(limb.name, " cannot reach its target.");
        }
    }
}

}  // namespace

Report pose(const std::filesystem::path& rigged, const std::filesystem::path& pose_file,
            const std::filesystem::path& output, const PoseFileOptions& options) {
    Job job("pose", rigged, output, options.run, options.files);
    return job.run([&] {
        options::validate(options);
        job.will_deliver(options.delivery);
        job.will_read(pose_file);
        const Model model = job.read_input();
        const motion::BindPose standing = motion::in_bind_pose(with_one_skeleton(model.asset));
        const Rig rig = described_rig(
            job, standing.asset.document == model.asset.document ? model : model_of(job.context, standing.asset));
        const std::vector<motion::IkLimb> limbs = motion::ik_limbs(rig);
        const PoseFile stated = read_pose_file(pose_file, rig, limbs);

        const Clip clip = job.context.stage("clips", [&] {
            warn_of_shortfalls(job.context, rig, limbs, stated.keys, stated.limits);
            const long last = std::lround(std::ceil(stated.keys.back().time * options.frame_rate - 1e-3));
            std::vector<float> times;
            std::vector<Affine> motions;
            // A lone pose is held for a frame, since some players pass over a clip that has no length.
            for (long frame = 0; frame <= std::max(last, 1L); ++frame) {
                times.push_back(static_cast<float>(static_cast<double>(frame) / options.frame_rate));
                const Pose solved =
                    motion::solve_key(rig, limbs, motion::key_at(stated.keys, times.back()), stated.limits);
                std::ranges::copy(skinning_matrices_of(rig, solved), std::back_inserter(motions));
            }
            Clip baked = baked_clip(job, standing.asset, rig, stated.name, times, motions);
            add_missing_channels(baked, standing.bound);
            return baked;
        });
        job.write_output([&] { return with_added_clips(job.context, model.asset, {&clip, 1}); });
    });
}

}  // namespace sinew
