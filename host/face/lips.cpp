#include "face/lips.hpp"

#include <algorithm>
#include <map>

#include "core/bvh.hpp"
#include "core/rotation.hpp"
#include "face/jaw.hpp"

namespace sinew {
namespace {

/// In jaw lengths: where the line between the lips may run.
constexpr Box lip_zone{{-0.28F, -0.09F, 0.7F}, {0.28F, 0.05F, 1.1F}};

/// Marks the upper lip's points that the lower lip's triangles use.
std::vector<bool> seal_points(const Surface& surface, const Affine& jaw, const std::vector<bool>& lower) {
    constexpr float middle = 0.1F;
    const Affine to_jaw = inverse(jaw);
    std::vector<bool> seal(lower.size());
    Box reach;
    for (const auto [a, b, c] : surface.triangles) {
        if (!lower[a] && !lower[b] && !lower[c]) continue;
        for (const std::uint32_t corner : {a, b, c}) {
            const Vec3 at = map_point(to_jaw, surface.points[corner]);
            if (lower[corner] || !lip_zone.contains(at)) continue;
            seal[corner] = true;
            if (std::abs(at.x) < middle && at.z > 0.9F) reach.add(at);
        }
    }
    // Lips that are apart in the middle meet only at their corners.
    return reach.empty() ? std::vector<bool>() : seal;
}

/// Whether `shell` alone shuts the mouth: no line leaves it, and no other head lies behind, as one does behind a visor.
/// Teeth do not count.
bool is_sealed_by(std::uint32_t shell, const Surface& surface, const Affine& jaw, const std::vector<bool>& loose) {
    constexpr int rows = 12, columns = 2;
    const Vec3 inside = map_point(jaw, {0.002F, 0, 0.7F});
    std::vector<Triangle> skin;
    std::ranges::copy_if(surface.triangles, std::back_inserter(skin), [&](const Triangle& t) {
        return !loose[t.a] && distance(surface.points[t.a], inside) < 3 * length(jaw.z);
    });
    if (skin.empty()) return false;
    const Bvh bvh(surface.points, skin, surface.shell_of);
    if (bvh.nearest(map_point(jaw, {0, 0.25F, 0.85F}), 0.15F * length(jaw.z), shell)) return false;
    for (int row = -rows; row <= rows; ++row) {
        for (int column = -columns; column <= columns; ++column) {
            const Vec3 outside{0.11F * static_cast<float>(column), 0.043F * static_cast<float>(row) + 0.01F, 1.6F};
            if (!bvh.blocks(inside, map_point(jaw, outside))) return false;
        }
    }
    return true;
}

/// Whether the skin is already split a little above or below the bone, which has then missed the lips.
bool has_slit_nearby(const VoxelizedMesh& body, const Affine& jaw) {
    constexpr Box front{{-0.12F, -0.5F, 0.85F}, {0.12F, 0.3F, 1.2F}};
    const Affine to_jaw = inverse(jaw);
    for (const float bias : {-0.15F, 0.15F, 0.3F}) {
        const std::vector<bool> lower = jaw_skin(body, jaw, bias).lower;
        bool has_chin = false, crosses = false;
        for (const auto [a, b, c] : body.surface.triangles) {
            if (!lower[a] && !lower[b] && !lower[c]) continue;
            Box box;
            for (const std::uint32_t corner : {a, b, c}) box.add(map_point(to_jaw, body.surface.points[corner]));
            if (box.overlaps(front)) (lower[a] && lower[b] && lower[c] ? has_chin : crosses) = true;
        }
        if (has_chin && !crosses) return true;
    }
    return false;
}

}  // namespace

std::vector<PieceEdit> lip_parting(const Mesh& mesh, const VoxelizedMesh& body, const Affine& jaw) {
    constexpr float gap = 7e-5F;   // Body lengths.
    constexpr float bias = 0.02F;  // So that the points on the line itself count as the upper lip's.
    const Surface& surface = body.surface;
    const JawSkin skin = jaw_skin(body, jaw, bias);
    const std::vector<bool>&lower = skin.lower, seal = seal_points(surface, jaw, lower);
    if (seal.empty()) return {};
    const std::uint32_t shell = surface.shell_of[std::ranges::find(seal, true) - seal.begin()];
    if (!is_sealed_by(shell, surface, jaw, skin.loose) || has_slit_nearby(body, jaw)) return {};
    const Vec3 drop = rotate(surface.frame.orientation, normalized(jaw.y)) * (-gap * surface.frame.length);
    std::vector<PieceEdit> edits;
    for (std::size_t index = 0; index < mesh.pieces.size(); ++index) {
        const Piece& piece = mesh.pieces[index];
        PieceEdit edit{.piece = index};
        for (std::uint32_t k = 0; k < piece.point_count; ++k) edit.vertices.push_back({.from = {k, k, k}});
        std::map<std::uint32_t, std::uint32_t> copies;
        for (Triangle t : mesh.triangles_of(piece)) {
            const bool below = lower[surface.welded[t.a]] || lower[surface.welded[t.b]] || lower[surface.welded[t.c]];
            for (std::uint32_t* corner : {&t.a, &t.b, &t.c}) {
                const bool splits = below && seal[surface.welded[*corner]];
                *corner -= piece.first_point;
                if (!splits) continue;
                const auto [copy, fresh] = copies.emplace(*corner, edit.vertices.size());
                if (fresh) edit.vertices.push_back({.from = {*corner, *corner, *corner}});
                *corner = copy->second;
            }
            edit.triangles.push_back(t);
        }
        if (copies.empty()) continue;
        edit.moves.resize(piece.point_count);
        edit.moves.resize(edit.vertices.size(), Affine{.origin = drop});
        edits.push_back(std::move(edit));
    }
    return edits;
}

}  // namespace sinew
