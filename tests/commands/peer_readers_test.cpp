// Our output in each of the other programs, and evidence that they can refuse a file.
#include <gtest/gtest-spi.h>

#include "tests/commands/workbench.hpp"
#include "tests/support/peers.hpp"

namespace sinew::test {

using PeerReaders = Workbench;

TEST_F(PeerReaders, TheValidatorAndBlenderAcceptEveryBodyPlan) {
    std::vector<std::string> files;
    for (const std::string plan : datasets::body_plans) {
        input = make("in.glb", {.plan = plan, .triangles = 3'000});
        const bool wide = plan == "quadruped";
        files.push_back(scratch / (plan + (plan == "avian" ? ".gltf" : ".glb")));
        succeeds({"rig", input, "-o", files.back(), "--influences", wide ? "8" : "4"});
        check_rig(files.back(), input, wide ? 8 : 4);
    }
    files.push_back(output);
    succeeds({"bind", make("in.glb", small, datasets::Skin::known), "-o", output});
    check_valid_gltf(files);
    check_in_blender(files);
}

TEST_F(PeerReaders, RefuseWeightsThatDoNotSumToOne) {
    datasets::Creature creature = make_creature(small);
    creature.weights.values[0] += 0.01F;
    write_glb(creature, output, datasets::Skin::known);
    EXPECT_NONFATAL_FAILURE(check_valid_gltf({output}), "ACCESSOR_WEIGHTS_NON_NORMALIZED");
    static std::string file;  // The macro can reach no local.
    file = output;
    EXPECT_FATAL_FAILURE(check_rig(file), "Stored weights");
}

TEST(CheckRig, FindsEachFault) {
    static const Skeleton two{{{.name = "a"}, {.name = "b", .parent = 0}}};
    static const std::vector<Vec3> one_point(1), twins(2);
    EXPECT_FATAL_FAILURE(check_rig(one_point, two, {2, {0, 1}, {0.4F, 0.6F}}), "strongest first");
    EXPECT_FATAL_FAILURE(check_rig(one_point, two, {2, {0, 1}, {0.6F, 0.3F}}), "sum to 1");
    EXPECT_FATAL_FAILURE(check_rig(one_point, two, {2, {0, 1}, {0.6F, 0.4F}}, 1), "too many");
    EXPECT_FATAL_FAILURE(check_rig(one_point, two, {1, {2}, {1}}), "does not exist");
    EXPECT_FATAL_FAILURE(check_rig(twins, two, {1, {0, 1}, {1, 1}}), "seam");
    EXPECT_FATAL_FAILURE(check_rig(one_point, {{{.name = "a"}, {.name = "b"}}}, {1, {0}, {1}}), "outside the tree");
}

}  // namespace sinew::test
