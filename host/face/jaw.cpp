// A minimum cut splits the skin along the mouth, where it costs nothing, and across the cheeks. Lengths are in jaws.
#include "face/jaw.hpp"

#include <algorithm>
#include <queue>

#include "core/bvh.hpp"
#include "core/rotation.hpp"
#include "core/smoothstep.hpp"
#include "core/weight_rows.hpp"
#include "rig/role.hpp"
#include "rig/roles/skin_bounds.hpp"
#include "surface/surface_cut.hpp"
#include "surface/winding.hpp"

namespace sinew {
namespace {

/// No skin outside this moves.
constexpr Box jaw_zone{{-2, -1.6F, -0.5F}, {2, 0.9F, 1.7F}};

/// The triangles round a jaw, in its space.
struct JawPatch {
    std::vector<Vec3> points, normals;
    std::vector<Triangle> triangles;
    std::vector<std::uint32_t> sources, shells;  ///< For each point, the surface's point and its shell.
    std::vector<bool> loose;                     ///< For each shell.
    VertexTriangles fans;
};

JawPatch jaw_patch(const VoxelizedMesh& body, const Affine& jaw) {
    constexpr std::uint32_t absent = 0xFFFFFFFF;
    constexpr float tallest_loose = 0.7F;
    const Surface& surface = body.surface;
    const Affine to_jaw = inverse(jaw);
    const std::vector<std::int8_t> signs = outward_signs(surface, body.volume);
    JawPatch patch;
    std::vector<Vec3> points(surface.points.size());
    std::vector<Box> boxes(surface.shells.size());
    for (std::size_t k = 0; k < points.size(); ++k)
        boxes[surface.shell_of[k]].add(points[k] = map_point(to_jaw, surface.points[k]));
    for (const Box& box : boxes)
        patch.loose.push_back(box.size().y < tallest_loose && jaw_zone.contains(box.low) &&
                              jaw_zone.contains(box.high));
    std::vector<std::uint32_t> patch_indices(points.size(), absent);
    for (std::size_t index = 0; index < signs.size(); ++index) {
        Triangle t = surface.triangles[index];
        if (!jaw_zone.contains(points[t.a]) && !jaw_zone.contains(points[t.b]) && !jaw_zone.contains(points[t.c]))
            continue;
        const Vec3 normal = area_normal(points, t) * static_cast<float>(signs[index]);
        for (std::uint32_t* corner : {&t.a, &t.b, &t.c}) {
            if (patch_indices[*corner] == absent) {
                patch_indices[*corner] = static_cast<std::uint32_t>(patch.points.size());
                patch.points.push_back(points[*corner]);
                patch.normals.emplace_back();
                patch.sources.push_back(*corner);
                patch.shells.push_back(surface.shell_of[*corner]);
            }
            *corner = patch_indices[*corner];
            patch.normals[*corner] += normal;
        }
        patch.triangles.push_back(t);
    }
    std::ranges::transform(patch.normals, patch.normals.begin(), normalized);
    patch.fans = vertex_triangles(patch.points.size(), patch.triangles);
    return patch;
}

/// Shortens `distances` along the edges between the points that `passes` accepts.
template <typename Passes>
void propagate_distances(const JawPatch& patch, std::vector<float>& distances, const Passes& passes) {
    using Entry = std::pair<float, std::uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    for (std::uint32_t point = 0; point < distances.size(); ++point) {
        if (distances[point] < Box::far) queue.emplace(distances[point], point);
    }
    while (!queue.empty()) {
        const auto [gap, point] = queue.top();
        queue.pop();
        for (const std::uint32_t index : gap == distances[point] ? patch.fans[point] : patch.fans[point].first(0)) {
            const Triangle& t = patch.triangles[index];
            for (const std::uint32_t next : {t.a, t.b, t.c}) {
                const float longer = gap + distance(patch.points[point], patch.points[next]);
                if (longer < distances[next] && passes(next)) queue.emplace(distances[next] = longer, next);
            }
        }
    }
}

/// From -1 above the mouth to 1 below it. Inside the mouth a floor or a tongue faces up, however high it lies.
std::vector<float> lower_affinity(const JawPatch& patch, const Bvh& bvh, float bias) {
    constexpr float sure_depth = 0.1F;
    constexpr Box inside{{-0.3F, -0.2F, 0}, {0.3F, 0.4F, 0.82F}};
    constexpr Vec3 ray{0.01F, 1, 0.01F};
    std::vector<float> affinity;
    for (std::size_t point = 0; point < patch.points.size(); ++point) {
        const Vec3 at = patch.points[point], off = at + patch.normals[point] * 1e-3F;
        const float by_height = std::clamp(-(at.y + bias) / sure_depth, -1.0F, 1.0F);
        const bool enclosed = inside.contains(at) && bvh.blocks(off, off + ray) && bvh.blocks(off, off - ray);
        affinity.push_back(enclosed ? 0.7F * patch.normals[point].y + 0.25F * by_height + 0.18F : by_height);
    }
    return affinity;
}

/// A tooth or a tongue goes whole, with the jaw that it grows from.
void place_loose_shells(const JawPatch& patch, const Bvh& whole, std::vector<bool>& lower) {
    constexpr float reach = 0.5F, touching = 0.03F, sure_height = 0.2F;
    constexpr Vec3 off_midline{0.003F, 0, 0};
    std::vector<Triangle> skin;
    std::ranges::copy_if(patch.triangles, std::back_inserter(skin),
                         [&](const Triangle& t) { return !patch.loose[patch.shells[t.a]]; });
    if (skin.size() == patch.triangles.size() || skin.empty()) return;
    const Bvh bvh(patch.points, skin);
    const std::vector<float> areas = point_areas(patch.points, patch.triangles);
    const Csr<std::uint32_t> shells = indices_by_label(patch.shells, patch.loose.size());
    for (std::size_t shell = 0; shell < shells.size(); ++shell) {
        if (!patch.loose[shell]) continue;
        float votes = 0, voters = 1e-12F, height = 0, area = 1e-12F;
        for (const std::uint32_t point : shells[shell]) {
            height += patch.points[point].y * areas[point];
            area += areas[point];
            const std::optional<ClosestPoint> root = bvh.nearest(patch.points[point], reach);
            if (!root) continue;
            const Triangle& t = skin[root->triangle];
            const float gap = distance(root->position, patch.points[point]) + touching;
            const Vec3 sides{lower[t.a] ? 1.0F : -1.0F, lower[t.b] ? 1.0F : -1.0F, lower[t.c] ? 1.0F : -1.0F};
            votes += dot(sides, root->barycentric) * areas[point] / (gap * gap);
            voters += areas[point] / (gap * gap);
        }
        // A row of teeth is open in the middle.
        Box box;
        for (const std::uint32_t point : shells[shell]) box.add(patch.points[point]);
        const Vec3 rise{0, box.size().y, 0};
        const bool tongue = box.size().z > 0.25F && std::abs(box.centre().x) < box.size().x / 4 &&
                            box.centre().y < 0.35F &&
                            bvh.blocks(box.centre() + off_midline, box.centre() + Vec3{0, 1, 0}) &&
                            whole.blocks(box.centre() + off_midline - rise, box.centre() + off_midline + rise, shell);
        const float needed = tongue ? std::min(height / area / sure_height, -0.5F) : height / area / sure_height;
        for (const std::uint32_t point : shells[shell]) lower[point] = votes / voters > needed;
    }
}

/// Along the skin, from the line where the lower side meets the upper.
std::vector<float> distances_from_cut(const JawPatch& patch, const std::vector<bool>& lower) {
    std::vector<float> distances(lower.size(), Box::far);
    for (const auto [a, b, c] : patch.triangles) {
        for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
            if (lower[from] == lower[to]) continue;
            const float half = distance(patch.points[from], patch.points[to]) / 2;
            for (const std::uint32_t end : {from, to}) distances[end] = std::min(distances[end], half);
        }
    }
    propagate_distances(patch, distances, [](std::uint32_t) { return true; });
    return distances;
}

/// 0 on the lower lip and the chin, and along the skin from there. Hair or a collar that hangs by them is far.
std::vector<float> distances_from_chin(const JawPatch& patch, const std::vector<bool>& lower) {
    constexpr float lip_reach = 0.12F, chin_back = 0.72F, chin_depth = 0.8F;
    constexpr Vec3 lips{0, 0, 1};
    const auto is_skin = [&](std::uint32_t point) { return lower[point] && !patch.loose[patch.shells[point]]; };
    float nearest = Box::far;
    for (std::uint32_t point = 0; point < lower.size(); ++point) {
        if (is_skin(point)) nearest = std::min(nearest, distance(patch.points[point], lips));
    }
    std::vector<float> distances(lower.size(), Box::far);
    for (std::uint32_t point = 0; point < lower.size(); ++point) {
        if (is_skin(point) && distance(patch.points[point], lips) < nearest + lip_reach) distances[point] = 0;
    }
    propagate_distances(patch, distances, [&](std::uint32_t point) {
        return lower[point] && patch.points[point].z > chin_back && patch.points[point].y > -chin_depth;
    });
    for (float& gap : distances) gap = gap < Box::far ? 0 : gap;
    propagate_distances(patch, distances, [](std::uint32_t) { return true; });
    return distances;
}

}  // namespace

