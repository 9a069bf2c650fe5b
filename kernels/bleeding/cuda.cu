#include "kernels/bleeding/bone_distances.hpp"
#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/gpu/steps.hpp"

namespace sinew::gpu {

std::vector<BoneMatch> match_bones(Session& session, const DeviceMesh& mesh, const Weights& weights,
                                   const BoneQuery& query) {
    Scratch uploads(session);
    const DeviceArray<BoneMatch> matches(session, mesh.points.size());
    launch_steps(session, matches.size(),
                 bone_matcher(mesh.points.data(), resident_weights(session, mesh, weights), query, matches.data(),
                              [&](auto array) { return uploads.copy(array); }));
    return matches.download();
}

}  // namespace sinew::gpu
