// Shapes that are valid and no creature's: each still gets a sound rig when one is demanded.
#include <random>

#include "sinew/sinew.hpp"
#include "tests/commands/workbench.hpp"
#include "tests/support/peers.hpp"

namespace sinew::test {

class OddShapes : public Workbench {
protected:
    static void add_spike(Mesh& mesh, Vec3 at, float width, float height) {
        const auto a = static_cast<std::uint32_t>(mesh.points.size()), b = a + 1, c = a + 2, d = a + 3;
        mesh.points.insert(mesh.points.end(),
                           {at, {at.x + width, at.y, at.z}, {at.x, at.y + height, at.z}, {at.x, at.y, at.z + width}});
        mesh.triangles.insert(mesh.triangles.end(), {{a, c, b}, {a, b, d}, {b, c, d}, {a, d, c}});
    }

    static std::map<std::string, Mesh> shapes() {
        std::map<std::string, Mesh> all;
        all["triangle"] = {{{0, 0, 0}, {1, 0.3F, 0.7F}, {0.2F, 1, 0.5F}}, {{0, 1, 2}}};
        all["sheet"] = {{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}}, {{0, 1, 2}, {2, 1, 3}}};
        add_spike(all["lump"], {}, 1, 1);
        add_spike(all["needle"], {}, 1e-3F, 1);
        for (const float x : {0.0F, 1000.0F}) add_spike(all["far apart"], {x, 0, 0}, 1, 1);
        std::minstd_rand generator(1);
        const auto any = [&] { return static_cast<float>(generator() % 1000); };
        for (int k = 0; k < 1000; ++k) add_spike(all["specks"], {any(), any(), any()}, 3, 3);
        return all;
    }

    void rig_each(const std::string& plan) {
        for (const auto& [name, mesh] : shapes()) {
            SCOPED_TRACE(testing::Message() << name << " as " << plan);
            const std::vector<Vec3> upward(mesh.points.size(), {0, 1, 0});
            write_glb(datasets::Creature{.plan = "none", .mesh = mesh, .normals = upward, .colours = upward}, input);
            RigOptions options;
            options.force = true;
            options.body.plan = plan;
            rig(input, output, options);
            check_rig(output, input);
        }
    }
};

using LongOddShapes = OddShapes;

TEST_F(OddShapes, AreRiggedByForce) {
    rig_each("");
}

TEST_F(LongOddShapes, AreRiggedAsEveryBodyPlan) {
    for (const char* plan : datasets::body_plans) rig_each(plan);
}

TEST_F(OddShapes, AGeneratedSkeletonWithNoTipsIsValid) {
    datasets::Creature creature = make_creature(small);
    for (Joint& joint : creature.skeleton.joints) joint.tip.reset();
    write_glb(creature, input, datasets::Skin::known);
    succeeds({"bind", input, "-o", output});
    check_valid_gltf({input, output});
}

}  // namespace sinew::test
