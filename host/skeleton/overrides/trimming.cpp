#include "skeleton/overrides/trimming.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <string_view>

#include "rig/joint_edits.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

constexpr float never = std::numeric_limits<float>::infinity();

/// How much more a joint matters than its size says. Every clip moves the first of these, and few the last.
float importance(const RoleParts& role) {
    constexpr std::pair<std::string_view, float> stems[] = {
        {"head", 100},   {"upper_arm", 100}, {"thigh", 100}, {"forearm", 40}, {"shin", 40},
        {"hand", 30},    {"foot", 30},       {"leg", 10},    {"wing", 4},     {"pelvis", 0.1F},
        {"belly", 0.1F}, {"ribs", 0.1F},     {"ear", 0.1F}};
    for (const auto& [stem, factor] : stems) {
        if (role.stem == stem) return factor;
    }
    return 1;
}

/// A bone that shapes the trunk. Whatever hangs from it can do without it.
bool is_of_flank(const RoleParts& role) {
    return role.stem == "clavicle" || role.stem == "pelvis" || role.stem == "belly" || role.stem == "ribs";
}

/// About how much skin strays, and how far, once the joint's bone is one with its parent's.
float loss_without(const Skeleton& skeleton, const Volume& volume, int joint) {
    constexpr float least_girth = 0.005F;  // Body lengths: a fin or a cape has next to no depth, but still moves.
    const Joint& own = skeleton.joints[joint];
    const RoleParts role = split_role(own.role);
    const bool in_line = next_in_line(skeleton, own.parent) == joint;
    // A limb keeps its base for as long as it has anything else.
    if (!in_line && !is_of_flank(role) && !children_of(skeleton, joint).empty()) return never;
    const Vec3 end = bone_end(skeleton, joint);
    float span = distance(own.position, end);
    const float to_parent = distance(own.position, skeleton.joints[own.parent].position);
    if (in_line) span = span == 0 ? to_parent : std::min(span, to_parent);
    // The last joint of a tail, an ear, a spine or a neck is all that lets it bend.
    const auto of_stem = [&](const Joint& other) { return split_role(other.role).stem == role.stem; };
    const bool last_of_trunk =
        (role.stem == "spine" || role.stem == "neck") && std::ranges::count_if(skeleton.joints, of_stem) == 1;
    const float alone = last_of_trunk || (!in_line && !is_of_flank(role) && !role.is_finger()) ? 10 : 1;
    return alone * importance(role) * span * (volume.depth_at(lerp(own.position, end, 0.5F)) + least_girth);
}

void number_chains_again(Skeleton& skeleton) {
    std::map<std::string, int> counts;
    for (Joint& joint : skeleton.joints) {
        RoleParts role = split_role(joint.role);
        // A wing's numbers say which joint is the elbow and which the wrist.
        if (role.numbers.empty() || role.stem == "wing") continue;
        role.numbers.back() = ++counts[role.chain()];
        joint.name = joint.role = role.text();
    }
}

}  // namespace

std::vector<std::string> limb_words(const std::string& role) {
    const RoleParts parts = split_role(role);
    std::vector<std::string> limbs = {parts.stem};
    if (parts.numbers.size() > 1) limbs.push_back(RoleParts{parts.stem, {parts.numbers.front()}}.text());
    if (!parts.numbers.empty()) limbs.push_back(RoleParts{parts.stem, parts.numbers}.text());
    if (parts.stem == "clavicle" || parts.stem == "upper_arm") limbs.emplace_back("arm");
    if (parts.stem == "pelvis" || parts.stem == "thigh") limbs.emplace_back("leg");
    if (parts.is_finger()) limbs.emplace_back("finger");
    std::vector<std::string> words = limbs;
    if (parts.side.empty()) return words;
    for (const std::string& limb : limbs) {
        words.push_back(limb + parts.side);
        if (limb.back() >= 'a') words.insert(words.end(), {limb + "s", limb + "s" + parts.side});
    }
    return words;
}

Skeleton without_limbs(const Skeleton& skeleton, std::span<const std::string> words) {
    std::vector<bool> unwanted(skeleton.joints.size());
    for (std::size_t k = 1; k < unwanted.size(); ++k) {
        const Joint& joint = skeleton.joints[k];
        const std::vector<std::string> own = limb_words(joint.role);
        unwanted[k] =
            (joint.parent >= 0 && unwanted[joint.parent]) || std::ranges::find_first_of(own, words) != own.end();
    }
    return without_joints(skeleton, unwanted);
}

Skeleton thinned(Skeleton skeleton, const Volume& volume, std::span<const std::string> kept,
                 const std::function<bool(const Skeleton&)>& fits) {
    while (!fits(skeleton)) {
        int least = -1;
        float least_loss = never;
        for (int k = 1; k < std::ssize(skeleton.joints); ++k) {
            if (std::ranges::count(kept, skeleton.joints[k].role) > 0) continue;
            if (const float loss = loss_without(skeleton, volume, k); loss < least_loss) {
                least_loss = loss;
                least = k;
            }
        }
        if (least < 0) break;
        std::vector<bool> unwanted(skeleton.joints.size());
        unwanted[least] = true;
        const std::string twin_role = mirrored_role(skeleton.joints[least].role);
        const int twin = joint_with_role(skeleton, twin_role);
        if (twin > 0 && std::ranges::count(kept, twin_role) == 0) unwanted[twin] = true;
        skeleton = without_joints(skeleton, unwanted);
        number_chains_again(skeleton);
    }
    return skeleton;
}

}  // namespace sinew
