// Parts that spin, other than road wheels.
#include "mechanism/rotors.hpp"

#include "core/rotation.hpp"
#include "mechanism/joint_contact.hpp"

namespace sinew::mechanism {
namespace {

constexpr std::size_t max_blades = 12;

bool has_rotational_symmetry(const RigidShape& shape, Vec3 axis, float order, float tolerance) {
    return is_invariant(shape, rotation_about_point(rotation_about(axis, 2 * pi / order), shape.centre), tolerance);
}

std::array<Vec3, 5> spin_axes(const RigidShape& shape) {
    // The minor principal axes of two blades follow their pitch, not their shaft.
    const Vec3 thinnest = shape.axes[2];
    const Vec3 nearest = std::ranges::max({x_axis, y_axis, z_axis}, {},
                                          [&](Vec3 direction) { return std::abs(dot(direction, thinnest)); });
    const bool slender = shape.widths[0] > 2.5F * shape.widths[1] && std::abs(dot(nearest, shape.axes[0])) < 0.05F &&
                         std::abs(dot(nearest, thinnest)) > 0.97F;
    return {slender ? nearest : snap_to_axis(thinnest), z_axis, x_axis, y_axis, snap_to_axis(shape.axes[1])};
}

/// A plank or a seesaw also has twofold symmetry, so two blades must be long, thin along an axis that is horizontal or
/// vertical, and have a small contact.
bool is_two_bladed(const JointContact& joint, Vec3 axis) {
    const RigidShape& shape = joint.shape;
    const Vec3 chord = normalized(cross(axis, shape.axes[0]));
    const bool flat =
        trimmed_extent(shape.samples, axis, 0.1F).size() < 1.5F * trimmed_extent(shape.samples, chord, 0.1F).size();
    const bool thin = shape.widths[2] < 0.5F * shape.widths[1] && joint.patch.area < 0.4F * shape.area;
    const bool axis_aligned = std::abs(axis.y) < 0.05F || axis == y_axis;
    return shape.widths[0] > 2.5F * shape.widths[1] && axis_aligned && flat && (thin || joint.is_separate_object());
}

/// Most of its surface would push air along the axis.
bool is_pitched(const RigidShape& shape, Vec3 axis) {
    float thrust = 0;
    for (const AreaSample& sample : shape.samples) {
        thrust += sample.area * dot(sample.normal, axis) *
                  dot(sample.normal, normalized(cross(axis, sample.point - shape.centre)));
    }
    return std::abs(thrust) > 0.1F * shape.area;
}

/// `blades` and the small shells at their hub; nothing if another shell touches them farther out.
std::optional<MachinePart> with_hub(const ShellSet& model, const std::vector<int>& blades,
                                    const std::vector<bool>& assigned) {
    const RigidShape shape = merge_shells(model, blades);
    const std::optional<Vec3> axis = blade_axis(shape, 3);
    if (!axis || shape.box.longest_side() < 0.1F) return {};
    // A chair's feet also surround an axis, but are not flat.
    const RigidShape& blade = model.shells[blades[0]];
    if (blade.widths[2] > 0.5F * blade.widths[1]) return {};
    const float radius = bounding_disc(shape.corners, *axis).radius;
    MachinePart rotor{.shells = blades,
                      .role = PartRole::rotor,
                      .pivot = shape.centre,
                      .motion = {"wheel", *axis},
                      .confident = true};
    for (const int shell : blades) {
        for (const ShellContact& contact_point : model.shells[shell].contacts) {
            if (contact_point.gap > tight_distance || std::ranges::count(rotor.shells, contact_point.shell) > 0)
                continue;
            const Vec3 at = model.shells[shell].samples[contact_point.sample].point;
            if (distance_from_line(at, shape.centre, *axis) > 0.35F * radius) return {};
            const RigidShell& other = model.shells[contact_point.shell];
            const Disc hub = bounding_disc(other.corners, *axis);
            if (!assigned[contact_point.shell] && other.stated < 0 && hub.radius < 0.35F * radius &&
                hub.width < 3 * hub.radius &&
                distance(hub.centre, shape.centre) < 0.5F * std::max(hub.width, hub.radius)) {
                rotor.shells.push_back(contact_point.shell);
            }
        }
    }
    return rotor;
}

}  // namespace

std::optional<Vec3> blade_axis(const RigidShape& shape, int min_blades) {
    for (const Vec3 axis : spin_axes(shape)) {
        const float radius = bounding_disc(shape.corners, axis).radius;
        // The two faces of a disc have 2πr², and those of a square 1.27πr².
        if (shape.area > 1.2F * pi * radius * radius ||
            trimmed_extent(shape.samples, axis, 0.05F).size() > 0.5F * radius)
            continue;
        for (const int blades : {3, 4, 5, 7, 2}) {
            if (blades >= min_blades &&
                has_rotational_symmetry(shape, axis, static_cast<float>(blades), 0.06F * radius))
                return axis;
        }
    }
    return {};
}

bool is_at_hub(const RigidShape& shape, Vec3 axis, const PrincipalAxes& tight) {
    const float radius = bounding_disc(shape.corners, axis).radius;
    // A shaft may be in contact along its whole length.
    const float breadth = tight.widths[std::abs(dot(tight.axes[0], axis)) > 0.9F ? 1 : 0];
    return distance_from_line(tight.centre, shape.centre, axis) < 0.3F * radius && breadth < 0.22F * radius;
}

std::vector<MachinePart> loose_blades(const ShellSet& model, std::vector<bool> assigned) {
    const std::vector<RigidShell>& shells = model.shells;
    std::vector<MachinePart> rotors;
    // Shells are in order of area, so equal ones are neighbours.
    for (std::size_t first = 0, end = 0; first < shells.size(); first = end) {
        std::vector<int> equal;
        for (; end < shells.size() && shells[end].area >= 0.995F * shells[first].area; ++end) {
            if (!assigned[end] && shells[end].label < 0 && shells[end].stated < 0)
                equal.push_back(static_cast<int>(end));
        }
        if (equal.size() < 3 || equal.size() > max_blades) continue;
        std::optional<MachinePart> rotor = with_hub(model, equal, assigned);
        if (!rotor) continue;
        for (const int shell : rotor->shells) assigned[shell] = true;
        rotors.push_back(std::move(*rotor));
    }
    return std::ranges::count(assigned, false) > 0 ? rotors : std::vector<MachinePart>();
}

bool are_blades(const ShellSet& model, std::span<const int> shells) {
    if (shells.size() < 2 || shells.size() > max_blades) return false;
    Vec3 hub;
    for (const int shell : shells) hub += model.shells[shell].centre / static_cast<float>(shells.size());
    const auto points_out = [&](int shell) {
        const RigidShape& blade = model.shells[shell];
        const float size = extent(blade.corners, blade.axes[0]).size(), offset = distance(blade.centre, hub);
        return blade.area > 0.9F * model.shells[shells[0]].area && blade.widths[1] < 0.6F * blade.widths[0] &&
               offset > 0.3F * size && offset < 0.9F * size &&
               distance_from_line(hub, blade.centre, blade.axes[0]) < 0.2F * size;
    };
    return std::ranges::all_of(shells, points_out) && blade_axis(merge_shells(model, shells), 2);
}

void find_clock_hands(const ShellSet& model, std::span<MachinePart> parts) {
    for (MachinePart& part : parts) {
        const RigidShell& hand = model.shells[part.shells[0]];
        const Vec3 axis = snap_to_axis(hand.axes[2]);
        const float size = extent(hand.corners, hand.axes[0]).size();
        if (hand.label < 0 || part.stated >= 0 || &part == parts.data() || part.shells.size() > 3 || size < 0.04F ||
            std::abs(axis.y) > 0.1F || hand.widths[1] > 0.4F * hand.widths[0] ||
            part.shape.box.longest_side() > 1.5F * size) {
            continue;
        }
        for (const RigidShell& shell : model.shells) {
            if (shell.area < 3 * size * size || !shell.box.expanded(0.2F * size).overlaps(hand.box)) continue;
            const Disc dial = bounding_disc(shell.corners, axis);
            const Vec3 pivot = project_to_plane(dial.centre, axis, dot(hand.centre, axis));
            const float offset = distance(pivot, hand.centre);
            if (dial.roundness > 0.84F && dial.radius < 3 * size && offset > 0.2F * size && offset < 0.6F * size &&
                distance_from_line(pivot, hand.centre, hand.axes[0]) < 0.1F * size &&
                std::abs(dot(hand.centre - dial.centre, axis)) > 0.3F * dial.width) {
                std::tie(part.role, part.pivot, part.confident) = std::tuple(PartRole::hand, pivot, true);
                part.motion = {"wheel", axis};
            }
        }
    }
}

std::optional<JointFit> fit_rotor(const JointContact& joint) {
    const RigidShape& shape = joint.shape;
    for (const Vec3 axis : spin_axes(shape)) {
        const Disc disc = bounding_disc(shape.corners, axis);
        if (trimmed_extent(shape.samples, axis, 0.05F).size() > (joint.forced ? 3 : 0.9F) * disc.radius) continue;
        // The parent touches it near the axis, or all around it.
        const bool at_hub = is_at_hub(shape, axis, joint.tight);
        const bool round = disc.roundness > 0.84F, upright = std::abs(axis.y) < 0.1F;
        // Blades may also graze a housing or a wall, or touch nothing.
        const auto is_central = [&](const AreaSample& sample) {
            return distance_from_line(sample.point, shape.centre, axis) < 0.3F * disc.radius;
        };
        const bool clear = joint.is_separate_object() && joint.tight.area < 0.3F * shape.area &&
                           (joint.contact.size() == 1 || std::ranges::any_of(joint.contact, is_central));
        if (!joint.forced && !at_hub && !(clear && (is_pitched(shape, axis) || blade_axis(shape, 3) == axis))) {
            if (!round || !upright || joint.assembly.has_wheels) continue;
            // A disc with a handle at its rim is a door.
            if (std::abs(handle_position(shape, axis, cross(y_axis, axis), y_axis).first) > 0.6F) continue;
        }
        for (const float blades : {3, 4, 5, 7, 2}) {
            if (blades == 2 && !round && !joint.forced && !is_two_bladed(joint, axis)) continue;
            if (!has_rotational_symmetry(shape, axis, blades, (round ? 0.1F : 0.06F) * disc.radius)) continue;
            return JointFit{round ? disc.centre : shape.centre, {"wheel", axis}, round || blades > 2};
        }
    }
    if (!joint.forced) return {};
    return JointFit{shape.centre, {"wheel", snap_to_axis(shape.axes[2])}, true};
}

std::optional<JointFit> fit_flywheel(const JointContact& joint) {
    const RigidShell& largest = joint.model.shells[joint.part.shells[0]];
    const Disc disc = bounding_disc(largest.corners, snap_to_axis(largest.axes[2]));
    // Excludes doors, which touch at the rim or all over, and arms, which extend far beyond their hub.
    const bool compact = bounding_disc(joint.subtree_points, disc.axis).radius < 1.4F * disc.radius;
    if (disc.roundness < 0.84F || disc.width > disc.radius || largest.area < 0.5F * joint.shape.area || !compact ||
        std::abs(disc.axis.y) > 0.1F || joint.assembly.has_wheels ||
        distance_from_line(joint.tight.centre, disc.centre, disc.axis) > 0.4F * disc.radius ||
        joint.tight.area > 0.2F * largest.area || joint.tight.widths[1] > 0.3F * disc.radius) {
        return {};
    }
    return JointFit{disc.centre, {"wheel", disc.axis}, true};
}

std::optional<JointFit> fit_windlass(const JointContact& joint) {
    const Vec3 axis = snap_to_axis(joint.tight.axes[0]);
    const Disc drum = bounding_disc(joint.model.shells[joint.part.shells[0]].corners, axis);
    const bool held_at_ends =
        joint.tight.widths[0] > joint.shape.widths[0] && joint.tight.widths[0] > 4 * joint.tight.widths[1];
    const bool cranked = std::ranges::any_of(joint.shape.corners, [&](Vec3 corner) {
        return distance_from_line(corner, drum.centre, axis) > 1.5F * drum.radius;
    });
    if (std::abs(axis.y) > 0.1F || drum.roundness < 0.84F || !held_at_ends || !cranked || joint.assembly.has_wheels ||
        distance_from_line(joint.tight.centre, drum.centre, axis) > drum.radius) {
        return {};
    }
    return JointFit{drum.centre, {"wheel", axis}, true};
}

}  // namespace sinew::mechanism
