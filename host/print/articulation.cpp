#include "print/articulation.hpp"

#include <fmt/format.h>

#include <map>

#include "kernels/parallel.hpp"
#include "print/limb_couplings.hpp"

namespace sinew::print {
namespace {

/// Degrees from end to end. A joint that moves less is not worth its cut.
constexpr float least_travel = 15;

/// The measurements of one coupling's solid.
struct JointCheck {
    float gap = 0;            ///< At rest, to every solid before it.
    std::size_t nearest = 0;  ///< Which of them that is.
    PrintedJoint joint;
    const char* fault = nullptr;
};

JointCheck check_at_rest(const Segments& segments, std::span<const IndexedSolid> solids, std::size_t k,
                         float clearance) {
    const Coupling& coupling = segments.couplings[k];
    const auto parent = static_cast<std::size_t>(segments.parents[k]);
    const IndexedSolid& own = solids[k + 1];
    if (!is_captive(coupling, own, solids[parent])) return {.fault = "would not hold"};
    JointCheck check{solid_distance(own, solids[parent], coupling.play)};
    check.joint.gap = check.gap;
    for (std::size_t other = 0; other <= k; ++other) {
        const float gap = other == parent ? check.gap : solid_distance(own, solids[other], check.gap);
        if (gap < check.gap) check.nearest = other;
        check.gap = gap;
    }
    if (check.gap < 0.9F * clearance) check.fault = "would be too near another";
    return check;
}

/// Swinging is the slow part, so it waits until all is well at rest.
std::vector<JointCheck> check_joints(const Segments& segments, std::span<const IndexedSolid> solids, float clearance) {
    std::vector<JointCheck> checks(segments.couplings.size());
    parallel_each(checks.size(), 1, [&](std::size_t k) { checks[k] = check_at_rest(segments, solids, k, clearance); });
    if (std::ranges::any_of(checks, [](const JointCheck& check) { return check.fault != nullptr; })) return checks;
    parallel_each(checks.size(), 1, [&](std::size_t k) {
        PrintedJoint& joint = checks[k].joint;
        joint =
            measure_range(segments.couplings[k], solids[k + 1], solids[segments.parents[k]], joint.gap, clearance / 2);
        if (joint.bend[1] - joint.bend[0] < least_travel) checks[k] = {.fault = "would hardly move"};
    });
    return checks;
}

std::vector<IndexedSolid> indexed_solids(std::vector<SolidMesh> meshes) {
    std::vector<std::optional<IndexedSolid>> made(meshes.size());
    parallel_each(meshes.size(), 1, [&](std::size_t k) { made[k].emplace(std::move(meshes[k])); });
    std::vector<IndexedSolid> solids;
    for (std::optional<IndexedSolid>& solid : made) {
        if (solid) solids.push_back(std::move(*solid));
    }
    return solids;
}

/// Says which of the joints that one expects to move do not, and why.
void warn_of_solid_joints(Context& context, const PrintModel& model, const Segments& segments,
                          std::span<const char* const> faults) {
    std::map<std::string, std::vector<std::string>> names;  // By the reason.
    for (int joint = 0; joint < std::ssize(faults); ++joint) {
        if (std::ranges::count(segments.couplings, joint, &Coupling::joint) > 0) continue;
        const std::string type = model.machine ? model.machine->motions[joint].type : "";
        if (model.machine ? type == "fixed" : !is_primary(model.rig, joint)) continue;
        std::string why = model.machine ? "has too little to hold a pin" : "is too thin, crowded or deep in the body";
        if (model.machine && type != "hinge" && type != "wheel") why = "is a " + type;
        const int twin = model.machine ? -1 : twin_joint(model.rig, joint);
        if (twin >= 0 && faults[twin] != nullptr) why = "must match the other side's";
        names[faults[joint] != nullptr ? faults[joint] : why].push_back(model.rig.skeleton.joints[joint].name);
    }
    for (const auto& [why, list] : names) {
        context.warnings.push_back(fmt::format("Left solid, since each {}: {}.", why, fmt::join(list, ", ")));
    }
}

}  // namespace

std::vector<IndexedSolid> jointed_solids(Context& context, const PrintModel& model, const PrintOptions& options,
                                         PrintMeasures& measures,
                                         const std::function<Segments(const std::vector<bool>&)>& cut) {
    const auto clearance = static_cast<float>(options.clearance);
    std::vector<bool> fused(model.rig.size());
    std::vector<const char*> faults(fused.size());
    for (;;) {
        Segments segments = cut(fused);
        if (segments.couplings.empty()) {
            context.refuse(fmt::format("at {} mm, it has no {} that is thick enough to move", options.size,
                                       model.machine ? "hinge or wheel" : "joint"),
                           "Give a greater --size or a smaller --clearance, or use the print profile.");
        }
        for (const int joint : segments.severing) {
            faults[joint] = "would cut a part off";
            fused[joint] = true;
        }
        if (!segments.severing.empty()) continue;
        std::vector<IndexedSolid> solids = indexed_solids(std::move(segments.meshes));
        const std::vector<JointCheck> checks = check_joints(segments, solids, clearance);
        for (std::size_t k = 0; k < checks.size(); ++k) {
            if (checks[k].fault == nullptr) continue;
            // Of two that are too near, the secondary one is fused.
            int joint = segments.couplings[k].joint;
            if (checks[k].nearest > 0 && is_primary(model.rig, joint)) {
                const int other = segments.couplings[checks[k].nearest - 1].joint;
                if (!is_primary(model.rig, other)) joint = other;
            }
            faults[joint] = checks[k].fault;
            fused[joint] = true;
        }
        if (std::ranges::any_of(checks, [](const JointCheck& check) { return check.fault != nullptr; })) continue;

        measures.gap = std::ranges::min(checks, {}, &JointCheck::gap).gap;
        float volume = solids[0].volume;
        for (std::size_t k = 0; k < checks.size(); ++k) {
            const int index = segments.couplings[k].joint;
            PrintedJoint& joint = measures.joints.emplace_back(checks[k].joint);
            joint.name = model.rig.skeleton.joints[index].name;
            if (model.machine) joint.type = model.machine->motions[index].type;
            volume += solids[k + 1].volume;
        }
        warn_of_solid_joints(context, model, segments, faults);
        if (segments.lost > 0.005F * volume) {
            context.warnings.push_back(
                fmt::format("The cuts left {:.0f} cubic mm loose, which was left out.", segments.lost));
        }
        return solids;
    }
}

}  // namespace sinew::print
