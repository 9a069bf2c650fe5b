#include "mechanism/wheels.hpp"

#include <map>
#include <utility>

namespace sinew::machine {
namespace {

constexpr float round_enough = 0.84F;  // A hexagon passes, and a square does not.
constexpr float lifted = 0.05F;        // A wheel this far from the ground still stands on it.

/// The normal that the most area shares, of a sample.
Vec3 flattest_face(const Lump& shell) {
    const std::size_t step = 1 + shell.spots.size() / 64;
    Vec3 best = upward;
    int most = 0;
    for (std::size_t k = 0; k < shell.spots.size(); k += step) {
        int count = 0;
        for (std::size_t other = 0; other < shell.spots.size(); other += step) {
            count += std::abs(dot(shell.spots[k].normal, shell.spots[other].normal)) > 0.995F ? 1 : 0;
        }
        if (count > most) std::tie(most, best) = std::pair(count, shell.spots[k].normal);
    }
    return best;
}

/// The shell as a wheel, low in the model, if it could be one.
std::optional<Disc> standing_disc(const Workshop& workshop, const Casting& shell, bool alone) {
    constexpr float least_radius = 0.02F;
    const bool low =
        shell.box.low.y < workshop.box.low.y + lifted || shell.centre.y < std::max(0.0F, workshop.box.low.y + 0.2F);
    if (shell.stated >= 0 || !low || shell.area > 0.4F * workshop.area || shell.box.size().y < 2 * least_radius) {
        return {};
    }
    // What the file keeps `alone` may be rougher, though a square still fails.
    const float least_roundness = alone && shell.widths[2] < 0.7F * shell.widths[1] ? 0.78F : round_enough;
    std::optional<Disc> best;
    for (const Vec3 axis : {along_x, along_z, squared_up(shell.axes[2])}) {
        if (std::abs(axis.y) > 0.2F) continue;
        const Disc disc = disc_of(shell.corners, axis);
        // A ball is round every way, and is no wheel.
        if (best && std::min(best->roundness, disc.roundness) > 0.91F && std::abs(dot(axis, best->axis)) < 0.5F)
            return {};
        if (disc.roundness > (best ? best->roundness + 0.02F : least_roundness)) best = disc;
    }
    // A wheel that is steered or cambered looks round from nearby directions too, but is narrowest along its axle.
    for (const Vec3 axis : {squared_up(shell.axes[0]), squared_up(shell.axes[2]), squared_up(flattest_face(shell))}) {
        if (std::abs(axis.y) > 0.3F || (best && std::abs(dot(axis, best->axis)) < 0.8F)) continue;
        const Disc disc = disc_of(shell.corners, axis);
        if (disc.roundness > least_roundness && disc.width < (best ? 0.93F * best->width : 1.8F * disc.radius))
            best = disc;
    }
    return best;
}

/// The shells that could be wheels, and the groups of shells: a wheel may be built of planks, or its rim of segments.
std::vector<Disc> standing_discs(const Workshop& workshop) {
    std::map<int, std::vector<int>> groups;
    for (std::size_t k = 0; k < workshop.shells.size(); ++k) {
        if (workshop.shells[k].label >= 0) groups[workshop.shells[k].label].push_back(static_cast<int>(k));
    }
    std::vector<Disc> discs;
    for (const Casting& shell : workshop.shells) {
        const bool alone = shell.label >= 0 && groups[shell.label].size() == 1;
        if (const std::optional<Disc> disc = standing_disc(workshop, shell, alone)) discs.push_back(*disc);
    }
    for (const auto& [label, shells] : groups) {
        Box box;
        for (const int shell : shells) box.add(workshop.shells[shell].box);
        const auto is_known = [&](const Disc& disc) {
            return disc.radius > 0.4F * box.size().y && distance(disc.centre, box.centre()) < disc.radius;
        };
        if (shells.size() == 1 || box.size().y < 0.85F * box.longest_side() || std::ranges::any_of(discs, is_known))
            continue;
        const std::optional<Disc> disc = standing_disc(workshop, {joined(workshop, shells), label}, true);
        // On the model's middle, it is more likely a round door or a fan.
        if (disc && disc->width < 1.5F * disc->radius && std::abs(dot(disc->centre, disc->axis)) > disc->width)
            discs.push_back(*disc);
    }
    return discs;
}

bool encloses(const Disc& wheel, const Lump& shell) {
    const float hub = wheel.width / 2 + 0.35F * wheel.radius;
    return std::ranges::all_of(shell.corners, [&](Vec3 point) {
        return std::abs(dot(point - wheel.centre, wheel.axis)) < hub &&
               distance_from_line(point, wheel.centre, wheel.axis) < 1.08F * wheel.radius;
    });
}

/// The model's own left-to-right, for a wheel that may be turned a little.
Vec3 axle_way(Vec3 axis) {
    return std::abs(axis.x) > std::abs(axis.z) ? along_x : along_z;
}

/// A log or a barrel on the ground is round too, but has no twin across the model and does not lie on its middle.
bool carries(const Disc& wheel, std::span<const Disc> all) {
    const Vec3 across = axle_way(wheel.axis);
    const float side = dot(wheel.centre, across);
    if (std::abs(side) < 0.03F) return wheel.radius > 0.05F;
    return wheel.width < 3 * wheel.radius &&
           std::ranges::any_of(
               all,
               [&](const Disc& twin) {
                   const float other = dot(twin.centre, across);
                   // Scenery may put the vehicle off the model's middle, so slim twins need only be on either side of
                   // it.
                   const float lopsided = wheel.width < wheel.radius ? 0.8F : 0.4F;
                   return side * other < 0 && std::abs(side + other) < lopsided * std::abs(side - other) &&
                          distance_from_line(twin.centre, wheel.centre, across) < 0.2F * wheel.radius &&
                          std::abs(twin.radius - wheel.radius) < 0.1F * wheel.radius;
               });
}

/// A wheel whose twin is missing is still just like the others.
bool is_like(const Disc& wheel, const Disc& other) {
    return axle_way(wheel.axis) == axle_way(other.axis) &&
           std::abs(wheel.radius - other.radius) < 0.03F * other.radius &&
           std::abs(wheel.width - other.width) < 0.1F * other.width &&
           std::abs(wheel.centre.y - other.centre.y) < 0.1F * other.radius;
}

/// The tile, plinth or rail that it stands on, if any.
const Casting* floor_under(const Workshop& workshop, const Disc& wheel) {
    const Vec3 sole = wheel.centre - upward * wheel.radius;
    const auto found = std::ranges::find_if(workshop.shells, [&](const Casting& floor) {
        const Box& box = floor.box;
        return box.low.y < workshop.box.low.y + 2 * lifted && box.size().y < 0.3F * box.longest_side() &&
               box.longest_side() > std::max(4 * wheel.radius, 0.6F) &&
               std::abs(box.high.y - sole.y) < 0.3F * wheel.radius &&
               overlap(grown(box, 0.3F * wheel.radius), {sole, sole});
    });
    return found == workshop.shells.end() || wheel.width > 2 * wheel.radius ? nullptr : &*found;
}

/// Wheels may be clear of the ground, on a plinth or as a track's idlers, if they stand in a row with others.
/// Headlamps and tail lamps are such twins too, but their row is shorter than their axle.
bool is_in_row(const Disc& wheel, std::span<const Disc> carrying) {
    const Vec3 across = axle_way(wheel.axis);
    return std::abs(dot(wheel.centre, across)) > 0.03F && wheel.radius > 0.035F && wheel.width > 0.15F * wheel.radius &&
           std::ranges::any_of(carrying, [&](const Disc& other) {
               const Vec3 to = other.centre - wheel.centre;
               return axle_way(other.axis) == across && std::abs(dot(to, across)) < wheel.width / 2 &&
                      length(to) > std::max(wheel.radius + other.radius, 2 * std::abs(dot(wheel.centre, across))) &&
                      std::abs(to.y) < 0.6F * length(to) && std::abs(other.radius - wheel.radius) < 0.3F * wheel.radius;
           });
}

}  // namespace

std::vector<Component> road_wheels(const Workshop& workshop) {
    const std::vector<Disc> discs = standing_discs(workshop);
    std::vector<Disc> carrying;
    std::ranges::copy_if(discs, std::back_inserter(carrying), [&](const Disc& disc) { return carries(disc, discs); });
    const std::vector<Disc> paired = carrying;
    std::ranges::copy_if(discs, std::back_inserter(carrying), [&](const Disc& disc) {
        return !carries(disc, discs) &&
               std::ranges::any_of(paired, [&](const Disc& other) { return is_like(disc, other); });
    });
    // A tyre before its hub, and either before an axle.
    std::vector<std::pair<float, std::size_t>> order;
    for (std::size_t k = 0; k < carrying.size(); ++k) {
        const Disc& disc = carrying[k];
        const bool grounded = disc.centre.y - disc.radius < workshop.box.low.y + lifted;
        const bool sided = std::abs(dot(disc.centre, axle_way(disc.axis))) > 0.03F;
        if (grounded || is_in_row(disc, carrying) || (sided && floor_under(workshop, disc) != nullptr))
            order.emplace_back(-disc.radius, k);
    }
    std::ranges::sort(order);
    std::vector<Component> wheels;
    std::vector<bool> taken(workshop.shells.size());
    for (const auto& entry : order) {
        const Disc& disc = carrying[entry.second];
        const bool is_axle = disc.width > 3 * disc.radius && !wheels.empty() && disc.radius < -0.7F * order[0].first;
        Component wheel{.role = "wheel", .pivot = disc.centre, .motion = {"wheel", disc.axis}, .sure = true};
        for (std::size_t k = 0; k < taken.size() && !is_axle; ++k) {
            if (taken[k] || workshop.shells[k].stated >= 0 || !encloses(disc, workshop.shells[k])) continue;
            taken[k] = true;
            wheel.shells.push_back(static_cast<int>(k));
        }
        if (!wheel.shells.empty()) wheels.push_back(std::move(wheel));
    }
    // Something must be left for them to carry.
    return std::ranges::count(taken, false) > 0 ? wheels : std::vector<Component>();
}

void add_steering(const Workshop& workshop, std::vector<Component>& parts) {
    constexpr float lock = 35;  // Degrees.
    std::vector<int> wheels;
    for (std::size_t k = 0; k < parts.size(); ++k) {
        if (parts[k].role == "wheel" && parts[k].stated < 0) wheels.push_back(static_cast<int>(k));
    }
    if (wheels.size() < 3 || wheels.size() > 8) return;
    // Wheels in a track do not steer. It is narrow, and runs round several.
    for (const Component& part : parts) {
        const auto runs_in = [&](int k) {
            const Box &track = part.lump.box, &wheel = parts[k].lump.box;
            const Vec3 axle = axle_way(parts[k].motion.axis);
            return overlap(track, {parts[k].pivot, parts[k].pivot}) && track.low.y < wheel.low.y &&
                   dot(track.size(), axle) < 0.4F * track.longest_side();
        };
        if (std::ranges::count_if(wheels, runs_in) > 2) return;
    }
    // Nor do wheels on rails.
    const auto on_rail = [&](int k) {
        const Disc wheel = disc_of(parts[k].lump.corners, parts[k].motion.axis);
        const Casting* floor = floor_under(workshop, wheel);
        return floor != nullptr && dot(floor->box.size(), axle_way(wheel.axis)) < 2 * wheel.radius;
    };
    if (std::ranges::all_of(wheels, on_rail)) return;
    const Vec3 across = axle_way(parts[wheels[0]].motion.axis), ahead = across == along_x ? along_z : along_x;
    Interval base;
    for (const int k : wheels) {
        base = {std::min(base.low, dot(parts[k].pivot, ahead)), std::max(base.high, dot(parts[k].pivot, ahead))};
    }
    if (base.size() < 0.1F) return;
    int first = -1;
    for (const int k : wheels) {
        const Vec3 size = parts[k].lump.box.size();
        if (dot(parts[k].pivot, ahead) < base.high - 0.03F || dot(size, across) > 1.5F * size.y) continue;
        const int parent = std::exchange(parts[k].parent, static_cast<int>(parts.size()));
        parts.push_back({.role = "steer",
                         .parent = parent,
                         .pivot = parts[k].pivot,
                         .motion = {"hinge", upward, -lock, lock, first},
                         .sure = true});
        if (first < 0) first = parts[k].parent;
    }
}

void mesh_gears(std::vector<Component>& parts) {
    std::vector<int> reached, waiting;
    for (std::size_t k = 0; k < parts.size(); ++k) {
        if (parts[k].role == "rotor") waiting.push_back(static_cast<int>(k));
    }
    const auto disc = [&](int k) { return disc_of(parts[k].lump.corners, parts[k].motion.axis); };
    for (std::size_t next = 0; !waiting.empty(); ++next) {
        if (next == reached.size()) {
            reached.push_back(waiting.front());
            waiting.erase(waiting.begin());
        }
        const Disc a = disc(reached[next]);
        for (const int k : std::vector(waiting)) {
            const Disc b = disc(k);
            const float cosine = dot(a.axis, b.axis), apart = distance_from_line(b.centre, a.centre, a.axis);
            if (std::abs(cosine) < 0.99F || std::min(a.roundness, b.roundness) < round_enough ||
                std::abs(dot(b.centre - a.centre, a.axis)) > (a.width + b.width) / 2 ||
                apart > a.radius + b.radius + touching / 2 || apart < 0.75F * (a.radius + b.radius)) {
                continue;
            }
            // Teeth overlap equally on either side of the circles that roll on each other.
            const float tooth = (a.radius + b.radius - apart) / 2;
            parts[k].motion.driver = reached[next];
            parts[k].motion.ratio = std::copysign((a.radius - tooth) / (b.radius - tooth), -cosine);
            reached.push_back(k);
            std::erase(waiting, k);
        }
    }
}

}  // namespace sinew::machine
