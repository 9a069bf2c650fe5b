#include "skeleton/plausibility/prediction.hpp"

#include <algorithm>
#include <cmath>

namespace sinew {

Prediction prediction_of(const Anatomy& anatomy, const BodyFrame& frame) {
    const skeleton::Labels& labels = *anatomy.labels;
    Prediction prediction{.plans = anatomy.ranking, .limbs = labels.limbs, .tokens = labels.tokens};
    const float most = std::ranges::max(labels.views);
    float total = 0;
    for (std::size_t k = 0; k < skeleton::view_count; ++k)
        total += prediction.views[k] = std::exp(labels.views[k] - most);
    for (float& chance : prediction.views) chance /= total;

    const Vec3 left = cross(anatomy.up, anatomy.forward);
    for (std::size_t limb = 0; limb < prediction.limbs.size(); ++limb) {
        const Affine from_view{limb % 2 == 0 ? left : -left, anatomy.up, anatomy.forward, {}};
        for (Vec3& joint : prediction.limbs[limb].joints) joint = frame.to_world(map_point(from_view, joint));
    }
    for (skeleton::TokenLabel& token : prediction.tokens) token.position = frame.to_world(token.position);
    return prediction;
}

}  // namespace sinew
