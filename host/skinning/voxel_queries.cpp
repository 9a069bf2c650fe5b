#include "skinning/voxel_queries.hpp"

#include <algorithm>
#include <limits>

#include "skinning/bones.hpp"

namespace sinew {

VoxelBody voxel_body(const Volume& volume) {
    VoxelBody voxels{.spacing = volume.grid.spacing};
    for (std::uint32_t voxel = 0; voxel < volume.cells.size(); ++voxel) {
        voxels.centres.push_back(volume.centre(voxel));
        voxels.depths.push_back(volume.depth(voxel));
    }
    return voxels;
}

std::vector<float> joint_distances(Context& context, const Volume& volume, const Skeleton& skeleton,
                                   std::span<const std::uint32_t> voxels) {
    const std::vector<Bone> bones = make_bones(skeleton, volume);
    const std::vector<float> lengths = path_lengths(*context.backend, volume, bones, voxels);
    const std::size_t joints = skeleton.joints.size();
    std::vector<float> table(voxels.size() * joints, std::numeric_limits<float>::infinity());
    for (std::size_t k = 0; k < lengths.size(); ++k) {
        float& entry = table[k / bones.size() * joints + bones[k % bones.size()].joint];
        entry = std::min(entry, lengths[k]);
    }
    return table;
}

}  // namespace sinew
