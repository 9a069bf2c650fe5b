// Parts that open sideways: doors and drawers.
#include "mechanism/joint_contact.hpp"

namespace sinew::mechanism {
namespace {

/// The side edge, -1 or 1, with a tall protrusion such as a hinge pin or straps; 0 if both or neither have one. A
/// handle does not count, being inset from the edge.
float knuckle_side(const RigidShape& door, Vec3 normal, Vec3 across) {
    const Interval faces = trimmed_extent(door.samples, normal, 0.2F), width = extent(door.corners, across);
    std::array<Interval, 2> heights;
    for (const Vec3 corner : door.corners) {
        const float protrusion = std::max(dot(corner, normal) - faces.high, faces.low - dot(corner, normal));
        const float off = (dot(corner, across) - width.middle()) / width.size();
        if (protrusion < tight_distance || std::abs(off) < 0.48F) continue;
        heights[off > 0 ? 1 : 0].add(corner.y);
    }
    const auto tall = [&](Interval edge) { return edge.size() > 0.3F * door.box.size().y ? 1.0F : 0.0F; };
    return tall(heights[1]) - tall(heights[0]);
}

/// The side edge, -1 or 1, at which a round upright pin joins a door to its frame. It is 0 if both or neither have one.
float pin_side(const JointContact& joint, Vec3 across) {
    const Interval width = extent(joint.shape.corners, across);
    const MachinePart& frame = joint.assembly.parts[joint.part.parent];
    std::array<float, 2> pinned{};
    for (const auto& [one, other] : {std::pair(&joint.part, &frame), std::pair(&frame, &joint.part)}) {
        for (const int shell : shells_touching(joint.model, *one, *other)) {
            const Disc pin = bounding_disc(joint.model.shells[shell].corners, y_axis);
            const float off = (dot(pin.centre, across) - width.middle()) / width.size();
            if (pin.roundness > 0.84F && pin.radius < 0.08F * width.size() && pin.width > 2 * pin.radius &&
                std::abs(std::abs(off) - 0.5F) < 0.07F) {
                pinned[off > 0 ? 1 : 0] = 1;
            }
        }
    }
    return pinned[1] - pinned[0];
}

}  // namespace

std::pair<float, float> handle_position(const RigidShape& slab, Vec3 normal, Vec3 across, Vec3 along) {
    const Interval faces = trimmed_extent(slab.samples, normal, 0.2F);
    const float min_protrusion = std::max(0.001F, 0.15F * faces.size());
    const auto normalised = [](float at, Interval span) { return (at - span.middle()) / (span.size() / 2); };
    const Interval width = extent(slab.corners, across), height = extent(slab.corners, along);
    struct Band {
        float weight = 0, u = 0, v = 0;
    };
    Band low, middle, high;
    // Edge midpoints distinguish a long bar from two hinges.
    std::vector<Vec3> points = slab.corners;
    for (std::size_t k = 0; k < slab.corners.size(); ++k) {
        points.push_back(lerp(slab.corners[k], slab.corners[k - k % 3 + (k + 1) % 3], 0.5F));
    }
    for (const Vec3 corner : points) {
        const float protrusion = std::max(dot(corner, normal) - faces.high, faces.low - dot(corner, normal));
        if (protrusion < min_protrusion) continue;
        const float u = normalised(dot(corner, across), width), v = normalised(dot(corner, along), height),
                    w = protrusion * protrusion;
        Band& band = std::abs(v) < 0.5F ? middle : (v < 0 ? low : high);
        band = {band.weight + w, band.u + w * u, band.v + w * v};
    }
    const float ends = low.weight + high.weight;
    const bool midway = middle.weight > 0.05F * ends;
    // Protrusions at both ends are a pair of hinges, which is stronger evidence than a central knob.
    const bool hinged = std::min(low.weight, high.weight) > 0.2F * ends;
    if (hinged && (!midway || std::abs(middle.u) < 0.1F * middle.weight)) return {-(low.u + high.u) / ends, 0};
    if (midway) return {middle.u / middle.weight, middle.v / middle.weight};
    if (ends == 0) return {0, 0};
    return {(low.u + high.u) / ends, (low.v + high.v) / ends};
}

std::optional<JointFit> fit_door(const JointContact& joint) {
    const RigidShape& shape = joint.shape;
    const Vec3 flat = shape.axes[std::abs(shape.axes[2].y) < 0.7F ? 2 : 1];
    const Vec3 normal = snap_to_axis(normalized({flat.x, 0, flat.z})), across = cross(y_axis, normal);
    const Interval slab = trimmed_extent(shape.samples, normal, 0.2F), width = extent(shape.corners, across);
    const float height = shape.box.size().y;
    const auto [handle, lift] = handle_position(shape, normal, across, y_axis);
    const bool solid = slab.size() > 0.01F * width.size();
    const bool framed = shape.area < (joint.is_separate_object() ? 6 : 3) * joint.parent.area;
    // A field gate is much wider than it is high, but touches only at its ends.
    const bool by_ends = std::ranges::all_of(joint.contact, [&](const AreaSample& sample) {
        return std::abs(dot(sample.point, across) - width.middle()) > 0.4F * width.size();
    });
    // A door with clearance on all sides touches no jamb, but lies within its wall.
    const Interval wall = extent(joint.parent.corners, across);
    const bool hangs_from_top = joint.contact.size() > 1 && joint.patch.centre.y > shape.box.high.y - 0.1F * height;
    const bool is_mounted =
        trimmed_extent(joint.contact, y_axis, 0).size() > 0.3F * height ||
        (joint.is_separate_object() && !hangs_from_top && wall.low < width.low && wall.high > width.high &&
         joint.parent.box.high.y > shape.box.high.y && joint.parent.box.contains(shape.centre));
    // A vehicle has many fixed panels, but they have no handles.
    const bool panel = joint.assembly.has_wheels && (!joint.is_separate_object() || std::abs(handle) < 0.4F);
    if (!joint.forced &&
        (std::abs(shape.axes[2].y) > 0.1F || slab.size() > 0.3F * width.size() || !solid || !framed ||
         height < (by_ends ? 0.2F : 0.4F) * width.size() || height > 5 * width.size() || panel || !is_mounted)) {
        return {};
    }
    // An overlay door, such as a fridge's, hinges at a corner. An inset door needs clearance.
    const float behind = dot(joint.tight.centre, normal) - slab.middle();
    const bool overlaid = joint.contact.size() > 8 && std::abs(behind) > 0.35F * slab.size();
    const float inset = overlaid ? 0 : slab.size() / 2;
    const Vec3 middle =
        project_to_plane(shape.box.centre(), normal, slab.middle() + std::copysign(slab.size() / 2 - inset, behind));
    // An oven's door or a garage's has its handle in the middle of the top or the bottom.
    if (std::abs(handle) < 0.1F && std::abs(lift) > 0.5F && height < 1.3F * width.size()) {
        const float edge = lift > 0 ? shape.box.low.y + inset : shape.box.high.y - inset;
        return JointFit{project_to_plane(middle, y_axis, edge), {"hinge", snap_to_axis(across), -90, 90}};
    }
    // The free edge is on this side of the middle.
    float free_side = std::abs(handle) > 0.1F ? handle : 0.01F;
    if (const float knuckle = knuckle_side(shape, normal, across); knuckle != 0) free_side = -knuckle;
    const float contact_offset = (dot(joint.patch.centre, across) - width.middle()) / (width.size() / 2);
    // A closed door may touch either jamb, so a clear handle takes precedence.
    const bool shut = wall.low < width.low && wall.high > width.high;
    if (std::abs(contact_offset) > 0.6F && !(shut && std::abs(handle) > 0.4F)) free_side = -contact_offset;
    if (const float pin = pin_side(joint, across); pin != 0) free_side = -pin;
    for (const MachinePart& other : joint.assembly.parts) {
        const Vec3 to = other.shape.centre - shape.centre;
        if (std::abs(other.shape.area - shape.area) < 0.1F * shape.area && std::abs(to.y) < 0.1F * height &&
            std::abs(std::abs(dot(to, across)) - width.size()) < 0.2F * width.size()) {
            free_side = dot(to, across);
        }
    }
    const float edge = free_side > 0 ? width.low + inset : width.high - inset;
    return JointFit{project_to_plane(middle, across, edge), {"hinge", y_axis, -100, 100}, std::abs(handle) > 0.1F};
}

std::optional<JointFit> fit_drawer(const JointContact& joint) {
    const Box &own = joint.shape.box, bounds = joint.parent.box.expanded(0.01F);
    const bool within = own.low.y > bounds.low.y && own.high.y < bounds.high.y;
    Vec3 direction;
    float best = -Box::far;
    for (const Vec3 out : {z_axis, x_axis, -z_axis, -x_axis}) {
        const float protrusion = extent(joint.shape.corners, out).high - extent(joint.parent.corners, out).high;
        if (protrusion > best + 0.005F) std::tie(best, direction) = std::pair(protrusion, out);
    }
    const Interval travel = extent(joint.shape.corners, direction),
                   body = trimmed_extent(joint.shape.samples, direction, 0.1F);
    const bool deep = body.size() > 0.3F * extent(joint.parent.corners, direction).size();
    const bool covered = std::ranges::any_of(joint.parent.samples, [&](const AreaSample& sample) {
        return sample.point.y > own.high.y - tight_distance &&
               distance_from_line(sample.point, own.centre(), y_axis) < 0.3F * std::min(own.size().x, own.size().z);
    });
    if (!joint.forced && (!within || !covered || !deep || best < -0.02F || best > 0.3F * travel.size() ||
                          joint.assembly.has_wheels || joint.patch.area < 0.2F * joint.shape.area)) {
        return {};
    }
    return JointFit{own.centre(), {"slider", direction, 0, 0.75F * (travel.size() - std::max(best, 0.0F))}};
}

}  // namespace sinew::mechanism
