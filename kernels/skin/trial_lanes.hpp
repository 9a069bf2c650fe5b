// Region trials with one triangle in each lane. A block of triangles is gathered once for all the trials of its region.
// A lane's arithmetic is that of region_change.hpp. simd_loops.cpp includes this once for each instruction set.

constexpr std::size_t facet_lanes = 32;

struct LaneVectors {
    float x[facet_lanes], y[facet_lanes], z[facet_lanes];

    [[nodiscard]] HWY_INLINE Vec3 get(std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
    HWY_INLINE void set(std::size_t lane, Vec3 value) {
        x[lane] = value.x;
        y[lane] = value.y;
        z[lane] = value.z;
    }
};

struct LaneFacets {
    LaneVectors a, b, c, normal;

    [[nodiscard]] HWY_INLINE TrialFacet get(std::size_t lane) const {
        return {a.get(lane), b.get(lane), c.get(lane), normal.get(lane)};
    }
    HWY_INLINE void set(std::size_t lane, const TrialFacet& facet) {
        a.set(lane, facet.a);
        b.set(lane, facet.b);
        c.set(lane, facet.c);
        normal.set(lane, facet.normal);
    }
};

struct alignas(64) FacetBlock {
    LaneFacets rest, morphed, posed;
    LaneVectors inverse_squares;
    float areas[facet_lanes];
    FixedSum fixed_areas[facet_lanes];
    std::uint32_t vertices[3][facet_lanes], ranks[3][max_influences][facet_lanes];
    float weights[3][max_influences][facet_lanes], shares[3][facet_lanes];
    float cones[facet_lanes], strains[facet_lanes], facings[facet_lanes];
    int stretch_bins[facet_lanes], squash_bins[facet_lanes];
};

/// Lanes beyond the last triangle keep what they held.
[[gnu::flatten]] void gather_facets(const RegionView& view, std::span<const std::uint32_t> triangles,
                                    FacetBlock& HWY_RESTRICT block) {
    const WeightsView weights = view.skin.weights;
    for (std::size_t lane = 0; lane < triangles.size(); ++lane) {
        const Triangle triangle = view.skin.triangles[triangles[lane]];
        block.rest.a.set(lane, view.skin.points[triangle.a]);
        block.rest.b.set(lane, view.skin.points[triangle.b]);
        block.rest.c.set(lane, view.skin.points[triangle.c]);
        const std::uint32_t corners[] = {triangle.a, triangle.b, triangle.c};
        for (int corner = 0; corner < 3; ++corner) {
            block.vertices[corner][lane] = corners[corner];
            const std::size_t first = std::size_t{corners[corner]} * weights.influences;
            for (int slot = 0; slot < weights.influences; ++slot) {
                block.ranks[corner][slot][lane] = view.ranks[weights.joints[first + slot]];
                block.weights[corner][slot][lane] = weights.values[first + slot];
            }
        }
    }
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < facet_lanes; ++lane) {
        const Vec3 a = block.rest.a.get(lane), b = block.rest.b.get(lane), c = block.rest.c.get(lane);
        const Vec3 normal = cross(b - a, c - a);
        const RestSize size = rest_size({a, b, c, normal});
        block.rest.normal.set(lane, normal);
        block.inverse_squares.set(lane, size.inverse_squares);
        block.areas[lane] = size.area;
    }
    for (std::size_t lane = 0; lane < facet_lanes; ++lane) block.fixed_areas[lane] = to_fixed(block.areas[lane]);
}

[[gnu::flatten]] void move_facets(const JointMove& given, int influences, FacetBlock& HWY_RESTRICT block) {
    const JointMove move = given;
    for (int corner = 0; corner < 3; ++corner) {
        std::fill_n(block.shares[corner], facet_lanes, 0.0F);
        for (int slot = 0; slot < influences; ++slot) {
            for (std::size_t lane = 0; lane < facet_lanes; ++lane) {
                block.shares[corner][lane] +=
                    moved_weight(move, block.ranks[corner][slot][lane], block.weights[corner][slot][lane]);
            }
        }
    }
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < facet_lanes; ++lane) {
        block.posed.set(lane, add_move(block.posed.get(lane), block.morphed.get(lane), move.transform,
                                       {block.shares[0][lane], block.shares[1][lane], block.shares[2][lane]}));
    }
}

[[gnu::flatten]] void sum_facets(Vec3 pivot, std::size_t count, FacetBlock& HWY_RESTRICT block,
                                 RegionSums& HWY_RESTRICT sums) {
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < facet_lanes; ++lane) {
        const FacetChange change = facet_change(
            block.rest.get(lane), {block.inverse_squares.get(lane), block.areas[lane]}, block.posed.get(lane), pivot);
        block.cones[lane] = change.cone;
        block.strains[lane] = change.strain;
        block.facings[lane] = change.facing;
        block.stretch_bins[lane] = change.stretch_bin;
        block.squash_bins[lane] = change.squash_bin;
    }
    RegionTotals totals = sums.totals;
    for (std::size_t lane = 0; lane < count; ++lane) {
        const FixedSum area = block.fixed_areas[lane];
        totals.add({block.cones[lane], block.strains[lane], block.facings[lane]}, area);
        sums.stretched[block.stretch_bins[lane]] += area;
        sums.squashed[block.squash_bins[lane]] += area;
    }
    sums.totals = totals;
}

void try_region(const RegionView& view, std::span<const RegionTrial> trials, const float* morph_weights,
                RegionSums* sums) {
    FacetBlock block{};
    const SkinnedView& skin = view.skin;
    for (std::size_t first = trials[0].first_triangle; first < trials[0].end_triangle; first += facet_lanes) {
        const std::size_t count = std::min(facet_lanes, trials[0].end_triangle - first);
        gather_facets(view, {view.triangles + first, count}, block);
        block.morphed = block.rest;
        for (std::size_t k = 0; k < trials.size(); ++k) {
            for (std::size_t lane = 0; skin.morph_count > 0 && lane < count; ++lane) {
                const float* const amounts = morph_weights + k * skin.morph_count;
                block.morphed.a.set(lane, morphed_point(skin, amounts, block.vertices[0][lane]));
                block.morphed.b.set(lane, morphed_point(skin, amounts, block.vertices[1][lane]));
                block.morphed.c.set(lane, morphed_point(skin, amounts, block.vertices[2][lane]));
            }
            block.posed = block.morphed;
            for (std::uint32_t move = trials[k].first_move; move < trials[k].end_move; ++move)
                move_facets(view.moves[move], skin.weights.influences, block);
            sum_facets(trials[k].pivot, count, block, sums[k]);
        }
    }
}
