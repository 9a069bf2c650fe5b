// Parts that spin, other than road wheels.
#include "mechanism/rotors.hpp"

#include "core/rotation.hpp"
#include "mechanism/seat.hpp"

namespace sinew::machine {
namespace {

constexpr std::size_t most_blades = 12;

bool repeats(const Lump& lump, Vec3 axis, float times, float reach) {
    return maps_onto_itself(lump, turn_about(lump.centre, axis, 2 * pi / times), reach);
}

std::array<Vec3, 5> spin_axes(const Lump& lump) {
    // The lesser axes of two blades follow their pitch, and not their shaft.
    const Vec3 thinnest = lump.axes[2];
    const Vec3 nearest =
        std::ranges::max({along_x, upward, along_z}, {}, [&](Vec3 way) { return std::abs(dot(way, thinnest)); });
    const bool slender = lump.widths[0] > 2.5F * lump.widths[1] && std::abs(dot(nearest, lump.axes[0])) < 0.05F &&
                         std::abs(dot(nearest, thinnest)) > 0.97F;
    return {slender ? nearest : squared_up(thinnest), along_z, along_x, upward, squared_up(lump.axes[1])};
}

/// A plank is alike after half a turn too, so two blades must be long, flat to their axis and held by little. And a
/// seesaw tilts.
bool is_two_bladed(const Seat& seat, Vec3 axis) {
    const Lump& lump = seat.lump;
    const Vec3 chord = normalized(cross(axis, lump.axes[0]));
    const bool flat = bulk(lump.spots, axis, 0.1F).size() < 1.5F * bulk(lump.spots, chord, 0.1F).size();
    const bool slight = lump.widths[2] < 0.5F * lump.widths[1] && seat.patch.area < 0.4F * lump.area;
    const bool square = std::abs(axis.y) < 0.05F || axis == upward;
    return lump.widths[0] > 2.5F * lump.widths[1] && square && flat && (slight || seat.set_apart());
}

/// Most of its surface would push air along the axis.
bool is_pitched(const Lump& lump, Vec3 axis) {
    float thrust = 0;
    for (const Spot& spot : lump.spots) {
        thrust +=
            spot.area * dot(spot.normal, axis) * dot(spot.normal, normalized(cross(axis, spot.point - lump.centre)));
    }
    return std::abs(thrust) > 0.1F * lump.area;
}

/// `blades` with the small shells at their hub, unless anything else holds them farther out.
std::optional<Component> with_hub(const Workshop& workshop, const std::vector<int>& blades,
                                  const std::vector<bool>& taken) {
    const Lump lump = joined(workshop, blades);
    const std::optional<Vec3> axis = blade_axis(lump, 3);
    if (!axis || lump.box.longest_side() < 0.1F) return {};
    // A chair's feet stand round an axis too, but are no thinner than they are wide.
    const Lump& blade = workshop.shells[blades[0]];
    if (blade.widths[2] > 0.5F * blade.widths[1]) return {};
    const float radius = disc_of(lump.corners, *axis).radius;
    Component rotor{.shells = blades, .role = "rotor", .pivot = lump.centre, .motion = {"wheel", *axis}, .sure = true};
    for (const int shell : blades) {
        for (const Touch& touch : workshop.shells[shell].touches) {
            if (touch.gap > gripping || std::ranges::count(rotor.shells, touch.shell) > 0) continue;
            const Vec3 at = workshop.shells[shell].spots[touch.spot].point;
            if (distance_from_line(at, lump.centre, *axis) > 0.35F * radius) return {};
            const Casting& other = workshop.shells[touch.shell];
            const Disc hub = disc_of(other.corners, *axis);
            if (!taken[touch.shell] && other.stated < 0 && hub.radius < 0.35F * radius && hub.width < 3 * hub.radius &&
                distance(hub.centre, lump.centre) < 0.5F * std::max(hub.width, hub.radius)) {
                rotor.shells.push_back(touch.shell);
            }
        }
    }
    return rotor;
}

}  // namespace

std::optional<Vec3> blade_axis(const Lump& lump, int fewest) {
    for (const Vec3 axis : spin_axes(lump)) {
        const float radius = disc_of(lump.corners, axis).radius;
        // The two faces of a disc have 2πr², and those of a square 1.27πr².
        if (lump.area > 1.2F * pi * radius * radius || bulk(lump.spots, axis, 0.05F).size() > 0.5F * radius) continue;
        for (const int blades : {3, 4, 5, 7, 2}) {
            if (blades >= fewest && repeats(lump, axis, static_cast<float>(blades), 0.06F * radius)) return axis;
        }
    }
    return {};
}

bool is_at_hub(const Lump& lump, Vec3 axis, const Spread& grip) {
    const float radius = disc_of(lump.corners, axis).radius;
    // A shaft may be held all along its length.
    const float breadth = grip.widths[std::abs(dot(grip.axes[0], axis)) > 0.9F ? 1 : 0];
    return distance_from_line(grip.centre, lump.centre, axis) < 0.3F * radius && breadth < 0.22F * radius;
}

std::vector<Component> loose_blades(const Workshop& workshop, std::vector<bool> taken) {
    const std::vector<Casting>& shells = workshop.shells;
    std::vector<Component> rotors;
    // Shells are in order of area, so equal ones are neighbours.
    for (std::size_t first = 0, end = 0; first < shells.size(); first = end) {
        std::vector<int> equal;
        for (; end < shells.size() && shells[end].area >= 0.995F * shells[first].area; ++end) {
            if (!taken[end] && shells[end].label < 0 && shells[end].stated < 0) equal.push_back(static_cast<int>(end));
        }
        if (equal.size() < 3 || equal.size() > most_blades) continue;
        std::optional<Component> rotor = with_hub(workshop, equal, taken);
        if (!rotor) continue;
        for (const int shell : rotor->shells) taken[shell] = true;
        rotors.push_back(std::move(*rotor));
    }
    return std::ranges::count(taken, false) > 0 ? rotors : std::vector<Component>();
}

bool are_blades(const Workshop& workshop, std::span<const int> shells) {
    if (shells.size() < 2 || shells.size() > most_blades) return false;
    Vec3 hub;
    for (const int shell : shells) hub += workshop.shells[shell].centre / static_cast<float>(shells.size());
    const auto points_out = [&](int shell) {
        const Lump& blade = workshop.shells[shell];
        const float size = extent(blade.corners, blade.axes[0]).size(), off = distance(blade.centre, hub);
        return blade.area > 0.9F * workshop.shells[shells[0]].area && blade.widths[1] < 0.6F * blade.widths[0] &&
               off > 0.3F * size && off < 0.9F * size &&
               distance_from_line(hub, blade.centre, blade.axes[0]) < 0.2F * size;
    };
    return std::ranges::all_of(shells, points_out) && blade_axis(joined(workshop, shells), 2);
}

void find_hands(const Workshop& workshop, std::span<Component> parts) {
    for (Component& part : parts) {
        const Casting& hand = workshop.shells[part.shells[0]];
        const Vec3 axis = squared_up(hand.axes[2]);
        const float size = extent(hand.corners, hand.axes[0]).size();
        if (hand.label < 0 || part.stated >= 0 || &part == parts.data() || part.shells.size() > 3 || size < 0.04F ||
            std::abs(axis.y) > 0.1F || hand.widths[1] > 0.4F * hand.widths[0] ||
            part.lump.box.longest_side() > 1.5F * size) {
            continue;
        }
        for (const Casting& shell : workshop.shells) {
            if (shell.area < 3 * size * size || !overlap(grown(shell.box, 0.2F * size), hand.box)) continue;
            const Disc dial = disc_of(shell.corners, axis);
            const Vec3 pivot = moved_to(dial.centre, axis, dot(hand.centre, axis));
            const float off = distance(pivot, hand.centre);
            if (dial.roundness > 0.84F && dial.radius < 3 * size && off > 0.2F * size && off < 0.6F * size &&
                distance_from_line(pivot, hand.centre, hand.axes[0]) < 0.1F * size &&
                std::abs(dot(hand.centre - dial.centre, axis)) > 0.3F * dial.width) {
                std::tie(part.role, part.pivot, part.sure) = std::tuple("hand", pivot, true);
                part.motion = {"wheel", axis};
            }
        }
    }
}

std::optional<Guess> as_rotor(const Seat& seat) {
    const Lump& lump = seat.lump;
    for (const Vec3 axis : spin_axes(lump)) {
        const Disc disc = disc_of(lump.corners, axis);
        if (bulk(lump.spots, axis, 0.05F).size() > (seat.told ? 3 : 0.9F) * disc.radius) continue;
        // The parent holds it near the axis, or all round it.
        const bool at_hub = is_at_hub(lump, axis, seat.grip);
        const bool round = disc.roundness > 0.84F, upright = std::abs(axis.y) < 0.1F;
        // Blades may brush a housing or a wall too, or hang clear of everything.
        const auto is_central = [&](const Spot& spot) {
            return distance_from_line(spot.point, lump.centre, axis) < 0.3F * disc.radius;
        };
        const bool clear = seat.set_apart() && seat.grip.area < 0.3F * lump.area &&
                           (seat.contact.size() == 1 || std::ranges::any_of(seat.contact, is_central));
        if (!seat.told && !at_hub && !(clear && (is_pitched(lump, axis) || blade_axis(lump, 3) == axis))) {
            if (!round || !upright || seat.assembly.rolls) continue;
            // A round thing with a handle at its rim is a door.
            if (std::abs(handle_place(lump, axis, cross(upward, axis), upward).first) > 0.6F) continue;
        }
        for (const float blades : {3, 4, 5, 7, 2}) {
            if (blades == 2 && !round && !seat.told && !is_two_bladed(seat, axis)) continue;
            if (!repeats(lump, axis, blades, (round ? 0.1F : 0.06F) * disc.radius)) continue;
            return Guess{round ? disc.centre : lump.centre, {"wheel", axis}, round || blades > 2};
        }
    }
    if (!seat.told) return {};
    return Guess{lump.centre, {"wheel", squared_up(lump.axes[2])}, true};
}

std::optional<Guess> as_flywheel(const Seat& seat) {
    const Casting& main = seat.workshop.shells[seat.part.shells[0]];
    const Disc disc = disc_of(main.corners, squared_up(main.axes[2]));
    // A door with a handle is held at its rim or all over, and an arm reaches far beyond its boss.
    const bool compact = disc_of(seat.load, disc.axis).radius < 1.4F * disc.radius;
    if (disc.roundness < 0.84F || disc.width > disc.radius || main.area < 0.5F * seat.lump.area || !compact ||
        std::abs(disc.axis.y) > 0.1F || seat.assembly.rolls ||
        distance_from_line(seat.grip.centre, disc.centre, disc.axis) > 0.4F * disc.radius ||
        seat.grip.area > 0.2F * main.area || seat.grip.widths[1] > 0.3F * disc.radius) {
        return {};
    }
    return Guess{disc.centre, {"wheel", disc.axis}, true};
}

std::optional<Guess> as_windlass(const Seat& seat) {
    const Vec3 axis = squared_up(seat.grip.axes[0]);
    const Disc drum = disc_of(seat.workshop.shells[seat.part.shells[0]].corners, axis);
    const bool by_ends = seat.grip.widths[0] > seat.lump.widths[0] && seat.grip.widths[0] > 4 * seat.grip.widths[1];
    const bool cranked = std::ranges::any_of(seat.lump.corners, [&](Vec3 corner) {
        return distance_from_line(corner, drum.centre, axis) > 1.5F * drum.radius;
    });
    if (std::abs(axis.y) > 0.1F || drum.roundness < 0.84F || !by_ends || !cranked || seat.assembly.rolls ||
        distance_from_line(seat.grip.centre, drum.centre, axis) > drum.radius) {
        return {};
    }
    return Guess{drum.centre, {"wheel", axis}, true};
}

}  // namespace sinew::machine
