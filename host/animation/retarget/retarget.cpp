#include "animation/retarget/retarget.hpp"

#include <algorithm>
#include <cmath>

#include "animation/retarget/foot_locking.hpp"
#include "core/box.hpp"

namespace sinew::motion {
namespace {

/// For each frame, `joint_motions` on the source's stage.
using Recording = std::vector<std::vector<Affine>>;

Recording record(Context& context, const MotionSource& source, const Clip& clip, std::size_t frames) {
    const std::vector<Affine> world = sample_clip(context, source.asset, clip, even_times(clip, frames));
    const Affine to_stage = inverse(source.actor.to_world);
    Recording recording(frames);
    for (std::size_t k = 0; k < world.size(); ++k) {
        const Affine motion = to_stage * world[k] * source.actor.to_world;
        if (!std::isfinite(squared_length(motion.x + motion.y + motion.z + motion.origin))) {
            context.refuse("a clip throws a joint infinitely far", "Export it again.");
        }
        recording[k / source.actor.rig.size()].push_back(motion);
    }
    return recording;
}

/// The point between the hip joints, which may lie far from the joint that carries them.
Vec3 seat_of(const Actor& actor) {
    const int left = actor.rig.find(BodyPart::thigh, left_side), right = actor.rig.find(BodyPart::thigh, right_side);
    if (left < 0 || right < 0) return actor.rig.position(actor.hips);
    return lerp(actor.rig.position(left), actor.rig.position(right), 0.5F);
}

/// Motion capture starts anywhere in the room, and a bare skeleton's rest pose says nothing of the floor.
void bring_to_stage(const Actor& actor, int pelvis, Recording& recording) {
    Vec3 offset = map_point(recording[0][pelvis], seat_of(actor)) - seat_of(actor);
    if (std::hypot(offset.x, offset.z) < 0.5F * actor.leg_length) offset = {0, offset.y, 0};
    if (!actor.legs.empty()) offset.y = Box::far;
    for (const std::vector<Affine>& motions : recording) {
        for (const Leg& leg : actor.legs) offset.y = std::min(offset.y, lowest_height(leg.skin, motions));
    }
    for (std::vector<Affine>& motions : recording) {
        for (Affine& motion : motions) motion.origin -= offset;
    }
}

std::vector<FootTrack> foot_tracks(const Actor& source, const Actor& target, const Recording& recording, float scale) {
    std::vector<FootTrack> tracks;
    for (const Leg& leg : target.legs) {
        const auto twin = std::ranges::find_if(
            source.legs, [&](const Leg& other) { return source.rig.role(other.upper) == target.rig.role(leg.upper); });
        if (twin == source.legs.end()) continue;
        FootTrack& track = tracks.emplace_back(FootTrack{&leg});
        for (const std::vector<Affine>& motions : recording) {
            track.ankles.push_back(map_point(motions[twin->ankle.joint], twin->ankle.point) * scale);
            track.heights.push_back(std::max(0.0F, lowest_height(twin->skin, motions) * scale));
        }
    }
    return tracks;
}

/// Where forelegs and hind legs differ in length from the source's, the back slopes to bring both to the floor.
void slope_back(const Actor& actor, std::span<const FootTrack> tracks, std::vector<Pose>& poses) {
    constexpr float steepest = radians(25);
    std::array<float, 2> error{}, weight{}, place{};
    for (const FootTrack& track : tracks) {
        const int end = track.leg->pair == 0 ? 0 : 1;
        place[end] = actor.rig.position(track.leg->upper).z;
        for (std::size_t k = 0; k < poses.size(); ++k) {
            const float contact = contact_of(actor, track.heights[k]);
            error[end] += contact * height_error(actor, poses[k], track, k);
            weight[end] += contact;
        }
    }
    if (weight[0] == 0 || weight[1] == 0 || place[0] <= place[1]) return;
    const float slope = std::atan2(error[0] / weight[0] - error[1] / weight[1], place[0] - place[1]);
    for (Pose& pose : poses) {
        const Pose before = pose;
        pose.turns[actor.hips] =
            pose.turns[actor.hips] * rotation_about({1, 0, 0}, std::clamp(slope, -steepest, steepest));
        for (const Leg& leg : actor.legs) {
            set_world_turn(actor.rig, pose, leg.upper, world_turn(actor.rig, before, leg.upper));
        }
    }
}

}  // namespace

Performance retarget(Context& context, const MotionSource& source, const Clip& clip, const Actor& target,
                     std::span<const JointMatch> matches, const Tempo& tempo) {
    constexpr float most_keys = 1e7F;          // Frames times joints.
    constexpr float same_pose = radians(5);    // The ends of a cycle differ by less.
    constexpr float far = 2, deepest = 0.03F;  // In leg lengths: a journey, and what may dip into the floor.
    const Actor& from = source.actor;
    const float steps = std::max(1.0F, std::round(clip_duration(clip) / tempo.speed * tempo.frame_rate));
    if (steps * static_cast<float>(std::max(from.rig.size(), target.rig.size())) > most_keys) {
        context.refuse("a clip is too long to hold", "Cut it into pieces, or lower the frame rate.");
    }
    Recording recording = record(context, source, clip, static_cast<std::size_t>(steps) + 1);
    const int pelvis = matches[target.hips].first;
    if (!source.has_mesh) bring_to_stage(from, pelvis, recording);
    const float scale = from.legs.empty() || target.legs.empty() ? 1 : target.leg_length / from.leg_length;

    Performance performance;
    for (const std::vector<Affine>& motions : recording) {
        const Pose theirs = pose_from_motions(from.rig, motions);
        performance.times.push_back(static_cast<float>(performance.poses.size()) / tempo.frame_rate);
        Pose& pose = performance.poses.emplace_back(rest_pose(target.rig));
        for (const int joint : target.rig.order) {
            const JointMatch& match = matches[joint];
            if (match.first < 0) continue;
            const Quat turn = mixed_turn(world_turn(from.rig, theirs, match.first),
                                         world_turn(from.rig, theirs, match.second), match.share);
            set_world_turn(target.rig, pose, joint, turn * match.alignment);
        }
        const Vec3 moved = (map_point(motions[pelvis], seat_of(from)) - seat_of(from)) * scale;
        pose.shift = seat_of(target) + moved - posed_point(target.rig, pose, target.hips, seat_of(target));
    }

    std::vector<Pose>& poses = performance.poses;
    const bool loops = std::ranges::all_of(target.rig.order, [&](int joint) {
        return angle_of(poses.front().turns[joint] * inverse(poses.back().turns[joint])) < same_pose;
    });
    const std::vector<FootTrack> tracks = foot_tracks(from, target, recording, scale);
    if (target.rig.plan == Plan::quadruped) slope_back(target, tracks, poses);
    plant_feet(target, tracks, loops, performance);

    Vec3 journey = poses.back().shift - poses.front().shift;
    journey.y = 0;
    if (!loops && length(journey) < far * target.leg_length) journey = {};
    for (std::size_t k = 0; k < poses.size(); ++k) {
        performance.path.push_back(journey * (static_cast<float>(k) / steps));
        poses[k].shift -= performance.path.back();
        // A stouter body lies higher than the source's. One that the clip itself sinks is left to sink.
        if (tracks.empty()) continue;
        const float theirs = std::min(0.0F, lowest_height(from.trunk_skin, recording[k])) * scale;
        const float ours = lowest_height(target.trunk_skin, joint_motions(target.rig, poses[k]));
        const float lying = smoothstep(rotate(world_turn(target.rig, poses[k], target.hips), {0, 1, 0}).y, 0.7F, 0.3F);
        poses[k].shift.y += lying * std::max(0.0F, theirs - deepest * target.leg_length - ours);
    }
    return performance;
}

}  // namespace sinew::motion
