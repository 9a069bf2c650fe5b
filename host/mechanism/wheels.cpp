#include "mechanism/wheels.hpp"

#include <functional>
#include <map>
#include <utility>

namespace sinew::mechanism {
namespace {

constexpr float min_wheel_roundness = 0.84F;  // A hexagon passes, and a square does not.
constexpr float ground_tolerance = 0.05F;     // A wheel this far above the ground still counts as on it.

/// The most common normal, from a subsample.
Vec3 flattest_face(const RigidShape& shell) {
    const std::size_t step = 1 + shell.samples.size() / 64;
    Vec3 best = y_axis;
    int best_count = 0;
    for (std::size_t k = 0; k < shell.samples.size(); k += step) {
        int count = 0;
        for (std::size_t other = 0; other < shell.samples.size(); other += step) {
            count += std::abs(dot(shell.samples[k].normal, shell.samples[other].normal)) > 0.995F ? 1 : 0;
        }
        if (count > best_count) std::tie(best_count, best) = std::pair(count, shell.samples[k].normal);
    }
    return best;
}

/// The shell's disc, if it is round and low enough to be a wheel.
std::optional<Disc> wheel_candidate(const ShellSet& model, const RigidShell& shell, bool alone) {
    constexpr float min_radius = 0.02F;
    const bool low =
        shell.box.low.y < model.box.low.y + ground_tolerance || shell.centre.y < std::max(0.0F, model.box.low.y + 0.2F);
    if (shell.stated >= 0 || !low || shell.area > 0.4F * model.area || shell.box.size().y < 2 * min_radius) {
        return {};
    }
    // A shell that is `alone` in its object may be less round, though a square still fails.
    const float min_roundness = alone && shell.widths[2] < 0.7F * shell.widths[1] ? 0.78F : min_wheel_roundness;
    std::optional<Disc> best;
    for (const Vec3 axis : {x_axis, z_axis, snap_to_axis(shell.axes[2])}) {
        if (std::abs(axis.y) > 0.2F) continue;
        const Disc disc = bounding_disc(shell.corners, axis);
        // A sphere is round along every axis, and is not a wheel.
        if (best && std::min(best->roundness, disc.roundness) > 0.91F && std::abs(dot(axis, best->axis)) < 0.5F)
            return {};
        if (disc.roundness > (best ? best->roundness + 0.02F : min_roundness)) best = disc;
    }
    // A wheel that is steered or cambered looks round from nearby directions too, but is narrowest along its axle.
    for (const Vec3 axis :
         {snap_to_axis(shell.axes[0]), snap_to_axis(shell.axes[2]), snap_to_axis(flattest_face(shell))}) {
        if (std::abs(axis.y) > 0.3F || (best && std::abs(dot(axis, best->axis)) < 0.8F)) continue;
        const Disc disc = bounding_disc(shell.corners, axis);
        if (disc.roundness > min_roundness && disc.width < (best ? 0.93F * best->width : 1.8F * disc.radius))
            best = disc;
    }
    return best;
}

/// The shells that could be wheels, and the groups of shells: a wheel may be built of planks, or its rim of segments.
std::vector<Disc> wheel_candidates(const ShellSet& model) {
    std::map<int, std::vector<int>> groups;
    for (std::size_t k = 0; k < model.shells.size(); ++k) {
        if (model.shells[k].label >= 0) groups[model.shells[k].label].push_back(static_cast<int>(k));
    }
    std::vector<Disc> discs;
    for (const RigidShell& shell : model.shells) {
        const bool alone = shell.label >= 0 && groups[shell.label].size() == 1;
        if (const std::optional<Disc> disc = wheel_candidate(model, shell, alone)) discs.push_back(*disc);
    }
    for (const auto& [label, shells] : groups) {
        Box box;
        for (const int shell : shells) box.add(model.shells[shell].box);
        const auto is_known = [&](const Disc& disc) {
            return disc.radius > 0.4F * box.size().y && distance(disc.centre, box.centre()) < disc.radius;
        };
        if (shells.size() == 1 || box.size().y < 0.85F * box.longest_side() || std::ranges::any_of(discs, is_known))
            continue;
        const std::optional<Disc> disc = wheel_candidate(model, {merge_shells(model, shells), label}, true);
        // On the model's middle, it is more likely a round door or a fan.
        if (disc && disc->width < 1.5F * disc->radius && std::abs(dot(disc->centre, disc->axis)) > disc->width)
            discs.push_back(*disc);
    }
    return discs;
}

bool encloses(const Disc& wheel, const RigidShape& shell) {
    const float hub = wheel.width / 2 + 0.35F * wheel.radius;
    return std::ranges::all_of(shell.corners, [&](Vec3 point) {
        return std::abs(dot(point - wheel.centre, wheel.axis)) < hub &&
               distance_from_line(point, wheel.centre, wheel.axis) < 1.08F * wheel.radius;
    });
}

/// The coordinate axis nearest to the axle of a wheel that may be steered.
Vec3 axle_direction(Vec3 axis) {
    return std::abs(axis.x) > std::abs(axis.z) ? x_axis : z_axis;
}

/// A road wheel is on the centre line or has a match on the opposite side, unlike a log or a barrel on the ground.
bool is_road_wheel(const Disc& wheel, std::span<const Disc> all) {
    const Vec3 across = axle_direction(wheel.axis);
    const float side = dot(wheel.centre, across);
    if (std::abs(side) < 0.03F) return wheel.radius > 0.05F;
    return wheel.width < 3 * wheel.radius &&
           std::ranges::any_of(
               all,
               [&](const Disc& opposite) {
                   const float other = dot(opposite.centre, across);
                   // Scenery may shift the vehicle off centre, so narrow wheels get a wider tolerance.
                   const float max_asymmetry = wheel.width < wheel.radius ? 0.8F : 0.4F;
                   return side * other < 0 && std::abs(side + other) < max_asymmetry * std::abs(side - other) &&
                          distance_from_line(opposite.centre, wheel.centre, across) < 0.2F * wheel.radius &&
                          std::abs(opposite.radius - wheel.radius) < 0.1F * wheel.radius;
               });
}

/// A wheel without an opposite match is accepted if it matches the other wheels.
bool is_same_size(const Disc& wheel, const Disc& other) {
    return axle_direction(wheel.axis) == axle_direction(other.axis) &&
           std::abs(wheel.radius - other.radius) < 0.03F * other.radius &&
           std::abs(wheel.width - other.width) < 0.1F * other.width &&
           std::abs(wheel.centre.y - other.centre.y) < 0.1F * other.radius;
}

/// The tile, plinth or rail that it stands on, if any.
const RigidShell* floor_under(const ShellSet& model, const Disc& wheel) {
    const Vec3 bottom = wheel.centre - y_axis * wheel.radius;
    const auto found = std::ranges::find_if(model.shells, [&](const RigidShell& floor) {
        const Box& box = floor.box;
        return box.low.y < model.box.low.y + 2 * ground_tolerance && box.size().y < 0.3F * box.longest_side() &&
               box.longest_side() > std::max(4 * wheel.radius, 0.6F) &&
               std::abs(box.high.y - bottom.y) < 0.3F * wheel.radius &&
               box.expanded(0.3F * wheel.radius).contains(bottom);
    });
    return found == model.shells.end() || wheel.width > 2 * wheel.radius ? nullptr : &*found;
}

/// Wheels off the ground, on a plinth or as a track's idlers, are accepted if they form a row. Lamps also come in
/// pairs, but their row is shorter than their axle.
bool is_in_row(const Disc& wheel, std::span<const Disc> supporting) {
    const Vec3 across = axle_direction(wheel.axis);
    return std::abs(dot(wheel.centre, across)) > 0.03F && wheel.radius > 0.035F && wheel.width > 0.15F * wheel.radius &&
           std::ranges::any_of(supporting, [&](const Disc& other) {
               const Vec3 to = other.centre - wheel.centre;
               return axle_direction(other.axis) == across && std::abs(dot(to, across)) < wheel.width / 2 &&
                      length(to) > std::max(wheel.radius + other.radius, 2 * std::abs(dot(wheel.centre, across))) &&
                      std::abs(to.y) < 0.6F * length(to) && std::abs(other.radius - wheel.radius) < 0.3F * wheel.radius;
           });
}

}  // namespace

std::vector<MachinePart> road_wheels(const ShellSet& model) {
    const std::vector<Disc> discs = wheel_candidates(model);
    std::vector<Disc> supporting;
    std::ranges::copy_if(discs, std::back_inserter(supporting),
                         [&](const Disc& disc) { return is_road_wheel(disc, discs); });
    const std::vector<Disc> paired = supporting;
    std::ranges::copy_if(discs, std::back_inserter(supporting), [&](const Disc& disc) {
        return !is_road_wheel(disc, discs) &&
               std::ranges::any_of(paired, [&](const Disc& other) { return is_same_size(disc, other); });
    });
    // A tyre before its hub, and either before an axle.
    std::vector<Disc> order;
    for (const Disc& disc : supporting) {
        const bool grounded = disc.centre.y - disc.radius < model.box.low.y + ground_tolerance;
        const bool sided = std::abs(dot(disc.centre, axle_direction(disc.axis))) > 0.03F;
        if (grounded || is_in_row(disc, supporting) || (sided && floor_under(model, disc) != nullptr))
            order.push_back(disc);
    }
    std::ranges::stable_sort(order, std::greater(), &Disc::radius);
    std::vector<MachinePart> wheels;
    std::vector<bool> assigned(model.shells.size());
    for (const Disc& disc : order) {
        const bool is_axle = disc.width > 3 * disc.radius && !wheels.empty() && disc.radius < 0.7F * order[0].radius;
        MachinePart wheel{
            .role = PartRole::wheel, .pivot = disc.centre, .motion = {"wheel", disc.axis}, .confident = true};
        for (std::size_t k = 0; k < assigned.size() && !is_axle; ++k) {
            if (assigned[k] || model.shells[k].stated >= 0 || !encloses(disc, model.shells[k])) continue;
            assigned[k] = true;
            wheel.shells.push_back(static_cast<int>(k));
        }
        if (!wheel.shells.empty()) wheels.push_back(std::move(wheel));
    }
    // At least one shell must remain for the body.
    return std::ranges::count(assigned, false) > 0 ? wheels : std::vector<MachinePart>();
}

void add_steering(const ShellSet& model, std::vector<MachinePart>& parts) {
    constexpr float max_steering_angle = 35;  // Degrees.
    std::vector<int> wheels;
    for (std::size_t k = 0; k < parts.size(); ++k) {
        if (parts[k].role == PartRole::wheel && parts[k].stated < 0) wheels.push_back(static_cast<int>(k));
    }
    if (wheels.size() < 3 || wheels.size() > 8) return;
    // Wheels in a track, which is narrow and encloses several of them, do not steer.
    for (const MachinePart& part : parts) {
        const auto runs_in = [&](int k) {
            const Box &track = part.shape.box, &wheel = parts[k].shape.box;
            const Vec3 axle = axle_direction(parts[k].motion.axis);
            return track.contains(parts[k].pivot) && track.low.y < wheel.low.y &&
                   dot(track.size(), axle) < 0.4F * track.longest_side();
        };
        if (std::ranges::count_if(wheels, runs_in) > 2) return;
    }
    // Nor do wheels on rails.
    const auto on_rail = [&](int k) {
        const Disc wheel = bounding_disc(parts[k].shape.corners, parts[k].motion.axis);
        const RigidShell* floor = floor_under(model, wheel);
        return floor != nullptr && dot(floor->box.size(), axle_direction(wheel.axis)) < 2 * wheel.radius;
    };
    if (std::ranges::all_of(wheels, on_rail)) return;
    const Vec3 across = axle_direction(parts[wheels[0]].motion.axis), forward = across == x_axis ? z_axis : x_axis;
    Interval wheelbase;
    for (const int k : wheels) wheelbase.add(dot(parts[k].pivot, forward));
    if (wheelbase.size() < 0.1F) return;
    int first = -1;
    for (const int k : wheels) {
        const Vec3 size = parts[k].shape.box.size();
        if (dot(parts[k].pivot, forward) < wheelbase.high - 0.03F || dot(size, across) > 1.5F * size.y) continue;
        const int parent = std::exchange(parts[k].parent, static_cast<int>(parts.size()));
        parts.push_back({.role = PartRole::steer,
                         .parent = parent,
                         .pivot = parts[k].pivot,
                         .motion = {"hinge", y_axis, -max_steering_angle, max_steering_angle, first},
                         .confident = true});
        if (first < 0) first = parts[k].parent;
    }
}

void mesh_gears(std::vector<MachinePart>& parts) {
    std::vector<int> reached, pending;
    for (std::size_t k = 0; k < parts.size(); ++k) {
        if (parts[k].role == PartRole::rotor) pending.push_back(static_cast<int>(k));
    }
    const auto disc = [&](int k) { return bounding_disc(parts[k].shape.corners, parts[k].motion.axis); };
    for (std::size_t next = 0; !pending.empty(); ++next) {
        if (next == reached.size()) {
            reached.push_back(pending.front());
            pending.erase(pending.begin());
        }
        const Disc a = disc(reached[next]);
        for (const int k : std::vector(pending)) {
            const Disc b = disc(k);
            const float cosine = dot(a.axis, b.axis), apart = distance_from_line(b.centre, a.centre, a.axis);
            if (std::abs(cosine) < 0.99F || std::min(a.roundness, b.roundness) < min_wheel_roundness ||
                std::abs(dot(b.centre - a.centre, a.axis)) > (a.width + b.width) / 2 ||
                apart > a.radius + b.radius + contact_distance / 2 || apart < 0.75F * (a.radius + b.radius)) {
                continue;
            }
            // Teeth overlap equally on both sides of the pitch circles.
            const float tooth = (a.radius + b.radius - apart) / 2;
            parts[k].motion.driver = reached[next];
            parts[k].motion.ratio = std::copysign((a.radius - tooth) / (b.radius - tooth), -cosine);
            reached.push_back(k);
            std::erase(pending, k);
        }
    }
}

}  // namespace sinew::mechanism
