#include "io/gltf/read_rig.hpp"

namespace sinew {

Rig read_rig(Context& context, const Asset& asset, const Mesh& mesh) {
    std::optional<Skeleton> skeleton = stored_skeleton(context, asset);
    if (!skeleton) context.refuse("it has no skin", "Run \"sinew rig\" on it first.");
    const Weights weights = stored_weights(context, asset, mesh);
    return make_rig(std::move(*skeleton), stored_notes(context, asset), {mesh.points, mesh.triangles, &weights});
}

}  // namespace sinew
