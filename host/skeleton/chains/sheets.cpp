// Capes and flaps: upright sheets with air on both sides.
#include <algorithm>

#include "skeleton/chains/hanging_parts.hpp"

namespace sinew::chains {
namespace {

/// For each point, its share of the area of the thin, upright triangles below `top`.
std::vector<float> sheet_areas(const DressedFigure& figure, float top, bool only_behind) {
    constexpr float thickest = 0.012F, limb_radius = 0.03F;  // Body lengths.
    constexpr float flattest = 0.8F;                         // The vertical part of a normal.
    // Voxelizing adds up to a cell on each side.
    const float spacing = figure.body.volume.grid.spacing, reach = thickest / 2 + 1.5F * spacing;
    const BoneSet arms = forearm_bones(figure.skeleton),
                  legs(figure.skeleton, {BodyPart::thigh, BodyPart::shin, BodyPart::foot, BodyPart::toe}),
                  trunk(figure.skeleton, {BodyPart::hips, BodyPart::spine, BodyPart::thigh, BodyPart::shin}),
                  others(figure.skeleton, {BodyPart::tail, BodyPart::wing, BodyPart::hindwing, BodyPart::limb});
    std::vector<float> areas(figure.points.size());
    for (const Triangle& t : figure.triangles) {
        const Vec3 centre = (figure.points[t.a] + figure.points[t.b] + figure.points[t.c]) / 3;
        if (centre.y > top || (only_behind && centre.z > figure.pelvis.z) || figure.taken[t.a]) continue;
        const Vec3 twice = area_normal(figure.points, t), normal = normalized(twice);
        const auto has_air = [&](float way) {
            return !figure.is_solid(centre + normal * (way * reach)) ||
                   !figure.is_solid(centre + normal * (way * (reach + spacing)));
        };
        if (std::abs(normal.y) > flattest || twice == Vec3{} || !has_air(1) || !has_air(-1)) continue;
        if (arms.distance_to(centre) < limb_radius || legs.distance_to(centre) < limb_radius) continue;
        if (others.distance_to(centre) < trunk.distance_to(centre)) continue;
        for (const std::uint32_t corner : {t.a, t.b, t.c}) areas[corner] += length(twice) / 6;
    }
    return areas;
}

struct Sheet {
    std::vector<std::uint32_t> points;
    Box box;
    Vec3 centre;
    float area = 0;  ///< Of its thin triangles.

