#include "skeleton/trace/centre_lines.hpp"

#include <algorithm>
#include <tuple>

#include "core/rotation.hpp"
#include "kernels/backend.hpp"
#include "skeleton/trace/cross_section.hpp"
#include "skeleton/trace/path_tree.hpp"

namespace sinew {
namespace {

/// A line as it is traced: its own voxels, and where on an earlier line they begin.
struct Branch {
    std::vector<std::uint32_t> voxels;
    int parent = -1;
    std::size_t inherited = 0;  ///< How many points of the parent's path come before its own.
};

std::vector<Branch> trace_branches(const PathTree& tree, const std::vector<Extremity>& extremities) {
    std::vector<std::pair<int, std::uint32_t>> places(tree.reach.size(), {-1, 0});
    std::vector<Branch> branches;
    for (const Extremity& extremity : extremities) {
        Branch branch;
        std::uint32_t voxel = extremity.voxel;
        for (; voxel != no_voxel && places[voxel].first < 0; voxel = tree.toward_root[voxel])
            branch.voxels.push_back(voxel);
        std::ranges::reverse(branch.voxels);
        if (voxel != no_voxel) std::tie(branch.parent, branch.inherited) = places[voxel];
        for (std::size_t k = 0; k < branch.voxels.size(); ++k) {
            places[branch.voxels[k]] = {static_cast<int>(branches.size()), branch.inherited + k + 1};
        }
        branches.push_back(std::move(branch));
    }
    return branches;
}

/// For each voxel of each branch in turn, how many voxels of the solid belong to it. They spread from the lines face
/// by face, and a deep line has a head start, so that the trunk's skin does not fall to a limb that runs beneath it.
std::vector<float> flesh_counts(const Volume& volume, const std::vector<Branch>& branches) {
    std::vector<std::uint32_t> seeds;
    for (const Branch& branch : branches) seeds.insert(seeds.end(), branch.voxels.begin(), branch.voxels.end());
    std::vector<std::uint32_t> order(seeds.size()), owner(volume.cells.size() + 1, no_voxel);
    for (std::uint32_t k = 0; k < seeds.size(); ++k) owner[seeds[order[k] = k] + 1] = k;
    owner[0] = 0;
    std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t k) { return volume.squared_depths[seeds[k]]; });
    std::vector<float> counts(seeds.size());
    std::vector<std::uint32_t> front(volume.cells.size() + 1);
    const int row = volume.grid.nx, layer = row * volume.grid.ny;
    std::size_t started = 0, spread = 0, reached = 0;
    for (float level = volume.depth(seeds[order[0]]); started < order.size() || spread < reached;) {
        for (; started < order.size() && volume.depth(seeds[order[started]]) >= level; ++started) {
            front[reached++] = seeds[order[started]];
        }
        for (const std::size_t end = reached; spread < end; ++spread) {
            const std::uint32_t own = owner[front[spread] + 1];
            const std::uint32_t* around = &volume.voxel_of[volume.cells[front[spread]]];
            counts[own] += 1;
            for (const int offset : {1, -1, row, -row, layer, -layer}) {
                // Without a branch, since it cannot be predicted whether the neighbour is free.
                const std::uint32_t next = around[offset], free = owner[next + 1] == no_voxel ? 1 : 0;
                owner[next + 1] += free * (own + 1);
                front[reached] = next;
                reached += free;
            }
        }
        level -= 0.7F * volume.grid.spacing;  // A step across a face gains about this much in a straight line.
    }
    return counts;
}

