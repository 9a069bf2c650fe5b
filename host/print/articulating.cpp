#include "print/articulating.hpp"

#include <fmt/core.h>

#include <functional>
#include <map>

#include "kernels/parallel.hpp"
#include "print/limb_couplings.hpp"
#include "print/segments.hpp"

namespace sinew::print {
namespace {

/// Degrees from end to end. A joint that moves less is not worth its cut.
constexpr float least_travel = 15;

/// What the gauges found of one coupling's solid.
struct Trial {
    float gap = 0;            ///< At rest, to every solid before it.
    std::size_t nearest = 0;  ///< Which of them that is.
    PrintedJoint joint;
    const char* fault = nullptr;
};

Trial trial_at_rest(const Segments& segments, std::span<const Gauged> solids, std::size_t k, float clearance) {
    const Coupling& coupling = segments.couplings[k];
    const auto parent = static_cast<std::size_t>(segments.parents[k]);
    const Gauged& own = solids[k + 1];
    if (!is_captive(coupling, own, solids[parent])) return {.fault = "would not hold"};
    Trial trial{gap_between(own, solids[parent], coupling.play)};
    trial.joint.gap = trial.gap;
    for (std::size_t other = 0; other <= k; ++other) {
        const float gap = other == parent ? trial.gap : gap_between(own, solids[other], trial.gap);
        if (gap < trial.gap) trial.nearest = other;
        trial.gap = gap;
    }
    if (trial.gap < 0.9F * clearance) trial.fault = "would be too near another";
    return trial;
}

/// Swinging is the slow part, so it waits until all is well at rest.
std::vector<Trial> trials_of(const Segments& segments, std::span<const Gauged> solids, float clearance) {
    std::vector<Trial> trials(segments.couplings.size());
    parallel_each(trials.size(), 1, [&](std::size_t k) { trials[k] = trial_at_rest(segments, solids, k, clearance); });
    if (std::ranges::any_of(trials, [](const Trial& trial) { return trial.fault != nullptr; })) return trials;
    parallel_each(trials.size(), 1, [&](std::size_t k) {
        PrintedJoint& joint = trials[k].joint;
        joint = swing_of(segments.couplings[k], solids[k + 1], solids[segments.parents[k]], joint.gap, clearance / 2);
        if (joint.bend[1] - joint.bend[0] < least_travel) trials[k] = {.fault = "would hardly move"};
    });
    return trials;
}

std::vector<Gauged> gauged(std::vector<Hull> hulls) {
    std::vector<std::optional<Gauged>> made(hulls.size());
    parallel_each(hulls.size(), 1, [&](std::size_t k) { made[k].emplace(std::move(hulls[k])); });
    std::vector<Gauged> solids;
    for (std::optional<Gauged>& solid : made) {
        if (solid) solids.push_back(std::move(*solid));
    }
    return solids;
}

/// Says which of the joints that one expects to move do not, and why.
void warn_of_solid_joints(Context& context, const Blank& blank, const Segments& segments,
                          std::span<const char* const> faults) {
    std::map<std::string, std::string> names;  // By the reason.
    for (int joint = 0; joint < std::ssize(faults); ++joint) {
        if (std::ranges::count(segments.couplings, joint, &Coupling::joint) > 0) continue;
        const std::string type = blank.machine ? blank.machine->motions[joint].type : "";
        if (blank.machine ? type == "fixed" : !is_chief(blank.rig, joint)) continue;
        std::string why = blank.machine ? "has too little to hold a pin" : "is too thin, crowded or deep in the body";
        if (blank.machine && type != "hinge" && type != "wheel") why = "is a " + type;
        names[faults[joint] != nullptr ? faults[joint] : why] += ", " + blank.rig.skeleton.joints[joint].name;
    }
    for (const auto& [why, list] : names) {
        context.warnings.push_back(fmt::format("Left solid, since each {}: {}.", why, list.substr(2)));
    }
}

Figure jointed(Context& context, const Blank& blank, const PrintOptions& options, Report& report,
               const std::function<Segments(const std::vector<bool>&)>& cut) {
    const auto clearance = static_cast<float>(options.clearance);
    std::vector<bool> fused(blank.rig.size());
    std::vector<const char*> faults(fused.size());
    for (;;) {
        Segments segments = cut(fused);
        if (segments.couplings.empty()) {
            context.refuse(fmt::format("at {} mm, it has no {} that is thick enough to move", options.size,
                                       blank.machine ? "hinge or wheel" : "joint"),
                           "Give a greater --size or a smaller --clearance, or use the print profile.");
        }
        for (const int joint : segments.severing) {
            faults[joint] = "would cut a part off";
            fused[joint] = true;
        }
        if (!segments.severing.empty()) continue;
        Figure figure{gauged(std::move(segments.hulls))};
        const std::vector<Trial> trials = trials_of(segments, figure.solids, clearance);
        for (std::size_t k = 0; k < trials.size(); ++k) {
            if (trials[k].fault == nullptr) continue;
            // Of two that are too near, the lesser gives way.
            int joint = segments.couplings[k].joint;
            if (trials[k].nearest > 0 && is_chief(blank.rig, joint)) {
                const int other = segments.couplings[trials[k].nearest - 1].joint;
                if (!is_chief(blank.rig, other)) joint = other;
            }
            faults[joint] = trials[k].fault;
            fused[joint] = true;
        }
        if (std::ranges::any_of(trials, [](const Trial& trial) { return trial.fault != nullptr; })) continue;

        PrintMeasures& measures = *report.print;
        measures.gap = std::ranges::min(trials, {}, &Trial::gap).gap;
        float volume = figure.solids[0].volume;
        for (std::size_t k = 0; k < trials.size(); ++k) {
            const int index = segments.couplings[k].joint;
            PrintedJoint& joint = measures.joints.emplace_back(trials[k].joint);
            figure.names.push_back(joint.name = blank.rig.skeleton.joints[index].name);
            if (blank.machine) joint.type = blank.machine->motions[index].type;
            volume += figure.solids[k + 1].volume;
        }
        warn_of_solid_joints(context, blank, segments, faults);
        if (segments.lost > 0.005F * volume) {
            context.warnings.push_back(
                fmt::format("The cuts left {:.0f} cubic mm loose, which was left out.", segments.lost));
        }
        report.changes.push_back(
            fmt::format("It was cut into {} solids, at least {:.2f} mm apart, at the joints that have room.",
                        figure.solids.size(), measures.gap));
        return figure;
    }
}

}  // namespace

Figure jointed_creature(Context& context, const Blank& blank, const Block& body, std::span<const int> nearest,
                        const PrintOptions& options, Report& report) {
    return jointed(context, blank, options, report, [&](const std::vector<bool>& fused) {
        return cut_limbs(blank, body, nearest, limb_couplings(blank.rig, body, options, fused));
    });
}

Figure jointed_machine(Context& context, const Blank& blank, const PrintOptions& options, Report& report) {
    return jointed(context, blank, options, report, [&](const std::vector<bool>& fused) {
        return cut_machine(*context.backend, blank, options, fused);
    });
}

}  // namespace sinew::print
