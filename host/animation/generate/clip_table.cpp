#include "animation/generate/clip_table.hpp"

#include <algorithm>

#include "animation/generate/clip_makers.hpp"

namespace sinew::motion {
namespace {

struct RepertoireRow {
    std::string_view name;
    std::string_view plans;  ///< Empty for any plan that has no earlier row of this name.
    ClipMaker* make;

    [[nodiscard]] bool fits(std::string_view plan) const { return plans.empty() || lists_word(plans, plan); }
};

constexpr RepertoireRow repertoire[] = {
    {"idle", "biped", biped_idle},
    {"idle", "aquatic", fish_idle},
    {"idle", "serpentine", snake_idle},
    {"idle", "", beast_idle},
    {"fly", "avian", bird_fly},
    {"walk", "biped", biped_walk},
    {"walk", "quadruped", quadruped_walk},
    {"walk", "hexapod octopod", arthropod_walk},
    {"walk", "avian", bird_walk},
    {"trot", "quadruped", quadruped_trot},
    {"run", "biped", biped_run},
    {"run", "quadruped", quadruped_run},
    {"jump", "biped", biped_jump},
    {"wave", "biped", biped_wave},
    {"turn", "biped", biped_turn},
    {"slither", "serpentine", snake_slither},
    {"swim", "aquatic", fish_swim},
};

}  // namespace

std::vector<std::string> clips_of_plan(std::string_view plan) {
    std::vector<std::string> names;
    for (const RepertoireRow& row : repertoire) {
        if (row.fits(plan) && std::ranges::count(names, row.name) == 0) names.emplace_back(row.name);
    }
    return names;
}

bool is_clip_name(std::string_view name) {
    return std::ranges::count(repertoire, name, &RepertoireRow::name) > 0;
}

Performance generate_clip(const Actor& actor, std::string_view name, const Tempo& tempo) {
    for (const RepertoireRow& row : repertoire) {
        if (row.name == name && row.fits(actor.rig.plan)) return row.make(actor, tempo);
    }
    return {};
}

}  // namespace sinew::motion
