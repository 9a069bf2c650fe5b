#include "animation/retarget/retarget.hpp"

#include <algorithm>
#include <cmath>

#include "animation/backbone.hpp"
#include "animation/generate/floor_contact.hpp"
#include "animation/retarget/foot_locking.hpp"
#include "core/box.hpp"

namespace sinew::animation {
namespace {

/// For each frame, `skinning_matrices_of` in the source's body space.
using SampledClip = std::vector<std::vector<Affine>>;

SampledClip sample_in_body_space(Context& context, const MotionSource& source, const Clip& clip, std::size_t frames) {
    const std::vector<Affine> world = sample_clip(context, source.asset, clip, even_times(clip, frames));
    const Affine to_body = inverse(source.body.to_world);
    SampledClip sampled(frames);
    for (std::size_t k = 0; k < world.size(); ++k) {
        const Affine matrix = to_body * world[k] * source.body.to_world;
        if (!std::isfinite(squared_length(matrix.x + matrix.y + matrix.z + matrix.origin))) {
            context.refuse("a clip throws a joint infinitely far", "Export it again.");
        }
        sampled[k / source.body.rig.size()].push_back(matrix);
    }
    return sampled;
}

/// The point between the hip joints, which may lie far from the joint that carries them.
Vec3 pelvis_centre(const NormalizedRig& body) {
    const int left = body.rig.find(BodyPart::thigh, left_side), right = body.rig.find(BodyPart::thigh, right_side);
    if (left < 0 || right < 0) return body.rig.position(body.hips);
    return lerp(body.rig.position(left), body.rig.position(right), 0.5F);
}

/// Motion capture starts anywhere in the room, and a bare skeleton's rest pose says nothing of the floor.
void move_to_origin(const NormalizedRig& body, int pelvis, SampledClip& sampled) {
    Vec3 offset = map_point(sampled[0][pelvis], pelvis_centre(body)) - pelvis_centre(body);
    if (std::hypot(offset.x, offset.z) < 0.5F * body.leg_length) offset = {0, offset.y, 0};
    if (!body.legs.empty()) offset.y = Box::far;
    for (const std::vector<Affine>& matrices : sampled) {
        for (const Leg& leg : body.legs) offset.y = std::min(offset.y, lowest_height(leg.skin, matrices));
    }
    for (std::vector<Affine>& matrices : sampled) {
        for (Affine& matrix : matrices) matrix.origin -= offset;
    }
}

std::vector<FootTrack> foot_tracks(const NormalizedRig& source, const NormalizedRig& target, const SampledClip& sampled,
                                   float scale) {
    std::vector<FootTrack> tracks;
    for (const Leg& leg : target.legs) {
        const auto twin = std::ranges::find_if(
            source.legs, [&](const Leg& other) { return source.rig.role(other.upper) == target.rig.role(leg.upper); });
        if (twin == source.legs.end()) continue;
        FootTrack& track = tracks.emplace_back(FootTrack{&leg});
        for (const std::vector<Affine>& matrices : sampled) {
            track.ankles.push_back(map_point(matrices[twin->ankle.joint], twin->ankle.point) * scale);
            track.heights.push_back(std::max(0.0F, lowest_height(twin->skin, matrices) * scale));
        }
    }
    return tracks;
}

/// Where forelegs and hind legs differ in length from the source's, the back slopes to bring both to the floor.
void slope_back(const NormalizedRig& body, std::span<const FootTrack> tracks, std::vector<Pose>& poses) {
    constexpr float steepest = radians(25);
    std::array<float, 2> error{}, weight{}, position{};
    for (const FootTrack& track : tracks) {
        const int end = track.leg->pair == 0 ? 0 : 1;
        position[end] = body.rig.position(track.leg->upper).z;
        for (std::size_t k = 0; k < poses.size(); ++k) {
            const float contact = contact_of(body, track.heights[k]);
            error[end] += contact * height_error(body, poses[k], track, k);
            weight[end] += contact;
        }
    }
    if (weight[0] == 0 || weight[1] == 0 || position[0] <= position[1]) return;
    const float slope = std::atan2(error[0] / weight[0] - error[1] / weight[1], position[0] - position[1]);
    for (Pose& pose : poses) {
        const Pose before = pose;
        pose.rotations[body.hips] =
            pose.rotations[body.hips] * rotation_about({1, 0, 0}, std::clamp(slope, -steepest, steepest));
        for (const Leg& leg : body.legs) {
            set_world_rotation(body.rig, pose, leg.upper, world_rotation(body.rig, before, leg.upper));
        }
    }
}

/// With no pelvis to go by, the middle of a snake moves as the source's does, and it lies as high.
void place_backbone(const NormalizedRig& source, const NormalizedRig& target, const SampledClip& sampled,
                    std::vector<Pose>& poses) {
    const Backbone theirs = backbone_of(source), ours = backbone_of(target);
    const Vec3 their_rest = backbone_centre(source.rig, theirs, rest_pose(source.rig)),
               our_rest = backbone_centre(target.rig, ours, rest_pose(target.rig));
    const float scale = ours.length / theirs.length;
    for (std::size_t k = 0; k < poses.size(); ++k) {
        Vec3 moved = -their_rest;
        for (const BackboneSegment& bone : theirs.bones) {
            const Vec3 middle = lerp(source.rig.position(bone.joint), source.rig.axes[bone.joint].end, 0.5F);
            moved += map_point(sampled[k][bone.joint], middle) * bone.fraction;
        }
        Pose& pose = poses[k];
        pose.translation += our_rest + moved * scale - backbone_centre(target.rig, ours, pose);
        pose.translation.y += std::max(lowest_height(source.skin, sampled[k]), 0.0F) * scale -
                              lowest_height(target.skin, skinning_matrices_of(target.rig, pose));
    }
}

/// An animal with a longer tail, neck or wing, or a deeper belly, than the source's lifts it clear of the floor. A clip
/// that itself goes deep below the floor, as one of flight may, is left to.
void clear_floor(const NormalizedRig& source, const NormalizedRig& target, const SampledClip& sampled,
                 std::vector<Pose>& poses) {
    constexpr float ignored_floor = 0.08F, graze = 0.01F;  // Body lengths.
    const auto sinks = [&](const std::vector<Affine>& matrices) {
        return lowest_height(source.skin, matrices) < -ignored_floor;
    };
    if (std::ranges::any_of(sampled, sinks)) return;
    const std::vector<Appendage> liftable =
        appendages_of(target, {BodyPart::tail, BodyPart::neck, BodyPart::wing, BodyPart::hindwing});
    for (Pose& pose : poses) {
        for (const Appendage& appendage : liftable) lay_on_floor(target, pose, appendage, 0, -graze);
        pose.translation.y -=
            std::min(0.0F, lowest_height(target.skin, skinning_matrices_of(target.rig, pose)) + 1.5F * graze);
    }
}

}  // namespace

PoseSequence retarget(Context& context, const MotionSource& source, const Clip& clip, const NormalizedRig& target,
                      std::span<const JointMatch> matches, const Timing& timing) {
    constexpr float most_keys = 1e7F;          // Frames times joints.
    constexpr float same_pose = radians(5);    // The ends of a cycle differ by less.
    constexpr float far = 2, deepest = 0.03F;  // In leg lengths: a journey, and what may dip into the floor.
    const NormalizedRig& from = source.body;
    const float steps = std::max(1.0F, std::round(clip_duration(clip) / timing.speed * timing.frame_rate));
    if (steps * static_cast<float>(std::max(from.rig.size(), target.rig.size())) > most_keys) {
        context.refuse("a clip is too long to hold", "Cut it into pieces, or lower the frame rate.");
    }
    SampledClip sampled = sample_in_body_space(context, source, clip, static_cast<std::size_t>(steps) + 1);
    const int pelvis = matches[target.hips].first;
    if (!source.has_mesh) move_to_origin(from, pelvis, sampled);
    const float scale = from.legs.empty() || target.legs.empty() ? 1 : target.leg_length / from.leg_length;

    PoseSequence sequence;
    for (const std::vector<Affine>& matrices : sampled) {
        const Pose theirs = pose_from_matrices(from.rig, matrices);
        sequence.times.push_back(static_cast<float>(sequence.poses.size()) / timing.frame_rate);
        Pose& pose = sequence.poses.emplace_back(rest_pose(target.rig));
        for (const int joint : target.rig.order) {
            const JointMatch& match = matches[joint];
            if (match.first < 0) continue;
            const Quat rotation = mix_rotations(world_rotation(from.rig, theirs, match.first),
                                                world_rotation(from.rig, theirs, match.second), match.fraction);
            set_world_rotation(target.rig, pose, joint, rotation * match.alignment);
        }
        const Vec3 moved = (map_point(matrices[pelvis], pelvis_centre(from)) - pelvis_centre(from)) * scale;
        pose.translation =
            pelvis_centre(target) + moved - posed_point(target.rig, pose, target.hips, pelvis_centre(target));
    }

    std::vector<Pose>& poses = sequence.poses;
    const bool loops = std::ranges::all_of(target.rig.order, [&](int joint) {
        return angle_of(poses.front().rotations[joint] * inverse(poses.back().rotations[joint])) < same_pose;
    });
    sequence.loops = loops;
    const std::vector<FootTrack> tracks = foot_tracks(from, target, sampled, scale);
    if (from.rig.plan == Plan::serpentine && target.rig.plan == Plan::serpentine)
        place_backbone(from, target, sampled, poses);
    if (target.rig.plan == Plan::quadruped) slope_back(target, tracks, poses);
    lock_feet(target, tracks, loops, sequence);

    Vec3 travel = poses.back().translation - poses.front().translation;
    travel.y = 0;
    if (!loops && length(travel) < far * target.leg_length) travel = {};
    for (std::size_t k = 0; k < poses.size(); ++k) {
        sequence.path.push_back(travel * (static_cast<float>(k) / steps));
        poses[k].translation -= sequence.path.back();
        // A stouter body lies higher than the source's. One that the clip itself sinks is left to sink.
        if (tracks.empty()) continue;
        const float theirs = std::min(0.0F, lowest_height(from.trunk_skin, sampled[k])) * scale;
        const float ours = lowest_height(target.trunk_skin, skinning_matrices_of(target.rig, poses[k]));
        const float lying =
            smoothstep(rotate(world_rotation(target.rig, poses[k], target.hips), {0, 1, 0}).y, 0.7F, 0.3F);
        poses[k].translation.y += lying * std::max(0.0F, theirs - deepest * target.leg_length - ours);
    }
    if (!tracks.empty() && target.rig.plan != Plan::biped) clear_floor(from, target, sampled, poses);
    return sequence;
}

}  // namespace sinew::animation
