#include "skeleton/overrides/trimming.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "rig/joint_edits.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

constexpr float never = std::numeric_limits<float>::infinity();

/// How much more a joint matters than its size says. Every clip moves the first of these, and few the last.
float importance(Role role) {
    constexpr std::pair<BodyPart, float> parts[] = {
        {BodyPart::head, 100}, {BodyPart::upper_arm, 100}, {BodyPart::thigh, 100},  {BodyPart::forearm, 40},
        {BodyPart::shin, 40},  {BodyPart::hand, 30},       {BodyPart::foot, 30},    {BodyPart::leg, 10},
        {BodyPart::wing, 4},   {BodyPart::pelvis, 0.1F},   {BodyPart::belly, 0.1F}, {BodyPart::ribs, 0.1F},
        {BodyPart::ear, 0.1F}};
    for (const auto& [part, factor] : parts) {
        if (role.is(part)) return factor;
    }
    return 1;
}

/// A bone that shapes the trunk. Whatever hangs from it can do without it.
bool is_of_flank(Role role) {
    return role.is(BodyPart::clavicle, BodyPart::pelvis, BodyPart::belly, BodyPart::ribs);
}

/// About how much skin strays, and how far, once the joint's bone is one with its parent's.
float loss_without(const Skeleton& skeleton, const Volume& volume, int joint) {
    constexpr float least_girth = 0.005F;  // Body lengths: a fin or a cape has next to no depth, but still moves.
    const Joint& own = skeleton.joints[joint];
    const Role role = role_of(own);
    const bool in_line = next_in_line(skeleton, own.parent) == joint;
    // A limb keeps its base for as long as it has anything else.
    if (!in_line && !is_of_flank(role) && !children_of(skeleton, joint).empty()) return never;
    const Vec3 end = bone_end(skeleton, joint);
    float span = distance(own.position, end);
    const float to_parent = distance(own.position, skeleton.joints[own.parent].position);
    if (in_line) span = span == 0 ? to_parent : std::min(span, to_parent);
    // The last joint of a tail, an ear, a spine or a neck is all that lets it bend.
    const auto of_part = [&](const Joint& other) { return role_of(other).is(role.part); };
    const bool last_of_trunk =
        (role.is(BodyPart::spine, BodyPart::neck)) && std::ranges::count_if(skeleton.joints, of_part) == 1;
    const float alone = last_of_trunk || (!in_line && !is_of_flank(role) && !role.is_finger()) ? 10 : 1;
    return alone * importance(role) * span * (volume.depth_at(lerp(own.position, end, 0.5F)) + least_girth);
}

void number_chains_again(Skeleton& skeleton) {
    std::map<std::string, int> counts;
    for (Joint& joint : skeleton.joints) {
        Role role = role_of(joint);
        // A wing's numbers say which joint is the elbow and which the wrist.
        if (role.number == 0 || role.is(BodyPart::wing)) continue;
        role.number = ++counts[role.chain().text()];
        joint.name = joint.role = role.text();
    }
}

}  // namespace

std::vector<std::string> limb_words(const std::string& role) {
    const Role parts = parse_role(role);
    std::vector<std::string> limbs = {name_of(parts.part)};
    if (parts.pair > 0) limbs.push_back(Role{parts.part, 0, 0, parts.pair}.text());
    if (parts.number > 0) limbs.push_back(Role{parts.part, 0, parts.number, parts.pair}.text());
    if (parts.is(BodyPart::clavicle, BodyPart::upper_arm)) limbs.emplace_back("arm");
    if (parts.is(BodyPart::pelvis, BodyPart::thigh)) limbs.emplace_back("leg");
    if (parts.is_finger()) limbs.emplace_back("finger");
    std::vector<std::string> words = limbs;
    if (parts.side == 0) return words;
    const char* const side = parts.side == left_side ? "_l" : "_r";
    for (const std::string& limb : limbs) {
        words.push_back(limb + side);
        if (limb.back() >= 'a') words.insert(words.end(), {limb + "s", limb + "s" + side});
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
        const std::string twin_role = role_of(skeleton.joints[least]).mirrored().text();
        const int twin = joint_with_role(skeleton, twin_role);
        if (twin > 0 && std::ranges::count(kept, twin_role) == 0) unwanted[twin] = true;
        skeleton = without_joints(skeleton, unwanted);
        number_chains_again(skeleton);
    }
    return skeleton;
}

}  // namespace sinew
