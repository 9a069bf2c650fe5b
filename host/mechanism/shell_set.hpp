// A model split into shells, in a space where Y is up, Z is forward and the longest side is 1.
#pragma once

#include <optional>

#include "mechanism/find_machine.hpp"
#include "mechanism/part_names.hpp"
#include "mechanism/rigid_shape.hpp"
#include "surface/surface.hpp"

namespace sinew::mechanism {

/// Surfaces this close are in contact. Artists leave about this much clearance between parts.
inline constexpr float contact_distance = 0.012F;
/// Surfaces this close may be attached to each other.
inline constexpr float tight_distance = contact_distance / 3;

struct ShellContact {
    int shell = 0;             ///< The other shell.
    std::uint32_t sample = 0;  ///< An index into this shell's samples.
    float gap = 0;
};

/// A connected component, which is always rigid.
struct RigidShell : RigidShape {
    int label = -1;   ///< Equal for shells of the same object or group in the file; -1 if the file has no grouping.
    int stated = -1;  ///< The stated joint whose part it is in.
    std::size_t piece = 0;
    std::vector<ShellContact> contacts;
};

struct ShellSet {
    BodyFrame frame;
    Box box;
    float area = 0;
    std::vector<RigidShell> shells;  ///< The largest first.
    std::vector<int> shell_of;       ///< For each point of the mesh.
};

/// `objects` has an item for each piece, and `stated` is empty or has one for each point.
ShellSet split_shells(const Mesh& mesh, std::span<const SceneObject> objects, std::span<const int> stated,
                      const MachineHints& hints);

/// A set of shells that move together, and its joint, in the space of the `ShellSet`.
struct MachinePart {
    std::vector<int> shells;
    RigidShape shape;
    PartRole named = PartRole::none;  ///< The role suggested by its node's name.
    std::optional<Vec3> origin;       ///< Of its node, if the artist placed it.
    int stated = -1;

    PartRole role = PartRole::none;  ///< `none` while it is not known to move.
    int parent = -1;
    Vec3 pivot;
    Articulation motion;     ///< With the widest range for its role, before collisions are checked.
    bool confident = false;  ///< If false, the joint is kept only if it has room to move.

    [[nodiscard]] bool moves() const { return role != PartRole::none; }
    [[nodiscard]] bool is_named() const { return named != PartRole::none; }
};

/// Whether the file groups two parts together, whether or not they touch.
inline bool in_same_group(const ShellSet& model, const MachinePart& a, const MachinePart& b) {
    const int label = model.shells[a.shells[0]].label;
    return label >= 0 && label == model.shells[b.shells[0]].label && a.stated < 0 && b.stated < 0;
}

RigidShape merge_shells(const ShellSet& model, std::span<const int> shells);

}  // namespace sinew::mechanism