    [[nodiscard]] bool spans(float x, float margin) const { return box.low.x < x - margin && box.high.x > x + margin; }
};

/// A shell that is largely thin, or is named as a cape, is a sheet as a whole, even where it lies against the body.
std::vector<Sheet> sheets_of(const DressedFigure& figure, float top, bool only_behind) {
    constexpr float thin_enough = 0.35F;  // Of a shell's area.
    constexpr float least_area = 0.002F;  // Square body lengths.
    const std::vector<float> areas = sheet_areas(figure, top, only_behind);
    std::vector<float> thin(figure.shell_boxes.size());
    for (std::size_t k = 0; k < areas.size(); ++k) thin[figure.shell_of[k]] += areas[k];
    std::vector<bool> chosen(areas.size());
    for (std::size_t k = 0; k < areas.size(); ++k) {
        const std::uint32_t shell = figure.shell_of[k];
        const bool whole = thin[shell] > (figure.named[k] == BodyPart::cape ? 0.4F : 1) * thin_enough *
                                             figure.body.surface.shells[shell].area;
        chosen[k] = !figure.taken[k] && (areas[k] > 0 || (whole && (only_behind || figure.points[k].y < top)));
    }
    std::vector<Sheet> sheets;
    for (std::vector<std::uint32_t>& points : connected_sets(figure, chosen)) {
        Sheet sheet{std::move(points)};
        for (const std::uint32_t k : sheet.points) {
            sheet.box.add(figure.points[k]);
            sheet.centre += figure.points[k] * areas[k];
            sheet.area += areas[k];
        }
        if (sheet.area < least_area) continue;
        sheet.centre = sheet.centre / sheet.area;
        sheets.push_back(std::move(sheet));
    }
    return sheets;
}

/// The angle round the pelvis that the sheet's edges cover, in radians.
float wrap_of(const DressedFigure& figure, const Sheet& sheet) {
    const Vec3 middle = sheet.centre - figure.pelvis;
    float least = 0, most = 0;
    for (const std::uint32_t k : sheet.points) {
        const Vec3 out = figure.points[k] - figure.pelvis;
        const float angle = std::atan2(middle.z * out.x - middle.x * out.z, middle.x * out.x + middle.z * out.z);
        least = std::min(least, angle);
        most = std::max(most, angle);
    }
    return most - least;
}

/// The middle of the top fifth of the sheet.
Vec3 top_of(const DressedFigure& figure, const Sheet& sheet) {
    Box box;
    for (const std::uint32_t k : sheet.points) {
        if (figure.points[k].y > sheet.box.high.y - 0.2F * sheet.box.size().y) box.add(figure.points[k]);
    }
    return box.centre();
}

}  // namespace

std::vector<HangingPart> find_cape(const DressedFigure& figure) {
    const float neck = figure.position(BodyPart::head).y, trunk = neck - figure.pelvis.y;
    const float hip_width =
        distance(figure.position(BodyPart::thigh, left_side), figure.position(BodyPart::thigh, right_side));
    HangingPart cape{BodyPart::cape, {}, figure.pelvis};
    const std::vector<Sheet> sheets = sheets_of(figure, neck, true);
    for (const Sheet& sheet : sheets) {
        // A cape may be split down the middle.
        const auto is_other_half = [&](const Sheet& other) {
            const Vec3 image{2 * figure.pelvis.x - other.centre.x, other.centre.y, other.centre.z};
            return &other != &sheet && sheet.box.size().x > 0.5F * hip_width &&
                   distance(image, sheet.centre) < 0.15F * sheet.box.size().y;
        };
        const Vec3 size = sheet.box.size();
        const bool placed =
            sheet.box.high.y > figure.pelvis.y + 0.5F * trunk &&
            sheet.box.low.y < figure.pelvis.y - 0.25F * figure.thigh &&
            (sheet.spans(figure.pelvis.x, 0.5F * hip_width) || std::ranges::any_of(sheets, is_other_half));
        // A blade that is slung across the back fills little of its box, and a coat or a dress has a front.
        const bool fills = sheet.area > 0.3F * size.x * size.y;
        const bool has_front = std::ranges::any_of(sheet.points, [&](std::uint32_t k) {
            const Vec3 point = figure.points[k];
            return point.y < figure.pelvis.y + 0.3F * trunk && std::abs(azimuth_of(point, figure.pelvis)) < radians(50);
        });
        if (!placed || !fills || has_front) continue;
        std::ranges::copy(sheet.points, std::back_inserter(cape.points));
        cape.axis.y = std::max(cape.axis.y, std::min(sheet.box.high.y, figure.pelvis.y + 0.78F * trunk));
    }
    if (cape.points.empty()) return {};
    return {cape};
}

std::vector<HangingPart> find_flaps(const DressedFigure& figure) {
    constexpr float least_length = 0.55F, lowest_top = 0.5F;  // In thighs. The top is measured down from the hips.
    constexpr float narrowest = 0.015F;                       // Body lengths, on each side of the midline.
    constexpr float wide = radians(80);
    constexpr float blade = 0.17F;  // Its area over its length squared. A loincloth has more.
    HangingPart tails{BodyPart::skirt, {}, figure.pelvis};
    std::vector<HangingPart> parts;
    for (const Sheet& sheet : sheets_of(figure, figure.pelvis.y, false)) {
        const float top = std::min(sheet.box.high.y, figure.pelvis.y), length = top - sheet.box.low.y;
        if (length < std::max(least_length * figure.thigh, 0.08F) || top < figure.pelvis.y - lowest_top * figure.thigh)
            continue;
        // It hangs straight down from something that is fixed to the pelvis, as a shield and a slung sword do not.
        const Vec3 held = top_of(figure, sheet);
        const bool fixed = figure.solid_share(figure.pelvis, {held.x, figure.pelvis.y, held.z}) > 0.7F;
        const float wrap = wrap_of(figure, sheet);
        if (!fixed || (wrap < wide && level_distance(held, sheet.centre) > 0.25F * length)) continue;
        // A narrow strip at the side is as likely a scabbard, unless its name says otherwise.
        const bool named = figure.named[sheet.points.front()] == BodyPart::belt;
        const bool central = sheet.spans(figure.pelvis.x, narrowest) && sheet.box.size().z < 0.5F * length;
        if (wrap >= wide) {
            std::ranges::copy(sheet.points, std::back_inserter(tails.points));
        } else if (named || (central && sheet.area > blade * length * length)) {
            parts.push_back({BodyPart::belt, sheet.points, {figure.pelvis.x, top, figure.pelvis.z}});
        }
    }
    if (!tails.points.empty()) parts.push_back(std::move(tails));
    return parts;
}

}  // namespace sinew::chains
