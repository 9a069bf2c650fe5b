#include "print/printing.hpp"

#include <fmt/core.h>

#include <map>

#include "print/articulation.hpp"
#include "print/components.hpp"
#include "print/limb_couplings.hpp"
#include "print/measurement.hpp"
#include "print/segments.hpp"

namespace sinew::print {
namespace {

/// Also fills in the size and the volume. Returns the lowest corner.
Vec3 check_walls(Context& context, std::span<const IndexedSolid> solids, float wall, PrintMeasures& measures) {
    constexpr float samples = 20'000;
    // Sharp edges alone come to less: a fraction of all the surface, or square walls in one place, as on a whisker.
    constexpr float worth_a_warning = 0.01F, worth_one_alone = 30;
    Box box;
    float area = 0;
    for (const IndexedSolid& solid : solids) {
        box.add(solid.box);
        area += solid.area;
        measures.volume += solid.volume;
    }
    measures.size = box.size();
    measures.solids = static_cast<int>(solids.size());
    std::map<std::array<int, 3>, std::vector<Vec3>> regions;
    for (const IndexedSolid& solid : solids) {
        for (const Vec3 point : thin_points(solid, wall, area / samples)) {
            const Vec3 at = (point - box.low) * (8 / box.longest_side());
            regions[{static_cast<int>(at.x), static_cast<int>(at.y), static_cast<int>(at.z)}].push_back(point -
                                                                                                        box.low);
            measures.thin += 1 / samples;
        }
    }
    if (regions.empty()) return box.low;
    const std::vector<Vec3>& worst =
        std::ranges::max_element(regions, {}, [](const auto& region) { return region.second.size(); })->second;
    const float worst_area = static_cast<float>(worst.size()) * area / samples;
    if (measures.thin > worth_a_warning || worst_area > worth_one_alone * wall * wall) {
        const Vec3 at = worst[worst.size() / 2];
        context.warnings.push_back(
            fmt::format("{:.1f}% of the surface is on walls thinner than {} mm, most of all near ({:.0f}, {:.0f}, "
                        "{:.0f}) mm. Print it larger, or thicken those parts.",
                        100 * measures.thin, wall, at.x, at.y, at.z));
    }
    return box.low;
}

}  // namespace
}  // namespace sinew::print

namespace sinew {

Print make_print(Context& context, const Asset& asset, const PrintOptions& options, bool articulated) {
    using namespace print;
    const PrintModel model = prepare_print(context, asset, options, articulated);
    const auto wall = static_cast<float>(options.wall);
    Print result;
    result.changes.push_back(
        fmt::format("It was remade as a solid in cells of {:.2f} mm, with no rig or materials.", model.grid.spacing));
    std::vector<IndexedSolid> solids;
    if (articulated && model.machine) {
        solids = jointed_solids(context, model, options, result.measures, [&](const std::vector<bool>& fused) {
            return cut_machine(*context.backend, model, options, fused);
        });
    } else {
        std::vector<int> nearest;
        DistanceGrid body = signed_distances(*context.backend, model.mesh, {model.mesh.points, model.mesh.triangles},
                                             model.grid, nearest);
        if (model.base) {
            add_base(*model.base, body);
            const auto [x, y, z] = model.base->size();
            result.changes.push_back(fmt::format("It stands on a base of {:.0f} by {:.0f} by {:.1f} mm.", x, y, z));
        }
        const SolidRepair repair = make_single_solid(body, strut_radius(wall, model.grid));
        if (repair.struts > 0)
            result.changes.push_back(fmt::format("Floating parts joined by struts: {}.", repair.struts));
        if (repair.specks > 0) result.changes.push_back(fmt::format("Loose specks left out: {}.", repair.specks));
        if (articulated) {
            solids = jointed_solids(context, model, options, result.measures, [&](const std::vector<bool>& fused) {
                return cut_limbs(model, body, nearest, limb_couplings(model.rig, body, options, fused));
            });
        } else {
            solids.emplace_back(extract_surface(body));
        }
    }
    if (solids[0].mesh.triangles.empty())
        context.refuse("it is too thin to make a solid", "Give its surfaces a thickness.");
    if (articulated) {
        result.changes.push_back(
            fmt::format("It was cut into {} solids, at least {:.2f} mm apart, at the joints that have room.",
                        solids.size(), result.measures.gap));
    }
    const Vec3 corner = check_walls(context, solids, wall, result.measures);
    for (PrintedJoint& joint : result.measures.joints) joint.pivot = joint.pivot - corner;
    for (const IndexedSolid& solid : solids) {
        const auto first = static_cast<std::uint32_t>(result.solids.points.size());
        for (const Vec3 point : solid.mesh.points) result.solids.points.push_back(point - corner);
        for (const Triangle& t : solid.mesh.triangles)
            result.solids.triangles.push_back({t.a + first, t.b + first, t.c + first});
    }
    return result;
}

}  // namespace sinew
