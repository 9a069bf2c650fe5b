#include "skeleton/chains/leg_slices.hpp"

#include <algorithm>
#include <numeric>

#include "rig/joint_edits.hpp"
#include "skeleton/chains/hanging_parts.hpp"

namespace sinew::chains {
namespace {

constexpr std::size_t slice_count = 21;

/// Where a triangle crosses a slice.
using Crossing = std::pair<Vec3, Vec3>;

std::vector<std::vector<Crossing>> crossings_of(const DressedFigure& figure, float top, float spacing) {
    constexpr float arm_radius = 0.035F, tail_radius = 0.04F;  // Body lengths.
    const BoneSet arms = forearm_bones(figure.skeleton), tail(figure.skeleton, {BodyPart::tail});
    std::vector<std::vector<Crossing>> crossings(slice_count);
    for (const Triangle& t : figure.triangles) {
        std::array<Vec3, 3> corners{figure.points[t.a], figure.points[t.b], figure.points[t.c]};
        if (figure.taken[t.a] || std::min({corners[0].y, corners[1].y, corners[2].y}) >= top) continue;
        std::ranges::sort(corners, {}, &Vec3::y);
        const auto first = static_cast<std::size_t>(std::max(std::ceil((top - corners[2].y) / spacing), 0.0F));
        for (std::size_t k = first; k < slice_count; ++k) {
            const float y = top - spacing * static_cast<float>(k);
            if (y <= corners[0].y) break;
            const auto on = [y](Vec3 low, Vec3 high) {
                return high.y > low.y ? lerp(low, high, (y - low.y) / (high.y - low.y)) : low;
            };
            const Crossing crossing{on(corners[0], corners[2]),
                                    y < corners[1].y ? on(corners[0], corners[1]) : on(corners[1], corners[2])};
            const Vec3 middle = lerp(crossing.first, crossing.second, 0.5F);
            if (arms.distance_to(middle) > arm_radius && tail.distance_to(middle) > tail_radius)
                crossings[k].push_back(crossing);
        }
    }
    return crossings;
}

/// The nearest and the farthest surface along each of an outline's rays, up to `reach`.
std::pair<Outline, Outline> cast_rays(std::span<const Crossing> crossings, Vec3 centre, float reach) {
    Outline first{centre}, last{centre};
    for (std::size_t k = 0; k < Outline::rays; ++k) {
        // A little off the axes, so that no ray runs along the seam of a mirrored mesh.
        const float angle = 2 * pi * static_cast<float>(k) / Outline::rays + 1e-3F, x = std::sin(angle),
                    z = std::cos(angle);
        for (const auto& [a, b] : crossings) {
            const float from = (a.x - centre.x) * z - (a.z - centre.z) * x,
                        to = (b.x - centre.x) * z - (b.z - centre.z) * x;
            if ((from < 0) == (to < 0)) continue;
            const float along = dot(lerp(a, b, from / (from - to)) - centre, {x, 0, z});
            if (along <= 0 || along > reach) continue;
            if (first.radii[k] == 0 || along < first.radii[k]) first.radii[k] = along;
            last.radii[k] = std::max(last.radii[k], along);
        }
    }
    return {first, last};
}

/// `girth` is the leg's radius in the slice below, and becomes that in this one.
Outline leg_outline(std::span<const Crossing> crossings, Vec3 centre, Vec3 other, float reach, float& girth) {
    constexpr float thickening = 1.04F, most_thickening = 1.3F, most_bulge = 1.6F;
    constexpr float layer_gap = 0.002F;  // Body lengths.
    auto [own, last] = cast_rays(crossings, centre, reach);
    // A leg has a skin of its own if that closes on the side of the other leg.
    const float inward = own.radii[(other.x < centre.x ? 3 : 1) * Outline::rays / 4];
    const bool closed =
        inward > 0 && inward < 0.6F * distance(centre, other) && std::ranges::count(own.radii, 0.0F) <= 2;
    std::array sorted = own.radii;
    std::ranges::sort(sorted);
    girth = closed ? std::min(sorted[Outline::rays / 2], most_thickening * girth) : thickening * girth;
    for (std::size_t k = 0; k < Outline::rays; ++k) {
        float& radius = own.radii[k];
        const bool layered = last.radii[k] > radius + layer_gap;
        if (radius == 0) {
            radius = girth;
        } else if (radius > most_bulge * girth || !(closed || layered)) {
            radius = std::min(girth, 0.75F * radius);
        }
    }
    return own;
}

bool is_spanned(std::span<const Crossing> crossings, Vec3 left, Vec3 right, float reach) {
    constexpr int lines = 32;
    constexpr float deepest_groove = 0.15F;  // Of the depth from front to back.
    const float step = (left.x - right.x) / lines, middle = (left.z + right.z) / 2;
    if (!(step > 0)) return false;
    std::array<float, lines> front{}, back{};
    for (const auto& [a, b] : crossings) {
        const float from = (a.x - right.x) / step - 0.5F, to = (b.x - right.x) / step - 0.5F;
        const auto first = static_cast<int>(std::clamp(std::ceil(std::min(from, to)), 0.0F, float{lines}));
        for (int k = first; k < lines && static_cast<float>(k) < std::max(from, to); ++k) {
            const float z = std::lerp(a.z, b.z, (static_cast<float>(k) - from) / (to - from)) - middle;
            if (std::abs(z) > reach) continue;
            front[k] = std::max(front[k], z);
            back[k] = std::max(back[k], -z);
        }
    }
    // A groove is a place that is shallower than some place on each side of it.
    const float depth = std::ranges::max(front) + std::ranges::max(back);
    for (int k = lines / 8; k < lines - lines / 8; ++k) {
        const float rim = std::min(*std::max_element(back.begin(), back.begin() + k),
                                   *std::max_element(back.begin() + k, back.end()));
        if (back[k] == 0 || back[k] < rim - deepest_groove * depth) return false;
    }
    return true;
}

/// A median of three takes out a staff or a scabbard.
Outline without_spikes(const Outline& outline) {
    Outline smooth = outline;
    for (std::size_t k = 0; k < Outline::rays; ++k) {
        std::array three{outline.radii[(k + Outline::rays - 1) % Outline::rays], outline.radii[k],
                         outline.radii[(k + 1) % Outline::rays]};
        std::ranges::sort(three);
        smooth.radii[k] = three[1];
    }
    return smooth;
}

}  // namespace

std::size_t Outline::ray_before(Vec3 point) const {
    return static_cast<std::size_t>((azimuth_of(point, centre) / (2 * pi) + 1) * rays) % rays;
}

float Outline::radius_toward(Vec3 point) const {
    const std::size_t ray = ray_before(point);
    return std::max(radii[ray], radii[(ray + 1) % rays]);
}

float Outline::radius_at(Vec3 point) const {
    const float place = (azimuth_of(point, centre) / (2 * pi) + 1) * rays;
    const auto ray = static_cast<std::size_t>(place);
    return std::lerp(radii[ray % rays], radii[(ray + 1) % rays], place - std::floor(place));
}

Vec3 Outline::point_on(std::size_t ray) const {
    const float angle = 2 * pi * static_cast<float>(ray) / rays;
    return centre + Vec3{std::sin(angle), 0, std::cos(angle)} * radii[ray];
}

float Outline::mean_radius() const {
    return std::accumulate(radii.begin(), radii.end(), 0.0F) / rays;
}

bool may_have_cloth(const DressedFigure& figure) {
    constexpr float crotch = 0.25F,
                    stoutest = 0.35F;    // In thighs: down from the hips, and from a leg's bone to its skin.
    constexpr float least_solid = 0.8F;  // Of the way from a bone to its skin.
    constexpr std::size_t most_probes = 2048;
    const BoneSet others(figure.skeleton,
                         {BodyPart::hand, BodyPart::middle, BodyPart::tail, BodyPart::foot, BodyPart::toe});
    const BoneSet legs(figure.skeleton, {BodyPart::thigh, BodyPart::shin});
    const float ankle = bone_end(figure.skeleton, find_joint(figure.skeleton, BodyPart::shin, left_side)).y;
    const std::vector<SurfaceSample>& samples = figure.body.surface.samples;
    const Affine to_figure = inverse(figure.to_body_axes);
    for (std::size_t k = 0; k < samples.size(); k += 1 + samples.size() / most_probes) {
        const Vec3 probe = map_vector(to_figure, samples[k].point);
        if (probe.y > figure.pelvis.y - crotch * figure.thigh || probe.y < ankle + crotch * figure.thigh) continue;
        const Vec3 on_bone = legs.nearest_to(probe);
        const float gap = distance(probe, on_bone);
        const bool off = gap > stoutest * figure.thigh || figure.solid_share(on_bone, probe) < least_solid;
        if (off && others.distance_to(probe) > gap / 2) return true;
    }
    return std::ranges::any_of(figure.named,
                               [](BodyPart part) { return part == BodyPart::cape || part == BodyPart::belt; });
}

std::vector<LegSlice> leg_slices(const DressedFigure& figure) {
    std::array<std::array<Vec3, 3>, 2> legs;
    for (const int side : {left_side, right_side}) {
        legs[side == left_side ? 0 : 1] = {
            figure.position(BodyPart::thigh, side), figure.position(BodyPart::shin, side),
            bone_end(figure.skeleton, find_joint(figure.skeleton, BodyPart::shin, side))};
    }
    const float top = figure.pelvis.y, height = top - std::min(legs[0][2].y, legs[1][2].y),
                spacing = height / slice_count;
    const float reach = 0.5F * distance(legs[0][0], legs[1][0]) + 0.8F * height;
    const std::vector<std::vector<Crossing>> crossings = crossings_of(figure, top, spacing);
    std::vector<LegSlice> slices(slice_count);
    std::array<float, 2> girths{};
    girths.fill(0.5F * distance(legs[0][0], legs[1][0]));
    for (std::size_t k = slice_count; k-- > 0;) {
        const float y = top - spacing * static_cast<float>(k);
        std::array<Vec3, 2> centres;
        for (std::size_t side = 0; side < 2; ++side) {
            const auto& [hip, knee, ankle] = legs[side];
            centres[side] = y > knee.y ? lerp(knee, hip, (y - knee.y) / (hip.y - knee.y))
                                       : lerp(knee, ankle, (y - knee.y) / (ankle.y - knee.y));
        }
        for (std::size_t side = 0; side < 2; ++side) {
            slices[k].legs[side] = leg_outline(crossings[k], centres[side], centres[1 - side], reach, girths[side]);
        }
        slices[k].outer = without_spikes(cast_rays(crossings[k], lerp(centres[0], centres[1], 0.5F), reach).second);
        slices[k].spanned = is_spanned(crossings[k], centres[0], centres[1], reach);
    }
    return slices;
}

std::size_t slice_above(std::span<const LegSlice> slices, float height) {
    const float top = slices[0].outer.centre.y, place = (top - height) / (top - slices[1].outer.centre.y);
    return static_cast<std::size_t>(std::clamp(place, 0.0F, static_cast<float>(slices.size() - 1)));
}

bool is_off_legs(std::span<const LegSlice> slices, Vec3 point) {
    constexpr float tolerance = 1.1F;  // For the corners of the skin that lie between rays.
    const std::size_t above = slice_above(slices, point.y);
    for (const std::size_t k : {above, std::min(above + 1, slices.size() - 1)}) {
        for (const Outline& leg : slices[k].legs) {
            if (level_distance(point, leg.centre) < tolerance * leg.radius_toward(point)) return false;
        }
    }
    return true;
}

}  // namespace sinew::chains