Affine jaw_space(Vec3 hinge, Vec3 lips, Vec3 left) {
    const Vec3 bone = lips - hinge, up = normalized(cross(bone, left)) * length(bone);
    return {cross(up, normalized(bone)), up, bone, hinge};
}

std::optional<Affine> jaw_space(const Skeleton& skeleton) {
    const int index = find_joint(skeleton, BodyPart::jaw);
    if (index < 0 || !skeleton.joints[index].tip || skeleton.joints[index].parent < 0) return {};
    const Joint& jaw = skeleton.joints[index];
    Vec3 left = rotate(jaw.orientation, {1, 0, 0});
    // A naming standard may have given the joint other axes.
    const int one = find_joint(skeleton, BodyPart::thigh, left_side),
              other = find_joint(skeleton, BodyPart::thigh, right_side);
    if (one >= 0 && other >= 0) {
        const Vec3 across = normalized(skeleton.joints[one].position - skeleton.joints[other].position);
        const bool along_bone = dot(rotate(jaw.orientation, {0, 1, 0}), normalized(*jaw.tip - jaw.position)) > 0.99F;
        if (!along_bone || dot(left, across) < 0) left = across;
    }
    if (!(length(cross(*jaw.tip - jaw.position, left)) > 1e-4F)) return {};
    return jaw_space(jaw.position, *jaw.tip, left);
}

