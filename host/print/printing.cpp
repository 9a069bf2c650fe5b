#include "printing.hpp"

#include <fmt/core.h>

#include <charconv>
#include <map>

#include "gauging.hpp"
#include "machine_notes.hpp"
#include "named_poses.hpp"
#include "rotation.hpp"
#include "segments.hpp"

namespace sinew::print {
namespace {

/// The skinned model's joints in the pose that `wanted` names.
std::vector<Affine> pose_called(Context& context, const Asset& asset, const Puppet& puppet, const std::string& wanted) {
    const std::size_t sign = wanted.rfind('@');
    float time = 0;
    const char* end = wanted.data() + wanted.size();
    const bool timed = sign != std::string::npos && std::from_chars(wanted.data() + sign + 1, end, time).ptr == end;
    std::string known;
    for (const Clip& clip : read_clips(context, asset)) {
        known += ", " + clip.name + "@SECONDS";
        if (clip.name != (timed ? wanted.substr(0, sign) : wanted)) continue;
        if (time >= 0 && time <= clip_duration(clip)) return sample_clip(context, asset, clip, {&time, 1});
        context.refuse(fmt::format("the clip \"{}\" has no time {}", clip.name, time),
                       fmt::format("Give one from 0 to {}.", clip_duration(clip)));
    }
    for (const NamedPose& pose : is_mechanism(asset) ? std::vector<NamedPose>() : named_poses(puppet)) {
        if (pose.name == wanted) return joint_motions(puppet, pose.pose);
        known += ", " + pose.name;
    }
    context.refuse("it has no pose \"" + wanted + '"',
                   known.empty() ? "Give it a clip first." : "Give one of " + known.substr(2) + ".");
}

/// The model in the printer's space.
struct Blank {
    Hull mesh;  ///< Not yet closed.
    std::optional<Puppet> puppet;
    Weights weights;
    Grid grid;
};

Blank blank_of(Context& context, const Asset& given, const PrintOptions& options, bool articulated) {
    const Asset asset = is_mechanism(given) ? with_lent_skin(given) : given;
    const Mesh mesh = flatten(context, asset);
    Blank blank{{mesh.points, mesh.triangles}};
    if (articulated && is_mechanism(asset)) {
        context.refuse("print-articulated joins a creature's bones, and this is a mechanism", "Use the print profile.");
    }
    if (articulated && !options.pose.empty()) {
        context.refuse("an articulated print is made at rest", "Leave out --pose, and pose it once it is printed.");
    }
    if (articulated || !options.pose.empty()) {
        blank.puppet = read_puppet(context, asset, mesh);
        blank.weights = stored_weights(context, asset, mesh);
    }
    if (!options.pose.empty()) {
        const std::vector<Affine> pose = pose_called(context, asset, *blank.puppet, options.pose);
        const auto staged = context.backend->stage(mesh.points, mesh.triangles);
        blank.mesh.points =
            context.backend->skin(*staged, blank.weights, pose, static_cast<std::uint32_t>(pose.size()));
    }
    // It stands on the bed, and faces the printer's front, which is -Y.
    const RigNotes notes = stored_notes(context, asset);
    const Vec3 up = notes.up.value_or(Vec3{0, 1, 0}), forward = notes.forward.value_or(Vec3{0, 0, 1});
    const Quat turn = inverse(rotation_to_axes(cross(up, forward), -forward, up));
    Box box;
    for (const Triangle& t : mesh.triangles) {
        for (const std::uint32_t point : {t.a, t.b, t.c}) box.add(rotate(turn, blank.mesh.points[point]));
    }
    if (!std::isnormal(box.longest_side())) context.refuse("it has no size", "Export the model again.");
    // Half a millimetre suits a nozzle. A small print gets finer cells, and a large one coarser.
    const auto size = static_cast<float>(options.size);
    const float cell = std::clamp(0.5F, size / 320, size / 128), scale = (size - cell) / box.longest_side();
    const auto place = [&](Vec3 point) { return (rotate(turn, point) - box.low) * scale; };
    for (Vec3& point : blank.mesh.points) point = place(point);
    for (std::size_t k = 0; blank.puppet && k < blank.puppet->size(); ++k) {
        Lever& lever = blank.puppet->levers[k];
        blank.puppet->skeleton.joints[k].position = place(blank.puppet->position(static_cast<int>(k)));
        lever.along = rotate(turn, lever.along);
        lever.hinge = rotate(turn, lever.hinge);
    }
    const float margin = articulated ? 12.3F : 4.3F;  // Cells. No whole number, so that flat faces lie between centres.
    const Vec3 cells = box.size() * (scale / cell) + Vec3{2, 2, 2} * (margin + 0.5F);
    blank.grid = {Vec3{-1, -1, -1} * (margin * cell), cell, static_cast<int>(cells.x), static_cast<int>(cells.y),
                  static_cast<int>(cells.z)};
    return blank;
}

std::vector<Gauged> gauged(const std::vector<Hull>& hulls) {
    return {hulls.begin(), hulls.end()};
}

/// Cuts the body, and again without any coupling that would fall apart, until all hold. `names` gets each solid's.
std::vector<Hull> jointed_hulls(Context& context, const Blank& blank, const Block& body, std::vector<int> nearest,
                                const PrintOptions& options, std::vector<std::string>& names, Report& report) {
    const Puppet& puppet = *blank.puppet;
    for (int& joint : nearest) {
        if (joint >= 0) joint = blank.weights.joints[blank.mesh.triangles[joint].a * blank.weights.influences];
    }
    const auto clearance = static_cast<float>(options.clearance);
    std::vector<bool> fused(puppet.size());
    for (;;) {
        const std::vector<Coupling> couplings = plan_couplings(puppet, body, options, fused);
        if (couplings.empty()) {
            context.refuse(fmt::format("at {} mm, none of its joints is thick enough to move", options.size),
                           "Give a greater --size or a smaller --clearance, or use the print profile.");
        }
        Segments segments = cut_segments(body, nearest, puppet, couplings);
        const std::vector<Gauged> solids = gauged(segments.hulls);
        bool holds = true;
        for (std::size_t k = 0; k < couplings.size(); ++k) {
            const Gauged &own = solids[k + 1], &parent = solids[segments.parents[k]];
            if (is_captive(couplings[k], own, parent) && gap_between(own, parent, clearance) > clearance / 2) continue;
            fused[couplings[k].joint] = true;
            holds = false;
        }
        if (!holds) continue;

        PrintMeasures& measures = *report.print;
        measures.gap = 4 * clearance;
        for (std::size_t k = 0; k < couplings.size(); ++k) {
            for (std::size_t other = 0; other <= k; ++other)
                measures.gap = gap_between(solids[k + 1], solids[other], measures.gap);
            measures.joints.push_back(
                swing_of(couplings[k], solids[k + 1], solids[segments.parents[k]], clearance / 2));
            names.push_back(measures.joints.back().name = puppet.skeleton.joints[couplings[k].joint].name);
            if (measures.joints.back().range > 0) continue;
            context.warnings.push_back("The joint \"" + names.back() + "\" meets the body as soon as it swings.");
        }
        std::string lost;
        for (std::size_t k = 0; k < fused.size(); ++k) lost += fused[k] ? ", " + puppet.skeleton.joints[k].name : "";
        if (!lost.empty())
            context.warnings.push_back("These joints would not hold, and were left solid: " + lost.substr(2) + ".");
        if (measures.gap < 0.9F * clearance) {
            context.warnings.push_back(fmt::format("Two solids are only {:.2f} mm apart, and may fuse.", measures.gap));
        }
        report.changes.push_back(
            fmt::format("It was cut into {} solids, at least {:.2f} mm apart, at the joints that have room.",
                        solids.size(), measures.gap));
        return std::move(segments.hulls);
    }
}

/// Also fills in the size and the volume. Returns the lowest corner.
Vec3 check_walls(Context& context, const std::vector<Hull>& hulls, float wall, PrintMeasures& measures) {
    constexpr float samples = 20'000, worth_a_warning = 0.01F;  // Sharp edges alone come to less.
    const std::vector<Gauged> solids = gauged(hulls);
    Box box;
    float area = 0;
    for (const Gauged& solid : solids) {
        box.add(solid.box);
        area += solid.area;
        measures.volume += solid.volume;
    }
    measures.size = box.size();
    measures.solids = static_cast<int>(solids.size());
    std::map<std::array<int, 3>, std::vector<Vec3>> regions;
    for (const Gauged& solid : solids) {
        for (const Vec3 place : thin_places(solid, wall, area / samples)) {
            const Vec3 at = (place - box.low) * (8 / box.longest_side());
            regions[{static_cast<int>(at.x), static_cast<int>(at.y), static_cast<int>(at.z)}].push_back(place -
                                                                                                        box.low);
            measures.thin += 1 / samples;
        }
    }
    if (measures.thin > worth_a_warning) {
        const auto& worst =
            std::ranges::max_element(regions, {}, [](const auto& region) { return region.second.size(); })->second;
        const Vec3 at = worst[worst.size() / 2];
        context.warnings.push_back(
            fmt::format("{:.0f}% of the surface is on walls thinner than {} mm, most of all near ({:.0f}, {:.0f}, "
                        "{:.0f}) mm. Print it "
                        "larger, or thicken those parts.",
                        100 * measures.thin, wall, at.x, at.y, at.z));
    }
    return box.low;
}

}  // namespace
}  // namespace sinew::print

