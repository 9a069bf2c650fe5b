#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "kernels/csr.hpp"
#include "kernels/disjoint_sets.hpp"
#include "quality/mesh_check/findings.hpp"

namespace sinew {
namespace {

using PointPair = std::pair<std::uint32_t, std::uint32_t>;

struct IrregularEdges {
    std::vector<PointPair> open;          ///< With one face.
    std::vector<PointPair> non_manifold;  ///< With more than two.
};

IrregularEdges irregular_edges(const Surface& surface) {
    Csr<std::uint32_t> ends(surface.points.size(), [&](const auto& add) {
        for (const Triangle& t : std::span(surface.triangles).first(surface.body_triangles)) {
            for (const auto& [a, b] : {PointPair(t.a, t.b), PointPair(t.b, t.c), PointPair(t.c, t.a)}) {
                add(std::min(a, b), std::max(a, b));
            }
        }
    });
    IrregularEdges edges;
    for (std::uint32_t point = 0; point < ends.size(); ++point) {
        const std::span<std::uint32_t> list = ends[point];
        std::ranges::sort(list);
        for (std::size_t first = 0, past = 0; first < list.size(); first = past) {
            while (past < list.size() && list[past] == list[first]) ++past;
            if (past - first != 2)
                (past - first == 1 ? edges.open : edges.non_manifold).emplace_back(point, list[first]);
        }
    }
    return edges;
}

void find_holes(const ModelCheck& check, const std::vector<PointPair>& open) {
    constexpr float wide_hole = 0.2F;  // Body lengths.
    if (open.empty()) return;
    const std::vector<Vec3>& points = check.surface.points;
    DisjointSets rims(points.size());
    for (const auto& [a, b] : open) rims.join(a, b);
    std::map<std::uint32_t, Box> boxes;
    for (const auto& [a, b] : open) {
        boxes[rims.root(a)].add(points[a]);
        boxes[rims.root(a)].add(points[b]);
    }
    const Box& widest =
        std::ranges::max_element(boxes, {}, [](const auto& entry) { return entry.second.longest_side(); })->second;
    const bool wide = widest.longest_side() > wide_hole;
    check.add_at(widest.centre(),
                 {.kind = "holes",
                  .severity = wide ? Severity::warning : Severity::note,
                  .message = fmt::format("The surface has {}; the widest spans {:.1f}% of the model.",
                                         count_of(boxes.size(), "hole"), 100 * widest.longest_side()),
                  .remedy = wide ? "If that is not the edge of a garment or a wing, fill it, or joints near it may "
                                   "be placed off centre."
                                 : "Small holes do not harm the rig. Fill any that would show."});
}

/// Degenerate and duplicate triangles, which welding dropped.
void find_duplicates(const ModelCheck& check) {
    const Mesh& mesh = check.mesh;
    const Surface& surface = check.surface;
    if (mesh.triangles.size() == surface.triangles.size() || surface.left_out > 0) return;
    std::vector<Vec3> collapsed;
    Csr<PointPair> faces(surface.points.size(), [&](const auto& add) {
        collapsed.clear();
        for (const Triangle& t : mesh.triangles) {
            std::array corners{surface.welded[t.a], surface.welded[t.b], surface.welded[t.c]};
            std::ranges::sort(corners);
            if (corners[0] == corners[1] || corners[1] == corners[2]) {
                collapsed.push_back(surface.points[corners[1]]);
            } else {
                add(corners[0], PointPair(corners[1], corners[2]));
            }
        }
    });
    if (!collapsed.empty()) {
        check.add_at(collapsed.front(), {.kind = "degenerate",
                                         .message = fmt::format("It has {} with two corners in one place.",
                                                                count_of(collapsed.size(), "triangle")),
                                         .remedy = "They do not harm the rig. Dissolve them to save memory."});
    }
    for (std::uint32_t point = 0; point < faces.size(); ++point) {
        std::ranges::sort(faces[point]);
        if (std::ranges::adjacent_find(faces[point]) == faces[point].end()) continue;
        const std::size_t doubles = mesh.triangles.size() - surface.triangles.size() - collapsed.size();
        check.add_at(surface.points[point],
                     {.kind = "doubles",
                      .message = fmt::format("It has {} on the corners of another.", count_of(doubles, "triangle")),
                      .remedy = "Doubles get the same weights. Unless they are back faces, merge them by distance."});
        return;
    }
}

void find_parts(const ModelCheck& check) {
    std::vector<const Shell*> parts, specks;
    for (const Shell& shell : check.surface.shells) {
        if (shell.area > 0) (shell.stray ? specks : parts).push_back(&shell);
    }
    check.result.shells = parts.size() + specks.size();
    for (auto* shells : {&parts, &specks}) std::ranges::stable_sort(*shells, std::greater{}, &Shell::area);
    if (!specks.empty()) {
        check.add_at(specks.front()->box.centre(),
                     {.kind = "specks",
                      .message = fmt::format("It has {} too small or too far off to shape the skeleton.",
                                             count_of(specks.size(), "loose piece")),
                      .remedy = "They will follow the nearest skin. Delete any that are debris."});
    }
    if (parts.size() < 2) return;
    check.add_at(parts[1]->box.centre(),
                 {.kind = "separate_parts",
                  .message = fmt::format("It is made of {}; the second largest, shell:2, is here.",
                                         count_of(parts.size(), "separate part")),
                  .remedy = "They will be rigged as one body. Use --rigid for a part that must not bend, and "
                            "--chain for one that should swing."});
}

}  // namespace

void check_topology(const ModelCheck& check) {
    const Surface& surface = check.surface;
    const IrregularEdges edges = irregular_edges(surface);
    find_holes(check, edges.open);
    if (!edges.non_manifold.empty()) {
        const auto [a, b] = edges.non_manifold.front();
        check.add_at(
            lerp(surface.points[a], surface.points[b], 0.5F),
            {.kind = "non_manifold",
             .message = fmt::format("It has {} with more than two faces.", count_of(edges.non_manifold.size(), "edge")),
             .remedy = "Whatever meets at such an edge moves together there. Split it if it should not."});
    }
    find_duplicates(check);
    find_parts(check);
}

}  // namespace sinew
