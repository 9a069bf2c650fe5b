#include "animation/retarget/foot_locking.hpp"

#include <algorithm>
#include <cmath>

#include "animation/generate/pose_operations.hpp"
#include "core/box.hpp"

namespace sinew::animation {
namespace {

constexpr float max_correction = radians(8);  // The limbs' directions are the clip's, and matter more.

/// How much shorter the leg gets if both its bones rotate that far. A straight one hardly does.
float leg_slack(const Rig& rig, const Pose& pose, const Leg& leg) {
    const float span =
        distance(posed_joint(rig, pose, leg.upper), posed_point(rig, pose, leg.ankle.joint, leg.ankle.point));
    if (leg.lower < 0 || !(span < leg.reach)) return 0;
    return span - leg.reach * std::cos(std::acos(span / leg.reach) + max_correction);
}

/// Brings down the planted foot that floats most, since the other legs can bend and it may not stretch. A body that
/// lies or sits with its feet in the air is not set by them.
void settle_body(const NormalizedRig& body, std::span<const FootTrack> tracks, Pose& pose, std::size_t frame) {
    constexpr float lifted = 0.15F;  // Leg lengths by which a foot in the air counts for less.
    float lowest = Box::far, most = -Box::far, room = Box::far;
    for (const FootTrack& track : tracks) lowest = std::min(lowest, track.heights[frame]);
    for (const FootTrack& track : tracks) {
        const float airborne = 1 - contact_of(body, track.heights[frame] - lowest);
        const float error = height_error(body, pose, track, frame);
        most = std::max(most, error - airborne * lifted * body.leg_length);
        room = std::min(room, error + track.heights[frame] - lowest + leg_slack(body.rig, pose, *track.leg));
    }
    if (!tracks.empty()) pose.translation.y -= std::min(most, room) * smoothstep(lowest / body.leg_length, 0.5F, 0.15F);
}

/// While a foot is down it may stand anywhere, but must move only as the source's does. So what is to be undone is
/// its difference from the source, less the mean of that over the contact.
std::vector<Vec3> foot_corrections(const NormalizedRig& body, const FootTrack& track, const PoseSequence& sequence) {
    constexpr float fading = 0.15F;  // Seconds before and after a contact.
    const std::size_t frames = sequence.poses.size();
    const auto down = [&](std::size_t k) { return contact_of(body, track.heights[k]) > 0.5F; };
    std::vector<Vec3> corrections(frames);
    std::vector<std::pair<std::size_t, std::size_t>> contacts;
    for (std::size_t first = 0, end = 1; first < frames; first = end++) {
        if (!down(first)) continue;
        while (end < frames && down(end)) ++end;
        Vec3 mean;
        for (std::size_t k = first; k < end; ++k) {
            corrections[k] = track.ankles[k] -
                             posed_point(body.rig, sequence.poses[k], track.leg->ankle.joint, track.leg->ankle.point);
            mean += corrections[k] / static_cast<float>(end - first);
        }
        for (std::size_t k = first; k < end; ++k) corrections[k] -= mean;
        contacts.emplace_back(first, end - 1);
    }
    const auto nearness = [&](std::size_t a, std::size_t b) {
        return smoothstep(std::abs(sequence.times[a] - sequence.times[b]), fading, 0);
    };
    for (const auto& [first, last] : contacts) {
        for (std::size_t k = first; k-- > 0 && !down(k);) corrections[k] += corrections[first] * nearness(k, first);
        for (std::size_t k = last + 1; k < frames && !down(k); ++k)
            corrections[k] += corrections[last] * nearness(k, last);
    }
    for (std::size_t k = 0; k < frames; ++k) {
        const float error = height_error(body, sequence.poses[k], track, k);
        corrections[k].y =
            -std::lerp(std::min(error + track.heights[k], 0.0F), error, contact_of(body, track.heights[k]));
    }
    return corrections;
}

void correct_leg(const Rig& rig, Pose& pose, const Leg& leg, Vec3 correction) {
    constexpr int halvings = 10;
    if (leg.lower < 0) return;
    const Pose before = pose;
    const auto change = [&](int joint) {
        return angle_of(world_rotation(rig, pose, joint) * inverse(world_rotation(rig, before, joint)));
    };
    const Vec3 ankle = posed_point(rig, pose, leg.ankle.joint, leg.ankle.point);
    // A swing stops a slide at little cost. A nearly straight knee must bend far to change the leg's length at all, so
    // it gets only what is left.
    const Vec3 hip = posed_joint(rig, pose, leg.upper);
    const Quat swing = rotation_between(ankle - hip, ankle + correction - hip);
    add_world_rotation(rig, pose, leg.upper,
                       mix_rotations({}, swing, max_correction / std::max(angle_of(swing), max_correction)));
    const Pose swung = pose;
    reach_with_two_bones(rig, pose, leg.upper, leg.lower, leg.ankle, ankle + correction);
    const Pose solved = pose;
    float fraction = 1, step = 1;
    for (int halving = 0; halving < halvings; ++halving) {
        const bool within = std::max(change(leg.upper), change(leg.lower)) <= max_correction;
        if (within && halving == 0) break;
        step /= 2;
        fraction += within ? step : -step;
        pose = solved;
        blend_joints(pose, swung, std::array{leg.upper, leg.lower}, fraction);
    }
    if (leg.foot >= 0) set_world_rotation(rig, pose, leg.foot, world_rotation(rig, before, leg.foot));
}

}  // namespace

float contact_of(const NormalizedRig& body, float height) {
    return smoothstep(height / body.leg_length, 0.07F, 0.02F);
}

float height_error(const NormalizedRig& body, const Pose& pose, const FootTrack& track, std::size_t frame) {
    return lowest_height(track.leg->skin, skinning_matrices_of(body.rig, pose)) - track.heights[frame];
}

void lock_feet(const NormalizedRig& body, std::span<const FootTrack> tracks, bool loops, PoseSequence& sequence) {
    std::vector<Pose>& poses = sequence.poses;
    for (std::size_t k = 0; k < poses.size(); ++k) settle_body(body, tracks, poses[k], k);
    for (const FootTrack& track : tracks) {
        const std::vector<Vec3> corrections = foot_corrections(body, track, sequence);
        const Vec3 gap = loops ? corrections.back() - corrections.front() : Vec3{};
        for (std::size_t k = 0; k < poses.size(); ++k) {
            const float through = sequence.times[k] / sequence.times.back();
            correct_leg(body.rig, poses[k], *track.leg, corrections[k] + gap * (0.5F - through));
        }
    }
    // Where a leg could not bend enough, the body gives way. A toe may graze, rather than lift a planted foot.
    constexpr float graze = 0.02F;  // Leg lengths.
    for (Pose& pose : poses) {
        const std::vector<Affine> matrices = skinning_matrices_of(body.rig, pose);
        float deepest = 0;
        for (const FootTrack& track : tracks) deepest = std::min(deepest, lowest_height(track.leg->skin, matrices));
        pose.translation.y -= std::min(0.0F, deepest + graze * body.leg_length);
    }
}

}  // namespace sinew::animation
