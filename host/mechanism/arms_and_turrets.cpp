// Parts that rotate about their attachment: ball joints, turrets and arms.
#include "core/rotation.hpp"
#include "mechanism/joint_contact.hpp"

namespace sinew::mechanism {
namespace {

/// Whether the parts meet in a vertical plane, like the links of a robot arm.
bool is_side_by_side(const JointContact& joint) {
    return joint.contact.size() > 8 && std::abs(joint.tight.axes[2].y) < 0.3F &&
           joint.tight.widths[2] < 0.3F * joint.tight.widths[1];
}

/// The mean distance of the contact from an axis through `pivot`.
float contact_scatter(const JointContact& joint, Vec3 pivot, Vec3 axis) {
    float scatter = 0;
    for (const AreaSample& sample : joint.contact) {
        scatter += distance_from_line(sample.point, pivot, axis) * sample.area / joint.patch.area;
    }
    return scatter;
}

/// The horizontal normal of a mirror plane about which the part sweeps farthest with the least contact. Consecutive
/// links prefer the same axis.
std::optional<Vec3> swing_axis(const JointContact& joint) {
    const MachinePart& parent = joint.assembly.parts[joint.part.parent];
    const Vec3 moment_arm = joint.shape.centre - joint.patch.centre, longest = joint.shape.axes[0];
    const Vec3 inherited = parent.role == PartRole::arm ? parent.motion.axis : Vec3{};
    const auto score = [&](Vec3 axis) {
        const float sweep =
            length(cross(moment_arm, axis)) + 0.3F * joint.shape.widths[0] * length(cross(longest, axis));
        return sweep * (1 + 0.3F * std::abs(dot(axis, inherited))) - contact_scatter(joint, joint.patch.centre, axis);
    };
    std::optional<Vec3> best;
    const Vec3 face = is_side_by_side(joint) ? snap_to_axis(joint.shape.axes[2]) : Vec3{};
    for (const Vec3 axis : {inherited, x_axis, z_axis, snap_to_axis(normalized(cross(y_axis, longest))), face}) {
        if (length(axis) < 0.5F || std::abs(axis.y) > 0.1F) continue;
        if (best && score(axis) < score(*best) + 0.1F * std::abs(score(*best))) continue;
        const auto reflect = [&](Vec3 v) { return v - axis * (2 * dot(v, axis)); };
        const Affine mirror{reflect(x_axis), reflect(y_axis), reflect(z_axis),
                            axis * (2 * dot(joint.shape.centre, axis))};
        if (is_invariant(joint.shape, mirror, 0.05F * joint.shape.box.longest_side())) best = axis;
    }
    return best;
}

/// The centre of the pin, trunnion or round boss nearest to `attachment`, among the shells in contact.
std::optional<Vec3> pin_near(const JointContact& joint, Vec3 attachment, Vec3 axis) {
    const MachinePart& parent = joint.assembly.parts[joint.part.parent];
    const float size = joint.shape.box.longest_side();
    std::optional<Vec3> pin;
    for (const auto& [one, other] : {std::pair(&joint.part, &parent), std::pair(&parent, &joint.part)}) {
        for (const int shell : shells_touching(joint.model, *one, *other)) {
            const Disc disc = bounding_disc(joint.model.shells[shell].corners, axis);
            const float offset = distance_from_line(disc.centre, attachment, axis);
            if (disc.roundness < 0.84F || disc.radius > 0.35F * size || offset > disc.radius + 0.1F * size) continue;
            if (!pin || offset < distance_from_line(*pin, attachment, axis)) pin = disc.centre;
        }
    }
    return pin;
}

/// A loader's arm lies along the body, and pivots at the end of the contact that is farthest from its tip.
Vec3 rear_contact(const JointContact& joint, Vec3 axis) {
    const Vec3 moment_arm = project_to_plane(joint.shape.centre - joint.patch.centre, axis, 0),
               direction = normalized(moment_arm);
    const float end = trimmed_extent(joint.contact, direction, 0.1F).low;
    std::vector<AreaSample> rear;
    std::ranges::copy_if(joint.contact, std::back_inserter(rear),
                         [&](const AreaSample& sample) { return dot(sample.point, direction) <= end; });
    return principal_axes(rear).centre;
}

/// Whether the part or a descendant is also attached far from the pivot, like a tube in a frame.
bool is_braced(const JointContact& joint, Vec3 pivot, Vec3 axis, float reach) {
    std::vector<int> side(joint.model.shells.size());  // 1 for shells that would move, and -1 for the rest.
    for (const MachinePart& part : joint.assembly.parts) {
        const int own = is_descendant(joint.assembly, part, joint.part) ? 1 : -1;
        for (const int shell : part.shells) side[shell] = part.motion.target >= 0 ? 0 : own;
    }
    for (std::size_t k = 0; k < side.size(); ++k) {
        const RigidShell& shell = joint.model.shells[k];
        const auto braces = [&](const ShellContact& contact_point) {
            return side[k] * side[contact_point.shell] < 0 && contact_point.gap < tight_distance &&
                   distance_from_line(shell.samples[contact_point.sample].point, pivot, axis) > 0.6F * reach;
        };
        if (std::ranges::any_of(shell.contacts, braces)) return true;
    }
    return false;
}

}  // namespace

std::optional<JointFit> fit_ball(const JointContact& joint) {
    Affine sum{{}, {}, {}, {}};
    Vec3 right_side;
    for (const auto& [point, n, area] : joint.contact) {
        const float weight = area / joint.patch.area;
        sum.x += (x_axis - n * n.x) * weight;
        sum.y += (y_axis - n * n.y) * weight;
        sum.z += (z_axis - n * n.z) * weight;
        right_side += (point - n * dot(n, point)) * weight;
    }
    const bool spans_all_directions = joint.contact.size() > 20 && dot(sum.x, cross(sum.y, sum.z)) > 0.2F;
    const Vec3 centre = spans_all_directions ? map_vector(inverse(sum), right_side) : joint.patch.centre;
    const auto radial = std::ranges::count_if(joint.contact, [&](const AreaSample& sample) {
        return std::abs(dot(normalized(sample.point - centre), sample.normal)) > 0.95F;
    });
    const bool spherical = spans_all_directions &&
                           static_cast<double>(radial) > 0.75 * static_cast<double>(joint.contact.size()) &&
                           joint.patch.widths[2] > 0.3F * joint.patch.widths[0];
    if (!spherical && !joint.forced) return {};
    const Vec3 stem = joint.shape.centre - centre;
    return JointFit{spherical ? centre : joint.patch.centre,
                    {"ball", length(stem) > contact_distance ? normalized(stem) : y_axis, 0, 60},
                    true};
}

std::optional<JointFit> fit_turret(const JointContact& joint) {
    if (!joint.forced && joint.is_scenery()) return {};
    const Box& own = joint.shape.box;
    const float height = own.size().y, mount_height = std::max(joint.patch.centre.y, own.low.y);
    std::vector<Vec3> foot;
    // Use only touching shells, since a counterweight may hang as low as the base.
    std::vector<int> bearing = shells_touching(joint.model, joint.part, joint.assembly.parts[joint.part.parent]);
    if (bearing.empty()) bearing = joint.part.shells;
    float bottom = Box::far;
    for (const int shell : bearing) bottom = std::min(bottom, joint.model.shells[shell].box.low.y);
    for (const int shell : bearing) {
        std::ranges::copy_if(joint.model.shells[shell].corners, std::back_inserter(foot),
                             [&](Vec3 corner) { return corner.y < bottom + 0.04F * height + 0.002F; });
    }
    const Disc base = bounding_disc(foot, y_axis), whole = bounding_disc(joint.subtree_points, y_axis);
    const bool stands = mount_height < own.low.y + 0.25F * height && joint.shape.centre.y > joint.patch.centre.y &&
                        !is_side_by_side(joint);
    const bool round = base.roundness > 0.8F && base.radius > 0.1F * whole.radius;
    const Vec3 middle = joint.parent.box.centre();
    const bool central = distance_from_line(base.centre, middle, y_axis) < 0.25F * joint.parent.box.longest_side();
    const bool overhangs = whole.radius > 1.25F * base.radius && base.roundness > 0.5F && base.radius > 0.05F;
    const bool raised = own.low.y > middle.y - 0.1F * joint.parent.box.size().y;
    const bool squat = whole.width < 6 * whole.radius && whole.width > 0.22F * whole.radius;
    const bool centred_on_top =
        central && !joint.assembly.has_wheels && base.roundness > 0.45F && base.radius > 0.4F * whole.radius;
    // A base of any shape may be centred on a turntable no larger than itself.
    const auto is_turntable = [&](int shell) {
        const Disc table = bounding_disc(joint.model.shells[shell].corners, y_axis);
        return table.roundness > 0.84F && table.radius < 1.2F * base.radius && table.radius > 0.3F * base.radius &&
               distance_from_line(base.centre, table.centre, y_axis) < 0.2F * table.radius;
    };
    const bool mounted =
        joint.is_separate_object() && stands &&
        std::ranges::any_of(shells_touching(joint.model, joint.assembly.parts[joint.part.parent], joint.part),
                            is_turntable);
    if (!joint.forced && !mounted &&
        !(stands && squat && ((round && (raised || central)) || (raised && (overhangs || centred_on_top))))) {
        return {};
    }
    // A barrel, chimney or crate is rotationally symmetric, so a joint would do nothing visible.
    const bool symmetric = joint.subtree_points.size() == joint.shape.corners.size() &&
                           distance_from_line(whole.centre, joint.shape.centre, y_axis) < 0.05F * whole.radius &&
                           is_invariant(joint.shape, rotation_about_point(rotation_about(y_axis, pi / 2), whole.centre),
                                        0.12F * whole.radius);
    if (!joint.forced && symmetric) return {};
    Vec3 pivot = base.centre;
    // A wide body on a small ring rotates about the ring.
    if (!round && joint.contact.size() > 8 && joint.tight.widths[0] < 0.3F * base.radius &&
        joint.tight.widths[1] > 0.7F * joint.tight.widths[0]) {
        pivot = joint.tight.centre;
    }
    // An irregular base near the axis of a round tower rotates about that axis.
    const Disc tower = bounding_disc(joint.parent.corners, y_axis);
    if (!round && tower.roundness > 0.8F && distance_from_line(pivot, tower.centre, y_axis) < 0.3F * base.radius) {
        pivot = tower.centre;
    }
    return JointFit{project_to_plane(pivot, y_axis, mount_height), {"hinge", y_axis, -180, 180}, round};
}

std::optional<JointFit> fit_arm(const JointContact& joint) {
    const std::optional<Vec3> found = swing_axis(joint);
    if (!found && !joint.forced) return {};
    const Vec3 axis = found.value_or(x_axis);
    Vec3 attachment = joint.patch.centre;
    float reach = 0;
    for (const Vec3 point : joint.subtree_points) reach = std::max(reach, distance_from_line(point, attachment, axis));
    const float scatter = contact_scatter(joint, attachment, axis);
    const bool small_contact = scatter < 0.3F * reach && joint.patch.area < 0.6F * joint.shape.area;
    const bool large_enough = joint.shape.widths[2] > 0.004F && reach > (joint.assembly.has_wheels ? 0.12F : 0.1F);
    // What lies on the ground beside a building is scenery.
    const bool off_ground = joint.shape.centre.y > joint.assembly.parts[joint.assembly.root].shape.box.low.y + 0.06F;
    // A disc attached near its centre, such as a spare wheel or a shield, is not an arm.
    const bool is_disc = bounding_disc(joint.subtree_points, joint.shape.axes[2]).roundness > 0.84F &&
                         distance_from_line(attachment, joint.shape.centre, joint.shape.axes[2]) < 0.5F * reach;
    if (!joint.forced && (!small_contact || !large_enough || !off_ground || is_disc || joint.is_scenery())) return {};
    if (!joint.forced && !joint.is_separate_object() && is_braced(joint, attachment, axis, reach)) return {};
    if (joint.forced && scatter > 0.15F * joint.shape.box.longest_side()) attachment = rear_contact(joint, axis);
    const std::optional<Vec3> pin = pin_near(joint, attachment, axis);
    // A vertical shell without a pin is a post, a chimney or a chair's back.
    const Vec3 moment_arm = project_to_plane(joint.shape.centre - attachment, axis, 0);
    const bool vertical =
        moment_arm.y > 0.97F * length(moment_arm) && joint.subtree_points.size() == joint.shape.corners.size();
    // So is a round one, even if it is a separate object.
    const bool column = bounding_disc(joint.shape.corners, y_axis).roundness > 0.84F;
    if (!joint.forced && (!joint.is_separate_object() || column) && !pin && vertical) return {};
    const Vec3 pivot = pin.value_or(attachment);
    return JointFit{project_to_plane(pivot, axis, dot(joint.shape.centre, axis)), {"hinge", axis, -75, 75}};
}

}  // namespace sinew::mechanism
