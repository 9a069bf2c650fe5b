// Selection and cutting of the parts that the user states.
#include <map>
#include <utility>

#include "io/gltf/scene/geometry_edit.hpp"
#include "mechanism/cut_caps.hpp"
#include "mechanism/find_machine.hpp"
#include "surface/part_selection.hpp"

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
    // A box's top face shares its corners with the lid. If the selection is exactly some whole pieces, ignore such
    // faces of other pieces.
    std::vector<bool> covered(chosen.size()), whole(triangles.size());
    for (const Piece& piece : mesh.pieces) {
        const auto points = std::span(surface.welded).subspan(piece.first_point, piece.point_count);
        const auto first = triangles.begin() + piece.first_triangle, end = first + piece.triangle_count;
        if (std::find(first, end, false) != end) continue;
        std::fill_n(whole.begin() + piece.first_triangle, piece.triangle_count, true);
        for (const std::uint32_t point : points) covered[point] = chosen[point];
    }
    return covered == chosen ? whole : triangles;
}

PieceEdit unchanged_vertices(const Mesh& mesh, std::size_t piece) {
    PieceEdit edit{.piece = piece};
    for (std::uint32_t k = 0; k < mesh.pieces[piece].point_count; ++k) edit.vertices.push_back({{k, k, k}});
    return edit;
}

/// Caps both sides of a cut. `rim` holds the in-plane edges of the selected side, and `behind` the owner of the other
/// side at each rim vertex. A cap is flat-shaded, and takes its attributes from one rim vertex.
void cap_cut(const Mesh& mesh, std::span<const std::pair<std::uint32_t, std::uint32_t>> rim,
             const std::map<std::uint32_t, int>& behind, Vec3 normal, int joint, PieceEdit& edit,
             std::vector<int>& owners) {
    const std::span<const Vec3> old = std::span(mesh.points).subspan(mesh.pieces[edit.piece].first_point);
    std::vector<Vec3> points;
    points.reserve(edit.vertices.size());
    for (const NewVertex& vertex : edit.vertices) {
        points.push_back(old[vertex.from[0]] * vertex.barycentric[0] + old[vertex.from[1]] * vertex.barycentric[1]);
    }
    const std::vector<Triangle> cap = mechanism::cap_loops(points, rim, normal);
    for (const bool cut_side : {false, true}) {
        std::map<std::uint32_t, std::uint32_t> copies;
        for (Triangle t : cap) {
            owners.push_back(cut_side ? joint : behind.at(t.a));
            if (cut_side) std::swap(t.a, t.c);
            const float facing = dot(area_normal(points, t), normal);
            for (std::uint32_t* corner : {&t.a, &t.b, &t.c}) {
                const auto [at, added] = copies.try_emplace(*corner, static_cast<std::uint32_t>(edit.vertices.size()));
                NewVertex copy = edit.vertices[*corner];
                copy.uv_source = edit.vertices[cap[0].a].from[0];
                copy.normal = normal * std::copysign(1.0F, facing);
                if (added) edit.vertices.push_back(copy);
                *corner = at->second;
            }
            edit.triangles.push_back(t);
        }
    }
}

/// Splits the piece's selected triangles along the plane. `owners` gains an item for each new triangle.
PieceEdit cut_piece(const Mesh& mesh, std::size_t index, const std::vector<bool>& selected, Plane plane, int joint,
                    std::span<const int> before, std::vector<int>& owners) {
    const Piece& piece = mesh.pieces[index];
    PieceEdit edit = unchanged_vertices(mesh, index);
    const Vec3 normal = normalized(plane.normal);
    const auto height = [&](std::uint32_t k) {
        const Vec3 point = mesh.points[piece.first_point + k];
        const float above = dot(point - plane.point, normal);
        // Snap to the plane, since a cut along an edge loop misses it by rounding error.
        return std::abs(above) < 1e-6F * length(point) ? 0 : above;
    };
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> crossings;
    const auto crossing = [&](std::uint32_t a, std::uint32_t b) {
        if (height(a) < height(b)) std::swap(a, b);
        const auto [at, added] = crossings.try_emplace({a, b}, static_cast<std::uint32_t>(edit.vertices.size()));
        const float t = height(a) / (height(a) - height(b));
        if (added) edit.vertices.push_back({{a, b, b}, {1 - t, t, 0}});
        return at->second;
    };
    const auto is_in_plane = [&](std::uint32_t k) { return k >= piece.point_count || height(k) == 0; };
    std::vector<std::pair<std::uint32_t, std::uint32_t>> rim;
    std::map<std::uint32_t, int> behind;
    for (std::uint32_t k = piece.first_triangle; k < piece.first_triangle + piece.triangle_count; ++k) {
        const Triangle& t = mesh.triangles[k];
        const std::array corners{t.a - piece.first_point, t.b - piece.first_point, t.c - piece.first_point};
        std::array<std::vector<std::uint32_t>, 2> sides;  // Behind the plane, and in front of it.
        bool above_plane = false;
        for (int side = 0; side < 3; ++side) {
            const std::uint32_t a = corners[side], b = corners[(side + 1) % 3];
            const float from = selected[k] ? height(a) : -1, to = selected[k] ? height(b) : -1;
            above_plane = above_plane || from > 0;
            if (from <= 0) sides[0].push_back(a);
            if (from >= 0) sides[1].push_back(a);
            if ((from >= 0 || to <= 0) && (from <= 0 || to >= 0)) continue;
            for (std::vector<std::uint32_t>& polygon : sides) polygon.push_back(crossing(a, b));
        }
        for (std::size_t side = 0; above_plane && side < sides[1].size(); ++side) {
            const std::uint32_t a = sides[1][side], b = sides[1][(side + 1) % sides[1].size()];
            if (!is_in_plane(a) || !is_in_plane(b)) continue;
            rim.emplace_back(a, b);
            behind[b] = before[k];
        }
        for (int side = 0; side < (above_plane ? 2 : 1); ++side) {
            for (std::size_t last = 2; last < sides[side].size(); ++last) {
                edit.triangles.push_back({sides[side][0], sides[side][last - 1], sides[side][last]});
                owners.push_back(side == 1 ? joint : before[k]);
            }
        }
    }
    if (!rim.empty()) cap_cut(mesh, rim, behind, normal, joint, edit, owners);
    return edit;
}

/// Gives each owner its own copy of every vertex that it shares. `marks` gains the owner of each new vertex.
PieceEdit split_shared_vertices(const Mesh& mesh, std::size_t index, std::span<const int> owners,
                                std::vector<int>& marks) {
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
    edit_pieces([&](std::size_t k) { return split_shared_vertices(mesh, k, owners, marks); });
    return marks;
}

}  // namespace sinew