JawSkin jaw_skin(const VoxelizedMesh& body, const Affine& jaw, float bias) {
    constexpr float cut_scale = 0.3F;  // Body lengths that a jaw counts as, for the cost of a cut.
    constexpr float lip_blend = 0.06F, cheek_blend = 0.25F, neck_blend = 0.25F;
    const std::size_t count = body.surface.points.size();
    JawSkin skin{std::vector<bool>(count), std::vector<float>(count), std::vector<bool>(count)};
    const JawPatch patch = jaw_patch(body, jaw);
    if (patch.triangles.empty()) return skin;
    std::vector<Vec3> scaled;
    scaled.reserve(patch.points.size());
    for (const Vec3 point : patch.points) scaled.push_back(point * cut_scale);
    const Bvh bvh(patch.points, patch.triangles, patch.shells);
    std::vector<bool> lower = cut_surface({scaled, patch.normals, patch.triangles}, lower_affinity(patch, bvh, bias));
    place_loose_shells(patch, bvh, lower);

    const std::vector<float> from_cut = distances_from_cut(patch, lower), from_chin = distances_from_chin(patch, lower);
    float thickness = 0.15F;
    std::vector<Box> boxes(patch.loose.size());
    for (std::size_t point = 0; point < lower.size(); ++point) {
        if (from_chin[point] == 0) thickness = std::max(thickness, -patch.points[point].y);
        boxes[patch.shells[point]].add(patch.points[point]);
    }
    for (std::size_t point = 0; point < lower.size(); ++point) {
        const bool loose = patch.loose[patch.shells[point]];
        const Vec3 at = loose ? boxes[patch.shells[point]].centre() : patch.points[point];
        const float blend = std::lerp(cheek_blend, lip_blend, smoothstep(at.z, 0.4F, 0.9F));
        const float side = smoothstep(lower[point] ? from_cut[point] : -from_cut[point], -blend, blend);
        const float underside = thickness + 0.2F * std::max(0.7F - at.z, 0.0F);
        const float on_jaw =
            smoothstep(at.z, -0.1F, 0.55F) * (1 - smoothstep(-at.y, underside, underside + neck_blend));
        // What lies inside the mouth need not be joined to the chin.
        const bool within = std::abs(at.x) < 0.4F && at.y > -thickness / 2 && at.z > 0;
        const float joined = within ? 1 : 1 - smoothstep(from_chin[point], 0.6F, 1.1F);
        const bool rigid = at.z > 0.1F && -at.y < underside + neck_blend / 2 && std::abs(at.x) < 1;
        const std::uint32_t source = patch.sources[point];
        skin.lower[source] = lower[point];
        skin.loose[source] = loose && rigid;
        skin.weights[source] = loose ? (rigid && lower[point] ? 1 : 0) : side * on_jaw * joined;
    }
    return skin;
}

void bind_jaw(const VoxelizedMesh& body, const Skeleton& skeleton, Weights& weights) {
    const std::optional<Affine> space = jaw_space(skeleton);
    if (!space) return;
    const auto jaw = static_cast<std::uint32_t>(find_joint(skeleton, BodyPart::jaw));
    const auto head = static_cast<std::uint32_t>(skeleton.joints[jaw].parent);
    const JawSkin skin = jaw_skin(body, *space);
    if (std::ranges::max(skin.weights) == 0) return;
    std::vector<bool> of_head(skeleton.joints.size());
    for (std::size_t k = 0; k < of_head.size(); ++k) {
        const Joint& joint = skeleton.joints[k];
        of_head[k] = k == head || role_of(joint).is(BodyPart::neck) || (joint.parent >= 0 && of_head[joint.parent]);
    }
    for (std::size_t point = 0; point < skin.weights.size(); ++point) {
        // Under a large head, an arm or a breastplate may lie where a tooth or a beard would.
        float on_head = 0;
        for (std::size_t slot = point * weights.influences; slot < (point + 1) * weights.influences; ++slot)
            on_head += of_head[weights.joints[slot]] ? weights.values[slot] : 0;
        const float jaw_weight = skin.weights[point] * smoothstep(on_head, 0.1F, 0.5F);
        const auto joints = std::span(weights.joints).subspan(point * weights.influences, weights.influences);
        if (jaw_weight == 0 && std::ranges::count(joints, jaw) == 0) continue;
        WeightRow row;
        for (const auto [joint, weight] : unpack_row(weights, point))
            add_weight(row, joint == jaw ? head : joint, weight * (1 - jaw_weight));
        add_weight(row, jaw, jaw_weight);
        pack_row(std::move(row), weights, point);
    }
}

}  // namespace sinew
