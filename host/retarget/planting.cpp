#include "planting.hpp"

#include <algorithm>
#include <cmath>

#include "box.hpp"
#include "gesture.hpp"

namespace sinew::motion {
namespace {

/// A body that lies or sits with its feet in the air is not set by them.
void settle_body(const Actor& actor, std::span<const FootTrack> tracks, Pose& pose, std::size_t frame) {
    float lowest = Box::far, sum = 0, weight = 0;
    for (const FootTrack& track : tracks) lowest = std::min(lowest, track.heights[frame]);
    for (const FootTrack& track : tracks) {
        const float say = contact_of(actor, track.heights[frame] - lowest);
        sum += say * height_error(actor, pose, track, frame);
        weight += say;
    }
    if (weight > 0) pose.shift.y -= sum / weight * eased(lowest / actor.leg_length, 0.5F, 0.15F);
}

/// While a foot is down it may stand anywhere, but must move only as the source's does. So what is to be undone is
/// its difference from the source, less the mean of that over the contact.
std::vector<Vec3> foot_mends(const Actor& actor, const FootTrack& track, const Performance& performance) {
    constexpr float fading = 0.15F;  // Seconds before and after a contact.
    const std::size_t frames = performance.poses.size();
    const auto down = [&](std::size_t k) { return contact_of(actor, track.heights[k]) > 0.5F; };
    std::vector<Vec3> mends(frames);
    std::vector<std::pair<std::size_t, std::size_t>> contacts;
    for (std::size_t first = 0, end = 1; first < frames; first = end++) {
        if (!down(first)) continue;
        while (end < frames && down(end)) ++end;
        Vec3 mean;
        for (std::size_t k = first; k < end; ++k) {
            mends[k] = track.ankles[k] -
                       posed_point(actor.puppet, performance.poses[k], track.leg->ankle.joint, track.leg->ankle.point);
            mean += mends[k] / static_cast<float>(end - first);
        }
        for (std::size_t k = first; k < end; ++k) mends[k] -= mean;
        contacts.emplace_back(first, end - 1);
    }
    const auto nearness = [&](std::size_t a, std::size_t b) {
        return eased(std::abs(performance.times[a] - performance.times[b]), fading, 0);
    };
    for (const auto& [first, last] : contacts) {
        for (std::size_t k = first; k-- > 0 && !down(k);) mends[k] += mends[first] * nearness(k, first);
        for (std::size_t k = last + 1; k < frames && !down(k); ++k) mends[k] += mends[last] * nearness(k, last);
    }
    for (std::size_t k = 0; k < frames; ++k) {
        const float error = height_error(actor, performance.poses[k], track, k);
        mends[k].y = -std::lerp(std::min(error + track.heights[k], 0.0F), error, contact_of(actor, track.heights[k]));
    }
    return mends;
}

void mend_leg(const Puppet& puppet, Pose& pose, const Leg& leg, Vec3 mend) {
    constexpr float most_change = radians(8);  // The limb's directions are the clip's, and matter more.
    constexpr int tries = 8;
    if (leg.lower < 0) return;
    const Pose before = pose;
    const auto change = [&](int joint) {
        return angle_of(world_turn(puppet, pose, joint) * inverse(world_turn(puppet, before, joint)));
    };
    const Vec3 ankle = posed_point(puppet, pose, leg.ankle.joint, leg.ankle.point);
    reach_with_two_bones(puppet, pose, leg.upper, leg.lower, leg.ankle, ankle + mend);
    for (int attempt = 0; attempt < tries; ++attempt) {
        const float most = std::max(change(leg.upper), change(leg.lower));
        if (most <= most_change) break;
        blend_joints(pose, before, std::array{leg.upper, leg.lower}, 0.999F * most_change / most);
    }
    if (leg.foot >= 0) set_world_turn(puppet, pose, leg.foot, world_turn(puppet, before, leg.foot));
}

}  // namespace

float contact_of(const Actor& actor, float height) {
    return eased(height / actor.leg_length, 0.07F, 0.02F);
}

float height_error(const Actor& actor, const Pose& pose, const FootTrack& track, std::size_t frame) {
    return lowest_height(track.leg->skin, joint_motions(actor.puppet, pose)) - track.heights[frame];
}

void plant_feet(const Actor& actor, std::span<const FootTrack> tracks, bool loops, Performance& performance) {
    std::vector<Pose>& poses = performance.poses;
    for (std::size_t k = 0; k < poses.size(); ++k) settle_body(actor, tracks, poses[k], k);
    for (const FootTrack& track : tracks) {
        const std::vector<Vec3> mends = foot_mends(actor, track, performance);
        const Vec3 gap = loops ? mends.back() - mends.front() : Vec3{};
        for (std::size_t k = 0; k < poses.size(); ++k) {
            const float through = performance.times[k] / performance.times.back();
            mend_leg(actor.puppet, poses[k], *track.leg, mends[k] + gap * (0.5F - through));
        }
    }
}

}  // namespace sinew::motion
