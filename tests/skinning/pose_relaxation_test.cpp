#include <algorithm>

#include "core/rotation.hpp"
#include "kernels/backend.hpp"
#include "skinning/compute_weights.hpp"
#include "tests/skinning/scene.hpp"

namespace sinew::test {

TEST(BestQuality, EasesAnElbowThatIsTooSharpAndKeepsItsPlateRigid) {
    Scenery arm = two_bone_arm();
    const Points plate = arm.sleeve({0.6F, 0, 0}, {0.8F, 0, 0}, 0.1F);
    const auto backend = make_cpu_backend();
    Context context{.backend = backend.get()};
    const VoxelizedMesh body = weld_and_voxelize(context, arm.mesh);
    const Affine poses[] = {{}, rotation_about_point(rotation_about({0, 0, 1}, radians(40)), {0.5F, 0, 0})};
    const auto strain_at = [&](const char* quality) {
        WeightOptions options;
        options.quality = quality;
        options.parameters["blend"] = 0.15;
        arm.weights = compute_weights(context, arm.mesh, body, arm.skeleton, options);
        const std::vector<Vec3>& rest = arm.mesh.points;
        const std::vector<Vec3> posed = backend->skin(*backend->stage(rest, arm.mesh.triangles), arm.weights, poses, 2);
        float most = 0;
        for (const auto [a, b, c] : arm.mesh.triangles) {
            most = std::max(most, distance(posed[a], posed[c]) / (distance(rest[a], rest[c]) + 1e-4F));
        }
        return most - 1;
    };
    const float usual = strain_at("default");
    // Only a little: the weights are tied firmly to the solved ones, since a looser tie strays from artists' skin.
    EXPECT_LT(strain_at("best"), 0.93F * usual);
    EXPECT_EQ(arm.least(plate, 1), 1);
    EXPECT_EQ(arm.most(arm.where([](Vec3 p) { return p.x < 0.15F; }), 1), 0);
}

}  // namespace sinew::test
