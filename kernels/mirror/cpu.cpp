#include <utility>

#include "kernels/cpu_surface.hpp"
#include "kernels/mirror/matching.hpp"
#include "kernels/parallel.hpp"
#include "kernels/working_array.hpp"

namespace sinew::cpu {
namespace {

constexpr std::size_t points_per_mirror_task = 8192;

std::vector<std::uint32_t> nearest_images(std::span<const Vec3> points) {
    std::vector<std::uint32_t> heads(HalfSpaceHash::slots_for(points.size()), no_index);
    const WorkingArray<HalfSpaceHash::Entry> entries(points.size());
    const HalfSpaceHash table{heads.data(), entries.data(), static_cast<std::uint32_t>(heads.size() - 1)};
    for (std::uint32_t index = 0; index < points.size(); ++index) {
        if (!HalfSpaceHash::holds(points[index])) continue;
        table.entries[index] = {points[index], std::exchange(heads[table.slot_holding(points[index])], index)};
    }
    std::vector<std::uint32_t> matches(points.size());
    parallel_ranges(points.size(), points_per_mirror_task, [&](std::size_t begin, std::size_t end) {
        // A search waits for a slot and then for its entry, so both are asked for a batch ahead.
        constexpr std::size_t batch = 64;
        for (std::size_t first = begin; first < end; first += batch) {
            const std::size_t past = std::min(end, first + batch);
            for (std::size_t k = first; k < past; ++k) {
                if (points[k].x < 0) continue;
                const std::uint32_t head = heads[table.slot_holding({-points[k].x, points[k].y, points[k].z})];
                __builtin_prefetch(table.entries + (head == no_index ? 0 : head));
            }
            for (std::size_t k = first; k < past; ++k) matches[k] = table.match_for(points[k]);
        }
    });
    return matches;
}

}  // namespace

std::vector<std::uint32_t> mirror_points(const SurfaceView& surface, std::span<const std::uint32_t> shell_sizes) {
    const std::span<const Vec3> points = surface.points;
    std::vector<std::uint32_t> matches = nearest_images(points);
    for (std::uint32_t index = 0; index < points.size(); ++index) {
        const std::uint32_t match = matches[index];
        if (match != no_index && points[index].x > -mirror_point_tolerance &&
            points[match].x <= -mirror_point_tolerance) {
            matches[match] = index;
        }
    }
    // Dropping a match that is not mutual cannot make or break another that is.
    std::vector<std::uint32_t> unmatched(shell_sizes.size());
    for (std::uint32_t index = 0; index < points.size(); ++index) {
        if (matches[index] != no_index && matches[matches[index]] == index) continue;
        matches[index] = no_index;
        ++unmatched[surface.shell_of[index]];
    }
    for (std::size_t index = 0; index < points.size(); ++index) {
        const std::uint32_t shell = surface.shell_of[index];
        if (!is_mirrored_shell(unmatched[shell], shell_sizes[shell])) matches[index] = no_index;
    }
    return matches;
}

std::vector<std::uint32_t> mirror_sources(std::span<const Vec3> points, std::span<const std::uint32_t> mirrors) {
    std::vector<std::uint32_t> sources(mirrors.size());
    parallel_each(sources.size(), points_per_mirror_task, [&](std::size_t point) {
        sources[point] = mirror_source(points.data(), mirrors.data(), static_cast<std::uint32_t>(point));
    });
    return sources;
}

Weights carry_up(const SimdLoops& loops, const Table& table, std::span<const Blend> blends,
                 std::span<const std::uint32_t> copied_from, int influences, const JointTable& joints) {
    Weights weights = strongest(loops, table, blends, influences);
    const WeightSlots slots{static_cast<std::uint32_t>(influences), weights.joints.data(), weights.values.data()};
    parallel_each(blends.size(), points_per_mirror_task,
                  [&](std::size_t point) { slots.rename(point, joints.of_column.data()); });
    parallel_each(joints.mirrors.empty() ? 0 : copied_from.size(), points_per_mirror_task, [&](std::size_t point) {
        if (copied_from[point] != no_index) slots.copy_mirrored(copied_from[point], point, joints.mirrors.data());
    });
    return weights;
}

}  // namespace sinew::cpu
