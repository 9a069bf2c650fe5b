// Linear-blend skinning of one vertex, and what it does to one triangle.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/backend.hpp"

namespace sinew {

/// `Weights`, wherever its arrays live.
struct WeightsView {
    int influences;
    const std::uint16_t* joints;
    const float* values;
};

/// The weighted sum of one pose's transforms that moves a vertex.
SINEW_HD inline Affine blend_pose(const WeightsView& weights, std::size_t vertex, const Affine* pose) {
    Affine sum{{}, {}, {}, {}};
    for (std::size_t slot = vertex * weights.influences, end = slot + weights.influences; slot < end; ++slot) {
        const float weight = weights.values[slot];
        const Affine& joint = pose[weights.joints[slot]];
        sum.x += joint.x * weight;
        sum.y += joint.y * weight;
        sum.z += joint.z * weight;
        sum.origin += joint.origin * weight;
    }
    return sum;
}

/// A mesh with its weights and morphs, wherever their arrays live.
struct SkinnedView {
    const Vec3* points;
    const Triangle* triangles;
    WeightsView weights;
    const Vec3* morphs;  ///< morphs × points.
    std::size_t point_count, morph_count;
};

/// `morph_weights` has an entry for each morph.
SINEW_HD inline Vec3 morphed_point(const SkinnedView& skin, const float* morph_weights, std::size_t vertex) {
    Vec3 point = skin.points[vertex];
    for (std::size_t morph = 0; morph < skin.morph_count; ++morph) {
        if (morph_weights[morph] != 0) point += skin.morphs[morph * skin.point_count + vertex] * morph_weights[morph];
    }
    return point;
}

/// A corner of a triangle: where it is posed, and the blended transform that took it there.
struct Corner {
    Vec3 posed;
    Affine transform;
};

SINEW_HD inline Corner pose_corner(const WeightsView& weights, const Vec3* points, std::size_t vertex,
                                   const Affine* pose) {
    const Affine transform = blend_pose(weights, vertex, pose);
    return {map_point(transform, points[vertex]), transform};
}

/// A partial `Distortion`. It has no constructor, so that it can lie in a GPU's shared memory.
struct DistortionSum {
    double area, strain_by_area;
    float most_stretch, most_squash;
    std::uint32_t flipped;

    SINEW_HD static DistortionSum none() { return {0, 0, 0, 0, 0}; }

    SINEW_HD void add(const DistortionSum& other) {
        if (other.area == 0) return;
        if (area == 0 || other.most_stretch > most_stretch) most_stretch = other.most_stretch;
        if (area == 0 || other.most_squash < most_squash) most_squash = other.most_squash;
        area += other.area;
        strain_by_area += other.strain_by_area;
        flipped += other.flipped;
    }

    [[nodiscard]] SINEW_HD Distortion result() const {
        if (area == 0) return {};
        return {static_cast<float>(strain_by_area / area), most_stretch, most_squash, flipped};
    }
};

/// What a triangle is measured against.
struct RestTriangle {
    Vec3 ab, ac;
    Vec3 squared_edges;  ///< ab, ac and bc.
    float area;          ///< Zero if any edge has no length. Such a triangle counts for nothing.

    SINEW_HD RestTriangle(Vec3 a, Vec3 b, Vec3 c)
        : ab(b - a), ac(c - a), squared_edges{squared_length(ab), squared_length(ac), squared_length(c - b)} {
        const float size = 0.5F * length(cross(ab, ac));
        area = size > 0 && squared_edges.x > 0 && squared_edges.y > 0 && squared_edges.z > 0 ? size : 0;
    }
};

/// For a triangle that has area at rest. It has no branch, so that a loop over poses vectorises.
SINEW_HD inline DistortionSum measure_triangle(const RestTriangle& rest, const Corner& a, const Corner& b,
                                               const Corner& c) {
    const Vec3 posed_ab = b.posed - a.posed, posed_ac = c.posed - a.posed;
    const float p = sqrtf(squared_length(posed_ab) / rest.squared_edges.x);
    const float q = sqrtf(squared_length(posed_ac) / rest.squared_edges.y);
    const float r = sqrtf(squared_length(c.posed - b.posed) / rest.squared_edges.z);
    const float strain = (fabsf(p - 1) + fabsf(q - 1) + fabsf(r - 1)) / 3;
    const float longer = p > q ? p : q, shorter = p < q ? p : q;

    const Affine &ta = a.transform, &tb = b.transform, &tc = c.transform;
    const Affine turn{ta.x + tb.x + tc.x, ta.y + tb.y + tc.y, ta.z + tb.z + tc.z, {}};
    const bool flipped =
        dot(cross(posed_ab, posed_ac), cross(map_vector(turn, rest.ab), map_vector(turn, rest.ac))) < 0;
    return {rest.area, double{rest.area} * strain, longer > r ? longer : r, shorter < r ? shorter : r, flipped};
}

}  // namespace sinew
