#include "rig/roles/structure_roles.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "rig/roles/branches.hpp"

namespace sinew {
namespace {

/// A limb and its twin, if it has one.
struct LimbPair {
    const Branch* one = nullptr;
    const Branch* other = nullptr;
    Vec3 root;
};

struct LimbGroups {
    std::vector<LimbPair> legs, others;  ///< Those that reach the floor, and the rest with the largest first.
    float height = 0, depth = 0;         ///< Of the body: upward, and from front to back.
    bool upright = false;
};

LimbGroups group_limbs(const Rig& rig, const SkinBounds& bounds, const LimbLayout& layout) {
    constexpr float least_share = 0.004F, least_length = 0.08F;  // Of the skin, and of the body's length.
    constexpr float floor_band = 0.14F;                          // Of its height.
    LimbGroups groups{.height = bounds.box.size().y};
    float front = -Box::far, back = Box::far;
    for (const SkinPatch& sample : bounds.samples) {
        front = std::max(front, dot(sample.centre, rig.forward));
        back = std::min(back, dot(sample.centre, rig.forward));
    }
    groups.depth = front - back;
    groups.upright = groups.height > 1.15F * groups.depth;
    for (const Branch& limb : layout.branches) {
        if (limb.side < 0 && limb.twin >= 0) continue;
        if (limb.share < least_share || limb.length < least_length * bounds.box.longest_side()) continue;
        const LimbPair pair{&limb, limb.twin < 0 ? nullptr : &layout.branches[limb.twin],
                            rig.position(limb.joints.front())};
        const float lowest = std::min(limb.lowest, pair.other != nullptr ? pair.other->lowest : Box::far);
        const bool stands = lowest - bounds.box.low.y < floor_band * groups.height && lowest < pair.root.y;
        (stands ? groups.legs : groups.others).push_back(pair);
    }
    // An upright body stands on its lowest pair alone, however long its arms or its coat.
    if (groups.upright && groups.legs.size() > 1 && groups.legs.size() < 4 && groups.height > 1.6F * groups.depth) {
        std::ranges::stable_sort(groups.legs, {}, [](const LimbPair& pair) { return pair.one->lowest + pair.root.y; });
        groups.others.insert(groups.others.end(), groups.legs.begin() + 1, groups.legs.end());
        groups.legs.resize(1);
    }
    std::ranges::stable_sort(groups.others, std::greater{}, [](const LimbPair& pair) {
        return pair.one->length * std::sqrt(pair.one->share * static_cast<float>(pair.one->joints.size()));
    });
    // A cape, a tail or a spear deepens the box of a body whose spine still stands.
    if (groups.legs.size() == 1 && !groups.others.empty()) {
        const Vec3 spine = groups.others.front().root - groups.legs.front().root;
        groups.upright = groups.upright || spine.y > 3 * std::abs(dot(spine, rig.forward));
    }
    return groups;
}

/// Above 0 if the rig faces the way that it says. Toes point forward, and a head is higher and thicker than a tail.
float facing_evidence(const Rig& rig, const SkinBounds& bounds, const LimbGroups& groups) {
    constexpr float front_prior = 0.5F;  // glTF asks that a model face +Z.
    float back = Box::far;
    for (const SkinPatch& sample : bounds.samples) back = std::min(back, dot(sample.centre, rig.forward));
    SkinPatch soles, ankles, fore, aft;
    for (const SkinPatch& sample : bounds.samples) {
        const float up = (sample.centre.y - bounds.box.low.y) / groups.height;
        const float along = (dot(sample.centre, rig.forward) - back) / groups.depth;
        if (up < 0.04F) soles.add(sample);
        if (up > 0.07F && up < 0.18F) ankles.add(sample);
        if (along > 0.8F) fore.add(sample);
        if (along < 0.2F) aft.add(sample);
    }
    float evidence = front_prior * rig.forward.z;
    if (!groups.legs.empty() && groups.legs.size() < 3 && soles.share > 0 && ankles.share > 0) {
        const float toes =
            std::clamp(dot(soles.centre - ankles.centre, rig.forward) / (0.02F * groups.height), -1.0F, 1.0F);
        evidence += toes * (groups.upright ? 1 : 0.3F);
    }
    if (groups.upright || groups.legs.size() > 2 || fore.share == 0 || aft.share == 0) return evidence;
    evidence += std::clamp(0.6F * std::log(fore.share / aft.share), -0.8F, 0.8F);
    if (groups.legs.empty()) return evidence;
    return evidence + std::clamp(3 * (fore.centre.y - aft.centre.y) / groups.height, -0.6F, 0.6F);
}

/// How far a limb reaches sideways, over how far it drops.
float splay(const Rig& rig, const LimbPair& pair) {
    const Vec3 reach = pair.one->tip - pair.root;
    return std::abs(dot(reach, rig.left())) / std::max(-reach.y, 1e-3F * pair.one->length);
}

/// May move a pair between the legs and the others.
LimbCount count_limbs(const Rig& rig, const LimbLayout& layout, LimbGroups& groups) {
    std::vector<LimbPair>&legs = groups.legs, &others = groups.others;
    if (legs.empty() && others.empty()) return {.long_trunk = std::ranges::count(layout.central, true) >= 6};
    // Legs that are lifted, or hang in flight, are still of a kind with those that stand.
    if (!legs.empty()) {
        const Branch& model = *legs.front().one;
        const auto alike = [&](const LimbPair& pair) {
            const Branch& limb = *pair.one;
            return limb.joints.size() > 2 && std::abs(std::log(limb.length / model.length)) < 0.55F &&
                   std::abs(std::log(limb.share / model.share)) < 1 && limb.tip.y < pair.root.y;
        };
        if (legs.size() + std::ranges::count_if(others, alike) > (groups.upright ? 2 : 1)) {
            std::ranges::copy_if(others, std::back_inserter(legs), alike);
            std::erase_if(others, alike);
        }
    }
    if (legs.size() > 2) return {legs.size()};
    if (groups.upright && legs.size() == 1 && !others.empty()) return {.leg_pairs = 1, .arms = true};

    const auto is_wing = [&](const LimbPair& pair) { return pair.one->share > 0.07F && splay(rig, pair) > 1; };
    const auto is_fin = [&](const LimbPair& pair) { return splay(rig, pair) > 0.7F; };
    if (legs.size() == 2 && !(groups.depth > 2 * groups.height && std::ranges::all_of(legs, is_fin) &&
                              std::abs(std::log(legs[0].one->length / legs[1].one->length)) > 0.5F)) {
        return {2};
    }
    if (!others.empty() && is_wing(others.front()) && legs.size() + others.size() > 1) {
        if (legs.empty()) {
            const auto lowest = std::ranges::min_element(others.begin() + 1, others.end(), {},
                                                         [](const LimbPair& pair) { return pair.one->lowest; });
            legs.push_back(*lowest);
            others.erase(lowest);
        }
        return {.leg_pairs = 1, .wings = true};
    }
    // A body with two legs and no other limb is a bird whose wings have no bones.
    if (legs.size() == 1 && !is_fin(legs.front()))
        return {.leg_pairs = 1, .arms = !others.empty(), .wings = others.empty()};
    return {.fins = groups.depth > 1.3F * groups.height};
}

/// Gives the body as many pairs of legs as a plan that is already known has: those that reach lowest.
void regroup_for(Plan plan, LimbGroups& groups) {
    std::vector<LimbPair>&legs = groups.legs, &others = groups.others;
    constexpr std::pair<Plan, std::size_t> leg_pairs[] = {
        {Plan::biped, 1}, {Plan::avian, 1}, {Plan::quadruped, 2}, {Plan::hexapod, 3}, {Plan::octopod, 4}};
    if (plan == Plan::serpentine) legs = others = {};
    if (plan != Plan::avian && plan != Plan::other) groups.upright = plan == Plan::biped;
    const auto* const wanted = std::ranges::find(leg_pairs, plan, &std::pair<Plan, std::size_t>::first);
    if (wanted == std::end(leg_pairs)) return;
    const auto lowest = [](const LimbPair& pair) { return pair.one->lowest; };
    // A bird whose skeleton has one pair of limbs has wings.
    while (legs.size() < wanted->second && others.size() > (plan == Plan::avian ? 1U : 0U)) {
        const auto next =
            std::ranges::min_element(others.begin() + (plan == Plan::avian ? 1 : 0), others.end(), {}, lowest);
        legs.push_back(*next);
        others.erase(next);
    }
    while (legs.size() > wanted->second && wanted->second < 3) {
        const auto next = std::ranges::max_element(legs, {}, lowest);
        others.insert(others.begin(), *next);
        legs.erase(next);
    }
}

/// From just below `top` down to `joint`.
std::vector<int> path_down(const Rig& rig, int top, int joint) {
    std::vector<int> path;
    for (; joint >= 0 && joint != top; joint = rig.axes[joint].carrier) path.push_back(joint);
    std::ranges::reverse(path);
    return path;
}

void name_trunk(Rig& rig, const SkinBounds& bounds, const LimbLayout& layout, const LimbGroups& groups) {
    int hips = std::ranges::max(rig.order, {}, [&](int joint) { return bounds.carried[joint].share; });
    while (bounds.own[hips].share == 0 && layout.children[hips].size() == 1) hips = layout.children[hips].front();
    rig.skeleton.joints[hips].role = name_of(BodyPart::hips);

    // The head is the most skin that lies far toward the front, or the top, and carries no main limb.
    std::vector<bool> bears(rig.size());
    const auto mark = [&](const LimbPair& pair) {
        for (const int joint : path_down(rig, hips, pair.one->joints.front())) bears[joint] = true;
    };
    std::ranges::for_each(groups.legs, mark);
    if (!groups.others.empty() && groups.legs.size() < 2) mark(groups.others.front());
    const Vec3 headward = groups.upright && !groups.legs.empty() ? rig.up : rig.forward + rig.up * 0.3F;
    int head = -1, tail = -1;
    const float shortest_tail = 0.08F * bounds.box.longest_side();
    float most = 0, rearmost = shortest_tail;
    for (const int joint : rig.order) {
        if (!layout.central[joint] || bears[joint] || joint == hips || !rig.carries(hips, joint)) continue;
        const Vec3 offset = bounds.own[joint].centre - bounds.carried[hips].centre;
        const float lead = std::max(0.0F, dot(offset, headward));
        const float score = lead * lead * std::sqrt(bounds.own[joint].share);
        if (score > most) std::tie(most, head) = std::pair(score, joint);
    }
    // A snake's skeleton may begin at its skull, and then all the rest is tail.
    if (head >= 0 && rig.plan == Plan::serpentine && bounds.carried[head].share > 0.5F) head = -1;
    for (const int joint : rig.order) {
        if (!layout.central[joint] || joint == hips || !rig.carries(hips, joint)) continue;
        if (!layout.children[joint].empty() || (head >= 0 && rig.carries(head, joint))) continue;
        const Vec3 offset = rig.axes[joint].end - rig.position(hips);
        const auto links = static_cast<float>(path_down(rig, hips, joint).size());
        const float behind = rig.plan == Plan::serpentine ? links * shortest_tail : -dot(offset, rig.forward);
        if (behind > rearmost && (!groups.upright || links > 2)) std::tie(rearmost, tail) = std::pair(behind, joint);
    }
    // What leads may be a nose or a hat. The head is the joint on the way there that holds the most.
    const auto bulk = [&](int joint, int onward) {
        return bounds.carried[joint].share - (onward < 0 ? 0 : bounds.carried[onward].share);
    };
    if (head >= 0 && rig.plan != Plan::serpentine) {
        const std::vector<int> path = path_down(rig, hips, head);
        most = bulk(head, -1);
        for (std::size_t k = path.size() - 1; k-- > 0 && !bears[path[k]] && k + 3 >= path.size();) {
            const bool hub = layout.children[path[k]].size() > 1;
            const float held = bulk(path[k], path[k + 1]) * (hub ? 1.5F : 0.7F);
            if (held > most) std::tie(most, head) = std::pair(held, path[k]);
        }
    }
    if (head >= 0) {
        rig.skeleton.joints[head].role = name_of(BodyPart::head);
        const std::vector<int> path = path_down(rig, hips, head);
        const bool limbless = std::ranges::none_of(path, [&](int joint) { return bears[joint]; });
        auto neck = std::ranges::find_if(path, [&](int joint) { return !bears[joint]; });
        if (limbless) neck = path.end() - std::min<std::ptrdiff_t>(std::ssize(path), groups.legs.size() == 2 ? 2 : 1);
        number_joints(rig, std::span(path.begin(), neck), {BodyPart::spine});
        number_joints(rig, std::span(neck, path.end()), {BodyPart::neck});
    }
    if (tail < 0) return;
    std::vector<int> path = path_down(rig, hips, tail);
    std::erase_if(path, [&](int joint) { return bears[joint] && rig.plan != Plan::aquatic; });
    number_joints(rig, path, {BodyPart::tail});
}

void name_limbs(Rig& rig, const LimbLayout& layout, LimbGroups& groups) {
    const auto each_side = [&](const LimbPair& pair, const auto& name) {
        for (const Branch* limb : {pair.one, pair.other}) {
            if (limb == nullptr) continue;
            name(*limb, dot(layout.across, rig.left()) * static_cast<float>(limb->side) > 0 ? left_side : right_side);
        }
    };
    const auto as_leg = [&](const Branch& limb, int side) { name_leg(rig, limb, side); };
    const auto as_arm = [&](const Branch& limb, int side) { name_arm(rig, layout, limb, side); };
    const auto as_chain = [&](BodyPart part, int pair) {
        return [&rig, part, pair](const Branch& limb, int side) {
            number_joints(rig, limb.joints, {part, side, 0, pair});
        };
    };
    const auto number_pairs = [&](std::vector<LimbPair>& pairs, BodyPart part) {
        std::ranges::stable_sort(pairs, std::greater{},
                                 [&](const LimbPair& pair) { return dot(pair.root + pair.one->tip, rig.forward); });
        for (std::size_t k = 0; k < pairs.size(); ++k) each_side(pairs[k], as_chain(part, static_cast<int>(k) + 1));
    };
    std::vector<LimbPair>&legs = groups.legs, &others = groups.others;
    const Plan plan = rig.plan;
    if (plan == Plan::aquatic || plan == Plan::other) {
        others.insert(others.end(), legs.begin(), legs.end());
        number_pairs(others, plan == Plan::other ? BodyPart::limb : BodyPart::fin);
        return;
    }
    if (legs.size() > 2) {
        number_pairs(legs, BodyPart::leg);
    } else if (legs.size() == 2) {
        const bool swapped = dot(legs[0].one->tip - legs[1].one->tip, rig.forward) < 0;
        each_side(legs[swapped ? 1 : 0], as_arm);
        each_side(legs[swapped ? 0 : 1], as_leg);
    } else if (legs.size() == 1) {
        each_side(legs[0], as_leg);
    }
    if (others.empty()) return;
    const int head = rig.find(BodyPart::head);
    const bool on_head = head >= 0 && rig.carries(head, others[0].one->joints.front());
    if (plan == Plan::biped) {
        each_side(others[0], as_arm);
    } else if (plan == Plan::avian || (!on_head && others[0].one->share > 0.04F)) {
        each_side(others[0], as_chain(BodyPart::wing, 0));
    }
}

}  // namespace

Plan plan_of(LimbCount limbs) {
    if (limbs.leg_pairs > 2) return limbs.leg_pairs == 3 ? Plan::hexapod : Plan::octopod;
    if (limbs.fins) return Plan::aquatic;
    if (limbs.leg_pairs == 2) return Plan::quadruped;
    if (limbs.leg_pairs == 1 && limbs.arms) return Plan::biped;
    if (limbs.wings) return Plan::avian;
    return limbs.leg_pairs == 0 && limbs.long_trunk ? Plan::serpentine : Plan::other;
}

void roles_from_structure(Rig& rig, const SkinBounds& bounds) {
    const LimbLayout layout = find_limbs(rig, bounds);
    rig.up = {0, 1, 0};
    const Vec3 stated = std::exchange(rig.forward, cross(layout.across, rig.up));
    LimbGroups groups = group_limbs(rig, bounds, layout);
    const Plan guessed = plan_of(count_limbs(rig, layout, groups));
    if (!is_creature(rig.plan)) rig.plan = guessed;
    if (rig.plan != guessed) regroup_for(rig.plan, groups);
    const float agreement = rig.oriented ? dot(stated, rig.forward) : 0;
    if ((std::abs(agreement) > 0.5F ? agreement : facing_evidence(rig, bounds, groups)) < 0) rig.forward = -rig.forward;
    name_trunk(rig, bounds, layout, groups);
    name_limbs(rig, layout, groups);
}

}  // namespace sinew
