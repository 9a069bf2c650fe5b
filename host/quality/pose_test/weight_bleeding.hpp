// Weights on the wrong joints: distant joints, webbing between limbs, and bones without weights.
#pragma once

#include "quality/pose_test/skinned_surface.hpp"
#include "rig/roles/skin_bounds.hpp"

namespace sinew {

struct FarWeight {
    std::uint32_t point = 0;
    int joint = 0;
    float weight = 0;
    float gap = 0;          ///< From the joint's bone.
    int nearest_bone = 0;   ///< The bone that the point lies on.
    bool isolated = false;  ///< The joint dominates the point, but has no weight on its neighbours.
};

/// Skin that connects two bones that are far apart along the skeleton.
struct Webbing {
    int joint = 0, other = 0;  ///< A limb precedes the trunk, and a smaller limb a larger.
    float length = 0;          ///< Of the line where they meet, in body lengths.
    Vec3 centre;
    std::vector<std::uint32_t> points;
};

struct WeightBleeding {
    std::vector<int> nearest_bones;  ///< For each point, the nearest weighted bone behind the surface.
    std::vector<FarWeight> far_weights;
    std::vector<Webbing> webs;
    std::vector<SkinPatch> held;  ///< For each joint, its own skin.
    std::vector<SkinPatch>
        unmoved;  ///< For each joint that moves nothing, the skin that lies on its bone and those below.
};

/// `mesh` is the surface's `staged_mesh`.
WeightBleeding find_weight_bleeding(Backend& backend, const StagedMesh& mesh, const SkinnedSurface& skinned);

/// The fraction of the skin that the weight moves, counted up to five times as it lies further from its joint.
float drag_of(const SkinnedSurface& skinned, const FarWeight& far);

}  // namespace sinew
