#include "kernels/coarsen/blends.hpp"

#include <algorithm>
#include <array>

#include "kernels/cpu_surface.hpp"
#include "kernels/csr.hpp"
#include "kernels/fixed_point.hpp"
#include "kernels/parallel.hpp"

namespace sinew::cpu {
namespace {

/// A node's first triangles, also as a structure of arrays, so that the compiler tests a point against all at once.
class NodeFan {
public:
    explicit NodeFan(const NodeStar& star) {
        for (std::uint32_t k = 0; k < fan_size; ++k) {
            if (k < star.fan_count) blades_[k] = FanBlade::of(star, k);
            to_next_.set(k, blades_[k].to_next);
            to_last_.set(k, blades_[k].to_last);
            to_height_.set(k, blades_[k].to_height);
            penalties_[k] = blades_[k].penalty;
        }
    }

    [[nodiscard]] const FanBlade& best_for(Vec3 offset) const {
        Lanes misses;
#pragma GCC unroll 1  // Unrolled first, the loop is not vectorised.
        for (std::uint32_t k = 0; k < fan_size; ++k) {
            misses[k] = FanBlade{0, 0, to_next_[k], to_last_[k], to_height_[k], penalties_[k]}.project(offset).miss;
        }
        Fixed best = ~Fixed{0};
        for (std::uint32_t k = 0; k < fan_size; ++k) best = std::min(best, nearness_key(misses[k], k));
        return blades_[best % fan_size];
    }

private:
    using Lanes = std::array<float, fan_size>;
    struct Vectors {
        Lanes x, y, z;

        void set(std::size_t k, Vec3 v) {
            x[k] = v.x;
            y[k] = v.y;
            z[k] = v.z;
        }
        Vec3 operator[](std::size_t k) const { return {x[k], y[k], z[k]}; }
    };

    std::array<FanBlade, fan_size> blades_;
    Vectors to_next_, to_last_, to_height_;
    Lanes penalties_;
};

}  // namespace

std::vector<Blend> node_blends(const CoarseGraph& graph, std::span<const Vec3> points,
                               std::span<const std::uint32_t> node_of) {
    const std::size_t nodes = graph.points.size();
    std::vector<Blend> blends;
    Csr<std::uint32_t> members;
    parallel_both([&] { members = indices_by_label(node_of, nodes); }, [&] { blends.resize(points.size()); });
    std::vector<Vec3> positions(nodes);
    for (std::uint32_t node = 0; node < nodes; ++node) {
        blends[graph.points[node]] = {{node, node, node}, {1, 0, 0}};
        positions[node] = points[graph.points[node]];
    }
    if (nodes == points.size()) return blends;
    const Csr<std::uint32_t> fans(nodes, [&](const auto& add) {
        for (std::uint32_t index = 0; index < graph.triangles.size(); ++index) {
            const Triangle& t = graph.triangles[index];
            for (const std::uint32_t corner : {t.a, t.b, t.c}) add(corner, index);
        }
    });
    parallel_each(nodes, 256, [&](std::size_t node) {
        const NodeStar star{static_cast<std::uint32_t>(node),
                            positions.data(),
                            graph.triangles.data(),
                            fans[node].data(),
                            static_cast<std::uint32_t>(fans[node].size()),
                            graph.links.data() + graph.link_starts[node],
                            graph.link_starts[node + 1] - graph.link_starts[node]};
        for (const std::uint32_t point : members[node]) {
            __builtin_prefetch(&points[point]);
            __builtin_prefetch(&blends[point]);
        }
        const NodeFan fan(star);
        for (const std::uint32_t point : members[node]) {
            if (point == graph.points[node]) continue;
            blends[point] = blend_of(star, fan.best_for(points[point] - positions[node]), points[point]);
        }
    });
    return blends;
}

}  // namespace sinew::cpu
