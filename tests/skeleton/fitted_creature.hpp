// A generated creature, taken as far as its skeleton.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "core/rotation.hpp"
#include "datasets/creature.hpp"
#include "kernels/backend.hpp"
#include "skeleton/anatomy.hpp"

namespace sinew {

inline const Joint* with_role(const Skeleton& skeleton, const std::string& role) {
    const auto found = std::ranges::find(skeleton.joints, role, &Joint::role);
    return found == skeleton.joints.end() ? nullptr : &*found;
}

struct FittedCreature {
    explicit FittedCreature(datasets::Creature made, const Hints& hints = {}, Quat turn = {})
        : creature(std::move(made)) {
        for (Vec3& point : creature.mesh.points) point = rotate(turn, point);
        surface = weld(context, creature.mesh);
        volume = voxelize(context, surface);
        fit(hints);
    }
    explicit FittedCreature(const datasets::Recipe& recipe, const Hints& hints = {})
        : FittedCreature(datasets::make_creature(recipe), hints) {}

    void fit(const Hints& hints) {
        anatomy = recognise(*backend, surface, volume, hints);
        skeleton = surface.frame.to_world(fit_skeleton(surface, volume, anatomy, hints));
    }

    [[nodiscard]] bool has(const std::string& role) const { return with_role(skeleton, role) != nullptr; }
    [[nodiscard]] const Joint& joint(const std::string& role) const {
        if (!has(role)) throw std::out_of_range("no joint " + role);
        return *with_role(skeleton, role);
    }
    /// From the fitted joint to the true one, in body lengths.
    [[nodiscard]] float miss(const std::string& role) const {
        const Joint* truth = with_role(creature.skeleton, role);
        if (truth == nullptr) throw std::out_of_range("the creature has no " + role);
        return distance(joint(role).position, truth->position) / surface.frame.length;
    }
    [[nodiscard]] Vec3 up() const { return rotate(surface.frame.orientation, anatomy.up); }
    [[nodiscard]] Vec3 forward() const { return rotate(surface.frame.orientation, anatomy.forward); }

    datasets::Creature creature;
    std::unique_ptr<Backend> backend = make_cpu_backend();
    Context context{.backend = backend.get()};
    Surface surface;
    Volume volume;
    Anatomy anatomy;
    Skeleton skeleton;
};

}  // namespace sinew
