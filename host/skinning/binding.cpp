#include "skinning/binding.hpp"

#include <limits>

namespace sinew {

Weights bind_surface(Context& context, const Surface& surface, const Volume& volume, const Skeleton& skeleton,
                     int influences, const std::string& method, const SettingValues& settings,
                     const CoarseRefiner& refine) {
    if (skeleton.joints.empty()) context.refuse("the skeleton has no joints", "Give one with at least one joint.");
    if (skeleton.joints.size() > std::numeric_limits<std::uint16_t>::max()) {
        context.refuse("the skeleton has more than 65,535 joints", "Remove some: glTF cannot number more.");
    }
    const BindingMethod chosen = find_binding_method(method);
    return chosen.run({context, surface, volume, skeleton, influences, complete_settings(chosen, settings), refine});
}

}  // namespace sinew
