#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "quality/mesh_check/findings.hpp"
#include "rig/joint_edits.hpp"
#include "rig/role.hpp"
#include "skeleton/separation/fusions.hpp"

namespace sinew {
namespace {

std::string limb_or_body(const LimbLines& lines, int limb) {
    return limb < 0 ? "body" : lines.limbs[limb].name;
}

/// The length of the segment that is outside the solid.
float empty_length_between(const Volume& volume, Vec3 from, Vec3 to) {
    const float step = volume.grid.spacing / 2, whole = distance(from, to);
    float air = 0;
    for (int k = 0; static_cast<float>(k) * step < whole; ++k) {
        if (volume.voxel_holding(lerp(from, to, static_cast<float>(k) * step / whole)) == no_voxel) air += step;
    }
    return air;
}

/// Reports whether a limb is too close to the body, or to a later limb, for the voxels to separate them.
bool check_clearance(const ModelCheck& check, const LimbLines& lines, int limb, int other) {
    constexpr int samples_per_bone = 8;           // Along each bone.
    constexpr float min_contact_fraction = 0.3F;  // Of the limb's first bone: a shorter contact is an armpit.
    float touching = 0;
    Vec3 place;
    for (const Rod& rod : lines.rods) {
        for (int sample = 0; sample < samples_per_bone && rod.limb == limb; ++sample) {
            const Vec3 at = lerp(rod.head, rod.tail, (static_cast<float>(sample) + 0.5F) / samples_per_bone);
            const auto gap = [&](const Rod& to) {
                return to.limb == other ? distance(at, nearest_on_segment(at, to.head, to.tail)) : Box::far;
            };
            const Rod& nearest = *std::ranges::min_element(lines.rods, {}, gap);
            const Vec3 across = nearest_on_segment(at, nearest.head, nearest.tail);
            // A line that runs back along the limb, or through a third part, shows nothing about these two.
            const bool beside = std::abs(dot(normalized(across - at), normalized(rod.tail - rod.head))) < 0.5F &&
                                gap(nearest) < 2 * (rod.head_radius + nearest.head_radius);
            if (!beside || !lines.should_be_clear(rod, at, nearest)) continue;
            if (empty_length_between(check.volume, at, across) > 0) continue;
            touching += distance(rod.head, rod.tail) / samples_per_bone;
            place = lerp(at, across, rod.head_radius / (rod.head_radius + nearest.head_radius));
        }
    }
    if (touching <= min_contact_fraction * lines.limbs[limb].first_bone) return false;
    check.add_at(place, {.kind = "clearance",
                         .severity = Severity::warning,
                         .place = lines.limbs[limb].name,
                         .message = fmt::format("There is no clear gap between the {} and the {}, so one may pull "
                                                "at the other's skin.",
                                                lines.limbs[limb].name, limb_or_body(lines, other)),
                         .remedy = "Unless a garment covers both, model them apart by 2% of the model's size."});
    return true;
}

/// What a hinge is called, or nothing if the role is no hinge.
std::string hinge_in_words(const std::string& role) {
    const Role parts = parse_role(role);
    const std::string side = parts.side == left_side ? "left " : "right ";
    if (parts.is(BodyPart::forearm)) return side + "elbow";
    if (parts.is(BodyPart::shin)) return side + "knee";
    const bool second = parts.number == 2;
    return second && (parts.is(BodyPart::wing, BodyPart::leg)) ? role_in_words(role) : "";
}

/// The number of edge loops near a hinge, up to 3; nothing if no face crosses it, as between a robot's separate shells.
std::optional<int> count_edge_loops(const ModelCheck& check, int joint) {
    const Skeleton& skeleton = check.skeleton;
    const Surface& surface = check.surface;
    const Vec3 at = skeleton.joints[joint].position;
    const Vec3 before = at - skeleton.joints[skeleton.joints[joint].parent].position,
               after = bone_end(skeleton, joint) - at;
    const Vec3 axis = normalized(normalized(before) + normalized(after));
    const float reach = 0.4F * std::min(length(before), length(after));
    const float radius = 2.5F * std::max(check.volume.depth_at(at), check.volume.grid.spacing);
    const auto height = [&](std::uint32_t point) { return dot(surface.points[point] - at, axis); };
    const auto around = [&](Vec3 p) { return length(cross(p - at, axis)) < radius; };

    const bool crossed = std::ranges::any_of(surface.triangles, [&](const Triangle& t) {
        const float a = height(t.a), b = height(t.b), c = height(t.c);
        const std::uint32_t other = a * b < 0 ? t.b : t.c;
        return (a * b < 0 || a * c < 0) &&
               around(lerp(surface.points[t.a], surface.points[other], a / (a - height(other))));
    });
    if (!crossed) return std::nullopt;
    std::vector<float> heights;
    for (std::uint32_t point = 0; point < surface.points.size(); ++point) {
        if (std::abs(height(point)) < reach && around(surface.points[point])) heights.push_back(height(point));
    }
    std::ranges::sort(heights);
    // A loop has at least three vertices, and may be slanted.
    int rings = 0;
    for (std::size_t first = 0; first + 2 < heights.size() && rings < 3;) {
        const float top = heights[first] + 0.4F * reach;
        const auto past = static_cast<std::size_t>(std::ranges::upper_bound(heights, top) - heights.begin());
        rings += past - first >= 3 ? 1 : 0;
        first = past - first >= 3 ? past : first + 1;
    }
    return rings;
}

/// One finding for the joints with no loop, and one for those with one.
void check_edge_loops(const ModelCheck& check) {
    const Skeleton& skeleton = check.skeleton;
    std::array<std::vector<std::string>, 2> places;
    std::array<Vec3, 2> firsts;
    for (int k = 1; k < std::ssize(skeleton.joints); ++k) {
        const std::string hinge = hinge_in_words(skeleton.joints[k].role);
        const std::optional<int> loops = hinge.empty() ? std::nullopt : count_edge_loops(check, k);
        if (!loops || *loops >= 2) continue;
        if (places[*loops].empty()) firsts[*loops] = skeleton.joints[k].position;
        places[*loops].push_back(hinge);
    }
    for (const int loops : {0, 1}) {
        if (places[loops].empty()) continue;
        check.add_at(firsts[loops],
                     {.kind = "edge_loops",
                      .severity = loops == 0 ? Severity::warning : Severity::note,
                      .place = fmt::to_string(fmt::join(places[loops], ", ")),
                      .message = loops == 0 ? "No edge loop lies near the joint, so the limb will shear and not bend."
                                            : "Only one edge loop lies near the joint, so it will pinch as it bends.",
                      .remedy = "Give it three loops: one at the joint, and one on each side."});
    }
}

}  // namespace

void check_limbs(const ModelCheck& check) {
    const LimbLines lines = limb_lines(check.skeleton, check.anatomy.plan, check.volume);
    const std::vector<Fusion> fusions = find_fusions(check.surface, check.volume, lines);
    for (const Fusion& fusion : fusions) {
        check.add_at(fusion.centre,
                     {.kind = "fused",
                      .severity = Severity::warning,
                      .place = lines.limbs[fusion.limb].name,
                      .message = fmt::format("The {} has grown onto the {} along {:.0f}% of the model's size, and "
                                             "will drag a web of skin with it.",
                                             lines.limbs[fusion.limb].name, limb_or_body(lines, fusion.other),
                                             std::max(100 * fusion.length, 1.0F)),
                      .remedy = "Rig it with --separate, which cuts the bridge and closes both sides."});
    }
    for (int limb = 0; limb < std::ssize(lines.limbs); ++limb) {
        for (int other = -1; other < std::ssize(lines.limbs); other = std::max(other, limb) + 1) {
            const auto same = [&](const Fusion& fusion) { return fusion.limb == limb && fusion.other == other; };
            if (std::ranges::any_of(fusions, same) || check_clearance(check, lines, limb, other)) break;
        }
    }
    check_edge_loops(check);
}

}  // namespace sinew
