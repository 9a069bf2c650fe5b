#include "datasets/damage.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/vec_math.hpp"

namespace sinew::datasets {
namespace {

/// Adds a vertex at `at` that is otherwise like `original`.
std::uint32_t copy_point(Creature& creature, std::uint32_t original, Vec3 at) {
    creature.mesh.points.push_back(at);
    creature.normals.push_back(creature.normals[original]);
    creature.colours.push_back(creature.colours[original]);
    Weights& weights = creature.weights;
    for (int k = 0; k < weights.influences; ++k) {
        weights.joints.push_back(weights.joints[original * weights.influences + k]);
        weights.values.push_back(weights.values[original * weights.influences + k]);
    }
    return static_cast<std::uint32_t>(creature.mesh.points.size() - 1);
}

std::uint32_t some_point(const TraitSampler& sampler, const Creature& creature, int index) {
    return static_cast<std::uint32_t>(sampler.draw("place", index) * static_cast<double>(creature.mesh.points.size()));
}

void punch_holes(const TraitSampler& sampler, Creature& creature) {
    constexpr int holes = 12;
    constexpr float radius = 0.018F;  // In body lengths: under a limb's width, so that none is cut off.
    for (int k = 0; k < holes; ++k) {
        const Vec3 centre = creature.mesh.points[some_point(sampler, creature, k)];
        std::erase_if(creature.mesh.triangles, [&](const Triangle& triangle) {
            const std::vector<Vec3>& points = creature.mesh.points;
            return distance((points[triangle.a] + points[triangle.b] + points[triangle.c]) / 3, centre) < radius;
        });
    }
}

void flip_faces(const TraitSampler& sampler, Creature& creature) {
    constexpr float fraction = 0.3F;
    std::uint64_t index = 0;
    for (Triangle& triangle : creature.mesh.triangles) {
        if (sampler.draw("flip", index++) < fraction) std::swap(triangle.b, triangle.c);
    }
}

void double_faces(const TraitSampler& /*sampler*/, Creature& creature) {
    std::vector<Triangle>& triangles = creature.mesh.triangles;
    for (std::size_t k = triangles.size() / 2; k-- > 0;) {
        const Triangle front = triangles[k];
        triangles.push_back({front.a, front.c, front.b});
    }
}

void unweld(const TraitSampler& /*sampler*/, Creature& creature) {
    std::vector<bool> taken(creature.mesh.points.size());
    for (Triangle& triangle : creature.mesh.triangles) {
        for (std::uint32_t* corner : {&triangle.a, &triangle.b, &triangle.c}) {
            const std::uint32_t original = *corner;
            if (taken[original]) *corner = copy_point(creature, original, creature.mesh.points[original]);
            taken[original] = true;
        }
    }
}

void scatter_specks(const TraitSampler& sampler, Creature& creature) {
    constexpr int specks = 15;
    constexpr float size = 0.005F, nearest = 0.04F, farthest = 0.2F;  // In body lengths.
    for (int k = 0; k < specks; ++k) {
        const std::uint32_t source = some_point(sampler, creature, k);
        const float gap = nearest + (farthest - nearest) * sampler.draw("gap", k);
        const Vec3 at = creature.mesh.points[source] + creature.normals[source] * gap;
        const std::uint32_t a = copy_point(creature, source, at);
        for (const Vec3 edge : {Vec3{size, 0, 0}, Vec3{0, size, 0}, Vec3{0, 0, size}}) {
            copy_point(creature, source, at + edge);
        }
        creature.mesh.triangles.insert(
            creature.mesh.triangles.end(),
            {{a, a + 2, a + 1}, {a, a + 1, a + 3}, {a, a + 3, a + 2}, {a + 1, a + 2, a + 3}});
    }
}

void roughen(const TraitSampler& sampler, Creature& creature) {
    constexpr float height = 0.002F;  // In body lengths: a poor scan.
    for (std::size_t k = 0; k < creature.mesh.points.size(); ++k) {
        creature.mesh.points[k] += creature.normals[k] * (height * (2 * sampler.draw("noise", k) - 1));
    }
}

}  // namespace

void damage(TraitSampler& sampler, Creature& creature) {
    const std::string kind = sampler.pick(
        "damage", {"none", "none", "none", "none", "none", "holes", "flipped", "doubled", "soup", "specks", "noise"});
    if (kind == "holes") punch_holes(sampler, creature);
    if (kind == "flipped") flip_faces(sampler, creature);
    if (kind == "doubled") double_faces(sampler, creature);
    if (kind == "soup") unweld(sampler, creature);
    if (kind == "specks") scatter_specks(sampler, creature);
    if (kind == "noise") roughen(sampler, creature);
}

}  // namespace sinew::datasets
