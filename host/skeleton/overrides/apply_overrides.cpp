#include "skeleton/overrides/apply_overrides.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <charconv>

#include "rig/joint_edits.hpp"
#include "skeleton/chains/auto_chains.hpp"
#include "skeleton/equipment/held_things.hpp"
#include "skeleton/landmarks/added_joints.hpp"
#include "skeleton/landmarks/markers.hpp"
#include "skeleton/landmarks/pins.hpp"
#include "skeleton/overrides/reference_skeleton.hpp"
#include "skeleton/overrides/trimming.hpp"
#include "skeleton/overrides/trunk_pose.hpp"
#include "skeleton/segmentation/scene_joints.hpp"
#include "skeleton/separation/fusions.hpp"
#include "surface/part_selection.hpp"

namespace sinew {
namespace {

constexpr int most_links = 64;  // In one chain.

/// By its name, or else by its role; -1 if neither.
int joint_called(const Skeleton& skeleton, const std::string& word) {
    const auto found = std::ranges::find(skeleton.joints, word, &Joint::name);
    return found != skeleton.joints.end() ? static_cast<int>(found - skeleton.joints.begin())
                                          : joint_with_role(skeleton, word);
}

/// "PART=JOINTS" as its two halves. With no count, it is 0.
std::pair<std::string, int> part_and_count(const Context& context, const std::string& text) {
    const std::size_t mark = text.find_last_not_of("0123456789");
    if (mark == std::string::npos || text[mark] != '=' || mark + 1 == text.size()) return {text, 0};
    int count = 0;
    std::from_chars(text.data() + mark + 1, text.data() + text.size(), count);
    if (count < 1 || count > most_links) {
        context.refuse("a chain cannot have " + text.substr(mark + 1) + " joints",
                       fmt::format("Give a number from 1 to {}.", most_links));
    }
    return {text.substr(0, mark), count};
}

using Places = std::vector<std::pair<std::string, Vec3>>;

/// Skeletons are in the body's space until they are named, and in the world's after.
class OverridePass {
public:
    OverridePass(Context& context, SkeletonOverrides given, FittedModel& out)
        : context_(context), given_(std::move(given)), out_(out) {}

    Skeleton run(Skeleton skeleton) {
        leave_out(skeleton);
        if (!given_.landmarks.pins.empty()) find_held_again(skeleton);
        if (given_.options.separate) separate(skeleton);
        return context_.stage("skeleton", [&] {
            add_chains(skeleton);
            add_pinned_joints(skeleton);
            if (given_.options.max_joints > 0) limit_joints(skeleton);
            // Pins go by the names that the joints will have, so the naming is tried first.
            if (!given_.landmarks.pins.empty()) skeleton = pinned(skeleton, trial_named(skeleton));
            place_ends(skeleton);
            Skeleton outcome = named(context_, skeleton);
            pin_the_rest(outcome);
            return outcome;
        });
    }

private:
    [[nodiscard]] Skeleton named(Context& context, const Skeleton& skeleton) const;
    /// Likewise, but its warnings go nowhere.
    [[nodiscard]] Skeleton trial_named(const Skeleton& skeleton) const {
        Context trial{.file = context_.file};
        return named(trial, skeleton);
    }
    [[nodiscard]] Skeleton lead_named(Context& context, const Skeleton& skeleton) const;
    [[nodiscard]] Skeleton pinned(const Skeleton& skeleton, const Skeleton& outcome) const;
    [[nodiscard]] Stance body_stance() const;
    [[nodiscard]] std::vector<RolePin> in_body(const Skeleton& outcome, const Places& places) const;
    void add_pinned_joints(Skeleton& skeleton);
    void place_ends(Skeleton& skeleton) const;
    void pin_the_rest(Skeleton& outcome);
    void leave_out(Skeleton& skeleton);
    void separate(Skeleton& skeleton);
    void find_held_again(const Skeleton& skeleton);
    void add_chains(Skeleton& skeleton);
    void find_chains(Skeleton& skeleton, const Stance& stance);
    void limit_joints(Skeleton& skeleton);

