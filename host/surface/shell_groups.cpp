#include "surface/shell_groups.hpp"

#include <algorithm>
#include <numeric>

#include "core/rotation.hpp"
#include "surface/voxel_bridges.hpp"

namespace sinew {
namespace {

/// Labels the shells by the connected component of the voxels, ignoring bridges.
std::vector<std::uint32_t> connected_shell_labels(const Surface& surface, const Volume& volume, std::uint32_t& count) {
    std::vector<std::uint32_t> bridges = volume.bridges, cells;
    std::ranges::sort(bridges);
    std::ranges::set_difference(volume.cells, bridges, std::back_inserter(cells));
    const std::vector<std::uint32_t> islands = island_labels(volume.grid, cells, count);
    std::vector<std::uint32_t> labels(surface.shells.size(), no_voxel);
    for (std::size_t point = 0; point < surface.points.size(); ++point) {
        const std::uint32_t shell = surface.shell_of[point];
        if (labels[shell] != no_voxel || surface.shells[shell].stray) continue;
        const std::uint32_t voxel = volume.voxel_holding(surface.points[point]);
        if (voxel == no_voxel) continue;
        const auto found = std::ranges::lower_bound(cells, volume.cells[voxel]);
        if (found != cells.end() && *found == volume.cells[voxel]) labels[shell] = islands[found - cells.begin()];
    }
    for (std::uint32_t& label : labels) label = label == no_voxel ? count++ : label;
    return labels;
}

float lowest_along(const Box& box, Vec3 up) {
    return dot(
        up, {up.x > 0 ? box.low.x : box.high.x, up.y > 0 ? box.low.y : box.high.y, up.z > 0 ? box.low.z : box.high.z});
}

/// Whether `box` reaches the floor of `other`, with its centre outside the footprint of `other`.
bool stands_beside(const Box& box, const Box& other, Vec3 up) {
    constexpr float floor_tolerance = 0.1F;  // Of the other's height.
    const float floor = lowest_along(other, up), height = -lowest_along(other, -up) - floor;
    const Vec3 level = box.centre() + up * dot(other.centre() - box.centre(), up);
    return std::abs(lowest_along(box, up) - floor) < floor_tolerance * height &&
           box_distance({level, level}, other) > 0;
}

}  // namespace

float box_distance(const Box& a, const Box& b) {
    return length(a.gap_to(b));
}

Grouping find_groups(const Surface& surface, const Volume& volume, std::span<const Vec3> ups) {
    // Fractions of the largest group's area: for a pet on the floor, and for a second figure that flies or swims.
    constexpr float min_area_on_floor = 0.03F, min_area_off_floor = 0.4F;
    constexpr std::size_t max_groups = 16;
    if (volume.bridges.empty()) return {};
    std::uint32_t count = 0;
    const std::vector<std::uint32_t> set_of = connected_shell_labels(surface, volume, count);
    std::vector<Group> sets(count);
    for (std::size_t shell = 0; shell < set_of.size(); ++shell) {
        if (surface.shells[shell].stray) continue;
        sets[set_of[shell]].box.add(surface.shells[shell].box);
        sets[set_of[shell]].area += surface.shells[shell].area;
    }
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t set) { return sets[set].area; });

    Grouping found;
    std::vector<std::uint32_t> group_of_set(count, max_groups);
    const Group largest = sets[order[0]];
    for (const std::uint32_t index : order) {
        Group& set = sets[index];
        if (set.area < min_area_on_floor * largest.area) break;
        set.on_floor = found.groups.empty() || std::ranges::any_of(ups, [&](Vec3 up) {
                           return stands_beside(set.box, largest.box, rotate(inverse(surface.frame.orientation), up));
                       });
        if (!set.on_floor && (set.area < min_area_off_floor * largest.area || box_distance(set.box, largest.box) == 0))
            continue;
        if (found.groups.size() == max_groups) return {};  // Loose fragments, not figures.
        group_of_set[index] = static_cast<std::uint32_t>(found.groups.size());
        found.groups.push_back(set);
    }
    if (found.groups.size() < 2) return {};
    for (std::size_t shell = 0; shell < set_of.size(); ++shell) {
        std::uint32_t& group = group_of_set[set_of[shell]];
        const Box& box = surface.shells[shell].box;
        const auto distance_key = [&](const Group& other) {
            return std::pair(box_distance(box, other.box), distance(box.centre(), other.box.centre()));
        };
        if (group == max_groups) {
            group = static_cast<std::uint32_t>(std::ranges::min_element(found.groups, {}, distance_key) -
                                               found.groups.begin());
        }
        found.group_of.push_back(group);
    }
    return found;
}

}  // namespace sinew
