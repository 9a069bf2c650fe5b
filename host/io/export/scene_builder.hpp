// What the parts of `export_scene` share.
#pragma once

#include "io/export/export_scene.hpp"
#include "io/export/unique_names.hpp"
#include "io/gltf/clips/clips.hpp"
#include "io/gltf/scene/scene.hpp"

namespace sinew {

struct SceneBuilder {
    Context& context;
    Scene scene;
    std::vector<std::string>& dropped;
    ExportScene exported;

    // For each node of the document.
    std::vector<int> node_indices;   ///< -1 if it was left out.
    std::vector<double> above, own;  ///< The uniform scale of its parent's space, and its own on top of that.

    std::vector<int> mesh_source;  ///< For each exported mesh, the document's node.
    std::vector<int>
        material_indices;  ///< For each of the document's materials and then for none; -1 until it is used.
    std::vector<int> image_indices;
    UniqueNames material_names, image_names;

    /// A pose of the document's node, without uniform scale.
    [[nodiscard]] NodePose unscaled(int node, NodePose pose) const;
};

/// `placement` tells where the stored vertices go: by its matrix, or if it has a skin, by that. `skin` gives weights.
ExportMesh export_mesh(SceneBuilder& builder, const Placement& placement, int skin, const NodeMatrix& after);

/// The exported material for the document's, which may be -1.
int use_material(SceneBuilder& builder, int material);

/// Applies the material's KHR_texture_transform to one set of glTF's coordinates. FBX and USD readers disagree about
/// such transforms, and none can mistake the coordinates.
void bake_texture_transform(const Json& json, int material, std::size_t set, std::vector<float>& coordinates);

void add_sampled_clips(SceneBuilder& builder, const std::vector<Clip>& clips);

}  // namespace sinew
