#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "quality/mesh_check/examiner.hpp"

namespace sinew {
namespace {

Vec3 piece_centre(const Dossier& dossier, const Piece& piece) {
    Box box;
    for (const Vec3 point : std::span(dossier.mesh.points).subspan(piece.first_point, piece.point_count))
        box.add(point);
    return dossier.surface.frame.to_body(box.centre());
}

/// An object that turns about a point away from both itself and the world's origin was most likely left so by mistake.
void check_pivots(const Examiner& examiner) {
    constexpr float slack = 0.1F;  // Body lengths.
    const Dossier& dossier = examiner.dossier;
    std::map<int, std::pair<std::size_t, Box>> objects;  // By node: a piece of it, and its box.
    for (std::size_t k = 0; k < dossier.mesh.pieces.size(); ++k) {
        const Piece& piece = dossier.mesh.pieces[k];
        Box& box = objects.try_emplace(piece.node, k, Box{}).first->second.second;
        for (const Vec3 point : std::span(dossier.mesh.points).subspan(piece.first_point, piece.point_count))
            box.add(point);
    }
    std::vector<std::size_t> astray;
    for (const auto& [node, object] : objects) {
        const auto& [piece, box] = object;
        const Vec3 pivot = dossier.inventory.pivots[piece];
        const float gap = std::min(length(pivot), distance(pivot, highest(box.low, lowest(box.high, pivot))));
        if (gap > slack * dossier.surface.frame.length) astray.push_back(piece);
    }
    if (astray.empty()) return;
    examiner.note_at(piece_centre(dossier, dossier.mesh.pieces[astray.front()]),
                     {.kind = "pivot",
                      .message = fmt::format("It has {} with a pivot that lies neither in it nor at the origin.",
                                             count_of(astray.size(), "object")),
                      .remedy = "A skinned mesh loses its pivots. If one marks a hinge, make it a landmark."});
}

void check_materials(const Examiner& examiner) {
    constexpr std::size_t many = 8;
    const Dossier& dossier = examiner.dossier;
    const Inventory& inventory = dossier.inventory;
    if (inventory.materials.size() > many) {
        examiner.note({.kind = "materials",
                       .message = fmt::format("It has {}, and an engine draws and skins each apart.",
                                              count_of(inventory.materials.size(), "material slot")),
                       .remedy = "All are kept. For a game, merge them into a few with a texture atlas."});
    }
    const auto bare = std::ranges::find(inventory.material_of, -1);
    if (inventory.materials.empty() || bare == inventory.material_of.end()) return;
    examiner.note_at(piece_centre(dossier, dossier.mesh.pieces[bare - inventory.material_of.begin()]),
                     {.kind = "materials",
                      .message = fmt::format("It has {} with no material, though the rest have one.",
                                             count_of(std::ranges::count(inventory.material_of, -1), "piece")),
                      .remedy = "Give it one, or delete it if it is a collider or a helper shape."});
}

}  // namespace

void examine_file(const Examiner& examiner) {
    const Dossier& dossier = examiner.dossier;
    if (dossier.old_rig && !dossier.old_rig->joints.empty()) {
        const Joint& root = dossier.old_rig->joints.front();
        examiner.note_at(
            dossier.surface.frame.to_body(root.position),
            {.kind = "existing_rig",
             .severity = Severity::warning,
             .place = fmt::format(R"(the joint "{}")", root.name),
             .message = fmt::format("It already has a skin, with {} and {}.",
                                    count_of(dossier.old_rig->joints.size(), "joint"),
                                    count_of(dossier.inventory.clips, "clip")),
             .remedy = "\"sinew bind\" keeps them and makes new weights; \"sinew rig --replace\" discards them."});
    } else {
        check_pivots(examiner);
    }
    check_materials(examiner);
    for (const std::string& warning : dossier.warnings) {
        // A reader's warning that has a second sentence gives its own remedy there.
        const std::size_t stop = warning.rfind(". ");
        const bool advises = stop != std::string::npos && warning.find('"', stop) == std::string::npos;
        examiner.note({.kind = "reading",
                       .severity = Severity::warning,
                       .message = advises ? warning.substr(0, stop + 1) : warning,
                       .remedy = advises ? warning.substr(stop + 2) : "Correct the file if that matters to you."});
    }
}

}  // namespace sinew
