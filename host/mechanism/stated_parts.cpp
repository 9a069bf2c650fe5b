// The parts that the user names, cut free of the rest.
#include <map>
#include <utility>

#include "find_machine.hpp"
#include "geometry_edit.hpp"
#include "part_selection.hpp"

namespace sinew {
namespace {

/// For each triangle, whether all its corners are in the part.
std::vector<bool> selected_triangles(Context& context, const Mesh& mesh, const std::string& part) {
    const Surface surface = weld(context, mesh);
    std::vector<bool> chosen(surface.points.size()), triangles;
    for (const std::uint32_t point : select_part(context, mesh, surface, part)) chosen[point] = true;
    for (const Triangle& t : mesh.triangles) {
        triangles.push_back(chosen[surface.welded[t.a]] && chosen[surface.welded[t.b]] && chosen[surface.welded[t.c]]);
    }
    return triangles;
}

PieceEdit unchanged_vertices(const Mesh& mesh, std::size_t piece) {
    PieceEdit edit{.piece = piece};
    for (std::uint32_t k = 0; k < mesh.pieces[piece].point_count; ++k) edit.vertices.push_back({{k, k, k}});
    return edit;
}

/// Splits the piece's selected triangles along the plane. `owners` gains an item for each new triangle.
PieceEdit cut_piece(const Mesh& mesh, std::size_t index, const std::vector<bool>& selected, Plane plane, int joint,
                    std::span<const int> before, std::vector<int>& owners) {
    const Piece& piece = mesh.pieces[index];
    PieceEdit edit = unchanged_vertices(mesh, index);
    const auto height = [&](std::uint32_t k) {
        return dot(mesh.points[piece.first_point + k] - plane.point, plane.normal);
    };
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> crossings;
    const auto crossing = [&](std::uint32_t a, std::uint32_t b) {
        if (height(a) < height(b)) std::swap(a, b);
        const auto [at, added] = crossings.try_emplace({a, b}, static_cast<std::uint32_t>(edit.vertices.size()));
        const float t = height(a) / (height(a) - height(b));
        if (added) edit.vertices.push_back({{a, b, b}, {1 - t, t, 0}});
        return at->second;
    };
    for (std::uint32_t k = piece.first_triangle; k < piece.first_triangle + piece.triangle_count; ++k) {
        const Triangle& t = mesh.triangles[k];
        const std::array corners{t.a - piece.first_point, t.b - piece.first_point, t.c - piece.first_point};
        std::array<std::vector<std::uint32_t>, 2> sides;  // Behind the plane, and before it.
        bool rises = false;
        for (int side = 0; side < 3; ++side) {
            const std::uint32_t a = corners[side], b = corners[(side + 1) % 3];
            const float from = selected[k] ? height(a) : -1, to = selected[k] ? height(b) : -1;
            rises = rises || from > 0;
            if (from <= 0) sides[0].push_back(a);
            if (from >= 0) sides[1].push_back(a);
            if ((from >= 0 || to <= 0) && (from <= 0 || to >= 0)) continue;
            for (std::vector<std::uint32_t>& polygon : sides) polygon.push_back(crossing(a, b));
        }
        for (int side = 0; side < (rises ? 2 : 1); ++side) {
            for (std::size_t last = 2; last < sides[side].size(); ++last) {
                edit.triangles.push_back({sides[side][0], sides[side][last - 1], sides[side][last]});
                owners.push_back(side == 1 ? joint : before[k]);
            }
        }
    }
    return edit;
}

/// Gives each owner its own copy of every vertex that it shares. `marks` gains the owner of each new vertex.
PieceEdit part_vertices(const Mesh& mesh, std::size_t index, std::span<const int> owners, std::vector<int>& marks) {
    constexpr int unclaimed = -2;
    const Piece& piece = mesh.pieces[index];
    PieceEdit edit = unchanged_vertices(mesh, index);
    std::vector<int> own(piece.point_count, unclaimed);
    std::map<std::pair<std::uint32_t, int>, std::uint32_t> copies;
    for (std::uint32_t k = piece.first_triangle; k < piece.first_triangle + piece.triangle_count; ++k) {
        const auto vertex = [&](std::uint32_t point) {
            const std::uint32_t old = point - piece.first_point;
            if (own[old] == unclaimed) own[old] = owners[k];
            if (own[old] == owners[k]) return old;
            const auto [at, added] = copies.try_emplace({old, owners[k]}, static_cast<std::uint32_t>(own.size()));
            if (added) own.push_back(owners[k]);
            if (added) edit.vertices.push_back({{old, old, old}});
            return at->second;
        };
        edit.triangles.push_back(
            {vertex(mesh.triangles[k].a), vertex(mesh.triangles[k].b), vertex(mesh.triangles[k].c)});
    }
    for (const int owner : own) marks.push_back(std::max(owner, -1));
    return edit;
}

}  // namespace

std::vector<int> mark_stated_parts(Context& context, Asset& asset, Mesh& mesh, std::span<const StatedJoint> joints) {
    if (std::ranges::all_of(joints, &std::string::empty, &StatedJoint::part)) return {};
    const auto edit_pieces = [&](const std::function<PieceEdit(std::size_t)>& make) {
        std::vector<PieceEdit> edits;
        for (std::size_t k = 0; k < mesh.pieces.size(); ++k) {
            PieceEdit edit = make(k);
            if (edit.vertices.size() > mesh.pieces[k].point_count) edits.push_back(std::move(edit));
        }
        if (edits.empty()) return;
        asset = with_geometry(context, asset, mesh, edits);
        mesh = flatten(context, asset);
    };
    std::vector<int> owners(mesh.triangles.size(), -1), marks;
    for (int joint = 0; joint < static_cast<int>(joints.size()); ++joint) {
        const StatedJoint& stated = joints[joint];
        if (stated.part.empty()) continue;
        const std::vector<bool> selected = selected_triangles(context, mesh, stated.part);
        if (stated.cut) {
            const std::vector<int> before = std::exchange(owners, {});
            edit_pieces(
                [&](std::size_t k) { return cut_piece(mesh, k, selected, *stated.cut, joint, before, owners); });
        } else {
            for (std::size_t k = 0; k < owners.size(); ++k) owners[k] = selected[k] ? joint : owners[k];
        }
    }
    for (int joint = 0; joint < static_cast<int>(joints.size()); ++joint) {
        if (joints[joint].part.empty() || std::ranges::count(owners, joint) > 0) continue;
        context.refuse("no whole triangle is left for the joint \"" + joints[joint].name + "\"",
                       "Widen its part, move its cut, or list it after the joints whose parts overlap it.");
    }
    edit_pieces([&](std::size_t k) { return part_vertices(mesh, k, owners, marks); });
    return marks;
}

}  // namespace sinew
