#include "skeleton/equipment/shaft.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/rotation.hpp"

namespace sinew {
namespace {

/// In body lengths. A shaft stands free where a ring of this radius round it is empty.
constexpr float free_radius = 0.032F;

struct ShaftTrial {
    Vec3 through, way;
    std::array<float, 2> reach{};  ///< Along `way`, and against it.
    float free_length = 0;
    float depth_sum = 0;  ///< Over the free length, so it is greatest on the axis.
};

bool stands_free(const Volume& volume, Vec3 point, std::span<const Vec3> ring) {
    int solid = 0;
    for (const Vec3 offset : ring) {
        if (volume.voxel_holding(point + offset) != no_voxel && ++solid > 1) return false;
    }
    return true;
}

ShaftTrial try_shaft(const ArmModel& arm, const Volume& volume, Vec3 through, Vec3 way) {
    ShaftTrial trial{through, way};
    std::array<Vec3, 16> ring;
    const Vec3 first = perpendicular(way), second = cross(way, first);
    for (std::size_t k = 0; k < ring.size(); ++k) {
        const float angle = 2 * pi * static_cast<float>(k) / ring.size();
        ring[k] = (first * std::cos(angle) + second * std::sin(angle)) * free_radius;
    }
    const float step = volume.grid.spacing;
    for (const int sense : {0, 1}) {
        for (float along = step, last_solid = 0; along - last_solid < 2.5F * step; along += step) {
            const Vec3 point = through + way * (sense == 0 ? along : -along);
            const bool in_hand = clearance(arm.palm, point) < 0;
            if (in_hand || volume.voxel_holding(point) != no_voxel) last_solid = along;
            if (in_hand || last_solid < along || arm.hand_clearance(point) < 0) continue;
            const float depth = volume.depth_at(point);
            if (depth > free_radius || clearance(arm.forearm, point) < 0 || arm.rest_clearance(point) < 0) break;
            trial.reach[sense] = along;
            if (!stands_free(volume, point, ring)) continue;
            trial.free_length += step;
            trial.depth_sum += step * depth;
        }
    }
    return trial;
}

}  // namespace

std::optional<Rod> find_shaft(const ArmModel& arm, const Volume& volume, std::span<const Vec3> targets) {
    constexpr std::size_t most_targets = 120;
    constexpr float least_free = 0.7F;  // In hand lengths. A thumb or a claw is shorter.
    constexpr std::array<Vec3, 7> shifts{{{}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
    ShaftTrial best;
    const auto consider = [&](Vec3 through, Vec3 target) {
        if (clearance(arm.palm, through) > 0 || through == target) return;
        const ShaftTrial trial = try_shaft(arm, volume, through, normalized(target - through));
        if (trial.depth_sum > best.depth_sum) best = trial;
    };
    for (std::size_t k = 0; k < targets.size(); k += 1 + targets.size() / most_targets) {
        for (const Vec3 shift : shifts) consider(arm.grip + shift * (0.7F * arm.palm.head_radius), targets[k]);
    }
    // Each end in turn moves toward the axis.
    for (const float cells : {2.0F, 2.0F, 1.0F, 1.0F, 0.5F}) {
        if (best.depth_sum == 0) return {};
        const float far = best.reach[0] > best.reach[1] ? best.reach[0] : -best.reach[1];
        const Vec3 through = best.through, end = through + best.way * far;
        for (const Vec3 shift : std::span(shifts).subspan(1)) {
            const Vec3 step = shift * (cells * volume.grid.spacing);
            consider(through + step, end);
            consider(through, end + step);
            consider(through + step, end + step);
        }
    }
    if (best.free_length < least_free * arm.hand_length) return {};
    const float radius = best.depth_sum / best.free_length + volume.grid.spacing;
    Rod shaft{.head = best.through - best.way * best.reach[1],
              .tail = best.through + best.way * best.reach[0],
              .head_radius = radius,
              .tail_radius = radius};
    if (best.reach[1] > best.reach[0]) std::swap(shaft.head, shaft.tail);
    return shaft;
}

}  // namespace sinew
