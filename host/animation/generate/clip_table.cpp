#include "animation/generate/clip_table.hpp"

#include <algorithm>

#include "animation/generate/clip_generators.hpp"

namespace sinew::motion {
namespace {

struct ClipRow {
    std::string_view name;
    Plans plans;  ///< Empty for any plan that has no earlier row of this name.
    ClipGenerator* make;

    [[nodiscard]] bool fits(Plan plan) const { return plans.empty() || plans.contains(plan); }
};

constexpr ClipRow clip_table[] = {
    {"idle", {Plan::biped}, biped_idle},
    {"idle", {Plan::aquatic}, fish_idle},
    {"idle", {Plan::serpentine}, snake_idle},
    {"idle", {}, creature_idle},
    {"fly", {Plan::avian}, bird_fly},
    {"walk", {Plan::biped}, biped_walk},
    {"walk", {Plan::quadruped}, quadruped_walk},
    {"walk", {Plan::hexapod, Plan::octopod}, arthropod_walk},
    {"walk", {Plan::avian}, bird_walk},
    {"trot", {Plan::quadruped}, quadruped_trot},
    {"run", {Plan::biped}, biped_run},
    {"run", {Plan::quadruped}, quadruped_run},
    {"jump", {Plan::biped}, biped_jump},
    {"wave", {Plan::biped}, biped_wave},
    {"turn", {Plan::biped}, biped_turn},
    {"slither", {Plan::serpentine}, snake_slither},
    {"swim", {Plan::aquatic}, fish_swim},
};

}  // namespace

std::vector<std::string> clips_of_plan(Plan plan) {
    std::vector<std::string> names;
    for (const ClipRow& row : clip_table) {
        if (row.fits(plan) && std::ranges::count(names, row.name) == 0) names.emplace_back(row.name);
    }
    return names;
}

bool is_clip_name(std::string_view name) {
    return std::ranges::count(clip_table, name, &ClipRow::name) > 0;
}

PoseSequence generate_clip(const NormalizedRig& body, std::string_view name, const Timing& timing) {
    for (const ClipRow& row : clip_table) {
        if (row.name == name && row.fits(body.rig.plan)) return row.make(body, timing);
    }
    return {};
}

}  // namespace sinew::motion
