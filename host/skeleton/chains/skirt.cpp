#include <algorithm>

#include "skeleton/chains/hanging_parts.hpp"
#include "skeleton/chains/leg_slices.hpp"

namespace sinew::chains {
namespace {

/// The lowest slice that a skirt goes round, if the slices show one.
std::optional<std::size_t> hem_of(const DressedFigure& figure, std::span<const LegSlice> slices) {
    constexpr float crotch = 0.24F, shortest = 0.55F;  // In thighs below the hips.
    constexpr float least_flare = 1.08F;               // A skirt that hugs the thighs does better on their weights.
    constexpr float most_taper = 0.93F;   // A belly or a low crotch narrows to its end, and a hem does not.
    constexpr float least_loose = 0.85F;  // Of the outlines of its lower half.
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

/// What lies round the legs.
struct Cloth {
    std::vector<bool> below_hips;  ///< For each point. Those of the arms and a tail are not.
    std::vector<bool> members;     ///< For each point, whether it is in the outer layer.
    std::vector<bool> has_legs;    ///< For each shell, whether it goes on below the hem as the skin of a leg.
};

Cloth cloth_of(const DressedFigure& figure, std::span<const LegSlice> slices, std::size_t hem) {
    constexpr float farthest = 1.25F, nearest = 0.75F;  // Of the outline's radius.
    constexpr float arm_radius = 0.03F;                 // Body lengths.
    constexpr float ragged = 0.3F;                      // Thighs by which the edge may hang below the hem.
    const float hem_height = slices[hem].outer.centre.y, lowest_edge = hem_height - ragged * figure.thigh;
    const auto outwardness = [&](Vec3 point) {
        const std::size_t above = std::min(slice_above(slices, point.y), hem), below = std::min(above + 1, hem);
        const Outline& outline = slices[above].outer;
        return level_distance(point, outline.centre) /
               std::max({outline.radius_toward(point), slices[below].outer.radius_toward(point), 1e-6F});
    };
    const BoneSet arms = forearm_bones(figure.skeleton), tail(figure.skeleton, {BodyPart::tail}),
                  feet(figure.skeleton, {BodyPart::foot, BodyPart::toe});
    const float ankle = slices.back().outer.centre.y, floor = std::ranges::min(figure.points, {}, &Vec3::y).y;
    const float sole = std::lerp(floor, ankle, 0.15F),
                foot_radius = std::max(1.3F * slices.back().legs[0].mean_radius(), ankle - floor);

    std::vector<bool> loose(figure.points.size());
    Cloth cloth{loose, loose, std::vector<bool>(figure.shell_boxes.size())};
    for (std::size_t k = 0; k < loose.size(); ++k) {
        const Vec3 point = figure.points[k];
        if (point.y >= figure.pelvis.y || figure.taken[k]) continue;
        const bool off =
            is_off_legs(slices, point) && (point.y > ankle + foot_radius || feet.distance_to(point) > foot_radius);
        const bool goes_on = figure.shell_boxes[figure.shell_of[k]].low.y < std::max(lowest_edge, sole);
        if (!off && point.y < hem_height && goes_on) cloth.has_legs[figure.shell_of[k]] = true;
        cloth.below_hips[k] = arms.distance_to(point) > arm_radius && tail.distance_to(point) > arm_radius;
        // The underside of a solid skirt stays with the legs that grow from it.
        if (!off || !cloth.below_hips[k] || point.y <= lowest_edge) continue;
        const float out = outwardness(point);
        loose[k] = out < farthest && (out > nearest || figure.shell_boxes[figure.shell_of[k]].low.y > lowest_edge);
    }
    for (const std::vector<std::uint32_t>& points : connected_sets(figure, loose)) {
        // A knee guard neither hangs from the waist nor spans the legs.
        const Box& box = figure.shell_boxes[figure.shell_of[points.front()]];
        const bool hangs = box.high.y > figure.pelvis.y - ragged * figure.thigh ||
                           (box.low.x < figure.pelvis.x && box.high.x > figure.pelvis.x);
        const auto outer =
            std::ranges::count_if(points, [&](std::uint32_t k) { return outwardness(figure.points[k]) > nearest; });
        if (!hangs || 3 * outer < std::ssize(points)) continue;
        for (const std::uint32_t k : points) cloth.members[k] = true;
    }
    return cloth;
}

}  // namespace

std::vector<HangingPart> find_skirt(const DressedFigure& figure) {
    const std::vector<LegSlice> slices = leg_slices(figure);
    const std::optional<std::size_t> hem = hem_of(figure, slices);
    if (!hem) return {};
    const Cloth cloth = cloth_of(figure, slices, *hem);

    // A shell that is largely cloth is all cloth, however close to the thighs it lies.
    std::vector<float> whole(figure.shell_boxes.size()), found(whole.size());
    for (const Triangle& t : figure.triangles) {
        const float area = length(area_normal(figure.points, t));
        for (const std::uint32_t k : {t.a, t.b, t.c}) {
            if (cloth.below_hips[k]) whole[figure.shell_of[k]] += area;
            if (cloth.members[k]) found[figure.shell_of[k]] += area;
        }
    }
    const auto is_garment = [&](std::size_t shell) {
        return !cloth.has_legs[shell] && 2 * found[shell] > whole[shell];
    };
    // Where such shells make the skirt, what else was found is the body under it.
    float on_garments = 0, elsewhere = 0;
    for (std::size_t shell = 0; shell < found.size(); ++shell)
        (is_garment(shell) ? on_garments : elsewhere) += found[shell];
    HangingPart skirt{BodyPart::skirt, {}, figure.pelvis};
    for (std::uint32_t k = 0; k < cloth.members.size(); ++k) {
        const bool is_cloth =
            is_garment(figure.shell_of[k]) ? cloth.below_hips[k] : cloth.members[k] && elsewhere > on_garments;
        if (is_cloth) skirt.points.push_back(k);
    }
    return {skirt};
}

}  // namespace sinew::chains
