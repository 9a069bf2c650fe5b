#include <fstream>

#include "core/weight_rows.hpp"
#include "io/gltf/clips/clips.hpp"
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

TEST_F(BindCommand, MovesItsOwnJointsAndKeepsClipsAndDistantWeights) {
    const std::string walking = scratch / "walking.glb", landmarks = scratch / "landmarks.json";
    succeeds({"animate", skinned, "--clip", "walk", "-o", walking});
    const StoredRig before = check_rig(walking, input);
    const auto place = [](const StoredRig& rig, const std::string& name) {
        return std::ranges::find(rig.skeleton.joints, name, &Joint::name)->position;
    };
    const Vec3 knee = place(before, "shin_l") + Vec3{0, 0.03F, 0}, hips = place(before, "hips") + Vec3{0, 0.01F, 0};
    nlohmann::json file{{"format", "sinew-landmarks/1"}};
    file["joints"]["shin_l"] = {knee.x, knee.y, knee.z};
    file["joints"]["hips"] = {hips.x, hips.y, hips.z};
    std::ofstream(landmarks) << file;
    succeeds({"bind", walking, "-o", output, "--landmarks", landmarks, "--local"});

    const StoredRig after = check_rig(output, input);
    EXPECT_LT(distance(place(after, "shin_l"), knee), 1e-5F);
    EXPECT_NEAR(place(after, "shin_r").y, knee.y, 1e-5F);
    EXPECT_LT(distance(place(after, "foot_l"), place(before, "foot_l")), 1e-5F);
    std::size_t changed = 0;
    for (std::size_t point = 0; point < after.mesh.points.size(); ++point) {
        if (row_distance(unpack_row(before.weights, point), unpack_row(after.weights, point)) < 1e-6F) continue;
        ++changed;
        const float height = after.mesh.points[point].y;
        EXPECT_TRUE(height > 0.3F * knee.y && height < 0.8F) << height;
    }
    EXPECT_GT(changed, 20U);

    // The walk keys the hips' place, and their motion from rest must be what it was.
    const auto hips_path = [](const std::string& model, Vec3 rest) {
        Context context{.file = model};
        const Asset asset = read_asset(context, model, {});
        return map_point(sample_clip(context, asset, read_clips(context, asset).at(0), std::array{0.3F})[0], rest) -
               rest;
    };
    EXPECT_LT(distance(hips_path(output, hips), hips_path(walking, place(before, "hips"))), 1e-5F);
}

TEST_F(BindCommand, RefusesLandmarksThatItCannotUse) {
    const std::string landmarks = scratch / "landmarks.json";
    std::ofstream(landmarks) << R"({"format": "sinew-landmarks/1", "joints": {"shin_x": [0, 0, 0]}})";
    refuses({"bind", skinned, "-o", output, "--landmarks", landmarks}, {landmarks, "shin_x"});
    refuses({"bind", input, "-o", output, "--landmarks", landmarks, "--skeleton", skinned}, {"not both"});
    refuses({"bind", skinned, "-o", output, "--local"}, {"nothing to change"});
}

TEST_F(BindCommand, TakesPosesOnlyFromTheSameSkeleton) {
    const std::string snake = make("snake.glb", {.plan = "serpentine", .triangles = 1'000}, datasets::Skin::known);
    refuses({"test", skinned, "--poses-from", snake}, {skinned, "only one of the two models has the joint"});
}

}  // namespace sinew::test
