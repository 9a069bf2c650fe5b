// A part's contact with its parent, and the joint types that can be fitted to it.
#pragma once

#include "mechanism/assembly.hpp"
#include "mechanism/contacts.hpp"

namespace sinew::mechanism {

struct JointContact {
    const ShellSet& model;
    const Assembly& assembly;
    const MachinePart& part;
    const RigidShape &shape, &parent;
    std::vector<AreaSample> contact;
    PrincipalAxes patch;               ///< Of all contact samples.
    PrincipalAxes tight;               ///< Of the closest contact samples only.
    std::vector<Vec3> subtree_points;  ///< Points of the part and its descendants.
    bool forced =
        false;  ///< A name or a stated joint says that it is of the type being fitted, so skip the plausibility tests.

    /// Being a separate object in the file is evidence that it moves. A shell of a merged mesh is not.
    [[nodiscard]] bool is_separate_object() const { return model.shells[part.shells[0]].label >= 0; }

    /// It is in the same object as the base, like a crate beside a house.
    [[nodiscard]] bool is_scenery() const { return in_same_group(model, part, assembly.parts[assembly.root]); }
};

struct JointFit {
    Vec3 pivot;
    Articulation motion;
    bool confident = false;
};

/// Projects `point` onto the plane at `offset` along the unit vector `direction`.
inline Vec3 project_to_plane(Vec3 point, Vec3 direction, float offset) {
    return point + direction * (offset - dot(point, direction));
}

/// A fan, propeller or gear: flat, rotationally symmetric, and attached at its hub.
std::optional<JointFit> fit_rotor(const JointContact& joint);
/// An upright disc on an axle, with any attachments.
std::optional<JointFit> fit_flywheel(const JointContact& joint);
/// A drum with a crank, supported at both ends.
std::optional<JointFit> fit_windlass(const JointContact& joint);
/// It covers the top of its parent, and hinges on a long side: the back, unless the lock is there.
std::optional<JointFit> fit_lid(const JointContact& joint);
/// A slab in or on the top of its parent, hinged away from its handle, or else at its high edge.
std::optional<JointFit> fit_hatch(const JointContact& joint);
/// An upright slab, hinged at the edge away from its matching door, or else from its handle.
std::optional<JointFit> fit_door(const JointContact& joint);
/// A box within its parent, with one end at the parent's side.
std::optional<JointFit> fit_drawer(const JointContact& joint);
/// The contact is spherical: its normals span all directions and meet in one point.
std::optional<JointFit> fit_ball(const JointContact& joint);
/// It stands on its parent, on a base that is round or that it overhangs.
std::optional<JointFit> fit_turret(const JointContact& joint);
/// Any other part that extends from a small contact: a boom, a bucket, a gun on trunnions, an open lid.
std::optional<JointFit> fit_arm(const JointContact& joint);

/// The position of a slab's handle, from -1 to 1 along `across` and `along`, from what protrudes from its faces. (0, 0)
/// if nothing does.
std::pair<float, float> handle_position(const RigidShape& slab, Vec3 normal, Vec3 across, Vec3 along);

/// Infers the role, pivot and motion of `parts[index]` from its name, origin, shape and contact with its parent. If
/// nothing fits, it gets no role. A non-empty `type` restricts the joint type.
void fit_joint(const ShellSet& model, Assembly& assembly, int index, const std::string& type);

}  // namespace sinew::mechanism
