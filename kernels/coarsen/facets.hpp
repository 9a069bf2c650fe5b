// What one triangle adds to the nodes and links of a coarse graph.
#pragma once

#include <cfloat>

#include "kernels/fixed_point.hpp"
#include "kernels/keys.hpp"

namespace sinew {

/// A node's area, and then its normal.
using NodeSums = FixedSums<4>;
inline constexpr int node_bits = 48, conductance_bits = 32;

SINEW_HD inline NodeSums node_terms(float area, Vec3 normal) {
    return {{as_fixed<node_bits>(area), as_fixed<node_bits>(normal.x), as_fixed<node_bits>(normal.y),
             as_fixed<node_bits>(normal.z)}};
}

SINEW_HD inline float node_area(const NodeSums& sums) {
    constexpr float least =
        1e-12F;  // In squared body lengths, for a point in no triangle: it keeps the system regular.
    return fmaxf(static_cast<float>(from_fixed<node_bits>(sums.terms[0])), least);
}

SINEW_HD inline Vec3 node_normal(const NodeSums& sums) {
    const auto value = [](Fixed sum) { return static_cast<float>(from_fixed<node_bits>(sum)); };
    return normalized(Vec3{value(sums.terms[1]), value(sums.terms[2]), value(sums.terms[3])} / node_area(sums));
}

/// Negative cotangent weights are only sure to be positive definite where each point is a node.
SINEW_HD inline float link_conductance(Fixed sum, bool clustered) {
    constexpr float least_between_clusters = 0.02F;  // A regular mesh has 0.58.
    return fmaxf(static_cast<float>(from_fixed<conductance_bits>(sum)), clustered ? least_between_clusters : -FLT_MAX);
}

/// What each corner's cluster gets.
struct ClusterShare {
    float area;
    Vec3 normal;

    /// `sign` turns the triangle outward.
    SINEW_HD static ClusterShare of(Vec3 a, Vec3 b, Vec3 c, float sign) {
        const Vec3 twice_area = cross(b - a, c - b);
        return {length(twice_area) * (1.0F / 6), twice_area * sign};
    }
};

SINEW_HD inline NodeSums cluster_terms(Vec3 a, Vec3 b, Vec3 c, float sign) {
    const ClusterShare share = ClusterShare::of(a, b, c, sign);
    return node_terms(share.area, share.normal);
}

/// A side of a triangle, with its cotangent weight.
struct FacetSide {
    Vec3 run;
    float square, weight;

    /// A fine edge e of weight w carries the flux w (g · e) of a gradient g. Two clusters whose seeds lie d apart see
    /// that gradient as the difference g · d, so for g along d the edge adds w (e · d) / |d|² to their link. This is
    /// the cotangent weight itself when each point is a cluster, and stays right when a finger shrinks to a chain of
    /// them.
    [[nodiscard]] SINEW_HD float conductance_units(Vec3 between_seeds) const {
        const float squared = squared_length(between_seeds);
        return in_fixed_units<conductance_bits>(weight *
                                                (dot(run, between_seeds) / (squared > 1e-20F ? squared : 1e-20F)));
    }

    [[nodiscard]] SINEW_HD Fixed conductance(Vec3 between_seeds) const {
        return truncated(conductance_units(between_seeds));
    }
};

class CotangentFacet {
public:
    SINEW_HD CotangentFacet(Vec3 a, Vec3 b, Vec3 c)
        : ab_(side(b - a)),
          bc_(side(c - b)),
          ca_(side(a - c)),
          normal_(cross(b - a, c - b)),
          twice_area_(length(normal_)) {
        // The height over the longest side is clamped, which bounds the cotangents.
        constexpr float min_relative_height = 1e-3F;
        const auto greater = [](float x, float y) { return x > y ? x : y; };
        const float longest = greater(greater(ab_.square, bc_.square), ca_.square);
        inverse_ = 1 / greater(greater(twice_area_, min_relative_height * longest), 1e-30F);
        ab_.weight = -dot(bc_.run, ca_.run) * inverse_ / 2;
        bc_.weight = -dot(ca_.run, ab_.run) * inverse_ / 2;
        ca_.weight = -dot(ab_.run, bc_.run) * inverse_ / 2;
    }

    /// The one that leaves a corner.
    [[nodiscard]] SINEW_HD FacetSide side_from(std::uint32_t corner) const {
        return corner % 3 == 0 ? FacetSide(ab_) : (corner % 3 == 1 ? FacetSide(bc_) : FacetSide(ca_));
    }

    /// For a corner that is a node by itself: the mixed Voronoi area of Meyer and others, 2003, and the unit normal,
    /// weighted by roughly the corner's angle.
    [[nodiscard]] SINEW_HD NodeSums corner_terms(std::uint32_t corner, float sign) const {
        const FacetSide out = side_from(corner), opposite = side_from(corner + 1), in = side_from(corner + 2);
        float area = (out.weight * out.square + in.weight * in.square) / 4;
        if (out.weight < 0 || in.weight < 0) area = twice_area_ / 8;
        if (opposite.weight < 0) area = twice_area_ / 4;
        const float cosine = -dot(out.run, in.run) / fmaxf(sqrtf(out.square * in.square), 1e-30F);
        return node_terms(area, normal_ * (sqrtf(fmaxf(0, 1 - cosine)) * inverse_ * sign));
    }

private:
    SINEW_HD static FacetSide side(Vec3 run) { return {run, squared_length(run), 0}; }

    FacetSide ab_, bc_, ca_;
    Vec3 normal_;
    float twice_area_, inverse_ = 0;
};

/// Anticlockwise from outside.
SINEW_HD inline Triangle wound_outward(Triangle t, std::int8_t sign) {
    return sign > 0 ? t : Triangle{t.a, t.c, t.b};
}

}  // namespace sinew
