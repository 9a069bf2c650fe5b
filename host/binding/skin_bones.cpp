#include "skin_bones.hpp"

namespace sinew {

std::vector<Bone> skin_bones(const Skeleton& skeleton, const Surface& /*surface*/, const Volume& volume) {
    return make_bones(skeleton, volume);
}

}  // namespace sinew
