#include "quality/pose_test/self_intersections.hpp"

#include <bit>

namespace sinew {

IntersectionSearch intersection_search(const SkinnedSurface& skinned, std::span<const Pose> poses) {
    const Rig& rig = skinned.rig;
    IntersectionSearch search;
    search.order.reserve(rig.size());
    for (int joint = 0; joint < static_cast<int>(rig.size()); ++joint)
        search.order.push_back(skinned.enter[skinned.source_joint(joint)]);
    search.poses.reserve((poses.size() + 1) * rig.size());
    search.bodies.assign((poses.size() + 1) * rig.size(), IntersectionSearch::no_body);
    for (const Pose& pose : poses) {
        const std::vector<Affine> matrices = skinning_matrices_of(rig, pose);
        const std::span<std::uint16_t> bodies = std::span(search.bodies).subspan(search.poses.size());
        for (const int joint : rig.order) {
            const int carrier = rig.axes[joint].carrier;
            const Affine &own = matrices[joint], &above = matrices[carrier < 0 ? joint : carrier];
            const bool still = carrier >= 0 && own.x == above.x && own.y == above.y && own.origin == above.origin;
            bodies[joint] = still ? bodies[carrier] : static_cast<std::uint16_t>(joint);
        }
        search.poses.insert(search.poses.end(), matrices.begin(), matrices.end());
        add_morph_weights(rig, pose, search.morph_weights);
    }
    search.poses.resize(search.bodies.size());
    search.morph_weights.resize((poses.size() + 1) * rig.correctives.size());
    return search;
}

std::vector<std::uint32_t> newly_intersecting(const SkinnedSurface& skinned, std::span<const std::uint32_t> bits,
                                              std::size_t pose) {
    const std::size_t words = intersection_words(skinned.triangles.size());
    const std::span<const std::uint32_t> posed = bits.subspan(pose * words, words), at_rest = bits.last(words);
    std::vector<std::uint32_t> found;
    for (std::uint32_t word = 0; word < words; ++word) {
        for (std::uint32_t left = posed[word] & ~at_rest[word]; left != 0; left &= left - 1)
            found.push_back(32 * word + std::countr_zero(left));
    }
    return found;
}

}  // namespace sinew