namespace sinew {

Mesh printable_solids(Context& context, const Asset& asset, const PrintOptions& options, bool articulated,
                      Report& report) {
    using namespace print;
    const auto within = [](double value, double least, double most) { return value >= least && value <= most; };
    if (!within(options.size, 1, 10'000) || !within(options.wall, 0.01, 100) || !within(options.clearance, 0.01, 5)) {
        context.refuse("the size, wall or clearance of the print is out of range",
                       "In millimetres, give a size from 1 to 10000, a wall up to 100 and a clearance up to 5.");
    }
    const Blank blank = blank_of(context, asset, options, articulated);
    const auto wall = static_cast<float>(options.wall);
    std::vector<int> nearest;
    Block body =
        filled_block(*context.backend, blank.mesh, {blank.mesh.points, blank.mesh.triangles}, blank.grid, nearest);
    const Mending mending = make_whole(body, std::clamp(wall, blank.grid.spacing, 3 * blank.grid.spacing));
    report.changes.push_back(
        fmt::format("It was remade as a solid in cells of {:.2f} mm, with no rig or materials.", blank.grid.spacing));
    if (mending.struts > 0)
        report.changes.push_back(fmt::format("Floating parts joined by struts: {}.", mending.struts));
    if (mending.specks > 0) report.changes.push_back(fmt::format("Loose specks left out: {}.", mending.specks));

    report.print.emplace();
    std::vector<std::string> names{"body"};
    const std::vector<Hull> hulls =
        articulated ? jointed_hulls(context, blank, body, std::move(nearest), options, names, report)
                    : std::vector{hull_of(body)};
    if (hulls[0].triangles.empty()) context.refuse("it is too thin to make a solid", "Give its surfaces a thickness.");
    const Vec3 corner = check_walls(context, hulls, wall, *report.print);
    report.skeleton = {};
    report.articulations.clear();
    Mesh solids;
    for (std::size_t k = 0; k < hulls.size(); ++k) {
        const auto count = [](const auto& items) { return static_cast<std::uint32_t>(items.size()); };
        const std::uint32_t first = count(solids.points);
        solids.pieces.push_back({.node_name = names[k],
                                 .first_point = first,
                                 .point_count = count(hulls[k].points),
                                 .first_triangle = count(solids.triangles),
                                 .triangle_count = count(hulls[k].triangles)});
        for (const Vec3 point : hulls[k].points) solids.points.push_back(point - corner);
        for (const Triangle& t : hulls[k].triangles)
            solids.triangles.push_back({t.a + first, t.b + first, t.c + first});
    }
    return solids;
}

}  // namespace sinew
