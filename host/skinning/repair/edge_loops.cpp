#include "skinning/repair/edge_loops.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "io/gltf/scene/geometry_edit.hpp"

namespace sinew {
namespace {

/// Loops lie this many radii from the joint, on each side.
constexpr float loop_spacing = 0.9F;

/// A plane through one limb, in body space.
struct LoopCut {
    int joint;
    Vec3 origin, normal;
    float radius;
    float clearance;  ///< An edge that ends nearer the plane than this already has a loop there.
};

struct LoopVertex {
    Vec3 position;
    WeightRow weights;
    WeightRow sources;  ///< Barycentric weights of the piece's old vertices, all corners of one triangle.
};

LoopVertex interpolate_vertex(const LoopVertex& a, const LoopVertex& b, float fraction) {
    LoopVertex made{lerp(a.position, b.position, fraction)};
    for (const auto& [vertex, part] : {std::pair(&a, 1 - fraction), std::pair(&b, fraction)}) {
        add_row(made.weights, vertex->weights, part);
        add_row(made.sources, vertex->sources, part);
    }
    return made;
}

float limb_weight(const SkinnedSurface& skinned, int joint, const WeightRow& row) {
    float sum = 0;
    for (const auto entry : row) {
        const int held = skinned.source_joint(entry.joint);
        if (skinned.carries(joint, held) || held == skinned.rig.axes[joint].carrier) sum += entry.weight;
    }
    return sum;
}

/// Whether an edge is cut depends on its ends alone, so its two triangles agree, even across a seam.
void cut_loop(const SkinnedSurface& skinned, const LoopCut& cut, std::vector<LoopVertex>& vertices,
              std::vector<Triangle>& triangles) {
    constexpr std::uint32_t uncut = 0xFFFFFFFF;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> made;
    const auto split = [&](std::uint32_t a, std::uint32_t b) {
        float below = dot(vertices[a].position - cut.origin, cut.normal),
              above = dot(vertices[b].position - cut.origin, cut.normal);
        if (below > above) {
            std::swap(a, b);
            std::swap(below, above);
        }
        if (below > -cut.clearance || above < cut.clearance) return uncut;
        const float fraction = below / (below - above);
        if (distance(lerp(vertices[a].position, vertices[b].position, fraction), cut.origin) > 2.5F * cut.radius ||
            limb_weight(skinned, cut.joint, vertices[a].weights) +
                    limb_weight(skinned, cut.joint, vertices[b].weights) <
                0.8F) {
            return uncut;
        }
        const auto [entry, fresh] = made.try_emplace({a, b}, vertices.size());
        if (fresh) vertices.push_back(interpolate_vertex(vertices[a], vertices[b], fraction));
        return entry->second;
    };
    std::vector<Triangle> result;
    for (const Triangle& t : triangles) {
        std::array corners{t.a, t.b, t.c}, middles{split(t.a, t.b), split(t.b, t.c), split(t.c, t.a)};
        if (std::ranges::count(middles, uncut) == 3) {
            result.push_back(t);
            continue;
        }
        // A plane cuts at most two edges. Rotate the corners until the first is cut and the last is not.
        while (middles[0] == uncut || middles[2] != uncut) {
            std::ranges::rotate(corners, corners.begin() + 1);
            std::ranges::rotate(middles, middles.begin() + 1);
        }
        result.push_back({corners[0], middles[0], corners[2]});
        if (middles[1] == uncut) {
            result.push_back({middles[0], corners[1], corners[2]});
        } else {
            result.insert(result.end(), {{middles[0], corners[1], middles[1]}, {middles[0], middles[1], corners[2]}});
        }
    }
    triangles = std::move(result);
}

/// Redistributes the weight of the joint and its parent, so that the blend lies between the outer loops.
void narrow_blend(const SkinnedSurface& skinned, const LoopCut& middle, LoopVertex& vertex) {
    const int joint = middle.joint, carrier = skinned.rig.axes[joint].carrier;
    const Vec3 position = vertex.position;
    if (std::min(distance(position, nearest_on_segment(position, middle.origin, skinned.rig.axes[joint].end)),
                 distance(position, nearest_on_segment(position, middle.origin, skinned.rig.position(carrier)))) >
        2.5F * middle.radius) {
        return;
    }
    float both = 0;
    for (auto& [held, weight] : vertex.weights) {
        if (std::cmp_equal(held, joint) || std::cmp_equal(held, carrier)) both += std::exchange(weight, 0.0F);
    }
    const float along = dot(position - middle.origin, middle.normal) / (loop_spacing * middle.radius);
    const float fraction = std::clamp(0.5F + 0.5F * along, 0.0F, 1.0F);
    add_weight(vertex.weights, joint, both * fraction);
    add_weight(vertex.weights, carrier, both * (1 - fraction));
}

}  // namespace

Asset with_edge_loops(Context& context, const TestModel& model, const PoseMetrics& metrics, std::vector<int>& joints,
                      bool along_forearms, int influences) {
    const SkinnedSurface& skinned = model.skinned;
    const Rig& rig = skinned.rig;
    std::vector<LoopCut> cuts, middles;
    for (const int joint : joints) {
        const float radius = metrics.joints[joint].fold.radius, step = loop_spacing * radius;
        const Vec3 pivot = rig.position(joint), below = rig.axes[joint].along;
        // Where a limb leaves the trunk, its carrier's bone is no part of it.
        const bool in_line = rig.axes[rig.axes[joint].carrier].next == joint &&
                             !rig.role(joint).is(BodyPart::upper_arm, BodyPart::thigh);
        const Vec3 above = in_line ? normalized(pivot - rig.position(rig.axes[joint].carrier)) : below;
        cuts.push_back({joint, pivot, normalized(above + below), radius, 0.25F * radius});
        if (in_line) middles.push_back(cuts.back());
        cuts.push_back({joint, pivot - above * step, above, radius, 0.25F * radius});
        cuts.push_back({joint, pivot + below * step, below, radius, 0.25F * radius});
    }
    for (const int side : {left_side, right_side}) {
        const int joint = along_forearms ? rig.find(BodyPart::forearm, side) : -1;
        if (joint < 0) continue;
        const JointAxes& axes = rig.axes[joint];
        for (const float along : {0.5F, 0.3F, 0.7F}) {
            cuts.push_back({joint, lerp(rig.position(joint), axes.end, along), axes.along,
                            metrics.joints[joint].fold.radius, 0.07F * distance(rig.position(joint), axes.end)});
        }
    }
    std::vector<PieceEdit> edits;
    std::vector<WeightRow> rows;
    for (std::size_t index = 0; index < model.mesh.pieces.size(); ++index) {
        const Piece& piece = model.mesh.pieces[index];
        std::vector<LoopVertex> vertices;
        for (std::uint32_t point = piece.first_point; point < piece.first_point + piece.point_count; ++point) {
            vertices.push_back({skinned.points[model.welded[point]], unpack_row(model.rig.weights, point)});
            add_weight(vertices.back().sources, static_cast<int>(point - piece.first_point), 1);
        }
        PieceEdit edit{index};
        for (const Triangle& t : std::span(model.mesh.triangles).subspan(piece.first_triangle, piece.triangle_count)) {
            edit.triangles.push_back({t.a - piece.first_point, t.b - piece.first_point, t.c - piece.first_point});
        }
        for (const LoopCut& cut : cuts) {
            const std::size_t before = vertices.size();
            cut_loop(skinned, cut, vertices, edit.triangles);
            if (vertices.size() > before && std::ranges::count(joints, cut.joint) == 0) joints.push_back(cut.joint);
        }
        for (LoopVertex& vertex : vertices) {
            for (const LoopCut& middle : middles) narrow_blend(skinned, middle, vertex);
            rows.push_back(std::move(vertex.weights));
            NewVertex& made = edit.vertices.emplace_back();
            for (std::size_t k = 0; k < std::min<std::size_t>(vertex.sources.size(), 3); ++k) {
                made.from[k] = vertex.sources[k].joint;
                made.barycentric[k] = vertex.sources[k].weight;
            }
        }
        if (vertices.size() > piece.point_count) edits.push_back(std::move(edit));
    }
    if (edits.empty()) {
        joints.clear();
        return model.asset;
    }
    const Asset looped = with_geometry(context, model.asset, model.mesh, edits);
    return with_weights(context, looped, flatten(context, looped), pack_rows(rows, influences));
}

}  // namespace sinew
