#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "datasets/creature.hpp"
#include "kernels/backend.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "skinning/repair/repairs.hpp"
#include "tests/quality/planted_faults.hpp"
#include "tests/support/scratch.hpp"

namespace sinew::test {

/// Generated rigs, and the means to test and repair them.
class RigFixture : public testing::Test {
protected:
    Asset asset_of(const datasets::Creature& creature) {
        write_glb(creature, scratch / "creature.glb", datasets::Skin::known);
        return read_asset(context, scratch / "creature.glb", {});
    }

    RigTestResult tested(const Asset& asset, TestDepth depth = TestDepth::sweeps) {
        return run_pose_tests(context, asset, flatten(context, asset), 4, thresholds, depth);
    }

    Asset repaired(const Asset& asset, const std::vector<std::string>& repairs) {
        outcomes.clear();
        return with_repairs(context, asset, repairs, 4, thresholds, outcomes);
    }

    static const datasets::Creature& biped() {
        static const auto creature = datasets::make_creature({"biped", 0, 12'000, {{"pose", "t"}, {"girth", "1.1"}}});
        return creature;
    }

    Scratch scratch;
    std::unique_ptr<Backend> backend = make_cpu_backend();
    Context context{.backend = backend.get()};
    Thresholds thresholds = complete_thresholds({});
    std::vector<RepairOutcome> outcomes;
};

}  // namespace sinew::test
