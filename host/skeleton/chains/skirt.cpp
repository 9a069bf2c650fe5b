#include <algorithm>

#include "skeleton/chains/hanging_parts.hpp"
#include "skeleton/chains/leg_slices.hpp"

namespace sinew::chains {
namespace {

/// For each ray of the slices' outlines, the lowest slice with cloth on it, or 0 where none hangs.
using Hem = std::array<std::size_t, Outline::rays>;

bool hangs_free(std::span<const LegSlice> slices, std::size_t slice, std::size_t ray) {
    return slices[slice].outer.radii[ray] > 0 && is_off_legs(slices, slices[slice].outer.point_on(ray));
}

/// The slice after which the outline steps in, to a leg or to nothing, where a leg only tapers. Above the slice
/// `pouches`, a step onto more cloth is passed over.
std::size_t step_on_ray(std::span<const LegSlice> slices, std::size_t first, std::size_t pouches, std::size_t ray) {
    constexpr float least_step = 0.012F;  // Body lengths.
    std::size_t hem = first;
    for (; hem + 1 < slices.size(); ++hem) {
        const float step = slices[hem].outer.radii[ray] - slices[hem + 1].outer.radii[ray];
        if (step > least_step && !(hem < pouches && slices[hem + 1].spanned && hangs_free(slices, hem + 1, ray))) break;
    }
    return hem;
}

/// The hem, if the slices show a skirt or a coat.
std::optional<Hem> hem_of(const DressedFigure& figure, std::span<const LegSlice> slices) {
    constexpr float crotch = 0.24F, shortest = 0.55F;  // In thighs below the hips.
    constexpr float least_flare = 1.08F;               // A skirt that hugs the thighs does better on their weights.
    constexpr float most_taper = 0.93F;     // A belly or a low crotch narrows to its end, and a hem does not.
    constexpr float clear_flare = 1.2F;     // With this, and all round, a shorter one is a skirt too.
    constexpr std::size_t fewest_rays = 5;  // A narrower thing is a flap, or is no cloth.
    constexpr std::size_t rear = Outline::rays / 2;
    const std::size_t first = slice_above(slices, figure.pelvis.y - crotch * figure.thigh);
    const std::size_t pouches = slice_above(slices, figure.pelvis.y - shortest * figure.thigh);
    const std::size_t rear_step = step_on_ray(slices, first, pouches, rear);
    std::size_t last = first;
    while (last < rear_step && slices[last + 1].spanned) ++last;
    // The very last slice may cut a ragged or rounded edge.
    const auto hangs = [&](std::size_t slice, std::size_t ray) {
        return slice > first && (hangs_free(slices, slice, ray) || hangs_free(slices, slice - 1, ray));
    };
    if (last == first || !hangs(rear_step, rear)) return {};
    Hem hem{};
    float top = 0, bottom = 0, widest = 0;
    std::size_t rays = 0;
    for (std::size_t ray = 0; ray < hem.size(); ++ray) {
        hem[ray] = step_on_ray(slices, first, pouches, ray);
        // Cloth that has grown onto a leg passes for its skin, but ends level with the back.
        const bool level =
            hem[ray] + 1 >= last && hem[ray] <= last + 1 && hem[ray] + 1 < slices.size() && hem[ray] > first;
        if (!level && !hangs(hem[ray], ray)) hem[ray] = 0;
        // What ends far above the back's hem is a pouch or a tasset, and what goes on far below it a boot.
        if (2 * hem[ray] < last || hem[ray] > last + slices.size() / 4) hem[ray] = 0;
        if (hem[ray] == 0) continue;
        const auto radius = [&](const LegSlice& slice) { return slice.outer.radii[ray]; };
        top += radius(slices[0]);
        bottom += std::max(radius(slices[hem[ray]]), radius(slices[hem[ray] - 1]));
        widest += radius(std::ranges::max(slices.first(hem[ray] + 1), {}, radius));
        ++rays;
    }
    const float length = figure.pelvis.y - slices[last].outer.centre.y;
    if (hem[rear] == 0 || rays < fewest_rays || bottom < least_flare * top || bottom < most_taper * widest) return {};
    if (length < shortest * figure.thigh && (bottom < clear_flare * top || rays < hem.size())) return {};
    return hem;
}

/// What lies round the legs.
struct Cloth {
    std::vector<bool> below_hips;  ///< For each point. Those of the arms and a tail are not.
    std::vector<bool> members;     ///< For each point, whether it is in the outer layer.
    std::vector<bool> lining;      ///< For each point, whether it is between that and the legs.
    std::vector<bool> has_legs;    ///< For each shell, whether it goes on below the hem as the skin of a leg.
};

Cloth cloth_of(const DressedFigure& figure, std::span<const LegSlice> slices, const Hem& hems) {
    constexpr float farthest = 1.25F, nearest = 0.75F, outer_skin = 0.88F;  // Of the outline's radius.
    constexpr float arm_radius = 0.03F;                                     // Body lengths.
    constexpr float ragged = 0.3F;  // Thighs by which the edge may hang below the hem.
    const std::size_t hem = std::ranges::max(hems);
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
    Cloth cloth{loose, loose, loose, std::vector<bool>(figure.shell_boxes.size())};
    for (std::size_t k = 0; k < loose.size(); ++k) {
        const Vec3 point = figure.points[k];
        if (point.y >= figure.pelvis.y || figure.taken[k]) continue;
        const bool off =
            is_off_legs(slices, point) && (point.y > ankle + foot_radius || feet.distance_to(point) > foot_radius);
        const bool goes_on = figure.shell_boxes[figure.shell_of[k]].low.y < std::max(lowest_edge, sole);
        if (!off && point.y < hem_height && goes_on) cloth.has_legs[figure.shell_of[k]] = true;
        cloth.below_hips[k] = arms.distance_to(point) > arm_radius && tail.distance_to(point) > arm_radius;
        if (!cloth.below_hips[k] || point.y <= lowest_edge) continue;
        const float out = outwardness(point);
        const std::size_t ray = slices[0].outer.ray_before(point),
                          own_hem = std::min(hems[ray], hems[(ray + 1) % hems.size()]);
        const Outline& level = slices[slice_above(slices, point.y)].outer;
        // Above a free hem the outer skin is cloth, even where it has grown onto a thigh.
        const bool outermost = own_hem > 0 && point.y > slices[own_hem].outer.centre.y &&
                               level_distance(point, level.centre) > outer_skin * level.radius_at(point);
        cloth.lining[k] = off && out < farthest;
        const bool free_shell = figure.shell_boxes[figure.shell_of[k]].low.y > lowest_edge;
        loose[k] = out < farthest && (outermost || (off && (free_shell || (own_hem > 0 && out > nearest))));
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
    constexpr float shortest_fused =
        0.75F;  // Thighs. Shorter cloth that is fused to them does better on their weights.
    const std::vector<LegSlice> slices = leg_slices(figure);
    const std::optional<Hem> hem = hem_of(figure, slices);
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
    const float length = figure.pelvis.y - slices[(*hem)[Outline::rays / 2]].outer.centre.y;
    if (elsewhere > on_garments && length < shortest_fused * figure.thigh) return {};
    HangingPart skirt{BodyPart::skirt, {}, figure.pelvis};
    for (std::uint32_t k = 0; k < cloth.members.size(); ++k) {
        const std::uint32_t shell = figure.shell_of[k];
        const bool fused = !is_garment(shell) && elsewhere > on_garments && found[shell] > 0;
        if (is_garment(shell) ? cloth.below_hips[k] : fused && cloth.members[k]) {
            skirt.points.push_back(k);
        } else if (fused && cloth.lining[k]) {
            skirt.lining.push_back(k);
        }
    }
    return {skirt};
}

}  // namespace sinew::chains
