#include "quality/pose_test/zones.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/rotation.hpp"

namespace sinew {
namespace {

Fold fold_of(const Subject& subject, const JointZone& zone) {
    constexpr float half = 0.499F;  // Artists often give a ring exactly a half.
    const JointAxes& lever = subject.rig.axes[zone.joint];
    std::vector<std::pair<Vec3, Vec3>> pieces;
    Fold fold;
    Vec3 moment, rising;
    float blended = 0;  // An area, in full where the grip is a half.
    for (const Triangle& t : zone.triangles) {
        const std::array corners{t.a, t.b, t.c};
        std::array<Vec3, 2> ends;
        int found = 0;
        float reach = 0;
        const float grip = (zone.grips[t.a] + zone.grips[t.b] + zone.grips[t.c]) / 3;
        blended += 2 * grip * (1 - grip) *
                   length(cross(zone.points[t.b] - zone.points[t.a], zone.points[t.c] - zone.points[t.a]));
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t from = corners[k], to = corners[(k + 1) % 3];
            const float before = zone.grips[from] - half, after = zone.grips[to] - half;
            if ((before < 0) == (after < 0)) continue;
            ends[found++] = lerp(zone.points[from], zone.points[to], before / (before - after));
            rising += normalized(zone.points[to] - zone.points[from]) * (before < 0 ? 1.0F : -1.0F);
            reach = std::max(reach, std::abs(dot(zone.points[to] - zone.points[from], lever.along)));
        }
        if (found < 2) continue;
        const float size = distance(ends[0], ends[1]);
        pieces.emplace_back(ends[0], ends[1]);
        fold.length += size;
        fold.span += size * reach;
        moment += lerp(ends[0], ends[1], 0.5F) * size;
    }
    if (!(fold.length > 0)) return {};
    fold.centre = moment / fold.length;
    fold.span /= fold.length;
    // A ring has some length in nearly every direction from its centre.
    constexpr int sectors = 8;
    const Vec3 axis = length(rising) > 0 ? normalized(rising) : lever.along;
    const Vec3 first = perpendicular(axis), side = cross(axis, first);
    std::array<bool, sectors> seen{};
    for (const auto& [from, to] : pieces) {
        for (const float t : {0.17F, 0.5F, 0.83F}) {
            const Vec3 spoke = lerp(from, to, t) - fold.centre;
            const float x = dot(spoke, first), y = dot(spoke, side);
            fold.radius += length(spoke) * distance(from, to) / (3 * fold.length);
            seen[(x < 0 ? 1 : 0) + (y < 0 ? 2 : 0) + (std::abs(x) < std::abs(y) ? 4 : 0)] = true;
        }
    }
    // A joint that only tugs at the skin, as a cheek's does, barely reaches a half anywhere: that is no fold.
    constexpr float widest_blend = 12;  // In radii.
    if (blended > fold.length * (widest_blend * fold.radius + std::min(fold.span, 10 * fold.radius))) return {};
    fold.blend = blended / fold.length;
    fold.ring = std::ranges::count(seen, true) >= sectors - 2 && fold.length > 1.4F * pi * fold.radius;
    return fold;
}

}  // namespace

Csr<std::uint32_t> zone_triangles(const Subject& subject, const std::vector<bool>& shunned) {
    const Rig& rig = subject.rig;
    const Weights& weights = subject.rig.weights;
    std::vector<std::pair<int, std::uint32_t>> entries;
    std::vector<std::uint32_t> stamps(rig.size(), 0);
    std::vector<int> held;
    for (std::uint32_t index = 0; index < subject.triangles.size(); ++index) {
        const Triangle& t = subject.triangles[index];
        if (!shunned.empty() && (shunned[t.a] || shunned[t.b] || shunned[t.c])) continue;
        held.clear();
        for (const std::size_t point : {t.a, t.b, t.c}) {
            for (std::size_t slot = point * weights.influences, end = slot + weights.influences;
                 slot < end && weights.values[slot] > 0; ++slot) {
                if (std::ranges::find(held, weights.joints[slot]) == held.end()) held.push_back(weights.joints[slot]);
            }
        }
        const auto enter = [&](int joint) {
            if (joint >= 0 && stamps[joint] != index + 1) entries.emplace_back(joint, index);
            if (joint >= 0) stamps[joint] = index + 1;
        };
        const auto [first, last] = std::ranges::minmax(held, {}, [&](int joint) { return subject.enter[joint]; });
        for (const int joint : held) {
            // Every joint on the way up to the one that carries them all.
            for (int at = joint; at >= 0 && !(subject.carries(at, first) && subject.carries(at, last));
                 at = rig.axes[at].carrier) {
                enter(at);
            }
            if (!rig.axes[joint].driven) continue;
            enter(subject.helped(joint));
            enter(rig.axes[subject.helped(joint)].next);
        }
    }
    return {rig.size(), [&](const auto& add) {
                for (const auto& [joint, index] : entries) add(joint, index);
            }};
}

JointZone make_zone(const Subject& subject, int joint, std::span<const std::uint32_t> triangles) {
    JointZone zone{.joint = joint};
    std::vector<std::uint32_t> places(subject.points.size(), 0);
    const auto place = [&](std::uint32_t point) {
        if (places[point] == 0) {
            zone.members.push_back(point);
            places[point] = zone.members.size();
        }
        return places[point] - 1;
    };
    zone.triangles.reserve(triangles.size());
    for (const std::uint32_t index : triangles) {
        const Triangle& t = subject.triangles[index];
        zone.triangles.push_back({place(t.a), place(t.b), place(t.c)});
    }
    for (const std::uint32_t point : zone.members) {
        zone.points.push_back(subject.points[point]);
        zone.grips.push_back(subject.grip(joint, point));
    }
    zone.weights = gather_rows(subject.rig.weights, zone.members);
    zone.fold = fold_of(subject, zone);
    return zone;
}

float weight_noise(const Subject& subject, const JointZone& zone) {
    constexpr float faint = 0.02F, reach = 3.5F;  // The latter in radii of the fold.
    constexpr int fewest = 3;
    std::vector<float> grips(subject.points.size(), -1);
    for (std::size_t k = 0; k < zone.members.size(); ++k) grips[zone.members[k]] = zone.grips[k];
    float sum = 0;
    int blended = 0, peaks = 0;
    for (std::size_t k = 0; k < zone.members.size(); ++k) {
        const float own = zone.grips[k];
        const std::span<const std::uint32_t> around = subject.neighbours[zone.members[k]];
        if (own < faint || own > 1 - faint || around.size() < 3) continue;
        if (zone.fold.radius > 0 && distance(zone.points[k], zone.fold.centre) > reach * zone.fold.radius) continue;
        float low = 1, high = 0;
        for (const std::uint32_t other : around) {
            const float theirs = grips[other] >= 0 ? grips[other] : own;
            low = std::min(low, theirs);
            high = std::max(high, theirs);
        }
        const float beyond = std::max(low - own, own - high);
        ++blended;
        if (beyond < faint) continue;
        sum += beyond;
        ++peaks;
    }
    return peaks < fewest ? 0 : sum / static_cast<float>(blended);
}

}  // namespace sinew
