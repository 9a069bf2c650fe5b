#include "skinning/binding.hpp"

#include <limits>

#include "kernels/backend.hpp"
#include "kernels/surface_arguments.hpp"

namespace sinew {

WeightSolution run_method(Context& context, const Surface& surface, const Volume& volume, const Skeleton& skeleton,
                          int influences, const std::string& method, const SettingValues& settings) {
    if (skeleton.joints.empty()) context.refuse("the skeleton has no joints", "Give one with at least one joint.");
    if (skeleton.joints.size() > std::numeric_limits<std::uint16_t>::max()) {
        context.refuse("the skeleton has more than 65,535 joints", "Remove some: glTF cannot number more.");
    }
    const BindingMethod chosen = find_binding_method(method);
    return chosen.run({context, surface, volume, skeleton, influences, complete_settings(chosen, settings)});
}

Weights surface_weights(Backend& backend, const Surface& surface, const WeightSolution& solution, int influences) {
    if (solution.direct) return *solution.direct;
    const CoarseWeights& coarse = solution.coarse;
    const auto values = backend.adopt(coarse.values, static_cast<std::uint32_t>(coarse.bones.size()));
    std::vector<std::uint16_t> joints;
    joints.reserve(coarse.bones.size());
    for (const Bone& bone : coarse.bones) joints.push_back(bone.joint);
    const std::vector<std::uint32_t>& mirror_bones = solution.mirror.bones;
    std::vector<std::uint32_t> mirror_joints(mirror_bones.empty() ? 0 : joints.back() + 1, no_mirror);
    for (std::size_t bone = 0; bone < mirror_bones.size(); ++bone) {
        if (mirror_bones[bone] != no_mirror) mirror_joints[joints[bone]] = joints[mirror_bones[bone]];
    }
    Weights weights = backend.carry_up(*values, *coarse.graph.upsampling, influences, {joints, mirror_joints});
    bind_eyeballs(surface, solution.eyeballs, weights);
    return weights;
}

Weights bind_surface(Context& context, const Surface& surface, const Volume& volume, const Skeleton& skeleton,
                     int influences, const std::string& method, const SettingValues& settings) {
    const WeightSolution solution = run_method(context, surface, volume, skeleton, influences, method, settings);
    return surface_weights(*context.backend, surface, solution, influences);
}

}  // namespace sinew
