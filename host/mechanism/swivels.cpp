// Parts that turn or swing where they are held: balls, turrets and arms.
#include "core/rotation.hpp"
#include "mechanism/seat.hpp"

namespace sinew::machine {
namespace {

/// The two lie side by side, as the links of a robot's arm do: they meet in an upright plane.
bool is_sidelong(const Seat& seat) {
    return seat.contact.size() > 8 && std::abs(seat.grip.axes[2].y) < 0.3F &&
           seat.grip.widths[2] < 0.3F * seat.grip.widths[1];
}

/// The mean distance of the contact from an axis through `pivot`.
float contact_scatter(const Seat& seat, Vec3 pivot, Vec3 axis) {
    float scatter = 0;
    for (const Spot& spot : seat.contact) {
        scatter += distance_from_line(spot.point, pivot, axis) * spot.area / seat.patch.area;
    }
    return scatter;
}

/// The level direction in which the lump is its own mirror image, and about which it would swing farthest on the least
/// contact. The links of one arm mostly swing alike.
std::optional<Vec3> swing_axis(const Seat& seat) {
    const Component& parent = seat.assembly.parts[seat.part.parent];
    const Vec3 lever = seat.lump.centre - seat.patch.centre, longest = seat.lump.axes[0];
    const Vec3 inherited = parent.role == "arm" ? parent.motion.axis : Vec3{};
    const auto merit = [&](Vec3 axis) {
        const float sweep = length(cross(lever, axis)) + 0.3F * seat.lump.widths[0] * length(cross(longest, axis));
        return sweep * (1 + 0.3F * std::abs(dot(axis, inherited))) - contact_scatter(seat, seat.patch.centre, axis);
    };
    std::optional<Vec3> best;
    const Vec3 face = is_sidelong(seat) ? squared_up(seat.lump.axes[2]) : Vec3{};
    for (const Vec3 axis : {inherited, along_x, along_z, squared_up(normalized(cross(upward, longest))), face}) {
        if (length(axis) < 0.5F || std::abs(axis.y) > 0.1F) continue;
        if (best && merit(axis) < merit(*best) + 0.1F * std::abs(merit(*best))) continue;
        const auto image = [&](Vec3 v) { return v - axis * (2 * dot(v, axis)); };
        const Affine mirror{image(along_x), image(upward), image(along_z), axis * (2 * dot(seat.lump.centre, axis))};
        if (maps_onto_itself(seat.lump, mirror, 0.05F * seat.lump.box.longest_side())) best = axis;
    }
    return best;
}

/// The centre of the pin, trunnion or round boss that is nearest to `held`, among the shells by which the two touch.
std::optional<Vec3> pin_near(const Seat& seat, Vec3 held, Vec3 axis) {
    const Component& parent = seat.assembly.parts[seat.part.parent];
    const float size = seat.lump.box.longest_side();
    std::optional<Vec3> pin;
    for (const auto& [one, other] : {std::pair(&seat.part, &parent), std::pair(&parent, &seat.part)}) {
        for (const int shell : shells_touching(seat.workshop, *one, *other)) {
            const Disc disc = disc_of(seat.workshop.shells[shell].corners, axis);
            const float off = distance_from_line(disc.centre, held, axis);
            if (disc.roundness < 0.84F || disc.radius > 0.35F * size || off > disc.radius + 0.1F * size) continue;
            if (!pin || off < distance_from_line(*pin, held, axis)) pin = disc.centre;
        }
    }
    return pin;
}

/// A loader's arm lies along the body, and turns at the end of that stretch which is away from its tip.
Vec3 heel_of(const Seat& seat, Vec3 axis) {
    const Vec3 lever = moved_to(seat.lump.centre - seat.patch.centre, axis, 0), way = normalized(lever);
    const float end = bulk(seat.contact, way, 0.1F).low;
    std::vector<Spot> heel;
    std::ranges::copy_if(seat.contact, std::back_inserter(heel),
                         [&](const Spot& spot) { return dot(spot.point, way) <= end; });
    return spread_of(heel).centre;
}

/// Whether it, or what hangs from it, is held somewhere far from the pivot too, as a tube in a frame is.
bool is_braced(const Seat& seat, Vec3 pivot, Vec3 axis, float reach) {
    std::vector<int> side(seat.workshop.shells.size());  // 1 if it would swing, and -1 if it would stay.
    for (const Component& part : seat.assembly.parts) {
        const int own = hangs_from(seat.assembly, part, seat.part) ? 1 : -1;
        for (const int shell : part.shells) side[shell] = part.motion.target >= 0 ? 0 : own;
    }
    for (std::size_t k = 0; k < side.size(); ++k) {
        const Casting& shell = seat.workshop.shells[k];
        const auto braces = [&](const Touch& touch) {
            return side[k] * side[touch.shell] < 0 && touch.gap < gripping &&
                   distance_from_line(shell.spots[touch.spot].point, pivot, axis) > 0.6F * reach;
        };
        if (std::ranges::any_of(shell.touches, braces)) return true;
    }
    return false;
}

}  // namespace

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

std::optional<Guess> as_turret(const Seat& seat) {
    if (!seat.told && seat.is_scenery()) return {};
    const Box& own = seat.lump.box;
    const float height = own.size().y, seat_height = std::max(seat.patch.centre.y, own.low.y);
    std::vector<Vec3> foot;
    // A counterweight may hang as low as the foot, but stands on nothing.
    std::vector<int> bearing = shells_touching(seat.workshop, seat.part, seat.assembly.parts[seat.part.parent]);
    if (bearing.empty()) bearing = seat.part.shells;
    float sole = Box::far;
    for (const int shell : bearing) sole = std::min(sole, seat.workshop.shells[shell].box.low.y);
    for (const int shell : bearing) {
        std::ranges::copy_if(seat.workshop.shells[shell].corners, std::back_inserter(foot),
                             [&](Vec3 corner) { return corner.y < sole + 0.04F * height + 0.002F; });
    }
    const Disc base = disc_of(foot, upward), whole = disc_of(seat.load, upward);
    const bool stands =
        seat_height < own.low.y + 0.25F * height && seat.lump.centre.y > seat.patch.centre.y && !is_sidelong(seat);
    const bool round = base.roundness > 0.8F && base.radius > 0.1F * whole.radius;
    const Vec3 middle = seat.parent.box.centre();
    const bool central = distance_from_line(base.centre, middle, upward) < 0.25F * seat.parent.box.longest_side();
    const bool overhangs = whole.radius > 1.25F * base.radius && base.roundness > 0.5F && base.radius > 0.05F;
    const bool raised = own.low.y > middle.y - 0.1F * seat.parent.box.size().y;
    const bool squat = whole.width < 6 * whole.radius && whole.width > 0.22F * whole.radius;
    const bool perched = central && !seat.assembly.rolls && base.roundness > 0.45F && base.radius > 0.4F * whole.radius;
    // Whatever the shape of its foot, it may stand at the centre of a round table no larger than the foot.
    const auto is_turntable = [&](int shell) {
        const Disc table = disc_of(seat.workshop.shells[shell].corners, upward);
        return table.roundness > 0.84F && table.radius < 1.2F * base.radius && table.radius > 0.3F * base.radius &&
               distance_from_line(base.centre, table.centre, upward) < 0.2F * table.radius;
    };
    const bool mounted =
        seat.set_apart() && stands &&
        std::ranges::any_of(shells_touching(seat.workshop, seat.assembly.parts[seat.part.parent], seat.part),
                            is_turntable);
    if (!seat.told && !mounted &&
        !(stands && squat && ((round && (raised || central)) || (raised && (overhangs || perched))))) {
        return {};
    }
    // A barrel, a chimney or a crate would look the same if it were turned.
    const bool plain = seat.load.size() == seat.lump.corners.size() &&
                       distance_from_line(whole.centre, seat.lump.centre, upward) < 0.05F * whole.radius &&
                       maps_onto_itself(seat.lump, turn_about(whole.centre, upward, pi / 2), 0.12F * whole.radius);
    if (!seat.told && plain) return {};
    Vec3 pivot = base.centre;
    // A broad body on a small ring turns about the ring.
    if (!round && seat.contact.size() > 8 && seat.grip.widths[0] < 0.3F * base.radius &&
        seat.grip.widths[1] > 0.7F * seat.grip.widths[0]) {
        pivot = seat.grip.centre;
    }
    // An uneven foot near the axis of a round tower surely turns about that axis.
    const Disc tower = disc_of(seat.parent.corners, upward);
    if (!round && tower.roundness > 0.8F && distance_from_line(pivot, tower.centre, upward) < 0.3F * base.radius) {
        pivot = tower.centre;
    }
    return Guess{moved_to(pivot, upward, seat_height), {"hinge", upward, -180, 180}, round};
}

std::optional<Guess> as_arm(const Seat& seat) {
    const std::optional<Vec3> found = swing_axis(seat);
    if (!found && !seat.told) return {};
    const Vec3 axis = found.value_or(along_x);
    Vec3 held = seat.patch.centre;
    float reach = 0;
    for (const Vec3 point : seat.load) reach = std::max(reach, distance_from_line(point, held, axis));
    const float scatter = contact_scatter(seat, held, axis);
    const bool loose = scatter < 0.3F * reach && seat.patch.area < 0.6F * seat.lump.area;
    const bool stout = seat.lump.widths[2] > 0.004F && reach > (seat.assembly.rolls ? 0.12F : 0.1F);
    // What lies on the ground beside a building is scenery.
    const bool aloft = seat.lump.centre.y > seat.assembly.parts[seat.assembly.root].lump.box.low.y + 0.06F;
    // A spare wheel or a shield reaches no way in particular.
    const bool is_disc = disc_of(seat.load, seat.lump.axes[2]).roundness > 0.84F &&
                         distance_from_line(held, seat.lump.centre, seat.lump.axes[2]) < 0.5F * reach;
    if (!seat.told && (!loose || !stout || !aloft || is_disc || seat.is_scenery())) return {};
    if (!seat.told && !seat.set_apart() && is_braced(seat, held, axis, reach)) return {};
    if (seat.told && scatter > 0.15F * seat.lump.box.longest_side()) held = heel_of(seat, axis);
    const std::optional<Vec3> pin = pin_near(seat, held, axis);
    // A shell that stands bolt upright with no pin is a post, a chimney or a chair's back.
    const Vec3 lever = moved_to(seat.lump.centre - held, axis, 0);
    const bool erect = lever.y > 0.97F * length(lever) && seat.load.size() == seat.lump.corners.size();
    // So is a round one, even if the file keeps it apart.
    const bool column = disc_of(seat.lump.corners, upward).roundness > 0.84F;
    if (!seat.told && (!seat.set_apart() || column) && !pin && erect) return {};
    const Vec3 pivot = pin.value_or(held);
    return Guess{moved_to(pivot, axis, dot(seat.lump.centre, axis)), {"hinge", axis, -75, 75}};
}

}  // namespace sinew::machine
