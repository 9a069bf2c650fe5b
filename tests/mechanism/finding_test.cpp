#include <gtest/gtest.h>

#include "core/rotation.hpp"
#include "datasets/mechanisms.hpp"
#include "mechanism/clearance.hpp"
#include "mechanism/cut_caps.hpp"
#include "mechanism/find_machine.hpp"

namespace sinew {
namespace {

Machine found_in(const Mesh& mesh, const MachineHints& hints = {}, std::vector<SceneObject> objects = {}) {
    Context context;
    objects.resize(mesh.pieces.size());
    return find_machine(context, mesh, objects, hints);
}

void expect_joints(const datasets::Mechanism& made, const Affine& map) {
    Mesh mesh = made.mesh;
    for (Vec3& point : mesh.points) point = map_point(map, point);
    const Machine machine = found_in(mesh);
    EXPECT_EQ(machine.motions.size(), made.joints.size() + 1);
    for (const auto& [type, pivot, axis] : made.joints) {
        bool matched = false;
        for (std::size_t k = 0; k < machine.motions.size(); ++k) {
            const Articulation& motion = machine.motions[k];
            const Vec3 at = map_point(inverse(map), machine.skeleton.joints[k].position);
            const float off =
                type == "ball" || type == "piston" ? distance(at, pivot) : length(cross(at - pivot, axis));
            matched |= motion.type == type && off < 0.06F && (type == "wheel" || motion.most > motion.least) &&
                       std::abs(dot(motion.axis, normalized(map_vector(map, axis)))) > 0.99F;
        }
        EXPECT_TRUE(matched) << type << " at " << pivot.x << ' ' << pivot.y << ' ' << pivot.z;
    }
}

TEST(Finding, SeededMechanismsGetTheirJointsAndNoOthers) {
    const Affine elsewhere =
        rigid_transform(rotation_about({0, 1, 0}, 0.4F), {30, 5, -70}) * Affine{{40, 0, 0}, {0, 40, 0}, {0, 0, 40}};
    for (const std::string kind : datasets::mechanism_kinds) {
        for (std::uint32_t seed = 0; seed < 3; ++seed) {
            SCOPED_TRACE(kind + ' ' + std::to_string(seed));
            expect_joints(datasets::make_mechanism(kind, seed), seed == 2 ? elsewhere : Affine{});
        }
    }
}

TEST(Finding, WheelsAreFoundAmongTheShellsOfOnePiece) {
    datasets::Mechanism car = datasets::make_mechanism("car", 1);
    car.mesh.pieces = {{.point_count = static_cast<std::uint32_t>(car.mesh.points.size()),
                        .triangle_count = static_cast<std::uint32_t>(car.mesh.triangles.size())}};
    expect_joints(car, {});
}

TEST(Finding, AnArtistsOriginOverridesTheHandleButACentredOneDoesNot) {
    const datasets::Mechanism door = datasets::make_mechanism("door", 0);
    const auto hinge_with = [&](Vec3 origin) {
        return found_in(door.mesh, {}, {{0, "Wall"}, {1, "FrontDoor", origin}}).skeleton.joints.at(1).position.x;
    };
    EXPECT_NEAR(hinge_with({0.25F, 0, 0}), 0.25F, 1e-4F);
    EXPECT_LT(hinge_with({0, 0.5F, 0}), -0.2F);
}

TEST(Finding, ARangeEndsWhereThePartWouldCollide) {
    const datasets::Mechanism made = datasets::make_mechanism("crane", 0);
    Machine crane = found_in(made.mesh);
    const Articulation boom = crane.motions.at(1);
    const mechanism::Clearance clearance(made.mesh, crane);
    for (const float end : {boom.least, boom.most}) {
        EXPECT_LE(clearance.collision(1, {end}, 1).amount, mechanism::collision_tolerance);
        EXPECT_LT(clearance.separation(1, {end}).amount, 0.02F);
    }
    EXPECT_GT(clearance.collision(1, {120}, 1).amount, 0.05F);
    EXPECT_GT(clearance.separation(1, {-75}).amount, 0.05F) << "the rod leaves its barrel";
}

TEST(Finding, ATyreThatDipsIntoAnOpenArchDoesNotCollideByTurning) {
    Mesh mesh = datasets::make_mechanism("car", 0).mesh;
    Machine car = found_in(mesh);
    const auto wheel =
        static_cast<int>(std::ranges::find(car.motions, "wheel", &Articulation::type) - car.motions.begin());
    const Vec3 hub = car.skeleton.joints[wheel].position;
    const auto first = static_cast<std::uint32_t>(mesh.points.size());
    for (const Vec3 corner : {Vec3{-0.3F, 0.04F, -0.3F}, {0.3F, 0.04F, -0.3F}, {0, 0.04F, 0.4F}}) {
        mesh.points.push_back(hub + corner);
        car.joint_of.push_back(0);
    }
    mesh.triangles.push_back({first, first + 1, first + 2});
    EXPECT_LE(mechanism::Clearance(mesh, car).collision(wheel, {360}, 1).amount, mechanism::collision_tolerance);
    car.skeleton.joints[wheel].position.z += 0.1F;
    EXPECT_GT(mechanism::Clearance(mesh, car).collision(wheel, {360}, 1).amount, 0.05F) << "off its axle, it does";
}

TEST(Finding, ACapFillsItsOutlineButForTheHoles) {
    std::vector<Vec3> points;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
    const auto loop = [&](const std::vector<Vec3>& corners) {
        for (std::size_t k = 0; k < corners.size(); ++k) {
            const Vec3 a = corners[k], b = corners[(k + 1) % corners.size()];
            const auto first = static_cast<std::uint32_t>(points.size());
            points.insert(points.end(), {a, lerp(a, b, 0.25F), b});
            edges.insert(edges.end(), {{first, first + 1}, {first + 1, first + 2}});
        }
    };
    loop({{0, 0, 0}, {9, 0, 0}, {9, 3, 0}, {3, 3, 0}, {3, 9, 0}, {0, 9, 0}});
    loop({{1, 1, 0}, {1, 2, 0}, {8, 2, 0}, {8, 1, 0}});
    loop({{1, 4, 0}, {1, 8, 0}, {2, 8, 0}, {2, 4, 0}});
    loop({{20, 0, 0}, {22, 0, 0}, {22, 2, 0}});
    loop({{30, 0, 0}, {32, 0, 0}, {32, 2, 0}});
    edges.pop_back();
    for (const float side : {1.0F, -1.0F}) {
        float area = 0;
        for (const Triangle& t : mechanism::cap_loops(points, edges, {0, 0, side})) {
            const float own = cross(points[t.b] - points[t.a], points[t.c] - points[t.a]).z / 2;
            EXPECT_GT(own, 0);
            area += own;
        }
        EXPECT_FLOAT_EQ(area, 45 - 7 - 4 + 2) << "the loop that does not close is left open";
    }
}

TEST(Finding, APistonsHalvesStayInLine) {
    const Machine crane = found_in(datasets::make_mechanism("crane", 0).mesh);
    std::vector<JointSetting> settings(crane.motions.size());
    settings.at(1).value = -20;
    const std::vector<Affine> maps = machine_skinning_matrices(crane, settings);
    for (const int half : {2, 3}) {
        const Articulation& motion = crane.motions.at(half);
        const auto end = [&](int joint) { return map_point(maps.at(joint), crane.skeleton.joints[joint].position); };
        EXPECT_GT(dot(map_vector(maps[half], motion.axis), normalized(end(motion.target) - end(half))), 0.9999F);
        EXPECT_LT(dot(map_vector(maps[half], motion.axis), motion.axis), 0.999F);
    }
}

TEST(Finding, GearsTurnAgainstEachOtherByTheirRadii) {
    const Machine gears = found_in(datasets::make_mechanism("gears", 0).mesh);
    EXPECT_EQ(gears.motions.at(2).driver, 1);
    EXPECT_NEAR(gears.motions[2].ratio, -0.27F / 0.15F, 0.02F);
}

}  // namespace
}  // namespace sinew