    Context& context_;
    SkeletonOverrides given_;
    FittedModel& out_;
};

Skeleton OverridePass::named(Context& context, const Skeleton& skeleton) const {
    return with_scene_joints(lead_named(context, skeleton), out_.parts, out_.stance);
}

Skeleton OverridePass::lead_named(Context& context, const Skeleton& skeleton) const {
    Skeleton world = out_.body.surface.frame.to_world(skeleton);
    if (given_.standard) return conform(context, world, out_.rig.plan, out_.stance, *given_.standard);
    if (!given_.reference) return world;
    Skeleton fitted =
        fit_reference({.file = given_.options.skeleton.string()}, *given_.reference, world, out_.rig.plan, out_.stance);
    for (const Role limb : limb_roots) {
        const int joint = find_joint(fitted, limb);
        if (joint < 0 || find_joint(world, limb) >= 0) continue;
        context.warnings.push_back(
            fmt::format(R"(The model has no limb for the skeleton's joint "{}".)", fitted.joints[joint].name));
    }
    for (Joint& joint : fitted.joints) {
        const bool inside = out_.body.volume.voxel_holding(out_.body.surface.frame.to_body(joint.position)) != no_voxel;
        if (!inside && joint_with_role(world, joint.role) < 0) joint.deforms = false;
    }
    for (Joint link : world.joints) {
        if (!is_chain_joint(link) || joint_called(fitted, link.name) >= 0) continue;
        int above = link.parent;
        while (above > 0 && joint_with_role(fitted, world.joints[above].role) < 0) above = world.joints[above].parent;
        link.parent = std::max(joint_with_role(fitted, world.joints[above].role), 0);
        fitted.joints.push_back(std::move(link));
    }
    return fitted;
}

Stance OverridePass::body_stance() const {
    const Quat to_body = inverse(out_.body.surface.frame.orientation);
    return {rotate(to_body, out_.stance.up), rotate(to_body, out_.stance.forward)};
}

/// Those of `places` that name a role or a joint of `outcome` with one, and then the mirror images that are wanted.
std::vector<RolePin> OverridePass::in_body(const Skeleton& outcome, const Places& places) const {
    std::vector<RolePin> pins;
    for (const auto& [word, place] : places) {
        const int called = joint_called(outcome, word);
        const std::string role = called < 0 ? word : outcome.joints[called].role;
        if (!is_role(role)) continue;
        pins.push_back({parse_role(role), landmark_in_body(out_.body.surface, given_.options.landmarks, word, place)});
    }
    if (!given_.landmarks.mirror.value_or(is_symmetric(out_.body.surface))) return pins;
    for (const RolePin& pin : std::vector(pins)) {
        if (std::ranges::count(pins, pin.role.mirrored(), &RolePin::role) > 0) continue;
        pins.push_back({pin.role.mirrored(), {-pin.position.x, pin.position.y, pin.position.z}});
    }
    return pins;
}

/// `skeleton` is in the body's space, and `outcome` is what naming makes of it.
Skeleton OverridePass::pinned(const Skeleton& skeleton, const Skeleton& outcome) const {
    std::vector<std::optional<Vec3>> pins(skeleton.joints.size());
    for (const RolePin& pin : in_body(outcome, given_.landmarks.pins)) {
        if (const int joint = find_joint(skeleton, pin.role); joint >= 0) pins[joint] = pin.position;
    }
    return with_pins(skeleton, pins, out_.body.volume);
}

void OverridePass::add_pinned_joints(Skeleton& skeleton) {
    Landmarks& landmarks = given_.landmarks;
    if (landmarks.pins.empty() && landmarks.ends.empty() && landmarks.parents.empty()) return;
    const Context about{.file = given_.options.landmarks.string()};
    const Skeleton outcome = trial_named(skeleton);
    std::vector<RolePin> pins = in_body(outcome, landmarks.pins);
    // What the naming adds is pinned afterwards. A saved skeleton has no joint that it does not list.
    std::erase_if(pins, [&](const RolePin& pin) {
        return find_joint(skeleton, pin.role) < 0 && landmarks.whole_skeleton &&
               (find_joint(outcome, pin.role) >= 0 ||
                std::ranges::count(landmarks.pins, pin.role.text(), &Places::value_type::first) == 0);
    });
    for (const RolePin& pin : pins) {
        if (pin.role.number <= most_links || find_joint(skeleton, pin.role) >= 0) continue;
        about.refuse("the chain of \"" + pin.role.text() + "\" is too long",
                     fmt::format("Give it at most {} joints.", most_links));
    }
    const Skeleton whole = with_added_joints(skeleton, pins, body_stance(), out_.body.volume);
    skeleton = without_limbs(whole, given_.options.leave_out);
    const auto is_left_out = [&](const std::string& role) {
        return joint_with_role(whole, role) >= 0 && joint_with_role(skeleton, role) < 0;
    };
    for (Places* places : {&landmarks.pins, &landmarks.ends})
        std::erase_if(*places, [&](const auto& place) { return is_left_out(place.first); });

    std::vector<std::string> roles(whole.joints.size());
    std::ranges::transform(whole.joints, roles.begin(), &Joint::role);
    for (const auto& end : landmarks.ends) check_choice(about.file, "joint", end.first, roles);
    for (const RolePin& end : in_body({}, landmarks.ends)) skeleton = with_chain_ended(skeleton, end.role);
    const bool mirror = landmarks.mirror.value_or(is_symmetric(out_.body.surface));
    for (const bool images : {true, false}) {
        for (const auto& [child, parent] : landmarks.parents) {
            for (const std::string& role : {child, parent}) check_choice(about.file, "joint", role, roles);
            const int joint = find_joint(skeleton, images ? parse_role(child).mirrored() : parse_role(child));
            const int above = find_joint(skeleton, images ? parse_role(parent).mirrored() : parse_role(parent));
            if (joint < 0 || above < 0 || (images && (!mirror || parse_role(child).side == 0))) continue;
            if (joints_below(skeleton, joint)[above])
                about.refuse("the joint \"" + child + "\" would hang from itself",
                             "Give it a parent that is not below it.");
            skeleton = with_parent(std::move(skeleton), joint, above);
        }
    }
}

void OverridePass::place_ends(Skeleton& skeleton) const {
    for (const RolePin& end : in_body({}, given_.landmarks.ends)) {
        const int joint = find_joint(skeleton, end.role);
        if (joint < 0 || end.position == skeleton.joints[joint].position) continue;
        skeleton.joints[joint].tip = end.position;
        aim_joint(skeleton.joints[joint], end.position);
    }
}

/// Joints that only the naming adds, such as a root or a socket, are simply put in place. So are the others, to undo
/// the rounding of their way through the body's space.
void OverridePass::pin_the_rest(Skeleton& outcome) {
    std::vector<std::string> words;
    for (const Joint& joint : outcome.joints) {
        words.push_back(joint.name);
        if (!joint.role.empty() && joint.role != joint.name) words.push_back(joint.role);
    }
    for (const auto& [word, place] : given_.landmarks.pins) {
        if (joint_called(outcome, word) < 0) {
            // A marker's name is never left among the pins, but it may be what was meant.
            std::ranges::copy_if(marker_names(), std::back_inserter(words),
                                 [&](const std::string& name) { return name != word; });
            check_choice(given_.options.landmarks.string(), "joint", word, words);
        }
        Joint& joint = outcome.joints[joint_called(outcome, word)];
        if (joint.position == place) continue;
        const bool moved = distance(joint.position, place) > 1e-4F * out_.body.surface.frame.length;
        // A saved skeleton's IK bones follow the joints that they stand on, whatever the file has for them.
        if (moved && given_.landmarks.whole_skeleton && joint.role.empty() && !joint.deforms) continue;
        joint.position = place;
        if (joint.deforms && out_.body.volume.voxel_holding(out_.body.surface.frame.to_body(place)) == no_voxel &&
            !given_.landmarks.whole_skeleton && out_.parts.others.empty()) {
            context_.warnings.push_back("The landmark \"" + word + "\" lies outside the body.");
        }
    }
}

void OverridePass::leave_out(Skeleton& skeleton) {
    if (given_.options.leave_out.empty()) return;
    const auto words_of = [](const std::vector<std::string>& roles) {
        std::vector<std::string> words;
        for (const std::string& role : roles) std::ranges::move(limb_words(role), std::back_inserter(words));
        return words;
    };
    std::vector<std::string> roles;
    for (const Joint& joint : std::span(skeleton.joints).subspan(1)) roles.push_back(joint.role);
    for (const auto& pin : given_.landmarks.pins) roles.push_back(pin.first);
    const std::vector<std::string> present = words_of(roles);
    std::vector<std::string> possible = words_of(sample_roles());
    std::erase(possible, "hips");
    for (const std::string& word : given_.options.leave_out) {
        // Hair and cloth are looked for later.
        if (std::ranges::count(present, word) > 0 || (parse_role(word).is_spring() && parse_role(word).number == 0))
            continue;
        // One brief serves many models, and only some of them have a tail.
        for (const auto& [prefix, side] : {std::pair("left_", "_l"), std::pair("right_", "_r")}) {
            const std::string meant = word.starts_with(prefix) ? word.substr(word.find('_') + 1) + side : "";
            if (std::ranges::count(possible, meant) > 0) check_choice(context_.file, "limb", word, {meant});
        }
        if (!is_role(word) || word == "hips") check_choice(context_.file, "limb", word, possible);
        context_.warnings.push_back("There is no \"" + word + "\" to leave out.");
    }
    const Skeleton whole = std::exchange(skeleton, without_limbs(skeleton, given_.options.leave_out));
    if (given_.reference) given_.reference = without_limbs(*given_.reference, given_.options.leave_out);
    for (const std::string& role : out_.required) {
        if (joint_with_role(whole, role) < 0 || joint_with_role(skeleton, role) >= 0) continue;
        context_.refuse(fmt::format(R"({} requires "{}", which is to be left out)", given_.standard->name, role),
                        "Keep that limb, or leave out --names.");
    }
}

void OverridePass::separate(Skeleton& skeleton) {
    Context& context = context_;
    const std::vector<PieceEdit> cuts = context.stage("separate", [&] {
        const Skeleton placed = pinned(skeleton, trial_named(skeleton));
        const LimbLines lines = limb_lines(placed, out_.rig.plan, out_.body.volume);
        std::vector<Fusion> fusions = find_fusions(out_.body.surface, out_.body.volume, lines);
        for (const Fusion& fusion : fusions) {
            context.warnings.push_back(fmt::format("The {} was cut free of the {}.", lines.limbs[fusion.limb].name,
                                                   fusion.other < 0 ? "body" : lines.limbs[fusion.other].name));
        }
        for (Fusion& fusion : find_held_fusions(out_.body, placed, lines, out_.held, fusions)) {
            const std::string warning =
                "What the " + lines.limbs[fusion.limb].name + " holds was cut free of the body.";
            if (std::ranges::count(context.warnings, warning) == 0) context.warnings.push_back(warning);
            fusions.push_back(std::move(fusion));
        }
        out_.cut = !fusions.empty();
        return out_.cut ? cut_fusions(out_.mesh, out_.body.surface, fusions) : std::vector<PieceEdit>{};
    });
    if (!out_.cut) return;
    edit_figure(context, out_, cuts, skeleton);
    if (!out_.held.empty()) find_held_again(skeleton);
}

/// For a body that has been cut, or arms that pins have moved.
void OverridePass::find_held_again(const Skeleton& skeleton) {
    context_.stage("skeleton", [&] {
        out_.held = find_held_things(out_.body, pinned(skeleton, trial_named(skeleton)), out_.anatomy.labels->tokens);
    });
}

void OverridePass::add_chains(Skeleton& skeleton) {
    const Stance stance = body_stance();
    for (const std::string& text : given_.options.chains) {
        const auto [part, count] = part_and_count(context_, text);
        out_.chains.push_back(add_part_chain(skeleton, out_.body.surface, stance,
                                             select_part(context_, out_.mesh, out_.body.surface, part),
                                             static_cast<int>(out_.chains.size()) + 1, count));
        if (out_.chains.back().points.empty()) {
            context_.refuse("the part \"" + part + "\" is the whole model, or too small to hang from it",
                            "Name the cape, coat, braid or cable alone.");
        }
        for (const PartChain& earlier : std::span(out_.chains).first(out_.chains.size() - 1)) {
            if (!std::ranges::includes(out_.chains.back().points, earlier.points)) continue;
            context_.refuse("the part \"" + part + "\" leaves an earlier chain nothing to move",
                            "Give each part one --chain, here or in a brief.");
        }
    }
    if (given_.options.auto_chains && out_.rig.plan == Plan::biped && !given_.reference) find_chains(skeleton, stance);
}

void OverridePass::find_chains(Skeleton& skeleton, const Stance& stance) {
    AutoChainRules rules{.left_out = given_.options.leave_out};
    for (const PartChain& chain : out_.chains) std::ranges::copy(chain.points, std::back_inserter(rules.kept_points));
    for (const std::string& part : given_.rigid_parts) {
        std::ranges::copy(select_part(context_, out_.mesh, out_.body.surface, part),
                          std::back_inserter(rules.kept_points));
    }
    for (const HeldThing& thing : out_.held) std::ranges::copy(thing.points, std::back_inserter(rules.kept_points));
    // No joint of the body gives way to one of these.
    rules.fits = [&](const Skeleton& grown) {
        return given_.options.max_joints == 0 || std::ssize(trial_named(grown).joints) <= given_.options.max_joints;
    };
    std::ranges::move(add_auto_chains(skeleton, out_.mesh, out_.body, stance, rules), std::back_inserter(out_.chains));
}

void OverridePass::limit_joints(Skeleton& skeleton) {
    const auto count = [&](const Skeleton& candidate) { return std::ssize(trial_named(candidate).joints); };
    const auto fits = [&](const Skeleton& candidate) { return count(candidate) <= given_.options.max_joints; };
    if (!given_.reference) skeleton = thinned(skeleton, out_.body.volume, out_.required, fits);
    if (fits(skeleton)) return;
    context_.refuse(fmt::format("{} needs {} joints here, and the limit is {}",
                                given_.standard ? given_.standard->name : "the skeleton", count(skeleton),
                                given_.options.max_joints),
                    "Raise --max-joints.");
}

}  // namespace

void apply_overrides(Context& context, FittedModel& fitted, const Skeleton& skeleton,
                     const SkeletonOverrides& overrides) {
    const Plan plan = fitted.anatomy.rigged_plan();
    if (!overrides.options.rest_pose.empty() && plan != Plan::biped) {
        context.refuse("only a biped has a T pose or an A pose, and its plan is " + name_of(plan),
                       "Leave out --rest-pose, or add --plan biped.");
    }
    // The mirror of a figure in action is an accident of its pose, such as the way that its head is turned.
    fitted.stance =
        world_stance(fitted.body, fitted.anatomy, !overrides.options.rest_pose.empty() && is_in_action(skeleton));
    fitted.rig = {.plan = plan, .up = fitted.stance.up, .forward = fitted.stance.forward, .oriented = true};
    if (overrides.standard) fitted.required = required_roles(*overrides.standard, plan);
    fitted.rig.skeleton = OverridePass(context, overrides, fitted).run(skeleton);
}

}  // namespace sinew
