// What each triangle and point adds to a `MeasuredFold`. The sums are in fixed point, so their order does not matter.
#pragma once

#include <cfloat>

#include "kernels/fixed_point.hpp"
#include "kernels/skin/deform.hpp"

namespace sinew::fold {

inline constexpr int sum_bits = 40;

SINEW_HD inline Fixed term(float value) {
    return as_fixed<sum_bits>(value);
}
SINEW_HD inline float total(Fixed sum) {
    return static_cast<float>(from_fixed<sum_bits>(sum));
}

/// How much of a bend of the site's joint the skin on another takes.
SINEW_HD inline float follows(const FoldSite& site, std::uint32_t rank, JointSwing swing) {
    if (rank < site.begin || rank >= site.end) return 0;
    return swing.carrier == site.joint ? swing.swing : 1;
}

/// A triangle's corners, and their subtree weights.
struct Facet {
    Vec3 a, b, c;
    float on_a, on_b, on_c;
};

/// The part of the contour that lies in one triangle.
struct Piece {
    Vec3 from, to;
    Vec3 rising;  ///< The sum of the unit directions in which the weight rises along the two edges.
    float reach = 0, gap = FLT_MAX;
};

/// Artists often give a ring exactly a half.
inline constexpr float contour_weight = 0.499F;

SINEW_HD inline bool is_crossed(float a, float b, float c) {
    return (a < contour_weight) != (b < contour_weight) || (b < contour_weight) != (c < contour_weight);
}

/// Of a facet that `is_crossed`.
SINEW_HD inline Piece piece_of(const FoldSite& site, const Facet& facet) {
    Piece piece;
    const auto cross_edge = [&](Vec3 from, Vec3 to, float on_from, float on_to) {
        if ((on_from < contour_weight) == (on_to < contour_weight)) return;
        const float before = on_from - contour_weight, after = on_to - contour_weight;
        piece.from = piece.to;
        piece.to = lerp(from, to, before / (before - after));
        piece.rising += normalized(to - from) * (before < 0 ? 1.0F : -1.0F);
        piece.reach = fmaxf(piece.reach, fabsf(dot(to - from, site.along)));
        piece.gap = fminf(
            piece.gap, fminf(fabsf(dot(from - site.position, site.along)), fabsf(dot(to - site.position, site.along))));
    };
    cross_edge(facet.a, facet.b, facet.on_a, facet.on_b);
    cross_edge(facet.b, facet.c, facet.on_b, facet.on_c);
    cross_edge(facet.c, facet.a, facet.on_c, facet.on_a);
    return piece;
}

/// The first pass, which finds the contour's centre and axis.
struct ContourSums : FixedSums<10> {
    enum Term : std::uint8_t { blended, size, span, gap, moment, rising = moment + 3 };

    /// Its area, weighted by 4 w (1 - w).
    SINEW_HD void add_blend(const Facet& facet) {
        const float mean = (facet.on_a + facet.on_b + facet.on_c) * (1.0F / 3);
        terms[blended] += term(2 * mean * (1 - mean) * length(cross(facet.b - facet.a, facet.c - facet.a)));
    }

    SINEW_HD void add(const Piece& piece) {
        const float own = distance(piece.from, piece.to);
        terms[size] += term(own);
        terms[span] += term(own * piece.reach);
        terms[gap] += term(own * piece.gap);
        add_vector<moment>(lerp(piece.from, piece.to, 0.5F) * own);
        add_vector<rising>(piece.rising);
    }

    /// Without its radius and ring. All zero if there is no contour.
    [[nodiscard]] SINEW_HD Fold contour(const FoldSite& site) const {
        Fold fold;
        if (!(total(terms[size]) > 0)) return fold;
        fold.length = total(terms[size]);
        fold.centre = vector<moment>() / fold.length;
        fold.span = total(terms[span]) / fold.length;
        fold.gap = total(terms[gap]) / fold.length;
        fold.blend = total(terms[blended]) / fold.length;
        fold.axis = length(vector<rising>()) > 0 ? normalized(vector<rising>()) : site.along;
        return fold;
    }

private:
    template <int first>
    SINEW_HD void add_vector(Vec3 value) {
        terms[first] += term(value.x);
        terms[first + 1] += term(value.y);
        terms[first + 2] += term(value.z);
    }
    template <int first>
    [[nodiscard]] SINEW_HD Vec3 vector() const {
        return {total(terms[first]), total(terms[first + 1]), total(terms[first + 2])};
    }
};

/// The second pass, round the centre. A ring has some length in nearly every direction from it.
struct RingSums {
    Fixed radius;
    std::uint32_t sectors;  ///< A bit for each of eight.

    SINEW_HD RingSums operator+(const RingSums& other) const {
        return {radius + other.radius, sectors | other.sectors};
    }

    SINEW_HD void add(const Fold& contour, const Piece& piece) {
        const Vec3 first = perpendicular(contour.axis), side = cross(contour.axis, first);
        const float share = distance(piece.from, piece.to) / (3 * contour.length);
        const auto add_spoke = [&](float along) {
            const Vec3 spoke = lerp(piece.from, piece.to, along) - contour.centre;
            const float x = dot(spoke, first), y = dot(spoke, side);
            radius += term(length(spoke) * share);
            sectors |= 1U << ((x < 0 ? 1U : 0U) + (y < 0 ? 2U : 0U) + (fabsf(x) < fabsf(y) ? 4U : 0U));
        };
        add_spoke(0.17F);
        add_spoke(0.5F);
        add_spoke(0.83F);
    }

    [[nodiscard]] SINEW_HD Fold completed(Fold fold) const {
        // A joint with only weak weights, such as a cheek's, barely reaches 0.5 and has no fold.
        constexpr float max_blend = 12;            // In radii.
        constexpr float min_ring_length = 4.398F;  // In radii: 70% of a circle.
        constexpr int min_sectors = 6;
        fold.radius = total(radius);
        if (fold.blend > max_blend * fold.radius + fminf(fold.span, 10 * fold.radius)) return {};
        int seen = 0;
        for (std::uint32_t left = sectors; left != 0; left &= left - 1) ++seen;
        fold.ring = seen >= min_sectors && fold.length > min_ring_length * fold.radius;
        return fold;
    }
};

/// Subtree weights that differ by less are alike.
inline constexpr float weight_epsilon = 0.02F;

SINEW_HD inline bool is_blended(float subtree_weight) {
    return subtree_weight >= weight_epsilon && subtree_weight <= 1 - weight_epsilon;
}

/// The last pass, over the blended points near the fold.
struct NoiseSums : FixedSums<3> {
    enum Term : std::uint8_t { excess, points, peaks };

    /// `low` and `high` are the range of the subtree weights at the other corners of the point's triangles.
    SINEW_HD void add(const Fold& fold, Vec3 point, float own, float low, float high, Surroundings around) {
        constexpr float reach = 3.5F;  // In radii of the fold.
        if (around == Surroundings::too_few || (fold.radius > 0 && distance(point, fold.centre) > reach * fold.radius))
            return;
        const float beyond = low - own > own - high ? low - own : own - high;
        ++terms[points];
        if (around == Surroundings::partial || beyond < weight_epsilon) return;
        terms[excess] += term(beyond);
        ++terms[peaks];
    }

    [[nodiscard]] SINEW_HD float noise() const {
        constexpr Fixed min_peaks = 3;
        return terms[peaks] < min_peaks ? 0 : total(terms[excess]) / static_cast<float>(terms[points]);
    }
};

}  // namespace sinew::fold
