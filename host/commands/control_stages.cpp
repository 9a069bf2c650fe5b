#include "commands/control_stages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "commands/company_rig.hpp"
#include "io/gltf/read_rig.hpp"
#include "io/json/skeleton_file.hpp"
#include "rig/joint_edits.hpp"
#include "rig/rig.hpp"
#include "rig/role.hpp"
#include "skeleton/overrides/landmarks.hpp"
#include "skeleton/overrides/reference_skeleton.hpp"
#include "skeleton/overrides/trimming.hpp"
#include "skeleton/separation/fusions.hpp"
#include "skeleton/separation/parting.hpp"
#include "surface/part_selection.hpp"

namespace sinew {
namespace {

/// A joint that moves none of the donor's own skin will move none of the new model's.
Skeleton donor_of_model(Context& context, const Asset& asset) {
    if (!stored_skeleton(context, asset)) {
        context.refuse("it has no skeleton", "Give --skeleton a skinned model, or a .json skeleton file.");
    }
    const Mesh mesh = flatten(context, asset);
    Skeleton skeleton = read_rig(context, asset, mesh).skeleton;
    const Weights weights = stored_weights(context, asset, mesh);
    for (Joint& joint : skeleton.joints) joint.deforms = false;
    for (std::size_t slot = 0; slot < weights.values.size(); ++slot) {
        if (weights.values[slot] > 0) skeleton.joints[weights.joints[slot]].deforms = true;
    }
    return skeleton;
}

Skeleton read_donor(Job& job, const std::filesystem::path& file) {
    if (is_skeleton_file(file)) return make_rig(read_skeleton_file(file).skeleton, {}).skeleton;
    Skeleton donor;
    const std::size_t warnings = job.context.warnings.size();
    job.with_other(file, [&](const Asset& asset) { donor = donor_of_model(job.context, asset); });
    job.context.warnings.resize(warnings);  // Its missing textures are no concern of this rig.
    return donor;
}

/// By its name, or else by its role; -1 if neither.
int joint_called(const Skeleton& skeleton, const std::string& word) {
    const auto found = std::ranges::find(skeleton.joints, word, &Joint::name);
    return found != skeleton.joints.end() ? static_cast<int>(found - skeleton.joints.begin())
                                          : joint_with_role(skeleton, word);
}

/// "PART=JOINTS" as its two halves. With no count, it is 0.
std::pair<std::string, int> part_and_count(const Context& context, const std::string& text) {
    constexpr int most_links = 64;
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

Model edited_model(Context& context, const Model& model, std::span<const PieceEdit> edits) {
    const Asset asset = with_geometry(context, model.asset, model.mesh, edits);
    return {asset, flatten(context, asset)};
}

}  // namespace

Stance world_stance(const Body& body, const Anatomy& anatomy) {
    const Surface& surface = body.surface;
    const Quat to_world = surface.frame.orientation;
    Stance stance = squared_stance(rotate(to_world, anatomy.up), rotate(to_world, anatomy.forward));
    const Vec3 up = rotate(inverse(to_world), stance.up);
    float lowest_height = Box::far;
    for (std::size_t k = 0; k < surface.points.size(); ++k) {
        if (!surface.shells[surface.shell_of[k]].stray)
            lowest_height = std::min(lowest_height, dot(surface.points[k], up));
    }
    stance.floor = dot(surface.frame.to_world(up * lowest_height), stance.up);
    return stance;
}

Director::Director(Job& job, const ControlOptions& options) : job_(job), options_(options) {
    const Context& context = job.context;
    if (!options.names.empty() && !options.skeleton.empty()) {
        context.refuse("a skeleton to fit brings its own names", "Give --names or --skeleton, but not both.");
    }
    for (const std::filesystem::path& file : options.briefs) job.will_read(file);
    job.will_read(options.skeleton);
    job.will_read(options.landmarks);
    if (is_skeleton_file(options.names)) {
        job.will_read(options.names);
        standard_ = read_standard(options.names);
    } else if (!options.names.empty()) {
        standard_ = *std::ranges::find(built_in_standards(), options.names, &Standard::name);
    }
    if (!options.skeleton.empty()) donor_ = read_donor(job, options.skeleton);
    if (!options.landmarks.empty()) landmarks_ = read_landmarks(options.landmarks);
}

void Director::welcome(const Mesh& mesh, Company company) {
    company_ = std::move(company);
    for (const Finding& finding : company_findings(mesh, company_)) {
        job_.context.warnings.push_back(finding.message + " " + finding.remedy);
    }
}

Skeleton Director::direct(Model& model, Body& body, const Anatomy& anatomy, const Skeleton& fitted) {
    Context& context = job_.context;
    plan_ = anatomy.rigged_plan();
    if (!options_.rest_pose.empty() && plan_ != Plan::biped) {
        context.refuse("only a biped has a T pose or an A pose, and its plan is " + name_of(plan_),
                       "Leave out --rest-pose, or add --plan biped.");
    }
    stance_ = world_stance(body, anatomy);
    if (standard_) required_ = required_roles(*standard_, plan_);
    Skeleton skeleton = fitted;
    leave_out(skeleton);
    if (options_.separate) separate(model, body, skeleton);
    return context.stage("skeleton", [&] {
        add_chains(model, body, skeleton);
        if (options_.max_joints > 0) limit_joints(body, skeleton);
        // Pins go by the names that the joints will have, so the naming is tried first.
        Context trial{.file = context.file};
        if (!landmarks_.pins.empty()) skeleton = pinned(body, skeleton, named(trial, body, skeleton));
        Skeleton outcome = named(context, body, skeleton);
        pin_the_rest(body, outcome);
        return outcome;
    });
}

/// From the body's space to the world's.
Skeleton Director::named(Context& context, const Body& body, const Skeleton& skeleton) const {
    return with_company(lead_named(context, body, skeleton), company_, stance_);
}

Skeleton Director::lead_named(Context& context, const Body& body, const Skeleton& skeleton) const {
    Skeleton world = body.surface.frame.to_world(skeleton);
    if (standard_) return conform(context, world, plan_, stance_, *standard_);
    if (!donor_) return world;
    Skeleton fitted = fit_donor({.file = options_.skeleton.string()}, *donor_, world, plan_, stance_);
    for (const Role limb : limb_roots) {
        const int joint = find_joint(fitted, limb);
        if (joint < 0 || find_joint(world, limb) >= 0) continue;
        context.warnings.push_back(
            fmt::format(R"(The model has no limb for the skeleton's joint "{}".)", fitted.joints[joint].name));
    }
    for (Joint& joint : fitted.joints) {
        const bool in_flesh = body.volume.voxel_holding(body.surface.frame.to_body(joint.position)) != no_voxel;
        if (!in_flesh && joint_with_role(world, joint.role) < 0) joint.deforms = false;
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

/// `skeleton` is in the body's space, and `outcome` is what naming makes of it.
Skeleton Director::pinned(const Body& body, const Skeleton& skeleton, const Skeleton& outcome) const {
    constexpr float farthest = 2;  // Body lengths from its middle.
    const bool mirror = landmarks_.mirror.value_or(is_symmetric(body.surface));
    std::vector<std::optional<Vec3>> pins(skeleton.joints.size());
    for (const bool images : {true, false}) {
        for (const auto& [word, place] : landmarks_.pins) {
            const int called = joint_called(outcome, word);
            if (called < 0 || outcome.joints[called].role.empty()) continue;
            const Vec3 at = body.surface.frame.to_body(place);
            if (!(length(at) < farthest)) {
                throw Error(ErrorKind::bad_input, options_.landmarks.string(),
                            "the joint \"" + word + "\" is far from the model",
                            "Give its place in the model's own world space and units.");
            }
            const Role role = role_of(outcome.joints[called]);
            const int joint = find_joint(skeleton, images ? role.mirrored() : role);
            if (joint >= 0 && (mirror || !images)) pins[joint] = images ? Vec3{-at.x, at.y, at.z} : at;
        }
    }
    return with_pins(skeleton, pins, body.volume);
}

/// Joints that only the naming adds, such as a root or a socket, are simply put in place. So are the others, to undo
/// the rounding of their way through the body's space.
void Director::pin_the_rest(const Body& body, Skeleton& outcome) {
    std::vector<std::string> words;
    for (const Joint& joint : outcome.joints) {
        words.push_back(joint.name);
        if (!joint.role.empty() && joint.role != joint.name) words.push_back(joint.role);
    }
    for (const auto& [word, place] : landmarks_.pins) {
        check_choice(options_.landmarks.string(), "joint", word, words);
        Joint& joint = outcome.joints[joint_called(outcome, word)];
        if (joint.position == place) continue;
        const bool moved = distance(joint.position, place) > 1e-4F * body.surface.frame.length;
        // A saved skeleton's IK bones follow the joints that they stand on, whatever the file has for them.
        if (moved && landmarks_.whole_skeleton && joint.role.empty() && !joint.deforms) continue;
        joint.position = place;
        if (joint.deforms && body.volume.voxel_holding(body.surface.frame.to_body(place)) == no_voxel &&
            !landmarks_.whole_skeleton && company_.others.empty()) {
            job_.context.warnings.push_back("The landmark \"" + word + "\" lies outside the body.");
        }
    }
}

void Director::leave_out(Skeleton& skeleton) {
    if (options_.leave_out.empty()) return;
    const auto words_of = [](const std::vector<std::string>& roles) {
        std::vector<std::string> words;
        for (const std::string& role : roles) std::ranges::move(limb_words(role), std::back_inserter(words));
        return words;
    };
    std::vector<std::string> roles;
    for (const Joint& joint : std::span(skeleton.joints).subspan(1)) roles.push_back(joint.role);
    const std::vector<std::string> present = words_of(roles);
    std::vector<std::string> possible = words_of(sample_roles());
    std::erase(possible, "hips");
    for (const std::string& word : options_.leave_out) {
        if (std::ranges::count(present, word) > 0) continue;
        // One brief serves many models, and only some of them have a tail.
        for (const auto& [prefix, side] : {std::pair("left_", "_l"), std::pair("right_", "_r")}) {
            const std::string meant = word.starts_with(prefix) ? word.substr(word.find('_') + 1) + side : "";
            if (std::ranges::count(possible, meant) > 0) check_choice(job_.context.file, "limb", word, {meant});
        }
        if (!is_role(word) || word == "hips") check_choice(job_.context.file, "limb", word, possible);
        job_.context.warnings.push_back("There is no \"" + word + "\" to leave out.");
    }
    const Skeleton whole = std::exchange(skeleton, without_limbs(skeleton, options_.leave_out));
    if (donor_) donor_ = without_limbs(*donor_, options_.leave_out);
    for (const std::string& role : required_) {
        if (joint_with_role(whole, role) < 0 || joint_with_role(skeleton, role) >= 0) continue;
        job_.context.refuse(fmt::format(R"({} requires "{}", which is to be left out)", standard_->name, role),
                            "Keep that limb, or leave out --names.");
    }
}

void Director::separate(Model& model, Body& body, Skeleton& skeleton) {
    Context& context = job_.context;
    cut_ = context.stage("separate", [&] {
        Context trial{.file = context.file};
        const LimbLines lines = limb_lines(pinned(body, skeleton, named(trial, body, skeleton)), plan_, body.volume);
        const std::vector<Fusion> fusions = find_fusions(body.surface, body.volume, lines);
        for (const Fusion& fusion : fusions) {
            context.warnings.push_back(fmt::format("The {} was cut free of the {}.", lines.limbs[fusion.limb].name,
                                                   fusion.other < 0 ? "body" : lines.limbs[fusion.other].name));
        }
        if (fusions.empty()) return false;
        Model cut = edited_model(context, model, cut_fusions(model.mesh, body.surface, fusions));
        company_.follow_edit(model.mesh, cut.mesh);
        model = std::move(cut);
        return true;
    });
    if (!cut_) return;
    const Skeleton world = body.surface.frame.to_world(skeleton);
    body = make_body(job_, model.mesh, company_.points_of(lead_owner));
    skeleton = body.surface.frame.to_body(world);
}

void Director::add_chains(const Model& model, const Body& body, Skeleton& skeleton) {
    const Quat to_body = inverse(body.surface.frame.orientation);
    const Stance stance{rotate(to_body, stance_.up), rotate(to_body, stance_.forward)};
    for (const std::string& text : options_.chains) {
        const auto [part, count] = part_and_count(job_.context, text);
        chains_.push_back(add_part_chain(skeleton, body.surface, stance,
                                         select_part(job_.context, model.mesh, body.surface, part),
                                         static_cast<int>(chains_.size()) + 1, count));
        if (chains_.back().points.empty()) {
            job_.context.refuse("the part \"" + part + "\" is the whole model, or too small to hang from it",
                                "Name the cape, coat, braid or cable alone.");
        }
        for (const PartChain& earlier : std::span(chains_).first(chains_.size() - 1)) {
            if (!std::ranges::includes(chains_.back().points, earlier.points)) continue;
            job_.context.refuse("the part \"" + part + "\" leaves an earlier chain nothing to move",
                                "Give each part one --chain, here or in a brief.");
        }
    }
}

void Director::limit_joints(const Body& body, Skeleton& skeleton) {
    const auto count = [&](const Skeleton& candidate) {
        Context trial{.file = job_.context.file};
        return std::ssize(named(trial, body, candidate).joints);
    };
    const auto fits = [&](const Skeleton& candidate) { return count(candidate) <= options_.max_joints; };
    if (!donor_) skeleton = thinned(skeleton, body.volume, required_, fits);
    if (fits(skeleton)) return;
    job_.context.refuse(fmt::format("{} needs {} joints here, and the limit is {}",
                                    standard_ ? standard_->name : "the skeleton", count(skeleton), options_.max_joints),
                        "Raise --max-joints.");
}

}  // namespace sinew