/// `points` with the voxels of `branch` added, smoothed and measured.
std::vector<PathPoint> extend_line(const Volume& volume, std::vector<PathPoint> points,
                                   const std::vector<std::uint32_t>& branch) {
    const std::size_t first = points.size();
    for (const std::uint32_t voxel : branch) points.push_back({volume.centre(voxel), volume.depth(voxel)});
    constexpr int smoothing_passes = 6;  // Enough to take out the stair steps, and too few to cut a knee.
    for (int pass = 0; pass < smoothing_passes; ++pass) {
        const std::size_t from = std::max<std::size_t>(first, 1);
        Vec3 before = points[from - 1].at;
        for (std::size_t k = from; k + 1 < points.size(); ++k) {
            const Vec3 here = points[k].at;
            points[k].at = here * 0.5F + (before + points[k + 1].at) * 0.25F;
            if (volume.voxel_holding(points[k].at) == no_voxel) points[k].at = here;
            before = here;
        }
    }
    for (std::size_t k = first; k < points.size(); ++k) {
        const auto span = static_cast<std::size_t>(2 + 0.7F * points[k].depth / volume.grid.spacing);
        const Vec3 chord = points[std::min(k + span, points.size() - 1)].at - points[k - std::min(k, span)].at;
        const CrossSection section =
            cross_section(volume, points[k].at, squared_length(chord) > 0 ? normalized(chord) : Vec3{0, 1, 0});
        points[k].wide = section.wide;
    }
    return points;
}

/// Sets the girth of the points from `first` on, which have `counts` voxels each.
void measure_girth(std::vector<PathPoint>& points, std::size_t first, const float* counts, float spacing) {
    for (std::size_t k = first; k < points.size(); ++k) {
        const auto span = static_cast<std::size_t>(3 + 0.5F * points[k].depth / spacing);
        float voxels = 0, run = 0;
        for (std::size_t j = std::max(k, first + span) - span; j < std::min(k + span + 1, points.size()); ++j) {
            voxels += counts[j - first];
            run += j > 0 ? distance(points[j].at, points[j - 1].at) : spacing;
        }
        // The outermost voxels lie half outside the skin.
        points[k].girth = spacing * std::max(std::sqrt(voxels * spacing / (pi * std::max(run, spacing))) - 0.5F, 0.5F);
    }
}

}  // namespace

std::uint32_t core_voxel(const Volume& volume, bool symmetric) {
    const std::uint32_t deepest = *std::ranges::max_element(volume.squared_depths);
    std::vector<std::uint32_t> deep;
    Vec3 middle;
    float mass = 0;
    for (std::uint32_t voxel = 0; voxel < volume.cells.size(); ++voxel) {
        if (4 * volume.squared_depths[voxel] < deepest) continue;
        deep.push_back(voxel);
        middle += volume.centre(voxel);
        mass += 1;
    }
    return *std::ranges::max_element(deep, {}, [&](std::uint32_t voxel) {
        const Vec3 at = volume.centre(voxel);
        return volume.depth(voxel) - 0.1F * distance(at, middle / mass) - (symmetric ? std::abs(at.x) : 0);
    });
}

std::vector<CentreLine> trace_centre_lines(Backend& backend, const Volume& volume, std::uint32_t root) {
    constexpr float least_prominence = 3;   // In cells. Less is the grid's own roughness.
    constexpr std::size_t most_lines = 96;  // A bush has more, and nothing that is worth a bone.
    const PathTree tree = backend.deepest_paths(*volume.solid, root);
    std::vector<Extremity> extremities = find_extremities(volume, tree, least_prominence * volume.grid.spacing);
    while (extremities.size() > most_lines)
        extremities.erase(std::ranges::min_element(extremities, {}, &Extremity::prominence));
    const std::vector<Branch> branches = trace_branches(tree, extremities);
    const std::vector<float> counts = flesh_counts(volume, branches);

    std::vector<CentreLine> lines;
    std::size_t counted = 0;
    for (const Branch& branch : branches) {
        std::vector<PathPoint> points;
        if (branch.parent >= 0) points = lines[branch.parent].path.points();
        points.resize(branch.inherited);
        const float fork = points.empty() ? 0 : points.back().along;
        points = extend_line(volume, std::move(points), branch.voxels);
        measure_girth(points, branch.inherited, counts.data() + counted, volume.grid.spacing);
        counted += branch.voxels.size();
        lines.push_back({Path(std::move(points)), branch.parent, fork});
    }
    return lines;
}

}  // namespace sinew
