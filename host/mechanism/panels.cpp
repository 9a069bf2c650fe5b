// Parts that open sideways: doors and drawers.
#include "mechanism/seat.hpp"

namespace sinew::machine {
namespace {

/// The side edge, -1 or 1, at which something tall stands out of a door's face, as a pin or a pair of straps does. A
/// handle is set in from the edge. It is 0 if both or neither have one.
float knuckle_side(const Lump& door, Vec3 normal, Vec3 across) {
    const Interval faces = bulk(door.spots, normal, 0.2F), width = extent(door.corners, across);
    std::array<Interval, 2> heights;
    for (const Vec3 corner : door.corners) {
        const float proud = std::max(dot(corner, normal) - faces.high, faces.low - dot(corner, normal));
        const float off = (dot(corner, across) - width.middle()) / width.size();
        if (proud < gripping || std::abs(off) < 0.48F) continue;
        Interval& edge = heights[off > 0 ? 1 : 0];
        edge = {std::min(edge.low, corner.y), std::max(edge.high, corner.y)};
    }
    const auto tall = [&](Interval edge) { return edge.size() > 0.3F * door.box.size().y ? 1.0F : 0.0F; };
    return tall(heights[1]) - tall(heights[0]);
}

/// The side edge, -1 or 1, at which a round upright pin joins a door to its frame. It is 0 if both or neither have one.
float pin_side(const Seat& seat, Vec3 across) {
    const Interval width = extent(seat.lump.corners, across);
    const Component& frame = seat.assembly.parts[seat.part.parent];
    std::array<float, 2> pinned{};
    for (const auto& [one, other] : {std::pair(&seat.part, &frame), std::pair(&frame, &seat.part)}) {
        for (const int shell : shells_touching(seat.workshop, *one, *other)) {
            const Disc pin = disc_of(seat.workshop.shells[shell].corners, upward);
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

std::pair<float, float> handle_place(const Lump& slab, Vec3 normal, Vec3 across, Vec3 along) {
    const Interval faces = bulk(slab.spots, normal, 0.2F);
    const float flush = std::max(0.001F, 0.15F * faces.size());
    const auto place = [](float at, Interval span) { return (at - span.middle()) / (span.size() / 2); };
    const Interval width = extent(slab.corners, across), height = extent(slab.corners, along);
    struct Band {
        float weight = 0, u = 0, v = 0;
    };
    Band low, middle, high;
    // The middles of the edges tell a long bar from two hinges.
    std::vector<Vec3> points = slab.corners;
    for (std::size_t k = 0; k < slab.corners.size(); ++k) {
        points.push_back(lerp(slab.corners[k], slab.corners[k - k % 3 + (k + 1) % 3], 0.5F));
    }
    for (const Vec3 corner : points) {
        const float proud = std::max(dot(corner, normal) - faces.high, faces.low - dot(corner, normal));
        if (proud < flush) continue;
        const float u = place(dot(corner, across), width), v = place(dot(corner, along), height), w = proud * proud;
        Band& band = std::abs(v) < 0.5F ? middle : (v < 0 ? low : high);
        band = {band.weight + w, band.u + w * u, band.v + w * v};
    }
    const float ends = low.weight + high.weight;
    const bool midway = middle.weight > 0.05F * ends;
    // What stands out at both ends is a pair of hinges, which tells more than a knob in the centre.
    const bool hinged = std::min(low.weight, high.weight) > 0.2F * ends;
    if (hinged && (!midway || std::abs(middle.u) < 0.1F * middle.weight)) return {-(low.u + high.u) / ends, 0};
    if (midway) return {middle.u / middle.weight, middle.v / middle.weight};
    if (ends == 0) return {0, 0};
    return {(low.u + high.u) / ends, (low.v + high.v) / ends};
}

std::optional<Guess> as_door(const Seat& seat) {
    const Lump& lump = seat.lump;
    const Vec3 flat = lump.axes[std::abs(lump.axes[2].y) < 0.7F ? 2 : 1];
    const Vec3 normal = squared_up(normalized({flat.x, 0, flat.z})), across = cross(upward, normal);
    const Interval slab = bulk(lump.spots, normal, 0.2F), width = extent(lump.corners, across);
    const float height = lump.box.size().y;
    const auto [handle, lift] = handle_place(lump, normal, across, upward);
    const bool solid = slab.size() > 0.01F * width.size();
    const bool framed = lump.area < (seat.set_apart() ? 6 : 3) * seat.parent.area;
    // A field gate is far wider than it is high, but is held only at its ends.
    const bool by_ends = std::ranges::all_of(seat.contact, [&](const Spot& spot) {
        return std::abs(dot(spot.point, across) - width.middle()) > 0.4F * width.size();
    });
    // A door with play all round touches no jamb, but stands within its wall.
    const Interval wall = extent(seat.parent.corners, across);
    const bool dangles = seat.contact.size() > 1 && seat.patch.centre.y > lump.box.high.y - 0.1F * height;
    const bool hung =
        bulk(seat.contact, upward, 0).size() > 0.3F * height ||
        (seat.set_apart() && !dangles && wall.low < width.low && wall.high > width.high &&
         seat.parent.box.high.y > lump.box.high.y && overlap(seat.parent.box, {lump.centre, lump.centre}));
    // A vehicle has many fixed panels, but they have no handles.
    const bool panel = seat.assembly.rolls && (!seat.set_apart() || std::abs(handle) < 0.4F);
    if (!seat.told &&
        (std::abs(lump.axes[2].y) > 0.1F || slab.size() > 0.3F * width.size() || !solid || !framed ||
         height < (by_ends ? 0.2F : 0.4F) * width.size() || height > 5 * width.size() || panel || !hung)) {
        return {};
    }
    // A door that lies on its parent's face, as a fridge's does, turns about a corner. One in a frame needs play.
    const float behind = dot(seat.grip.centre, normal) - slab.middle();
    const bool overlaid = seat.contact.size() > 8 && std::abs(behind) > 0.35F * slab.size();
    const float inset = overlaid ? 0 : slab.size() / 2;
    const Vec3 middle =
        moved_to(lump.box.centre(), normal, slab.middle() + std::copysign(slab.size() / 2 - inset, behind));
    // An oven's door or a garage's has its handle in the middle of the top or the bottom.
    if (std::abs(handle) < 0.1F && std::abs(lift) > 0.5F && height < 1.3F * width.size()) {
        const float edge = lift > 0 ? lump.box.low.y + inset : lump.box.high.y - inset;
        return Guess{moved_to(middle, upward, edge), {"hinge", squared_up(across), -90, 90}};
    }
    // The free edge is on this side of the middle.
    float free = std::abs(handle) > 0.1F ? handle : 0.01F;
    if (const float knuckle = knuckle_side(lump, normal, across); knuckle != 0) free = -knuckle;
    const float held = (dot(seat.patch.centre, across) - width.middle()) / (width.size() / 2);
    // A door that is shut may lean on either jamb, so there a plain handle tells more.
    const bool shut = wall.low < width.low && wall.high > width.high;
    if (std::abs(held) > 0.6F && !(shut && std::abs(handle) > 0.4F)) free = -held;
    if (const float pin = pin_side(seat, across); pin != 0) free = -pin;
    for (const Component& other : seat.assembly.parts) {
        const Vec3 to = other.lump.centre - lump.centre;
        if (std::abs(other.lump.area - lump.area) < 0.1F * lump.area && std::abs(to.y) < 0.1F * height &&
            std::abs(std::abs(dot(to, across)) - width.size()) < 0.2F * width.size()) {
            free = dot(to, across);
        }
    }
    const float edge = free > 0 ? width.low + inset : width.high - inset;
    return Guess{moved_to(middle, across, edge), {"hinge", upward, -100, 100}, std::abs(handle) > 0.1F};
}

std::optional<Guess> as_drawer(const Seat& seat) {
    const Box &own = seat.lump.box, room = grown(seat.parent.box, 0.01F);
    const bool within = own.low.y > room.low.y && own.high.y < room.high.y;
    Vec3 way;
    float best = -Box::far;
    for (const Vec3 out : {along_z, along_x, -along_z, -along_x}) {
        const float proud = extent(seat.lump.corners, out).high - extent(seat.parent.corners, out).high;
        if (proud > best + 0.005F) std::tie(best, way) = std::pair(proud, out);
    }
    const Interval run = extent(seat.lump.corners, way), body = bulk(seat.lump.spots, way, 0.1F);
    const bool deep = body.size() > 0.3F * extent(seat.parent.corners, way).size();
    const bool covered = std::ranges::any_of(seat.parent.spots, [&](const Spot& spot) {
        return spot.point.y > own.high.y - gripping &&
               distance_from_line(spot.point, own.centre(), upward) < 0.3F * std::min(own.size().x, own.size().z);
    });
    if (!seat.told && (!within || !covered || !deep || best < -0.02F || best > 0.3F * run.size() ||
                       seat.assembly.rolls || seat.patch.area < 0.2F * seat.lump.area)) {
        return {};
    }
    return Guess{own.centre(), {"slider", way, 0, 0.75F * (run.size() - std::max(best, 0.0F))}};
}

}  // namespace sinew::machine
