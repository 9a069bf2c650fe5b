// Small models whose right weights are known, built from tubes, balls and sheets.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "datasets/creature.hpp"
#include "skinning/binding.hpp"

namespace sinew::test {

using Points = std::vector<std::uint32_t>;

struct Scenery {
    Scenery() = default;
    explicit Scenery(const datasets::Recipe& recipe);

    // Each adds a shell, and returns its points.

    /// `at(u, v)` over the unit square.
    Points sheet(int rows, int columns, const std::function<Vec3(float, float)>& at);
    /// `radius(t)` about the line, for t from 0 to 1.
    Points lathe(Vec3 from, Vec3 to, const std::function<float(float)>& radius, int rings = 60);
    Points capsule(Vec3 from, Vec3 to, float radius, int rings = 60);
    Points sleeve(Vec3 from, Vec3 to, float radius, int rings = 23);
    Points ball(Vec3 centre, float radius);
    /// A capped tube that goes up from y = 0 at x = -apart, over a half turn at y = height, and down at x = apart.
    Points hairpin(float apart, float height, float radius);

    int joint(const std::string& name, int parent, Vec3 position, std::optional<Vec3> tip = {});
    [[nodiscard]] int joint_named(const std::string& name) const;

    /// Fills in `surface` and `weights`, and checks the rig.
    void bind(const std::string& method = "auto", const SettingValues& settings = {}, int influences = 4);

    [[nodiscard]] Points where(const std::function<bool(Vec3)>& test, const Points& among = {}) const;
    [[nodiscard]] float weight(std::uint32_t point, int joint) const;
    /// Each fails the test if there are no points.
    [[nodiscard]] float least(const Points& points, int joint) const;
    [[nodiscard]] float most(const Points& points, int joint) const;
    /// The L1 distance between two points' weights.
    [[nodiscard]] float apart(std::uint32_t one, std::uint32_t other) const;
    /// The greatest `apart` along an edge.
    [[nodiscard]] float steepest_edge() const;

    Mesh mesh;
    Skeleton skeleton;
    Surface surface;
    Weights weights;  ///< For each point of the mesh.
};

/// A capsule from x = 0 to 1 and of radius 0.08, with the joints "upper" (0) and, in the middle, "lower" (1).
Scenery two_bone_arm(int rings = 100);

Weights unpack_rows(const Weights& weights, const Points& rows);

}  // namespace sinew::test
