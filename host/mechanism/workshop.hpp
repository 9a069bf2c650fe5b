// A model taken apart into shells, in a space where Y is up, Z is forward and the longest side is 1.
#pragma once

#include <optional>
#include <string>

#include "mechanism/find_machine.hpp"
#include "mechanism/lump.hpp"
#include "surface/surface.hpp"

namespace sinew::machine {

/// Surfaces this close touch. Artists leave about so much play between parts.
inline constexpr float touching = 0.012F;
/// And this close, one may well hold the other.
inline constexpr float gripping = touching / 3;

struct Touch {
    int shell = 0;           ///< The other one.
    std::uint32_t spot = 0;  ///< Of this one.
    float gap = 0;
};

/// Connected triangles, which surely move together.
struct Casting : Lump {
    int label = -1;   ///< Shells that the file keeps together share one. -1 if the file says nothing.
    int stated = -1;  ///< The stated joint whose part it is in.
    std::size_t piece = 0;
    std::vector<Touch> touches;
};

struct Workshop {
    BodyFrame frame;
    Box box;
    float area = 0;
    std::vector<Casting> shells;  ///< The largest first.
    std::vector<int> shell_of;    ///< For each point of the mesh.
};

/// `objects` has an item for each piece, and `stated` is empty or has one for each point.
Workshop take_apart(const Mesh& mesh, std::span<const SceneObject> objects, std::span<const int> stated,
                    const MachineHints& hints);

/// Shells that move as one, and how, in the workshop's space.
struct Component {
    std::vector<int> shells;
    Lump lump;
    std::string named;           ///< The role that the artist's name for it suggests.
    std::optional<Vec3> origin;  ///< Of its node, if the artist placed it.
    int stated = -1;

    std::string role;  ///< Such as "lid". Empty while it is not known to move.
    int parent = -1;
    Vec3 pivot;
    Articulation motion;  ///< Its range is the most that such a part could want.
    bool sure = false;    ///< If not, it stays a joint only if it has room to move.
};

/// Whether the file keeps two parts together, though they may not touch.
inline bool are_kin(const Workshop& workshop, const Component& a, const Component& b) {
    const int label = workshop.shells[a.shells[0]].label;
    return label >= 0 && label == workshop.shells[b.shells[0]].label && a.stated < 0 && b.stated < 0;
}

/// The shells as one lump.
Lump joined(const Workshop& workshop, std::span<const int> shells);

}  // namespace sinew::machine
