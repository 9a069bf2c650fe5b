#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "quality/mesh_check/findings.hpp"

namespace sinew {
namespace {

Vec3 piece_centre(const ModelCheck& check, const Piece& piece) {
    return check.surface.frame.to_body(bounding_box(check.mesh.points_of(piece)).centre());
}

/// A pivot that is far from both its object and the world origin is probably a mistake.
void check_pivots(const ModelCheck& check) {
    constexpr float tolerance = 0.1F;                    // Body lengths.
    std::map<int, std::pair<std::size_t, Box>> objects;  // By node: a piece of it, and its box.
    for (std::size_t k = 0; k < check.mesh.pieces.size(); ++k) {
        const Piece& piece = check.mesh.pieces[k];
        objects.try_emplace(piece.node, k, Box{}).first->second.second.add(bounding_box(check.mesh.points_of(piece)));
    }
    std::vector<std::size_t> misplaced;
    for (const auto& [node, object] : objects) {
        const auto& [piece, box] = object;
        const Vec3 pivot = check.inventory.pivots[piece];
        const float gap = std::min(length(pivot), distance(pivot, box.closest_point(pivot)));
        if (gap > tolerance * check.surface.frame.length) misplaced.push_back(piece);
    }
    if (misplaced.empty()) return;
    check.add_at(piece_centre(check, check.mesh.pieces[misplaced.front()]),
                 {.kind = "pivot",
                  .message = fmt::format("It has {} with a pivot that lies neither in it nor at the origin.",
                                         count_of(misplaced.size(), "object")),
                  .remedy = "A skinned mesh loses its pivots. If one marks a hinge, make it a landmark."});
}

void check_materials(const ModelCheck& check) {
    constexpr std::size_t many = 8;
    const AssetSummary& inventory = check.inventory;
    if (inventory.materials.size() > many) {
        check.add({.kind = "materials",
                   .message = fmt::format("It has {}, and an engine draws and skins each apart.",
                                          count_of(inventory.materials.size(), "material slot")),
                   .remedy = "All are kept. For a game, merge them into a few with a texture atlas."});
    }
    const auto bare = std::ranges::find(inventory.material_of, -1);
    if (inventory.materials.empty() || bare == inventory.material_of.end()) return;
    check.add_at(piece_centre(check, check.mesh.pieces[bare - inventory.material_of.begin()]),
                 {.kind = "materials",
                  .message = fmt::format("It has {} with no material, though the rest have one.",
                                         count_of(std::ranges::count(inventory.material_of, -1), "piece")),
                  .remedy = "Give it one, or delete it if it is a collider or a helper shape."});
}

}  // namespace

void check_file(const ModelCheck& check) {
    if (check.old_rig && !check.old_rig->joints.empty()) {
        const Joint& root = check.old_rig->joints.front();
        check.add_at(
            check.surface.frame.to_body(root.position),
            {.kind = "existing_rig",
             .severity = Severity::warning,
             .place = fmt::format(R"(the joint "{}")", root.name),
             .message =
                 fmt::format("It already has a skin, with {} and {}.", count_of(check.old_rig->joints.size(), "joint"),
                             count_of(check.inventory.clips, "clip")),
             .remedy = "\"sinew bind\" keeps them and makes new weights; \"sinew rig --replace\" discards them."});
    } else {
        check_pivots(check);
    }
    check_materials(check);
    for (const std::string& warning : check.warnings) {
        // A reader's warning that has a second sentence gives its own remedy there.
        const std::size_t stop = warning.rfind(". ");
        const bool has_remedy = stop != std::string::npos && warning.find('"', stop) == std::string::npos;
        check.add({.kind = "reading",
                   .severity = Severity::warning,
                   .message = has_remedy ? warning.substr(0, stop + 1) : warning,
                   .remedy = has_remedy ? warning.substr(stop + 2) : "Correct the file if that matters to you."});
    }
}

}  // namespace sinew
