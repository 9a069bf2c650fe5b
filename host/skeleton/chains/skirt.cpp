#include <algorithm>

#include "skeleton/chains/hanging_parts.hpp"
#include "skeleton/chains/leg_slices.hpp"

namespace sinew::chains {
namespace {

/// The lowest slice that a skirt goes round, if the slices show one.
std::optional<std::size_t> hem_of(const DressedFigure& figure, std::span<const LegSlice> slices) {
    constexpr float crotch = 0.3F, shortest = 0.55F;  // In thighs below the hips.
    constexpr float least_flare = 1.08F;              // A skirt that hugs the thighs does better on their weights.
    constexpr float most_taper = 0.93F;               // A belly or a low crotch narrows to its end, and a hem does not.
    constexpr float least_loose = 0.85F;              // Of the outlines of its lower half.
    constexpr float clear_flare = 1.2F, wholly_loose = 0.97F;  // With these, a shorter one is a skirt too.
    std::size_t hem = slice_above(slices, figure.pelvis.y - crotch * figure.thigh);
    while (hem + 1 < slices.size() && slices[hem + 1].spanned) ++hem;
    const Outline& outline = slices[hem].outer;
    // The very last slice may cut a ragged or rounded edge.
    const Outline& above = slices[hem > 0 ? hem - 1 : 0].outer;
    float widest = 0;
    for (const LegSlice& slice : slices.first(hem + 1)) widest = std::max(widest, slice.outer.mean_radius());
    const float radius = std::max(outline.mean_radius(), above.mean_radius());
    const std::span<const LegSlice> lower = slices.subspan(hem / 2, hem - hem / 2);
    float loose = 0;
    for (const LegSlice& slice : lower) {
        for (std::size_t k = 0; k < Outline::rays; ++k) {
            const float angle = 2 * pi * static_cast<float>(k) / Outline::rays;
            const Vec3 point = slice.outer.centre + Vec3{std::sin(angle), 0, std::cos(angle)} * slice.outer.radii[k];
            if (is_off_legs(slices, point)) loose += 1 / static_cast<float>(Outline::rays * lower.size());
        }
    }
    const float flare = radius / slices[0].outer.mean_radius(), length = figure.pelvis.y - outline.centre.y;
    if (!slices[hem].spanned || loose < least_loose || flare < least_flare || radius < most_taper * widest) return {};
    if (length < shortest * figure.thigh && (flare < clear_flare || loose < wholly_loose)) return {};
    return hem;
}

}  // namespace

std::vector<HangingPart> find_skirt(const DressedFigure& figure) {
    constexpr float farthest = 1.25F, nearest = 0.75F;  // Of the outline's radius.
    constexpr float arm_radius = 0.03F;                 // Body lengths.
    constexpr float ragged = 0.3F;                      // Thighs by which the edge may hang below the hem.
    const std::vector<LegSlice> slices = leg_slices(figure);
    const std::optional<std::size_t> hem = hem_of(figure, slices);
    if (!hem) return {};
    const float hem_height = slices[*hem].outer.centre.y, ankle_height = slices.back().outer.centre.y;
    const auto outwardness = [&](Vec3 point) {
        const std::size_t above = std::min(slice_above(slices, point.y), *hem), below = std::min(above + 1, *hem);
        const Outline& outline = slices[above].outer;
        return level_distance(point, outline.centre) /
               std::max({outline.radius_toward(point), slices[below].outer.radius_toward(point), 1e-6F});
    };

    // A shell with no skin of a leg or a foot below the hem is all garment, however close to the thighs it lies.
    const Surface& surface = figure.body.surface;
    const BoneSet arms = forearm_bones(figure.skeleton), tail(figure.skeleton, {BodyPart::tail}),
                  feet(figure.skeleton, {BodyPart::foot, BodyPart::toe});
    const float floor = std::ranges::min(figure.points, {}, &Vec3::y).y, sole = std::lerp(floor, ankle_height, 0.15F);
    const float foot_radius = std::max(1.3F * slices.back().legs[0].mean_radius(), ankle_height - floor);
    std::vector<bool> chosen(figure.points.size()), clothed(chosen.size()), has_legs(surface.shells.size()),
        has_cloth(has_legs.size());
    for (std::size_t k = 0; k < chosen.size(); ++k) {
        const Vec3 point = figure.points[k];
        if (point.y >= figure.pelvis.y || figure.taken[k]) continue;
        const bool off = is_off_legs(slices, point) &&
                         (point.y > ankle_height + foot_radius || feet.distance_to(point) > foot_radius);
        const bool goes_on =
            figure.shell_boxes[surface.shell_of[k]].low.y < std::max(hem_height - ragged * figure.thigh, sole);
        if (!off && point.y < hem_height && goes_on) has_legs[surface.shell_of[k]] = true;
        clothed[k] = arms.distance_to(point) > arm_radius && tail.distance_to(point) > arm_radius;
        chosen[k] = off && clothed[k] && point.y > hem_height - ragged * figure.thigh && outwardness(point) < farthest;
    }
    std::vector<bool> members(chosen.size());
    for (const std::vector<std::uint32_t>& points : connected_sets(figure, chosen)) {
        const auto outer =
            std::ranges::count_if(points, [&](std::uint32_t k) { return outwardness(figure.points[k]) > nearest; });
        const std::uint32_t shell = surface.shell_of[points.front()];
        if (3 * outer < std::ssize(points) || figure.shell_boxes[shell].high.y < hem_height - 0.1F * figure.thigh)
            continue;
        for (const std::uint32_t k : points) members[k] = true;
        has_cloth[shell] = has_cloth[shell] || (figure.shell_boxes[shell].low.y < hem_height &&
                                                figure.shell_boxes[shell].low.x < figure.pelvis.x &&
                                                figure.shell_boxes[shell].high.x > figure.pelvis.x);
    }
    HangingPart skirt{BodyPart::skirt, {}, figure.pelvis};
    for (std::uint32_t k = 0; k < members.size(); ++k) {
        const std::uint32_t shell = surface.shell_of[k];
        if (members[k] || (clothed[k] && has_cloth[shell] && !has_legs[shell])) skirt.points.push_back(k);
    }
    return {skirt};
}

}  // namespace sinew::chains
