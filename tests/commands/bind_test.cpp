#include "kernels/vec_math.hpp"
#include "tests/commands/workbench.hpp"

namespace sinew::test {

class BindCommand : public Workbench {
protected:
    /// The output has the generator's joints, and mostly gives each point to a joint that the generator gives it to.
    void check_against_truth() const {
        const StoredRig rig = check_rig(output, input);
        const datasets::Creature truth = make_creature(small);
        ASSERT_EQ(rig.skeleton.joints.size(), truth.skeleton.joints.size());
        std::vector<std::size_t> true_joint;
        for (const Joint& joint : rig.skeleton.joints) {
            const auto known = std::ranges::find(truth.skeleton.joints, joint.name, &Joint::name);
            ASSERT_TRUE(known != truth.skeleton.joints.end()) << joint.name;
            EXPECT_LT(distance(joint.position, known->position), 1e-5F) << joint.name;
            true_joint.push_back(known - truth.skeleton.joints.begin());
        }
        std::size_t agreed = 0;
        for (std::size_t point = 0; point < rig.mesh.points.size(); ++point) {
            const std::size_t ours = true_joint[rig.weights.joints[point * rig.weights.influences]];
            const std::size_t row = point * truth.weights.influences;
            if (ours == truth.weights.joints[row] || ours == truth.weights.joints[row + 1]) ++agreed;
        }
        EXPECT_GT(agreed, rig.mesh.points.size() * 3 / 4);
    }

    std::string skinned = make("skinned.glb", small, datasets::Skin::known);
};

TEST_F(BindCommand, KeepsTheFilesOwnSkeleton) {
    succeeds({"bind", skinned, "-o", output});
    check_against_truth();
}

TEST_F(BindCommand, TakesTheSkeletonOfAnotherModel) {
    succeeds({"bind", input, "-o", output, "--skeleton", skinned});
    check_against_truth();
}

TEST_F(BindCommand, NamesTheFileThatLacksASkeleton) {
    refuses({"bind", input, "-o", output}, {input, "no skeleton", "--skeleton"});
    const std::string bare = make("bare.glb", small);
    refuses({"bind", input, "-o", output, "--skeleton", bare}, {bare, "no skeleton"});
}

TEST_F(BindCommand, SwapsASkeletonOnlyWhenToldTo) {
    const std::string other = make("other.glb", small, datasets::Skin::known);
    refuses({"bind", skinned, "-o", output, "--skeleton", other}, {skinned, "--replace"});
    succeeds({"bind", skinned, "-o", output, "--skeleton", other, "--replace"});
    check_against_truth();
}

}  // namespace sinew::test
