#include "surface/surface.hpp"

#include <algorithm>
#include <numeric>

#include "core/rotation.hpp"
#include "kernels/backend.hpp"
#include "kernels/surface_arguments.hpp"

namespace sinew {
namespace {

Box box_of(const Extent& extent) {
    return {extent.low, extent.high};
}

/// 1 for each tiny shell, and each small one far from the body.
std::vector<std::uint8_t> find_strays(std::span<const ShellMeasure> shells, double total) {
    constexpr double main_area_fraction = 0.98;  // Of the area. The largest shells that make it up are the body.
    constexpr double max_speck_fraction = 0.05;  // Of the area.
    constexpr float min_shell_size = 0.015F;     // In body lengths: about two voxels.
    constexpr float max_shell_distance = 0.3F;   // In body lengths.
    std::vector<std::uint32_t> order(shells.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t shell) { return shells[shell].area; });
    Box main_box;
    std::size_t rank = 0;
    for (double sum = 0; sum < main_area_fraction * total; ++rank) {
        sum += shells[order[rank]].area;
        main_box.add(box_of(shells[order[rank]].box));
    }
    const auto is_speck = [&](const ShellMeasure& shell) {
        return box_of(shell.box).longest_side() < min_shell_size * main_box.longest_side();
    };
    double speck_area = 0;
    for (const ShellMeasure& shell : shells) speck_area += is_speck(shell) ? shell.area : 0;
    // Unless the model is made of specks, all are stray, or adding some would change which of the others are.
    const bool few_specks = speck_area < max_speck_fraction * total;
    std::vector<std::uint8_t> strays(shells.size());
    for (std::size_t k = 0; k < order.size(); ++k) {
        const ShellMeasure& shell = shells[order[k]];
        const Box gap{{}, box_of(shell.box).gap_to(main_box)};
        const bool distant = gap.longest_side() > max_shell_distance * main_box.longest_side();
        const bool stray = k < rank ? few_specks && is_speck(shell) : shell.area == 0 || is_speck(shell) || distant;
        strays[order[k]] = stray ? 1 : 0;
    }
    return strays;
}

/// Refuses a mesh that has no body. The result views `strays`, which it sets.
BodyQuery find_body(const Context& context, std::span<const ShellMeasure> shells, std::vector<std::uint8_t>& strays) {
    double total = 0, area = 0;
    for (const ShellMeasure& shell : shells) total += shell.area;
    if (total == 0) {
        context.refuse("its triangles have no area: they are all points or lines", "Export the model with its faces.");
    }
    strays = find_strays(shells, total);
    Extent box = Extent::none();
    for (std::size_t k = 0; k < shells.size(); ++k) {
        if (strays[k] != 0) continue;
        box.add(shells[k].box);
        area += shells[k].area;
    }
    const double size = box.longest_side();
    if (size > 1e30 || size < 1e-30) {
        context.refuse("the model's size is beyond what single precision can work with", "Export it at a usual scale.");
    }
    if (total < 1e-7 * size * size) {
        context.refuse("its triangles have next to no area for its size: they are lines, or lie very far apart",
                       "Export one model, with its faces and without distant parts.");
    }
    return {strays, box, static_cast<float>(area / (size * size))};
}

}  // namespace

Surface weld(Context& context, const Mesh& mesh) {
    const std::unique_ptr<Backend> own = context.backend == nullptr ? make_cpu_backend() : nullptr;
    Backend& backend = own ? *own : *context.backend;
    WeldedShells welded = backend.weld(mesh.points, mesh.triangles);
    std::vector<std::uint8_t> strays;
    const BodyQuery query = find_body(context, welded.shells, strays);
    BodySurface body = backend.place_body(*welded.mesh, query);

    Surface surface;
    const auto& [axes, unit, symmetry, body_triangles] = body.placement;
    const float side = query.box.longest_side();
    surface.frame = {query.box.centre() + map_vector(axes, axes.origin) * side,
                     rotation_to_axes(axes.x, axes.y, axes.z), unit * side};
    surface.symmetry = symmetry;
    surface.body_triangles = body_triangles;
    const double length = double{side} * unit;
    for (std::size_t k = 0; k < strays.size(); ++k) {
        const Shell shell{static_cast<float>(welded.shells[k].area / (length * length)), box_of(body.shell_boxes[k]),
                          welded.shells[k].point_count, strays[k] != 0};
        surface.shells.push_back(shell);
        if (shell.stray) continue;
        surface.box.add(shell.box);
        surface.area += shell.area;
    }
    surface.points = std::move(body.points);
    surface.triangles = std::move(body.triangles);
    surface.shell_of = std::move(body.shell_of);
    surface.welded = std::move(body.welded);
    surface.samples = std::move(body.samples);
    if (!own) surface.staging = {std::move(welded.mesh), &backend, surface.points};
    return surface;
}

}  // namespace sinew
