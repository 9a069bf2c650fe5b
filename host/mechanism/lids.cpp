// Parts that open upward: lids and hatches.
#include "mechanism/joint_contact.hpp"

namespace sinew::mechanism {
namespace {

constexpr std::size_t levels = 32;
using Profile = std::array<float, levels>;

/// The mesh's extent along `outward` at each level of `height`, in the vertical section at the lateral `offset`.
Profile profile_of(std::span<const Vec3> corners, Vec3 outward, float offset, Interval height) {
    const Vec3 along = cross(y_axis, outward);
    Profile reach;
    reach.fill(-1);
    for (std::size_t first = 0; first < corners.size(); first += 3) {
        std::array<Vec3, 3> ends;
        std::size_t count = 0;
        for (std::size_t side = 0; side < 3; ++side) {
            const Vec3 a = corners[first + side], b = corners[first + (side + 1) % 3];
            const float from = dot(a, along) - offset, to = dot(b, along) - offset;
            if ((from < 0) != (to < 0)) ends[count++] = lerp(a, b, from / (from - to));
        }
        for (std::size_t k = 0; k < levels && count == 2; ++k) {
            const float y = height.low + height.size() * (static_cast<float>(k) + 0.5F) / levels;
            if ((ends[0].y < y) == (ends[1].y < y)) continue;
            reach[k] =
                std::max(reach[k], dot(lerp(ends[0], ends[1], (y - ends[0].y) / (ends[1].y - ends[0].y)), outward));
        }
    }
    return reach;
}

/// How far the middle of a side protrudes from the wall beside it, as a lock does, averaged over the height.
float lock_protrusion(std::span<const Vec3> corners, Vec3 outward) {
    const Interval side = extent(corners, cross(y_axis, outward)), height = extent(corners, y_axis);
    const auto at = [&](float off) { return profile_of(corners, outward, side.middle() + off * side.size(), height); };
    // Sample off centre, since a keyhole may be at the centre, and at several offsets, since bands may be anywhere.
    const Profile left = at(-0.03F), right = at(0.03F);
    Profile wall = left;
    for (const float off : {-0.28F, -0.17F, 0.17F, 0.28F}) {
        const Profile flank = at(off);
        for (std::size_t k = 0; k < levels; ++k) wall[k] = flank[k] > -1 ? std::min(wall[k], flank[k]) : wall[k];
    }
    Profile protrusion;
    for (std::size_t k = 0; k < levels; ++k) protrusion[k] = std::max(std::min(left[k], right[k]) - wall[k], 0.0F);
    // Subtract the median, which is the wall's own curvature.
    std::ranges::sort(protrusion);
    float sum = 0;
    for (const float reach : protrusion) sum += std::clamp(reach - protrusion[levels / 2], 0.0F, 0.05F);
    return sum / levels;
}

/// The side with the lock, or else the forward-facing long side. Protrusions that match on opposite sides cancel.
Vec3 lid_front(const JointContact& joint, bool round) {
    constexpr float min_protrusion = 0.002F;  // A protrusion of 2% over a tenth of the height.
    const Vec3 size = joint.shape.box.size();
    std::vector<Vec3> corners = joint.shape.corners;
    // A protrusion on a round lid is its hinge.
    const float sign = round ? -1 : 1;
    if (!round) corners.insert(corners.end(), joint.parent.corners.begin(), joint.parent.corners.end());
    Vec3 front = size.z > 1.2F * size.x ? x_axis : z_axis;
    float best = min_protrusion;
    for (const Vec3 direction : {z_axis, x_axis}) {
        // A long box does not hinge at its end.
        const float slender = dot(size, direction) / std::min(size.x, size.z);
        const float lock =
            sign * (lock_protrusion(corners, direction) - lock_protrusion(corners, -direction)) / slender;
        if (slender < 1.6F && std::abs(lock) > best)
            std::tie(best, front) = std::pair(std::abs(lock), lock > 0 ? direction : -direction);
    }
    return front;
}

/// The box that a lid would cover: its parent's, or that of a touching shell if it fits better, since the parent may
/// also have shelves or legs.
Box covered_box(const JointContact& joint) {
    const auto box_error = [&](const Box& box) {
        const Vec3 low = box.low - joint.shape.box.low, high = box.high - joint.shape.box.high;
        return std::abs(low.x) + std::abs(low.z) + std::abs(high.x) + std::abs(high.z);
    };
    Box best = joint.parent.box;
    if (!joint.is_separate_object() || joint.subtree_points.size() > joint.shape.corners.size() ||
        box_error(best) < 0.3F * joint.shape.box.longest_side())
        return best;
    for (const int shell : shells_touching(joint.model, joint.assembly.parts[joint.part.parent], joint.part)) {
        const Box& box = joint.model.shells[shell].box;
        if (box.size().y > 0.5F * joint.shape.box.size().y && box_error(box) < box_error(best)) best = box;
    }
    return best;
}

}  // namespace

std::optional<JointFit> fit_lid(const JointContact& joint) {
    const Box &own = joint.shape.box, under = covered_box(joint);
    const Vec3 size = own.size(), opening = under.size(), centre_offset = own.centre() - under.centre();
    const auto covers = [](float lid_size, float other, float off) {
        return lid_size > 0.75F * other && lid_size < 1.35F * other && std::abs(off) < 0.15F * other;
    };
    const bool on_top = joint.shape.centre.y > under.high.y - 0.15F * opening.y && own.low.y < under.high.y + 0.03F;
    // A lid touches along a rim or an edge. A part attached only at its centre swivels.
    const bool swivels =
        joint.contact.size() > 8 && joint.tight.widths[0] < 0.6F * joint.shape.widths[0] &&
        distance_from_line(joint.tight.centre, under.centre(), y_axis) < 0.2F * std::min(size.x, size.z);
    // A round part is a turret or a roof, unless it is flat and has no children.
    const bool round = bounding_disc(joint.shape.corners, y_axis).roundness > 0.84F;
    const bool cap = joint.is_separate_object() && size.y < 0.35F * size.x &&
                     joint.subtree_points.size() == joint.shape.corners.size();
    if (!joint.forced && (!on_top || swivels || !covers(size.x, opening.x, centre_offset.x) ||
                          !covers(size.z, opening.z, centre_offset.z) || size.y > 1.2F * std::min(size.x, size.z) ||
                          joint.assembly.has_wheels || (round && !cap))) {
        return {};
    }
    const Vec3 front = lid_front(joint, round);
    const float back =
        std::max(extent(joint.shape.corners, front).low, extent(std::array{under.low, under.high}, front).low);
    float rim = Box::far;
    for (const Vec3 corner : joint.shape.corners) {
        if (dot(corner, front) < back + 0.25F * std::abs(dot(size, front))) rim = std::min(rim, corner.y);
    }
    const Vec3 pivot{own.centre().x, on_top ? (rim + under.high.y) / 2 : rim, own.centre().z};
    return JointFit{project_to_plane(pivot, front, back), {"hinge", cross(front, y_axis), 0, 110}, true};
}

std::optional<JointFit> fit_hatch(const JointContact& joint) {
    const RigidShape& shape = joint.shape;
    const Box &own = shape.box, around = joint.parent.box.expanded(0.15F * own.longest_side());
    const Vec3 normal = snap_to_axis(shape.axes[2]), x = normalized(cross(normal, z_axis)), z = cross(x, normal);
    const Interval slab = trimmed_extent(shape.samples, normal, 0.2F);
    const float narrow = std::min(own.size().x, own.size().z);
    if (normal.y < 0.8F || slab.size() > 0.2F * narrow || narrow < 0.4F * own.longest_side() ||
        joint.assembly.has_wheels || own.low.x < around.low.x || own.high.x > around.high.x ||
        own.low.z < around.low.z || own.high.z > around.high.z) {
        return {};
    }
    // It may be below the parent's top, as a desk lid is, if it is a separate object and not a shelf.
    const bool topmost = own.high.y > joint.parent.box.high.y - 0.05F;
    const bool lies = joint.is_separate_object() && joint.contact.size() > 8 &&
                      joint.tight.widths[1] > 0.5F * shape.widths[1] &&
                      dot(shape.centre - joint.tight.centre, normal) > 0.2F * slab.size();
    if (!topmost && !lies) return {};
    const auto [right, ahead] = handle_position(shape, normal, x, z);
    Vec3 front = std::abs(right) > std::abs(ahead) ? x * std::copysign(1.0F, right) : z * std::copysign(1.0F, ahead);
    if (std::max(std::abs(right), std::abs(ahead)) < 0.4F) {
        // Without a handle, a sloping hatch hinges at its upper edge. A steeper slab is a roof.
        if (!lies || normal.y < 0.9F || normal == y_axis) return {};
        front = normalized(normal * normal.y - y_axis);
    }
    const Vec3 pivot =
        project_to_plane(project_to_plane(own.centre(), normal, slab.high), front, extent(shape.corners, front).low);
    return JointFit{pivot, {"hinge", normalized(cross(front, normal)), 0, 110}};
}

}  // namespace sinew::mechanism
