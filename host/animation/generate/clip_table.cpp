#include "animation/generate/clip_table.hpp"

#include <algorithm>

#include "animation/generate/body_form.hpp"
#include "animation/generate/clip_generators.hpp"

namespace sinew::animation {
namespace {

enum class Repeat : std::uint8_t { loop, once };

struct ClipRow {
    std::string_view name;
    EnumSet<Form> forms;  ///< Empty for any form that has no earlier row of this name.
    ClipGenerator* make;
    Repeat repeat = Repeat::loop;
    bool needs_wings = false;

    [[nodiscard]] bool fits(Form form, bool winged) const {
        return (forms.empty() || forms.contains(form)) && (winged || !needs_wings);
    }
};

constexpr ClipRow clip_table[] = {
    {"idle", {Form::upright}, biped_idle},
    {"idle", {Form::swimmer}, fish_idle},
    {"idle", {Form::crawler}, snake_idle},
    {"idle", {}, creature_idle},
    {"walk", {Form::upright}, biped_walk},
    {"walk", {Form::two_legs}, two_legged_walk},
    {"walk", {Form::four_legs}, quadruped_walk},
    {"walk", {Form::many_legs}, arthropod_walk},
    {"trot", {Form::four_legs}, quadruped_trot},
    {"run", {Form::upright}, biped_run},
    {"run", {Form::two_legs}, two_legged_run},
    {"run", {Form::four_legs}, quadruped_run},
    {"run", {Form::many_legs}, arthropod_run},
    {"jump", {Form::upright, Form::two_legs, Form::four_legs, Form::many_legs}, legged_jump, Repeat::once},
    {"wave", {Form::upright}, biped_wave},
    {"slither", {Form::crawler}, snake_slither},
    {"swim", {Form::swimmer}, fish_swim},
    {"turn", {Form::swimmer}, fish_turn},
    {"turn", {Form::crawler}, snake_turn},
    {"turn", {}, legged_turn},
    {"fly", {}, winged_fly, Repeat::loop, true},
    {"glide", {}, winged_glide, Repeat::loop, true},
    {"take_off", {}, winged_take_off, Repeat::once, true},
    {"land", {}, winged_land, Repeat::once, true},
    {"attack", {Form::upright}, upright_attack, Repeat::once},
    {"attack", {Form::many_legs}, arthropod_attack, Repeat::once},
    {"attack", {Form::swimmer}, fish_bite, Repeat::once},
    {"attack", {Form::crawler}, snake_strike, Repeat::once},
    {"attack", {}, animal_attack, Repeat::once},
    {"hit", {Form::swimmer, Form::crawler}, backbone_hit, Repeat::once},
    {"hit", {}, legged_hit, Repeat::once},
    {"death", {Form::crawler}, snake_death, Repeat::once},
    {"death", {}, falling_death, Repeat::once},
};

std::vector<std::string> fitting_names(Form form, bool winged) {
    std::vector<std::string> names;
    for (const ClipRow& row : clip_table) {
        if (row.fits(form, winged) && std::ranges::count(names, row.name) == 0) names.emplace_back(row.name);
    }
    return names;
}

}  // namespace

std::vector<std::string> clips_of_body(const NormalizedRig& body) {
    return fitting_names(form_of(body), can_fly(body));
}

std::vector<std::string> clips_of_plan(Plan plan) {
    return fitting_names(usual_form(plan), plan == Plan::avian);
}

bool is_clip_name(std::string_view name) {
    return name == all_clips || std::ranges::count(clip_table, name, &ClipRow::name) > 0;
}

std::optional<PoseSequence> generate_clip(const NormalizedRig& body, std::string_view name, const Timing& timing) {
    const bool winged = can_fly(body) || body.rig.plan == Plan::avian;
    for (const Form form : {form_of(body), usual_form(body.rig.plan)}) {
        for (const ClipRow& row : clip_table) {
            if (row.name != name || !row.fits(form, winged)) continue;
            PoseSequence sequence = row.make(body, timing);
            sequence.loops = row.repeat == Repeat::loop;
            return sequence;
        }
    }
    return {};
}

}  // namespace sinew::animation
