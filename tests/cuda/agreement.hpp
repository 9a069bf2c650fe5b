#pragma once

#include "datasets/creature.hpp"
#include "tests/cuda/whole_rig.hpp"

namespace sinew {

/// Rigs a creature on a backend and on the CPU, and fails the current test unless both give the same joints, and
/// weights within 1e-3.
void expect_same_rig(Backend& backend, const datasets::Recipe& recipe, int resolution,
                     const std::string& method = "auto");

}  // namespace sinew
