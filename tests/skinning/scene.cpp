#include "tests/skinning/scene.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"
#include "kernels/backend.hpp"
#include "tests/support/check_rig.hpp"

namespace sinew::test {

Scenery::Scenery(const datasets::Recipe& recipe) {
    datasets::Creature creature = make_creature(recipe);
    mesh = std::move(creature.mesh);
    skeleton = std::move(creature.skeleton);
}

Points Scenery::sheet(int rows, int columns, const std::function<Vec3(float, float)>& at) {
    Points added;
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columns; ++column) {
            const auto here = static_cast<std::uint32_t>(mesh.points.size()), below = here - columns - 1;
            added.push_back(here);
            mesh.points.push_back(at(static_cast<float>(row) / rows, static_cast<float>(column) / columns));
            if (row == 0 || column == 0) continue;
            mesh.triangles.push_back({here, here - 1, below - 1});
            mesh.triangles.push_back({here, below - 1, below});
        }
    }
    return added;
}

Points Scenery::lathe(Vec3 from, Vec3 to, const std::function<float(float)>& radius, int rings) {
    const Vec3 axis = normalized(to - from), side = perpendicular(axis), other = cross(axis, side);
    return sheet(rings, 16, [&](float t, float turn) {
        const float angle = turn < 1 ? 2 * pi * turn : 0;
        return lerp(from, to, t) + (side * std::cos(angle) + other * std::sin(angle)) * radius(t);
    });
}

Points Scenery::capsule(Vec3 from, Vec3 to, float radius, int rings) {
    const auto profile = [&](float t) {
        const float into_cap = std::max(0.0F, 1 - std::min(t, 1 - t) * distance(from, to) / radius);
        return radius * std::sqrt(1 - into_cap * into_cap);
    };
    return lathe(from, to, profile, rings);
}

Points Scenery::sleeve(Vec3 from, Vec3 to, float radius, int rings) {
    return lathe(from, to, [radius](float) { return radius; }, rings);
}

Points Scenery::ball(Vec3 centre, float radius) {
    return capsule(centre - Vec3{0, radius, 0}, centre + Vec3{0, radius, 0}, radius, 16);
}

Points Scenery::hairpin(float apart, float height, float radius) {
    const float bend = pi * apart, whole = 2 * height + bend;
    return sheet(160, 12, [=](float t, float turn) {
        const float along = t * whole, swing = std::clamp((along - height) / apart, 0.0F, pi);
        const Vec3 out{-std::cos(swing), std::sin(swing), 0};
        const Vec3 centre = Vec3{0, std::min({along, height, whole - along}), 0} + out * apart;
        const float angle = turn < 1 ? 2 * pi * turn : 0;
        return centre + (out * std::cos(angle) + Vec3{0, 0, std::sin(angle)}) * (t > 0 && t < 1 ? radius : 0);
    });
}

int Scenery::joint(const std::string& name, int parent, Vec3 position, std::optional<Vec3> tip) {
    skeleton.joints.push_back({.name = name, .parent = parent, .position = position, .tip = tip});
    return static_cast<int>(skeleton.joints.size()) - 1;
}

int Scenery::joint_named(const std::string& name) const {
    const auto found = std::ranges::find(skeleton.joints, name, &Joint::name);
    EXPECT_TRUE(found != skeleton.joints.end()) << name;
    return static_cast<int>(found - skeleton.joints.begin());
}

void Scenery::bind(const std::string& method, const SettingValues& settings, int influences) {
    const auto backend = make_cpu_backend();
    Context context{"scenery", backend.get()};
    surface = weld(context, mesh);
    const Volume volume = voxelize(context, surface);
    weights = unpack_rows(
        bind_surface(context, surface, volume, surface.frame.to_body(skeleton), influences, method, settings),
        surface.welded);
    check_rig(mesh.points, skeleton, weights, influences);
}

Points Scenery::where(const std::function<bool(Vec3)>& test, const Points& among) const {
    Points found;
    for (std::uint32_t point = 0; point < mesh.points.size(); ++point) {
        if (test(mesh.points[point]) && (among.empty() || std::ranges::binary_search(among, point)))
            found.push_back(point);
    }
    return found;
}

float Scenery::weight(std::uint32_t point, int joint) const {
    float sum = 0;
    for (int slot = 0; slot < weights.influences; ++slot) {
        const std::size_t at = point * weights.influences + slot;
        if (weights.joints[at] == joint) sum += weights.values[at];
    }
    return sum;
}

float Scenery::least(const Points& points, int joint) const {
    EXPECT_FALSE(points.empty());
    float found = 1;
    for (const std::uint32_t point : points) found = std::min(found, weight(point, joint));
    return found;
}

float Scenery::most(const Points& points, int joint) const {
    EXPECT_FALSE(points.empty());
    float found = 0;
    for (const std::uint32_t point : points) found = std::max(found, weight(point, joint));
    return found;
}

float Scenery::apart(std::uint32_t one, std::uint32_t other) const {
    float shared = 0;
    for (int slot = 0; slot < weights.influences; ++slot) {
        const std::size_t at = one * weights.influences + slot;
        shared += std::min(weights.values[at], weight(other, weights.joints[at]));
    }
    return 2 * (1 - shared);
}

float Scenery::steepest_edge() const {
    float found = 0;
    for (const auto [a, b, c] : mesh.triangles) found = std::max({found, apart(a, b), apart(b, c), apart(c, a)});
    return found;
}

Scenery two_bone_arm(int rings) {
    Scenery arm;
    arm.capsule({0, 0, 0}, {1, 0, 0}, 0.08F, rings);
    arm.joint("lower", arm.joint("upper", -1, {0.06F, 0, 0}), {0.5F, 0, 0}, Vec3{0.94F, 0, 0});
    return arm;
}

Weights unpack_rows(const Weights& weights, const Points& rows) {
    Weights picked{weights.influences};
    for (const std::uint32_t row : rows) {
        for (int slot = 0; slot < weights.influences; ++slot) {
            picked.joints.push_back(weights.joints[row * weights.influences + slot]);
            picked.values.push_back(weights.values[row * weights.influences + slot]);
        }
    }
    return picked;
}

}  // namespace sinew::test
