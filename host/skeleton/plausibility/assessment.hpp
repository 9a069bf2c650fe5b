// Judging a skeleton against its body: before it has weights, and again once it has them.
#pragma once

#include "rig/rig.hpp"
#include "skeleton/anatomy.hpp"
#include "skeleton/label/labels.hpp"
#include "skeleton/plausibility/doubts.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew {

/// What a person has vouched for, which counts against the network's opinion.
struct Stated {
    bool plan = false, up = false, forward = false;
    bool joints = false;     ///< The limbs were placed by hand, so the network has no say at all.
    bool omissions = false;  ///< Limbs may have been left out on purpose.
};

/// Those of the members that are true, as a rigged file notes them.
std::vector<std::string> names_of(Stated stated);
Stated parse_stated(const std::vector<std::string>& names);

/// What the anatomy network saw, with the frame in which it saw it, so that any rig of the mesh can be compared.
struct Prediction {
    Anatomy anatomy;
    BodyFrame frame;
};

/// The chances that the front is 0 to 3 quarter turns to the left of the one in use, and that the body is toppled.
std::array<float, skeleton::view_count> view_chances(const Anatomy& anatomy);

/// Points spread evenly over a mesh, held by their triangles, so that they outlast a change of its rest pose.
struct SkinSamples {
    struct Sample {
        Triangle triangle;
        Vec3 barycentric;
    };
    /// A sample that the network takes for a shin, a forearm or what lies beyond.
    struct OnLimb {
        std::size_t sample = 0;
        skeleton::LimbKind kind = skeleton::LimbKind::leg;
        std::size_t side = 0;
    };

    std::vector<Sample> samples;
    std::vector<OnLimb> on_limbs;
};

/// All that is known against a skeleton, kept until its weights are there to be judged too.
struct Assessment {
    Doubts doubts;
    SkinSamples skin;
    Stated stated;
    Prediction prediction;
};

/// The rig is in the world.
Doubts skeleton_doubts(const VoxelizedMesh& body, const Prediction& prediction, const Rig& rig, Stated stated);

/// Those doubts, and samples of the skin. `body` is made of the points of `mesh` that `figure` marks, or of all if it
/// is empty.
Assessment assess_skeleton(const Mesh& mesh, const std::vector<bool>& figure, const VoxelizedMesh& body,
                           const Prediction& prediction, const Rig& rig, Stated stated);

/// Whether each limb's skin follows that limb's bones. The rig's weights are for the mesh that was sampled.
void add_skin_doubts(const SkinSamples& skin, const Rig& rig, Doubts& doubts);

}  // namespace sinew
