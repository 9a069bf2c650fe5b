#include "skinning/repair/muscles.hpp"

#include "core/rotation.hpp"
#include "io/gltf/skin/rig_additions.hpp"
#include "rig/pose.hpp"
#include "skinning/repair/driver_updates.hpp"
#include "tests/quality/rig_fixture.hpp"

namespace sinew::test {
namespace {

// The biped stands in a T on +Y, faces +Z and has its left on +X.
TEST_F(RigFixture, MusclesSwellWhereAndWhenABodysDo) {
    const Asset asset = repaired(asset_of(biped()), {"muscles"});
    const Model model = model_of(context, asset);
    const Rig rig = read_rig(context, model);
    ASSERT_EQ(rig.correctives.size(), 10U);
    ASSERT_EQ(outcomes.size(), 10U);
    for (const RepairOutcome& outcome : outcomes) EXPECT_GT(outcome.after, outcome.before + 0.2F) << outcome.joint;

    struct Expected {
        std::string name;
        BodyPart bone, driver;
        Vec3 axis, travel;  ///< On the left.
    };
    const Expected table[] = {{"biceps", BodyPart::upper_arm, BodyPart::forearm, {0, -1, 0}, {0, 0, 1}},
                              {"quadriceps", BodyPart::thigh, BodyPart::thigh, {-1, 0, 0}, {0, 0, 1}},
                              {"hamstrings", BodyPart::thigh, BodyPart::shin, {1, 0, 0}, {0, 0, -1}},
                              {"calf", BodyPart::shin, BodyPart::foot, {1, 0, 0}, {0, 0, -1}},
                              {"shoulder_blade", BodyPart::clavicle, BodyPart::upper_arm, {0, 0, 1}, {1, 0, 0}}};
    for (const auto& [name, bone, driver, axis, travel] : table) {
        for (const int side : {left_side, right_side}) {
            const std::string target = "muscle_" + name + (side == left_side ? "_l" : "_r");
            SCOPED_TRACE(target);
            const auto sign = static_cast<float>(side);
            const auto rule = std::ranges::find(rig.correctives, target, &Corrective::target);
            ASSERT_NE(rule, rig.correctives.end());
            EXPECT_EQ(rule->joint, rig.find(driver, side));
            const Vec3 about{axis.x, axis.y * sign, axis.z * sign};
            EXPECT_GT(corrective_weight(rig, *rule, rotation_about(about, radians(110))), 0.9F);
            EXPECT_EQ(corrective_weight(rig, *rule, rotation_about(about, radians(-30))), 0);

            const std::vector<Vec3> offsets = stored_morph_shape(context, asset, model.mesh, target).offsets;
            const auto most = std::ranges::max_element(offsets, {}, [](Vec3 offset) { return length(offset); });
            EXPECT_GT(dot(normalized(*most), {travel.x * sign, travel.y, travel.z}), 0.7F);
            const int joint = rig.find(bone, side);
            const Vec3 at = model.mesh.points[most - offsets.begin()];
            const Vec3 from_bone = at - nearest_on_segment(at, rig.position(joint), rig.axes[joint].end);
            EXPECT_LT(length(from_bone), 0.15F * bounding_box(model.mesh.points).size().y);
            EXPECT_LT(length(*most), 0.35F * length(from_bone));
            EXPECT_GT(from_bone.z * (travel.z > 0 ? 1 : -1), 0);
        }
    }

    // A new skin gets the kinds of corrective that the old one had, and no others.
    const Asset rebuilt = with_new_correctives(context, asset_of(biped()), rig.correctives);
    const std::vector<Corrective> again = read_rig(context, model_of(context, rebuilt)).correctives;
    EXPECT_EQ(again.size(), 10U);
    EXPECT_TRUE(std::ranges::all_of(again, is_muscle));
}

}  // namespace
}  // namespace sinew::test
