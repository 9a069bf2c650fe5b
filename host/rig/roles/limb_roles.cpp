#include "rig/roles/branches.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace sinew {
namespace {

/// What a limb's three main bones are usually like, as shares of their sum.
struct LimbProportions {
    float upper, lower, rest;
};

/// The places in the chain of the limb's first, middle and last main joints. The last may be the chain's length.
/// Bones that lead from the spine to the limb come before them, and twist bones lie between.
std::array<std::size_t, 3> main_joints(const Rig& rig, const Branch& limb, LimbProportions usual, float lead_cost,
                                       std::size_t fork) {
    constexpr std::size_t longest_chain = 12;
    const std::size_t count = std::min(limb.joints.size(), longest_chain);
    if (count < 3) return {0, 1, 2};
    const auto at = [&](std::size_t k) { return k < count ? rig.position(limb.joints[k]) : limb.tip; };
    const Vec3 whole = normalized(limb.tip - at(0));
    const float inward = std::abs(dot(at(0) - rig.position(rig.order.front()), rig.left()));
    std::array<std::size_t, 3> best{0, 1, 2};
    float least = Box::far;
    for (std::size_t first = 0; first + 1 < count && first < 3; ++first) {
        for (std::size_t middle = first + 1; middle < count; ++middle) {
            for (std::size_t last = middle + 1; last <= count; ++last) {
                const float upper = distance(at(first), at(middle)), lower = distance(at(middle), at(last));
                const float rest = distance(at(last), limb.tip), sum = upper + lower + rest + 1e-20F;
                float cost = std::abs(upper / sum - usual.upper) + std::abs(lower / sum - usual.lower) +
                             0.6F * std::abs(rest / sum - usual.rest);
                cost += lead_cost * distance(at(0), at(first)) / sum;
                for (std::size_t k = first + 1; k < last; ++k) {
                    const bool straight = dot(normalized(at(k) - at(k - 1)), normalized(at(k + 1) - at(k))) > 0.998F;
                    if (k != middle) cost += straight ? 0.12F : 0.35F;
                }
                // A paw or a toe may follow the last, but hardly more.
                if (rig.plan != Plan::biped && last + 2 < count) cost += 0.12F * static_cast<float>(count - last - 2);
                // A bone that leaves the middle of the body sideways only leads to the limb.
                const Vec3 along = normalized(at(first + 1) - at(first));
                const float sideways = std::abs(dot(along, rig.left())) - std::abs(dot(whole, rig.left()));
                cost += 0.6F * std::max(0.0F, sideways - 0.2F);
                const float out = std::abs(dot(at(1) - rig.position(rig.order.front()), rig.left()));
                if (first == 0 && inward < 0.3F * out) cost += 0.1F;
                if (fork < count && last > fork) cost += 0.5F;
                if (fork < count && last < fork) cost += 0.1F * static_cast<float>(fork - last);
                if (cost < least) std::tie(least, best) = std::pair(cost, std::array{first, middle, last});
            }
        }
    }
    return best;
}

void give_role(Rig& rig, const Branch& limb, std::size_t place, Role role) {
    if (place < limb.joints.size()) rig.skeleton.joints[limb.joints[place]].role = role.text();
}

/// The thumb is the one that reaches least far along the hand; the rest follow in order from it.
void name_fingers(Rig& rig, const LimbLayout& layout, int hand, int fork, int side) {
    std::vector<std::vector<int>> fingers;
    for (const int child : layout.children[fork]) fingers.push_back(layout.longest_chain(rig, child));
    if (fingers.size() > 5 || (fingers.size() == 1 && fingers[0].size() == 1)) return;
    const int wrist_carrier = rig.axes[hand].carrier;
    const Vec3 along = normalized(rig.position(hand) - rig.position(wrist_carrier));
    const auto tip = [&](const std::vector<int>& finger) { return rig.axes[finger.back()].end; };
    std::ranges::stable_sort(fingers, {}, [&](const auto& finger) { return dot(tip(finger), along); });
    if (fingers.size() > 1) {
        const Vec3 thumb = tip(fingers.front());
        number_joints(rig, fingers.front(), {BodyPart::thumb, side});
        fingers.erase(fingers.begin());
        std::ranges::stable_sort(
            fingers, {}, [&](const auto& finger) { return distance(rig.position(finger[finger.size() / 3]), thumb); });
    }
    constexpr std::array names = {BodyPart::index, BodyPart::middle, BodyPart::ring, BodyPart::little};
    for (std::size_t k = 0; k < fingers.size(); ++k) {
        number_joints(rig, fingers[k], {fingers.size() == 1 ? BodyPart::middle : names[k], side});
    }
}

}  // namespace

void name_arm(Rig& rig, const LimbLayout& layout, const Branch& arm, int side) {
    const bool walks = rig.plan == Plan::quadruped;
    std::size_t fork = arm.joints.size();
    for (std::size_t k = arm.joints.size(); k-- > 2;) {
        const auto digits = std::ranges::count_if(layout.children[arm.joints[k]], [&](int child) {
            return layout.reaches[child] > 0.3F * layout.reaches[arm.joints[k]];
        });
        if (digits > 1 && layout.reaches[arm.joints[k]] < 0.45F * arm.length) fork = k;
    }
    const LimbProportions usual = walks ? LimbProportions{0.34F, 0.36F, 0.3F} : LimbProportions{0.39F, 0.35F, 0.26F};
    const auto [upper, lower, hand] = main_joints(rig, arm, usual, walks ? 0.15F : 0.1F, fork);
    if (upper > 0) give_role(rig, arm, upper - 1, {BodyPart::clavicle, side});
    give_role(rig, arm, upper, {BodyPart::upper_arm, side});
    give_role(rig, arm, lower, {BodyPart::forearm, side});
    give_role(rig, arm, hand, {BodyPart::hand, side});
    if (walks) {
        give_role(rig, arm, hand + 1, {BodyPart::paw, side});
    } else if (hand < arm.joints.size()) {
        name_fingers(rig, layout, arm.joints[hand], arm.joints[fork < arm.joints.size() ? fork : hand], side);
    }
}

void name_leg(Rig& rig, const Branch& leg, int side) {
    const LimbProportions usual =
        rig.plan == Plan::biped ? LimbProportions{0.4F, 0.39F, 0.21F} : LimbProportions{0.35F, 0.33F, 0.32F};
    const auto [thigh, shin, foot] = main_joints(rig, leg, usual, 0.4F, leg.joints.size());
    give_role(rig, leg, thigh, {BodyPart::thigh, side});
    give_role(rig, leg, shin, {BodyPart::shin, side});
    give_role(rig, leg, foot, {BodyPart::foot, side});
    give_role(rig, leg, foot + 1, {BodyPart::toe, side});
}

void number_joints(Rig& rig, std::span<const int> joints, Role chain) {
    for (const int joint : joints) {
        std::string& role = rig.skeleton.joints[joint].role;
        if (!role.empty()) continue;
        ++chain.number;
        role = chain.text();
    }
}

}  // namespace sinew
