#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "quality/mesh_check/findings.hpp"

namespace sinew {
namespace {

Vec3 piece_centre(const CheckInputs& inputs, const Piece& piece) {
    return inputs.surface.frame.to_body(bounding_box(inputs.mesh.points_of(piece)).centre());
}

/// A pivot that is far from both its object and the world origin is probably a mistake.
void check_pivots(const FindingCollector& collector) {
    constexpr float tolerance = 0.1F;  // Body lengths.
    const CheckInputs& inputs = collector.inputs;
    std::map<int, std::pair<std::size_t, Box>> objects;  // By node: a piece of it, and its box.
    for (std::size_t k = 0; k < inputs.mesh.pieces.size(); ++k) {
        const Piece& piece = inputs.mesh.pieces[k];
        objects.try_emplace(piece.node, k, Box{}).first->second.second.add(bounding_box(inputs.mesh.points_of(piece)));
    }
    std::vector<std::size_t> misplaced;
    for (const auto& [node, object] : objects) {
        const auto& [piece, box] = object;
        const Vec3 pivot = inputs.inventory.pivots[piece];
        const float gap = std::min(length(pivot), distance(pivot, box.closest_point(pivot)));
        if (gap > tolerance * inputs.surface.frame.length) misplaced.push_back(piece);
    }
    if (misplaced.empty()) return;
    collector.add_at(piece_centre(inputs, inputs.mesh.pieces[misplaced.front()]),
                     {.kind = "pivot",
                      .message = fmt::format("It has {} with a pivot that lies neither in it nor at the origin.",
                                             count_of(misplaced.size(), "object")),
                      .remedy = "A skinned mesh loses its pivots. If one marks a hinge, make it a landmark."});
}

void check_materials(const FindingCollector& collector) {
    constexpr std::size_t many = 8;
    const CheckInputs& inputs = collector.inputs;
    const AssetSummary& inventory = inputs.inventory;
    if (inventory.materials.size() > many) {
        collector.add({.kind = "materials",
                       .message = fmt::format("It has {}, and an engine draws and skins each apart.",
                                              count_of(inventory.materials.size(), "material slot")),
                       .remedy = "All are kept. For a game, merge them into a few with a texture atlas."});
    }
    const auto bare = std::ranges::find(inventory.material_of, -1);
    if (inventory.materials.empty() || bare == inventory.material_of.end()) return;
    collector.add_at(piece_centre(inputs, inputs.mesh.pieces[bare - inventory.material_of.begin()]),
                     {.kind = "materials",
                      .message = fmt::format("It has {} with no material, though the rest have one.",
                                             count_of(std::ranges::count(inventory.material_of, -1), "piece")),
                      .remedy = "Give it one, or delete it if it is a collider or a helper shape."});
}

}  // namespace

void check_file(const FindingCollector& collector) {
    const CheckInputs& inputs = collector.inputs;
    if (inputs.old_rig && !inputs.old_rig->joints.empty()) {
        const Joint& root = inputs.old_rig->joints.front();
        collector.add_at(
            inputs.surface.frame.to_body(root.position),
            {.kind = "existing_rig",
             .severity = Severity::warning,
             .place = fmt::format(R"(the joint "{}")", root.name),
             .message =
                 fmt::format("It already has a skin, with {} and {}.", count_of(inputs.old_rig->joints.size(), "joint"),
                             count_of(inputs.inventory.clips, "clip")),
             .remedy = "\"sinew bind\" keeps them and makes new weights; \"sinew rig --replace\" discards them."});
    } else {
        check_pivots(collector);
    }
    check_materials(collector);
    for (const std::string& warning : inputs.warnings) {
        // A reader's warning that has a second sentence gives its own remedy there.
        const std::size_t stop = warning.rfind(". ");
        const bool has_remedy = stop != std::string::npos && warning.find('"', stop) == std::string::npos;
        collector.add({.kind = "reading",
                       .severity = Severity::warning,
                       .message = has_remedy ? warning.substr(0, stop + 1) : warning,
                       .remedy = has_remedy ? warning.substr(stop + 2) : "Correct the file if that matters to you."});
    }
}

}  // namespace sinew
