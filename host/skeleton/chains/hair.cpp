#include <algorithm>

#include "rig/joint_edits.hpp"
#include "skeleton/chains/hanging_parts.hpp"

namespace sinew::chains {
namespace {

struct Skull {
    Vec3 base, centre;
    float size = 0;  ///< From the head's joint to the crown.
};

/// For each shell, whether it lies on the upper skull, and does not rise far above it as a spear would.
std::vector<bool> shells_on_skull(const DressedFigure& figure, const Skull& skull) {
    std::vector<std::pair<float, Vec3>> nearest(figure.shell_boxes.size(), {Box::far, {}});
    for (std::size_t k = 0; k < figure.points.size(); ++k) {
        const Vec3 point = figure.points[k];
        if (point.y < skull.base.y + 0.35F * skull.size) continue;
        auto& [least, place] = nearest[figure.shell_of[k]];
        if (const float gap = distance(point, skull.centre); gap < least)
            std::tie(least, place) = std::pair(gap, point);
    }
    std::vector<bool> on_skull(nearest.size());
    for (std::size_t shell = 0; shell < nearest.size(); ++shell) {
        const auto& [gap, place] = nearest[shell];
        on_skull[shell] = gap < 0.9F * skull.size &&
                          figure.shell_boxes[shell].high.y < skull.base.y + 1.6F * skull.size &&
                          figure.solid_share(skull.centre, place) == 1;
    }
    return on_skull;
}

/// Whether points that the surface connects below a cut through the head are a lock of hair, and not the neck and
/// body, a hood, a beard or an ear.
bool is_lock(const DressedFigure& figure, const Skull& skull, std::span<const std::uint32_t> points,
             const BoneSet& limbs) {
    constexpr float least_drop = 0.3F, widest = 1.5F;  // In skull sizes: below the head's joint, and out from it.
    constexpr float throat = radians(28);
    Vec3 tip = figure.points[points.front()];
    for (const std::uint32_t k : points) {
        const Vec3 point = figure.points[k];
        const bool in_front = point.y < skull.base.y + 0.1F * skull.size && point.z > skull.base.z &&
                              std::abs(azimuth_of(point, skull.base)) < throat;
        if (in_front || std::abs(point.x - skull.base.x) > widest * skull.size || point.z > skull.centre.z + skull.size)
            return false;
        if (point.y < tip.y) tip = point;
    }
    const float drop = skull.base.y - tip.y;
    // A neck that is cut off as its own shell ends close round its bone.
    const float out = level_distance(tip, skull.base);
    // Hair falls before a shoulder or behind it. What ends under one is armour.
    const bool in_armpit = std::ranges::any_of(figure.skeleton.joints, [&](const Joint& joint) {
        const Vec3 below = joint.position - tip;
        return role_of(joint).is(BodyPart::upper_arm) && below.y > 0 && std::abs(below.z) < 0.25F * skull.size &&
               std::abs(below.x) < 0.5F * skull.size && below.y < skull.size;
    });
    return !in_armpit && drop > least_drop * skull.size && out > 0.25F * skull.size && out < skull.size + 0.6F * drop &&
           limbs.distance_to(tip) > 0.25F * skull.size;
}

}  // namespace

std::vector<HangingPart> find_hair(const DressedFigure& figure) {
    const Vec3 base = figure.position(BodyPart::head),
               crown = bone_end(figure.skeleton, find_joint(figure.skeleton, BodyPart::head));
    const Skull skull{base, lerp(base, crown, 0.5F), crown.y - base.y};
    if (!(skull.size > 0.7F * distance(base, crown))) return {};
    const std::vector<bool> on_skull = shells_on_skull(figure, skull);
    const BoneSet limbs(figure.skeleton,
                        {BodyPart::ear, BodyPart::trunk, BodyPart::limb, BodyPart::wing, BodyPart::antenna});

    // A ponytail is free of the body below some cut through the head, wherever it is tied.
    HangingPart hair{BodyPart::hair, {}, base};
    std::vector<bool> chosen(figure.points.size()), found(chosen.size());
    for (const float height : {0.35F, 0.0F}) {
        const float cut = base.y + height * skull.size;
        for (std::size_t k = 0; k < chosen.size(); ++k)
            chosen[k] = figure.points[k].y < cut && !figure.taken[k] && !found[k];
        std::vector<std::uint32_t> locks, named;
        bool long_enough = false;
        for (const std::vector<std::uint32_t>& points : connected_sets(figure, chosen)) {
            const bool is_named =
                std::ranges::all_of(points, [&](std::uint32_t k) { return figure.named[k] == BodyPart::hair; });
            const bool lock =
                (is_named || on_skull[figure.shell_of[points.front()]]) && is_lock(figure, skull, points, limbs);
            // The short strands among long ones, and the upper beads of a braid, go with them.
            const bool behind = figure.points[points.front()].z < base.z;
            if (lock || (is_named && behind)) std::ranges::copy(points, std::back_inserter(locks));
            long_enough = long_enough || lock;
        }
        if (!long_enough) continue;
        if (hair.points.empty()) hair.axis.y = cut;
        for (const std::uint32_t point : locks) found[hair.points.emplace_back(point)] = true;
    }
    if (hair.points.empty()) return {};
    return {hair};
}

}  // namespace sinew::chains
