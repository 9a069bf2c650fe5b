// The value that the stages make, test, pose and write.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include <vector>

#include "core/mesh.hpp"
#include "kernels/vec_math.hpp"
#include "rig/drivers.hpp"
#include "rig/plan.hpp"
#include "rig/role.hpp"
#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"

namespace sinew {

/// How one joint moves. All is at rest, in the skeleton's space, whatever the joint's own axes are.
struct JointAxes {
    /// The joint that carries it: its parent, but for a foot that the file hangs on the root for IK, which its shin
    /// carries.
    int carrier = -1;
    int next = -1;        ///< The joint at the end of its bone, if there is one.
    Vec3 end;             ///< Of its bone.
    Vec3 along;           ///< A unit vector toward `end`.
    Vec3 hinge;           ///< A unit vector across `along`. A positive turn is the bend of docs/skeletons.md.
    bool driven = false;  ///< A helper, which a rule poses; or the scenery's joint, which nothing does.
};

enum class RoleSource { notes, names, structure };

/// In world space, at rest, unless its holder says otherwise.
struct Rig {
    Skeleton skeleton;
    Plan plan = Plan::none;  ///< `none` until it is known.
    Vec3 up{0, 1, 0}, forward{0, 0, 1};
    bool oriented = false;  ///< Whether `up` and `forward` are known.
    Weights weights;        ///< A row for each point of its mesh. Empty until it is bound.
    std::vector<Drive> drives;
    std::vector<Corrective> correctives;

    // What `analysed` derives from the above.
    RoleSource source = RoleSource::notes;
    std::vector<JointAxes> axes;  ///< For each joint.
    std::vector<int> order;       ///< Every joint, each after its carrier.

    [[nodiscard]] Vec3 left() const { return cross(up, forward); }
    [[nodiscard]] std::size_t size() const { return skeleton.joints.size(); }
    [[nodiscard]] Vec3 position(int joint) const { return skeleton.joints[joint].position; }
    [[nodiscard]] Role role(int joint) const { return role_of(skeleton.joints[joint]); }

    /// The joint with this role, or -1.
    [[nodiscard]] int find(Role wanted) const { return find_joint(skeleton, wanted); }
    [[nodiscard]] int find(BodyPart part, int side = 0, int number = 0) const { return find({part, side, number}); }

    /// The joints numbered 1, 2 and so on of one chain.
    [[nodiscard]] std::vector<int> chain(BodyPart part, int side = 0, int pair = 0) const;

    /// Whether `joint` is `above`, or is carried by it at any remove.
    [[nodiscard]] bool carries(int above, int joint) const;
};

/// A skinned mesh at rest. It is empty for a skeleton that has none.
struct SkinView {
    std::span<const Vec3> points;
    std::span<const Triangle> triangles;
    const Weights* weights = nullptr;
};

inline SkinView skin_of(const Mesh& mesh, const Rig& rig) {
    return {mesh.points, mesh.triangles, mesh.points.empty() ? nullptr : &rig.weights};
}

/// The rig, ready to be posed. Roles, plan and directions that it lacks come from the joints' names; failing that,
/// from the shape of the skeleton and of `mesh`, which its weights are for, with +Y as up.
Rig analysed(Rig rig, const Mesh& mesh = {});

}  // namespace sinew
