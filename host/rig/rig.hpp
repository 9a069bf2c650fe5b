// A skeleton that is understood well enough to be posed, whoever made it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/vec_math.hpp"
#include "rig/drivers.hpp"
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

struct Rig {
    Skeleton skeleton;  ///< With the roles of docs/skeletons.md. A joint that is no part of the plan has none.
    std::string plan;   ///< A body plan, or "other".
    Vec3 up{0, 1, 0}, forward{0, 0, 1};
    RoleSource source = RoleSource::notes;
    std::vector<JointAxes> axes;  ///< For each joint.
    std::vector<int> order;       ///< Every joint, each after its carrier.
    std::vector<Drive> drives;
    std::vector<Corrective> correctives;

    [[nodiscard]] Vec3 left() const { return cross(up, forward); }
    [[nodiscard]] std::size_t size() const { return skeleton.joints.size(); }
    [[nodiscard]] Vec3 position(int joint) const { return skeleton.joints[joint].position; }
    [[nodiscard]] const std::string& role(int joint) const { return skeleton.joints[joint].role; }

    /// The joint with this role, or -1.
    [[nodiscard]] int find(std::string_view wanted) const;

    /// The joints `stem_1`, `stem_2` and so on, outward. `side` is "_l", "_r" or empty. The stem may hold a number,
    /// as "leg_2" does.
    [[nodiscard]] std::vector<int> chain(std::string_view stem, std::string_view side = "") const;

    /// Whether `joint` is `above`, or is carried by it at any remove.
    [[nodiscard]] bool carries(int above, int joint) const;
};

/// `split_role` as numbers: "leg_2_3_l" is {"leg", 2, 3, 1}, and "tail_4" is {"tail", 0, 4, 0}.
struct RolePlace {
    std::string stem;
    int pair = 0, number = 0;
    int side = 0;  ///< 1 on the left and -1 on the right.
};
RolePlace place_of(const std::string& role);

/// Whether `word` is one of `words`, which spaces set apart.
bool lists_word(std::string_view words, std::string_view word);

/// A skinned mesh at rest. It is empty for a skeleton that has none.
struct SkinView {
    std::span<const Vec3> points;
    std::span<const Triangle> triangles;
    const Weights* weights = nullptr;
};

/// Roles, plan and directions come from the skeleton and `notes`; failing that, from the joints' names; failing that,
/// from the shape of the skeleton and its skin, with +Y as up.
Rig make_rig(Skeleton skeleton, const RigNotes& notes, const SkinView& skin = {});

}  // namespace sinew
