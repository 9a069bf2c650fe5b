// Joints and morph targets that are added to a rig, with all that it had kept.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/gltf/clips/clips.hpp"

namespace sinew {

/// The asset with `added`, which are in world space and hang on joints of `stored_skeleton`, in all its skins.
/// `new_indices` gets where each old joint, and then each added one, stands in the result's `stored_skeleton`.
Asset with_joints(Context& context, const Asset& asset, std::span<const Joint> added, std::vector<int>& new_indices);

/// The asset with more channels in its own clips: `changes` has one for each of `read_clips`. A channel takes the place
/// of one for the same node and property. All else in the clips stays, whatever it animates.
Asset with_channels(Context& context, const Asset& asset, std::vector<Clip> changes);

struct MorphShape {
    std::string name;
    std::vector<Vec3> offsets;  ///< For each point of the flattened mesh, in world space.
};

/// The asset with these morph targets after its own, at weight 0, on each skinned mesh that one of them moves. One that
/// has the name of a target that a mesh already has takes its place. Clips still drive the targets that they drove.
/// With `unskinned`, a mesh that has no skin gets them too.
Asset with_morph_shapes(Context& context, const Asset& asset, const Mesh& mesh, std::span<const MorphShape> added,
                        bool unskinned = false);

/// The asset without the morph targets that its notes name as correctives, or their keys: they fit only the skin that
/// they were made for. `dropped` gains a line if there were any.
Asset without_correctives(Context& context, const Asset& asset, std::vector<std::string>& dropped);

/// The target of this name, in each mesh that has it, and zero elsewhere.
MorphShape stored_morph_shape(Context& context, const Asset& asset, const Mesh& mesh, const std::string& name);

/// The morph targets of a node that shows some.
struct NodeMorphs {
    int node = -1;
    std::vector<std::string> names;  ///< Empty for a target that has none.
    std::vector<float> weights;      ///< At rest.
};
std::vector<NodeMorphs> stored_morphs(Context& context, const Asset& asset);

}  // namespace sinew
