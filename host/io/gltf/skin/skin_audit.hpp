// Faults in a skin as it is stored, which the readers in asset.hpp forgive or refuse.
#pragma once

#include <cstddef>
#include <vector>

#include "io/asset.hpp"

namespace sinew {

struct SkinFlaw {
    enum class Kind {
        missing_joint,        ///< Weight on a joint that the skin does not have.
        unweighted,           ///< Vertices with no weight.
        unnormalised,         ///< `amount` is the most by which a vertex's weights miss a sum of 1, or one is negative.
        too_many_influences,  ///< `amount` is the most joints that one vertex has.
        misordered,           ///< The joint has another's bind matrix.
        rotated,    ///< The joint rests rotated from where it was bound. `amount` is how far that moves its bone.
        displaced,  ///< Likewise, but moved. Both are in world units, and only the greatest of each is given.
    };
    Kind kind;
    int joint = -1;         ///< In `stored_skeleton`: the one at fault, or that holds the vertices. -1 if none does.
    std::size_t count = 0;  ///< Of vertices, or of joints.
    float amount = 0;
    std::size_t point = 0;  ///< For a flaw of vertices, one of them, in the flattened mesh.
};

/// At most one flaw for each kind and joint. A vertex may have up to `influences` joints.
std::vector<SkinFlaw> audit_skin(Context& context, const Asset& asset, int influences);

}  // namespace sinew
