// The quick tests at the end of `rig`, on the coarse level where its weights are solved.
#pragma once

#include "rig/rig.hpp"
#include "sinew/diagnosis.hpp"
#include "skinning/coarse_weights.hpp"

namespace sinew {

struct CoarseTest {
    const Rig& rig;  ///< In world space.
    const BodyFrame& frame;
    int influences;
    const Thresholds& thresholds;  ///< Complete.
    bool refine;
};

/// Takes the weights through every named pose, and refines them where they fall short. The diagnosis is of the result.
Diagnosis test_coarse_weights(Backend& backend, const CoarseTest& test, CoarseWeights& coarse,
                              std::vector<RepairOutcome>& outcomes);

}  // namespace sinew
