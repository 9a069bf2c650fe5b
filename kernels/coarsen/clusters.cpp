#include "kernels/coarsen/clusters.hpp"

#include <algorithm>
#include <cfloat>
#include <numeric>

#include "kernels/cpu_surface.hpp"
#include "kernels/csr.hpp"
#include "kernels/parallel.hpp"

namespace sinew::cpu {
namespace {

struct Claim {
    Vec3 point;
    std::uint32_t squared_gap;  ///< To its seed, as `bits_of`.
};

struct Clustering {
    const CoarseningQuery& query;
    Csr<std::uint32_t> out_edges;  ///< Each triangle is a cycle, so one way reaches all that both ways would.
    std::vector<Claim> claims;
    std::vector<std::uint32_t> seeds;

    /// The bones that may lie within a limb's greatest radius of these points.
    [[nodiscard]] std::vector<SegmentEnds> bones_near(std::span<const std::uint32_t> members) const {
        Extent box = Extent::none();
        for (const std::uint32_t point : members) box.add(claims[point].point);
        const float reach = 1.01F * (max_limb_radius + distance(box.low, box.high) / 2);
        std::vector<SegmentEnds> near;
        std::ranges::copy_if(query.bones, std::back_inserter(near), [&](const SegmentEnds& bone) {
            return squared_gap_to(bone, box.centre()) < reach * reach;
        });
        return near;
    }

    void flood(std::uint32_t seed, float radius, std::vector<std::uint32_t>& front) {
        const Vec3 centre = claims[seed].point;
        claims[seed].squared_gap = 0;
        front[0] = seed;
        const std::uint32_t limit = bits_of(radius * radius);
        Claim* const all = claims.data();
        for (std::size_t done = 0, end = 1; done < end; ++done) {
            // The fill is bound by memory latency, so prefetch its dependent loads.
            out_edges.prefetch_offset(front[std::min(done + 8, end - 1)]);
            out_edges.prefetch_items(front[std::min(done + 4, end - 1)]);
            seeds[front[done]] = seed;
            const std::span<const std::uint32_t> edges = out_edges[front[done]];
            if (end + edges.size() > front.size()) front.resize(2 * (end + edges.size()));
            std::uint32_t* const queue = front.data();
            for (const std::uint32_t point : edges) {
                // Branchless, because the outcome is unpredictable. What lies beyond the radius may be another
                // thread's, so the seed's claim stands in for it.
                const std::uint32_t gap = bits_of(squared_length(all[point].point - centre));
                std::uint32_t& claimed = all[seed ^ ((seed ^ point) & (0U - (gap < limit ? 1 : 0)))].squared_gap;
                queue[end] = point;
                end += gap < claimed ? 1 : 0;
                claimed = std::min(claimed, gap);
            }
        }
    }

    void cover(std::span<const std::uint32_t> members) {
        const std::vector<SegmentEnds> bones = bones_near(members);
        std::vector<std::uint32_t> front(256);
        for (const std::uint32_t seed : members) {
            if (seeds[seed] != no_index) continue;
            float least = FLT_MAX;
            for (const SegmentEnds& bone : bones) least = std::min(least, squared_gap_to(bone, claims[seed].point));
            flood(seed, query.radius_ratio * bounded_limb_radius(least), front);
        }
    }
};

}  // namespace

std::vector<std::uint32_t> cluster_seeds(const SurfaceView& surface, const CoarseningQuery& query) {
    const std::size_t count = surface.points.size();
    Clustering clustering{query};
    std::vector<std::uint32_t>& seeds = clustering.seeds;
    seeds.assign(count, no_index);
    if (query.radius_ratio == 0) {
        std::iota(seeds.begin(), seeds.end(), 0U);
        return std::move(seeds);
    }
    const Districts districts = Districts::for_ratio(query.radius_ratio);
    std::vector<std::uint32_t> district_of(count);
    clustering.claims.resize(count);
    for (std::size_t point = 0; point < count; ++point) {
        clustering.claims[point] = {surface.points[point], bits_of(FLT_MAX)};
        district_of[point] = districts.holding(surface.points[point]);
    }
    clustering.out_edges = Csr<std::uint32_t>(count, [&](const auto& add) {
        for (const auto [a, b, c] : surface.triangles) {
            add(a, b);
            add(b, c);
            add(c, a);
        }
    });
    if (!query.shell_leaders.empty()) {
        std::vector<std::uint32_t> first_points(query.shell_leaders.size());
        for (std::size_t point = count; point-- > 0;) first_points[surface.shell_of[point]] = point;
        for (std::size_t point = 0; point < count; ++point) {
            const std::uint32_t leader = query.shell_leaders[surface.shell_of[point]];
            if (leader != no_index) seeds[point] = first_points[leader];
        }
    }
    const Csr<std::uint32_t> members = indices_by_label(district_of, Districts::count);
    for (std::uint32_t first = 0; first < Districts::count; first += Districts::of_colour) {
        std::vector<std::uint32_t> occupied;
        for (std::uint32_t district = first; district < first + Districts::of_colour; ++district) {
            if (!members[district].empty()) occupied.push_back(district);
        }
        parallel_each(occupied.size(), 1, [&](std::size_t k) { clustering.cover(members[occupied[k]]); });
    }
    return std::move(seeds);
}

}  // namespace sinew::cpu
