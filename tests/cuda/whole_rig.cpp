#include "tests/cuda/whole_rig.hpp"

#include "skeleton/anatomy.hpp"
#include "skinning/binding.hpp"

namespace sinew {

WholeRig whole_rig(Backend& backend, const Mesh& mesh, int resolution, const std::string& method) {
    Context context{.file = "creature", .backend = &backend};
    const Surface surface = weld(context, mesh);
    const Volume volume = voxelize(context, surface, resolution);
    const Skeleton skeleton = fit_skeleton(surface, volume, recognise(backend, surface, volume));
    return {surface.points, skeleton, bind_surface(context, surface, volume, skeleton, 4, method)};
}

}  // namespace sinew
