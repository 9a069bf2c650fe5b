#include "skeleton/chains/dressed_figure.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/name_words.hpp"
#include "kernels/disjoint_sets.hpp"
#include "rig/joint_edits.hpp"

namespace sinew::chains {
namespace {

BodyPart part_named(const Piece& piece) {
    const auto has = [&](std::initializer_list<std::string_view> words) {
        return name_has_word(piece.node_name, words) || name_has_word(piece.mesh_name, words) ||
               name_has_word(piece.material_name, words);
    };
    if (has({"hair", "braid", "braids", "ponytail", "pigtail", "pigtails"})) return BodyPart::hair;
    if (has({"cape", "cloak"})) return BodyPart::cape;
    return has({"belt", "sash", "ribbon"}) ? BodyPart::belt : BodyPart::none;
}

/// On a dense surface, the first point of each shell in each cell of a grid stands for the others.
void cluster_points(DressedFigure& figure) {
    constexpr std::size_t most_points = 12'000;
    constexpr float cells = 80;  // Along the body's length.
    constexpr std::uint32_t none = 0xFFFFFFFF;
    const Surface& surface = figure.body.surface;
    const bool dense = surface.points.size() > most_points;
    const auto cell_of = [&](Vec3 point) {
        const Vec3 at = (surface.box.closest_point(point) - surface.box.low) * cells;
        return Cell{static_cast<int>(at.x), static_cast<int>(at.y), static_cast<int>(at.z)};
    };
    const Cell last = cell_of(surface.box.high);
    const auto index_of = [&](Cell cell) { return (cell.z * (last.y + 1) + cell.y) * (last.x + 1) + cell.x; };
    std::vector<std::uint32_t> newest(dense ? index_of(last) + 1 : 0, none), earlier;
    const Affine to_figure = inverse(figure.to_body_axes);
    figure.shell_boxes.resize(surface.shells.size());
    figure.point_of.resize(surface.points.size());
    for (std::size_t k = 0; k < surface.points.size(); ++k) {
        std::uint32_t unshared = none, &in_cell = dense ? newest[index_of(cell_of(surface.points[k]))] : unshared;
        std::uint32_t point = in_cell;
        while (point != none && figure.shell_of[point] != surface.shell_of[k]) point = earlier[point];
        if (point == none) {
            point = static_cast<std::uint32_t>(figure.points.size());
            earlier.push_back(std::exchange(in_cell, point));
            figure.shell_of.push_back(surface.shell_of[k]);
            figure.shell_boxes[surface.shell_of[k]].add(
                figure.points.emplace_back(map_vector(to_figure, surface.points[k])));
        }
        figure.point_of[k] = point;
    }
}

void cluster_triangles(DressedFigure& figure) {
    const Surface& surface = figure.body.surface;
    std::vector<Triangle> collapsed;
    DisjointSets linked(figure.points.size());
    for (const Triangle& fine : std::span(surface.triangles).first(surface.body_triangles)) {
        const Triangle t{figure.point_of[fine.a], figure.point_of[fine.b], figure.point_of[fine.c]};
        if (t.a != t.b && t.b != t.c && t.c != t.a) {
            figure.triangles.push_back(t);
            linked.join(t.a, t.b);
            linked.join(t.a, t.c);
        } else if (t.a != t.b || t.a != t.c) {
            collapsed.push_back(t);
        }
    }
    for (const Triangle& t : collapsed) {
        if (linked.join(t.a, t.a == t.b ? t.c : t.b)) figure.triangles.push_back(t);
    }
}

}  // namespace

float DressedFigure::solid_share(Vec3 from, Vec3 to) const {
    const int steps = 1 + static_cast<int>(2 * distance(from, to) / body.volume.grid.spacing);
    int inside = 0;
    for (int step = 0; step <= steps; ++step) {
        if (is_solid(lerp(from, to, static_cast<float>(step) / static_cast<float>(steps)))) ++inside;
    }
    return static_cast<float>(inside) / static_cast<float>(steps + 1);
}

std::optional<DressedFigure> dressed_figure(const Mesh& mesh, const VoxelizedMesh& body, const Skeleton& skeleton,
                                            const Stance& stance) {
    constexpr float least_upright = 0.75F;  // The cosine of a leg's angle to the vertical.
    DressedFigure figure{body, stance.turn(), rigid_transform(stance.turn(), {}), skeleton};
    const Quat back = inverse(figure.to_body);
    for (Joint& joint : figure.skeleton.joints) {
        joint.position = rotate(back, joint.position);
        if (joint.tip) joint.tip = rotate(back, *joint.tip);
    }
    if (find_joint(skeleton, BodyPart::head) < 0 || find_joint(skeleton, BodyPart::hips) < 0) return {};
    for (const int side : {left_side, right_side}) {
        const int shin = find_joint(skeleton, BodyPart::shin, side);
        if (shin < 0 || find_joint(skeleton, BodyPart::thigh, side) < 0) return {};
        const Vec3 hip = figure.position(BodyPart::thigh, side), knee = figure.position(BodyPart::shin, side);
        if (normalized(hip - knee).y < least_upright || bone_end(figure.skeleton, shin).y >= knee.y) return {};
        figure.pelvis += hip / 2;
        figure.thigh += distance(hip, knee) / 2;
    }

    const Surface& surface = body.surface;
    cluster_points(figure);
    cluster_triangles(figure);
    figure.taken.resize(figure.points.size());
    figure.named.resize(figure.points.size(), BodyPart::none);
    for (const Piece& piece : mesh.pieces) {
        const BodyPart part = part_named(piece);
        if (part == BodyPart::none) continue;
        // A name on most of the model is the character's, as in "long_hair_girl".
        const auto own = std::span(surface.welded).subspan(piece.first_point, piece.point_count);
        const bool reaches_floor = std::ranges::any_of(own, [&](std::uint32_t k) {
            return figure.points[figure.point_of[k]].y < figure.pelvis.y - 1.7F * figure.thigh;
        });
        if (reaches_floor && part != BodyPart::cape) continue;
        for (const std::uint32_t point : own) figure.named[figure.point_of[point]] = part;
    }
    return figure;
}

BoneSet::BoneSet(const Skeleton& skeleton, BodyParts parts) {
    for (int k = 0; k < std::ssize(skeleton.joints); ++k) {
        if (parts.contains(role_of(skeleton.joints[k]).part))
            bones_.emplace_back(skeleton.joints[k].position, bone_end(skeleton, k));
    }
}

Vec3 BoneSet::nearest_to(Vec3 point) const {
    Vec3 nearest;
    float least = Box::far;
    for (const auto& [head, tail] : bones_) {
        const Vec3 here = nearest_on_segment(point, head, tail);
        if (const float gap = squared_length(point - here); gap < least)
            std::tie(least, nearest) = std::pair(gap, here);
    }
    return nearest;
}

float BoneSet::distance_to(Vec3 point) const {
    return bones_.empty() ? Box::far : distance(point, nearest_to(point));
}

BoneSet forearm_bones(const Skeleton& skeleton) {
    return {skeleton, {BodyPart::forearm, BodyPart::hand, BodyPart::middle, BodyPart::socket}};
}

std::vector<std::vector<std::uint32_t>> connected_sets(const DressedFigure& figure, const std::vector<bool>& chosen) {
    DisjointSets sets(chosen.size());
    for (const auto [a, b, c] : figure.triangles) {
        if (chosen[a] && chosen[b]) sets.join(a, b);
        if (chosen[b] && chosen[c]) sets.join(b, c);
        if (chosen[c] && chosen[a]) sets.join(c, a);
    }
    std::vector<std::vector<std::uint32_t>> found;
    std::vector<std::uint32_t> places(chosen.size());
    for (std::uint32_t point = 0; point < chosen.size(); ++point) {
        if (!chosen[point]) continue;
        // A set's root is its lowest member, so it comes first.
        if (sets.root(point) == point) {
            places[point] = static_cast<std::uint32_t>(found.size());
            found.emplace_back();
        }
        found[places[sets.root(point)]].push_back(point);
    }
    return found;
}

}  // namespace sinew::chains
