#include "joint_guess.hpp"

#include "rotation.hpp"

namespace sinew::machine {
namespace {

/// What is known of one part where it meets its parent.
struct Seat {
    const Assembly& assembly;
    const Component& part;
    const Lump &lump, &parent;
    std::vector<Spot> contact;
    Spread patch;
    bool told = false;  ///< The artist or the user says that it is of the kind being tried, so do not doubt it.
};

struct Guess {
    Vec3 pivot;
    Articulation motion;
    bool sure = false;
};

/// `point`, moved along the unit vector `direction` to `place`.
Vec3 moved_to(Vec3 point, Vec3 direction, float place) {
    return point + direction * (place - dot(point, direction));
}

/// A fan, a propeller or a gear: flat, the same after part of a turn, and held at its hub.
std::optional<Guess> as_rotor(const Seat& seat) {
    const Lump& lump = seat.lump;
    if (!seat.told && lump.box.longest_side() < 0.12F) return {};
    for (const Vec3 axis : {squared_up(lump.axes[2]), along_z, along_x, upward, squared_up(lump.axes[1])}) {
        const Disc disc = disc_of(lump.corners, axis);
        if (bulk(lump.spots, axis, 0.05F).size() > (seat.told ? 3 : 0.9F) * disc.radius) continue;
        // Where the parent holds it: near the axis, or all round it.
        const float off_axis = distance_from_line(seat.patch.centre, lump.centre, axis);
        const bool at_hub = off_axis < 0.3F * disc.radius && seat.patch.widths[0] < 0.22F * disc.radius;
        const bool round = disc.roundness > 0.84F, level = std::abs(axis.y) > 0.7F;
        if (!seat.told && !at_hub && (!round || level || seat.assembly.rolls)) continue;
        for (const float blades : {3, 4, 5, 7, 2}) {
            // A plank is alike after half a turn too, so two blades must be long and held by little.
            const bool blade = lump.widths[0] > 2.5F * lump.widths[1] && seat.patch.area < 0.25F * lump.area;
            if (blades == 2 && !round && !seat.told && !blade) continue;
            const float reach = (round ? 0.1F : 0.06F) * disc.radius;
            if (!maps_onto_itself(lump, turn_about(lump.centre, axis, 2 * pi / blades), reach)) continue;
            return Guess{round ? disc.centre : lump.centre, {"wheel", axis}, true};
        }
    }
    if (!seat.told) return {};
    return Guess{lump.centre, {"wheel", squared_up(lump.axes[2])}, true};
}

/// How much farther the middle of a side stands out than the rest of it, as a lock does.
float boss_height(const Lump& lump, Vec3 outward, Vec3 along) {
    const Interval side = extent(lump.corners, along);
    float middle = -1, flanks = -1;
    for (const Spot& spot : lump.spots) {
        const float off = std::abs(dot(spot.point, along) - side.middle()) / side.size();
        float& reach = off < 0.12F ? middle : flanks;
        reach = std::max(reach, dot(spot.point, outward));
    }
    return std::max(middle - flanks, 0.0F);
}

/// It covers the top of its parent, and hinges on a long side: the back, unless the lock is there.
std::optional<Guess> as_lid(const Seat& seat) {
    const Box &own = seat.lump.box, &under = seat.parent.box;
    const Vec3 size = own.size(), room = under.size(), shift = own.centre() - under.centre();
    const auto covers = [](float mine, float other, float off) {
        return mine > 0.75F * other && mine < 1.35F * other && std::abs(off) < 0.15F * other;
    };
    const bool on_top = seat.lump.centre.y > under.high.y - 0.15F * room.y && own.low.y < under.high.y + 0.03F;
    if (!seat.told && (!on_top || !covers(size.x, room.x, shift.x) || !covers(size.z, room.z, shift.z) ||
                       size.y > 1.2F * std::min(size.x, size.z) || seat.assembly.rolls ||
                       disc_of(seat.lump.corners, upward).roundness > 0.84F)) {
        return {};
    }
    const auto lock = [&](Vec3 way) {
        const Vec3 along = cross(upward, way);
        return boss_height(seat.lump, way, along) + boss_height(seat.parent, way, along);
    };
    Vec3 front = size.z > 1.2F * size.x ? along_x : along_z;
    if (lock(-front) > lock(front) + 0.01F) front = -front;
    const float back = std::max(extent(seat.lump.corners, front).low, extent(seat.parent.corners, front).low);
    float rim = Box::far;
    for (const Vec3 corner : seat.lump.corners) {
        if (dot(corner, front) < back + 0.25F * std::abs(dot(size, front))) rim = std::min(rim, corner.y);
    }
    const Vec3 pivot{own.centre().x, on_top ? (rim + under.high.y) / 2 : rim, own.centre().z};
    return Guess{moved_to(pivot, front, back), {"hinge", cross(front, upward), 0, 110}, true};
}

/// Where the handle is across a door, from -1 to 1: it stands out farthest, at middle height.
float handle_side(const Lump& door, Vec3 normal, Vec3 across) {
    const Interval slab = bulk(door.spots, normal, 0.2F), width = extent(door.corners, across);
    const auto standing = [&](Vec3 point) {
        const bool midway = std::abs(point.y - door.box.centre().y) < 0.25F * door.box.size().y;
        return midway ? std::max({dot(point, normal) - slab.high, slab.low - dot(point, normal), 0.0F}) : 0;
    };
    float moment = 0, all = 1e-9F;
    for (const Vec3 corner : door.corners) {
        const float weight = standing(corner) * standing(corner);
        moment += weight * (dot(corner, across) - width.middle());
        all += weight;
    }
    return moment / all / (width.size() / 2);
}

/// An upright slab, hinged at the edge that is away from its twin, or else from its handle.
std::optional<Guess> as_door(const Seat& seat) {
    const Lump& lump = seat.lump;
    const Vec3 flat = lump.axes[std::abs(lump.axes[2].y) < 0.7F ? 2 : 1];
    const Vec3 normal = squared_up(normalized({flat.x, 0, flat.z})), across = cross(upward, normal);
    const Interval slab = bulk(lump.spots, normal, 0.2F), width = extent(lump.corners, across);
    const float height = lump.box.size().y, handle = handle_side(lump, normal, across);
    const bool solid = slab.size() > 0.01F * width.size(), framed = lump.area < 3 * seat.parent.area;
    if (!seat.told && (std::abs(lump.axes[2].y) > 0.1F || slab.size() > 0.3F * width.size() || !solid || !framed ||
                       height < 0.4F * width.size() || height > 5 * width.size() || seat.assembly.rolls ||
                       bulk(seat.contact, upward, 0).size() < 0.3F * height)) {
        return {};
    }
    // The free edge is on this side of the middle.
    float free = std::abs(handle) > 0.1F ? handle : 0.01F;
    const float held = (dot(seat.patch.centre, across) - width.middle()) / (width.size() / 2);
    if (std::abs(held) > 0.6F) free = -held;
    for (const Component& other : seat.assembly.parts) {
        const Vec3 to = other.lump.centre - lump.centre;
        if (std::abs(other.lump.area - lump.area) < 0.1F * lump.area && std::abs(to.y) < 0.1F * height &&
            std::abs(std::abs(dot(to, across)) - width.size()) < 0.2F * width.size()) {
            free = dot(to, across);
        }
    }
    const float edge = free > 0 ? width.low + slab.size() / 2 : width.high - slab.size() / 2;
    const Vec3 pivot = moved_to(moved_to(lump.box.centre(), across, edge), normal, slab.middle());
    return Guess{pivot, {"hinge", upward, -100, 100}, std::abs(handle) > 0.1F};
}

/// A box within its parent, with one end at the parent's side.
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
    if (!seat.told && (!within || !deep || best < -0.02F || best > 0.3F * run.size() || seat.assembly.rolls ||
                       seat.patch.area < 0.2F * seat.lump.area)) {
        return {};
    }
    return Guess{own.centre(), {"slider", way, 0, 0.75F * (run.size() - std::max(best, 0.0F))}};
}

/// The contact is part of a sphere: its normals run every way, and meet in one point.
std::optional<Guess> as_ball(const Seat& seat) {
    Affine sum{{}, {}, {}, {}};
    Vec3 pull;
    for (const auto& [point, n, area] : seat.contact) {
        const float share = area / seat.patch.area;
        sum.x += (along_x - n * n.x) * share;
        sum.y += (upward - n * n.y) * share;
        sum.z += (along_z - n * n.z) * share;
        pull += (point - n * dot(n, point)) * share;
    }
    const bool every_way = seat.contact.size() > 20 && dot(sum.x, cross(sum.y, sum.z)) > 0.2F;
    const Vec3 centre = every_way ? map_vector(inverse(sum), pull) : seat.patch.centre;
    const auto radial = std::ranges::count_if(seat.contact, [&](const Spot& spot) {
        return std::abs(dot(normalized(spot.point - centre), spot.normal)) > 0.95F;
    });
    const bool spherical = every_way && static_cast<double>(radial) > 0.75 * static_cast<double>(seat.contact.size()) &&
                           seat.patch.widths[2] > 0.3F * seat.patch.widths[0];
    if (!spherical && !seat.told) return {};
    const Vec3 stem = seat.lump.centre - centre;
    return Guess{spherical ? centre : seat.patch.centre,
                 {"ball", length(stem) > touching ? normalized(stem) : upward, 0, 60},
                 true};
}

/// It stands on its parent, on a foot that is round or that it overhangs.
std::optional<Guess> as_turret(const Seat& seat) {
    const Box& own = seat.lump.box;
    const float height = own.size().y, seat_height = std::max(seat.patch.centre.y, own.low.y);
    std::vector<Vec3> foot;
    for (const Vec3 corner : seat.lump.corners) {
        if (corner.y < own.low.y + 0.04F * height + 0.002F) foot.push_back(corner);
    }
    const Disc base = disc_of(foot, upward), whole = disc_of(seat.lump.corners, upward);
    const bool stands = seat_height < own.low.y + 0.25F * height && seat.lump.centre.y > seat.patch.centre.y;
    const bool round = base.roundness > 0.8F && base.radius > 0.15F * whole.radius;
    const Vec3 middle = seat.parent.box.centre();
    const bool central = distance_from_line(base.centre, middle, upward) < 0.25F * seat.parent.box.longest_side();
    const bool overhangs = whole.radius > 1.25F * base.radius && base.roundness > 0.5F && base.radius > 0.05F;
    const bool raised = own.low.y > middle.y - 0.1F * seat.parent.box.size().y;
    const bool squat = height < 6 * whole.radius && height > 0.15F * whole.radius;
    const bool perched = central && !seat.assembly.rolls && base.roundness > 0.45F && base.radius > 0.4F * whole.radius;
    if (!seat.told && !(stands && squat && ((round && (raised || central)) || (raised && (overhangs || perched))))) {
        return {};
    }
    Vec3 pivot = base.centre;
    // An uneven foot near the axis of a round tower surely turns about that axis.
    const Disc tower = disc_of(seat.parent.corners, upward);
    if (!round && tower.roundness > 0.8F && distance_from_line(pivot, tower.centre, upward) < 0.3F * base.radius) {
        pivot = tower.centre;
    }
    return Guess{moved_to(pivot, upward, seat_height), {"hinge", upward, -180, 180}, round};
}

/// The level direction in which the lump is its own mirror image and about which it would swing farthest.
std::optional<Vec3> swing_axis(const Seat& seat) {
    std::optional<Vec3> best;
    const Vec3 lever = seat.lump.centre - seat.patch.centre, longest = seat.lump.axes[0];
    const auto merit = [&](Vec3 axis) {
        return length(cross(lever, axis)) + 0.3F * seat.lump.widths[0] * length(cross(longest, axis));
    };
    for (const Vec3 axis : {along_x, along_z, squared_up(normalized(cross(upward, longest)))}) {
        const auto image = [&](Vec3 v) { return v - axis * (2 * dot(v, axis)); };
        const Affine mirror{image(along_x), image(upward), image(along_z), axis * (2 * dot(seat.lump.centre, axis))};
        if (length(axis) < 0.5F || (best && merit(axis) < 1.1F * merit(*best))) continue;
        if (maps_onto_itself(seat.lump, mirror, 0.05F * seat.lump.box.longest_side())) best = axis;
    }
    return best;
}

/// Anything else that reaches out from a small contact: a boom, a bucket, a gun on its trunnions, an open lid.
std::optional<Guess> as_arm(const Seat& seat) {
    const std::optional<Vec3> found = swing_axis(seat);
    if (!found && !seat.told) return {};
    const Vec3 axis = found.value_or(along_x);
    Vec3 pivot = moved_to(seat.patch.centre, axis, dot(seat.lump.centre, axis));
    float reach = 0, scatter = 0;
    for (const Vec3 corner : seat.lump.corners) reach = std::max(reach, distance_from_line(corner, pivot, axis));
    for (const Spot& spot : seat.contact) {
        scatter += distance_from_line(spot.point, pivot, axis) * spot.area / seat.patch.area;
    }
    const bool loose = scatter < 0.3F * reach && seat.patch.area < 0.6F * seat.lump.area;
    const bool stout = seat.lump.widths[2] > 0.004F && reach > (seat.assembly.rolls ? 0.12F : 0.1F);
    // What lies on the ground beside a building is scenery.
    const bool aloft = seat.lump.centre.y > seat.assembly.parts[seat.assembly.root].lump.box.low.y + 0.06F;
    if (!seat.told && !(loose && stout && aloft)) return {};
    return Guess{pivot, {"hinge", axis, -75, 75}};
}

struct Kind {
    const char *role, *type;
    std::optional<Guess> (*attempt)(const Seat&);
};

/// The most particular first.
constexpr Kind kinds[] = {
    {"rotor", "wheel", as_rotor}, {"lid", "hinge", as_lid},        {"door", "hinge", as_door},
    {"ball", "ball", as_ball},    {"drawer", "slider", as_drawer}, {"turret", "hinge", as_turret},
    {"arm", "hinge", as_arm},
};

/// An origin at the middle of the part was put there by a tool, and one far outside it by accident.
bool trusts_origin(const Component& part, const Guess& guess) {
    if (!part.origin || guess.motion.type == "slider") return false;
    const Box& box = part.lump.box;
    if (!overlap(grown(box, 0.15F * box.longest_side()), {*part.origin, *part.origin})) return false;
    const float off = distance_from_line(*part.origin, guess.pivot, guess.motion.axis) / box.longest_side();
    if (guess.motion.type == "wheel") return off < 0.05F;
    const auto is_near = [&](Vec3 middle) {
        return distance_from_line(*part.origin, middle, guess.motion.axis) < 0.08F * box.longest_side();
    };
    const bool central = is_near(box.centre()) || is_near(part.lump.centre);
    // A swinging part turns where it is held, so an origin at its free end is no pivot either.
    return off < 0.1F || (!central && (part.role != "arm" || off < 0.35F));
}

}  // namespace

void guess_joint(const Workshop& workshop, Assembly& assembly, int index, const std::string& type) {
    Component& part = assembly.parts[index];
    const Component& parent = assembly.parts[part.parent];
    Seat seat{assembly, part, part.lump, parent.lump, contact_between(workshop, part, parent)};
    seat.patch = spread_of(seat.contact);
    const auto settle = [&](const Kind& kind, bool told) {
        if (!part.role.empty() || (!type.empty() && type != kind.type)) return;
        seat.told = told;
        const std::optional<Guess> guess = kind.attempt(seat);
        if (!guess) return;
        part.role = kind.role;
        part.pivot = trusts_origin(part, *guess) ? *part.origin : guess->pivot;
        part.motion = guess->motion;
        part.sure = guess->sure || told;
    };
    const std::string named = part.named == "wheel" ? "rotor" : part.named;
    for (const Kind& kind : kinds) {
        if (named == kind.role) settle(kind, true);
    }
    for (const Kind& kind : kinds) settle(kind, false);
    for (auto kind = std::rbegin(kinds); kind != std::rend(kinds) && part.stated >= 0; ++kind) settle(*kind, true);
    if (part.role.empty()) part.pivot = seat.patch.centre;
}

}  // namespace sinew::machine
