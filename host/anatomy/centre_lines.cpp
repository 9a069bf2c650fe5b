// TEASAR (Sato and others, 2000): paths that are cheapest where the solid is deepest, traced to the farthest voxel
// that no path has come near, again and again.
#include "centre_lines.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <queue>

#include "cross_section.hpp"

namespace sinew {
namespace {

/// For each voxel, the next one on its cheapest path to the root, and that path's length in steps' costs.
struct PathTree {
    std::vector<std::uint32_t> toward_root;
    std::vector<std::uint32_t> reach;
};

PathTree cheapest_paths(const Volume& volume, std::uint32_t root) {
    struct State {
        float cost, toll;
    };
    // The cube of the depth, and not its square: where a hand touches a thigh, the way down the arm must still be
    // cheaper than the short way through the touch. The last entry stands for the air, which no path improves.
    const std::size_t count = volume.cells.size();
    std::vector<State> states(count + 1, {-1, 0});
    for (std::size_t voxel = 0; voxel < count; ++voxel) {
        const auto squared = static_cast<float>(volume.squared_depths[voxel]);
        states[voxel] = {std::numeric_limits<float>::max(), 1 / (squared * std::sqrt(squared))};
    }
    PathTree tree{std::vector<std::uint32_t>(count, no_voxel), std::vector<std::uint32_t>(count, 0)};
    const std::array<Step, 26> steps = neighbour_steps(volume.grid);
    // Positive floats order as their bits do, so a cost and its voxel make one key, with ties broken by index.
    std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> queue;
    states[root].cost = 0;
    queue.push(root);
    while (!queue.empty()) {
        const auto voxel = static_cast<std::uint32_t>(queue.top());
        const auto cost = std::bit_cast<float>(static_cast<std::uint32_t>(queue.top() >> 32));
        queue.pop();
        if (cost != states[voxel].cost) continue;
        const std::uint32_t* around = &volume.voxel_of[volume.cells[voxel]];
        for (const Step& step : steps) {
            const std::size_t next = std::min<std::size_t>(around[step.offset], count);
            const float total = cost + static_cast<float>(step.cost) * (states[voxel].toll + states[next].toll);
            if (total >= states[next].cost) continue;
            states[next].cost = total;
            tree.toward_root[next] = voxel;
            tree.reach[next] = tree.reach[voxel] + step.cost;
            queue.push(std::uint64_t{std::bit_cast<std::uint32_t>(total)} << 32 | next);
        }
    }
    return tree;
}

/// The voxels that lie near a line, by way of the solid.
class Cover {
public:
    explicit Cover(const Volume& volume) : volume_(volume), slack_(volume.cells.size(), -1) {}

    [[nodiscard]] bool covers(std::uint32_t voxel) const { return slack_[voxel] >= 0; }

    void add(const std::vector<std::uint32_t>& line) {
        // A line answers for a ball somewhat larger than the body there, so that bumps grow no lines of their own.
        constexpr float depth_factor = 1.3F, margin_cells = 2.5F;
        struct Front {
            std::uint32_t voxel, ball;
            Cell offset;
        };
        std::vector<float> radii;
        std::vector<Front> fronts;
        for (const std::uint32_t voxel : line) {
            fronts.push_back({voxel, static_cast<std::uint32_t>(radii.size()), {}});
            radii.push_back(depth_factor * volume_.depth(voxel) / volume_.grid.spacing + margin_cells);
            slack_[voxel] = std::max(slack_[voxel], radii.back());
        }
        constexpr Cell sides[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
        for (std::size_t k = 0; k < fronts.size(); ++k) {
            const Front front = fronts[k];
            for (const Cell side : sides) {
                const std::uint32_t next =
                    volume_.voxel_of[volume_.cells[front.voxel] + cell_index(volume_.grid, side)];
                if (next == no_voxel) continue;
                const Cell to{front.offset.x + side.x, front.offset.y + side.y, front.offset.z + side.z};
                const float slack =
                    radii[front.ball] - std::sqrt(static_cast<float>(to.x * to.x + to.y * to.y + to.z * to.z));
                // A ball that reaches only a little further than the last need not spread again.
                if (slack < 0 || slack < slack_[next] + 1) continue;
                slack_[next] = slack;
                fronts.push_back({next, front.ball, to});
            }
        }
    }

private:
    const Volume& volume_;
    std::vector<float> slack_;  ///< In cells: how far inside a ball each voxel lies.
};

/// `points` with the voxels of `branch` added, smoothed and measured.
Path extend_path(const Volume& volume, std::vector<PathPoint> points, const std::vector<std::uint32_t>& branch) {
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
        points[k].narrow = section.narrow;
        points[k].wide = section.wide;
    }
    return Path(std::move(points));
}

float standout_of(const CentreLine& line) {
    float most = 0;
    for (const PathPoint& p : line.path.points()) {
        if (p.along >= line.fork) most = std::max(most, line.path.length() - p.along - p.narrow - p.wide);
    }
    return most;
}

/// The voxels, farthest from the root first.
std::vector<std::uint32_t> farthest_first(const PathTree& tree) {
    const std::uint32_t farthest = *std::ranges::max_element(tree.reach);
    std::vector<std::uint32_t> starts(farthest + 2), order(tree.reach.size());
    for (const std::uint32_t reach : tree.reach) ++starts[farthest - reach + 1];
    for (std::size_t k = 1; k < starts.size(); ++k) starts[k] += starts[k - 1];
    for (std::uint32_t voxel = 0; voxel < order.size(); ++voxel) order[starts[farthest - tree.reach[voxel]]++] = voxel;
    return order;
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

std::vector<CentreLine> trace_centre_lines(const Volume& volume, std::uint32_t root) {
    constexpr std::size_t most_lines = 160;  // A bush has more, and nothing that is worth a bone.
    const PathTree tree = cheapest_paths(volume, root);
    struct Place {
        int line = -1;
        std::uint32_t index = 0;
    };
    std::vector<Place> places(volume.cells.size());
    Cover cover(volume);
    std::vector<CentreLine> lines;
    for (const std::uint32_t tip : farthest_first(tree)) {
        if (lines.size() == most_lines) break;
        if (cover.covers(tip) || (tip != root && tree.toward_root[tip] == no_voxel)) continue;
        std::vector<std::uint32_t> branch;
        std::uint32_t voxel = tip;
        for (; voxel != no_voxel && places[voxel].line < 0; voxel = tree.toward_root[voxel]) branch.push_back(voxel);
        std::ranges::reverse(branch);
        cover.add(branch);

        CentreLine line;
        std::vector<PathPoint> shared;
        if (voxel != no_voxel) {
            line.parent = places[voxel].line;
            const auto& points = lines[line.parent].path.points();
            shared.assign(points.begin(), points.begin() + places[voxel].index + 1);
            line.fork = shared.back().along;
        }
        for (std::size_t k = 0; k < branch.size(); ++k) {
            places[branch[k]] = {static_cast<int>(lines.size()), static_cast<std::uint32_t>(shared.size() + k)};
        }
        line.path = extend_path(volume, std::move(shared), branch);
        line.standout = standout_of(line);
        lines.push_back(std::move(line));
    }
    return lines;
}

float shared_length(const std::vector<CentreLine>& lines, int a, int b) {
    float shared = std::min(lines[a].path.length(), lines[b].path.length());
    while (a != b) {
        int& later = a > b ? a : b;
        shared = std::min(shared, lines[later].fork);
        later = lines[later].parent;
    }
    return shared;
}

}  // namespace sinew
