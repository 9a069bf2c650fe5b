// Stochastic descent on a `Relaxation`, for host and device. Each round takes fresh poses and a shorter step, scaled by
// a bound on each node's curvature. Every sum has one order, so all backends give the same bits.
#pragma once

#include "kernels/relax/relaxation.hpp"

namespace sinew::relaxation {

inline constexpr std::size_t poses_per_round = Relaxation::poses_per_round;

/// Added to every edge, in body lengths, so that slivers do not decide the weights.
inline constexpr float negligible_edge = 1e-3F;

/// A `Relaxation` wherever its arrays live, with the poses of one round.
struct Round {
    const Vec3* positions;
    const float* areas;
    const std::uint32_t *starts, *neighbours;
    const std::uint16_t* joints;
    const float* original;
    const Affine* poses;
    float* weights;
    Vec3 *posed, *slopes;  ///< nodes × `poses_per_round`. The slope is that of the strain, in the posed position.
    std::uint32_t joint_count;
    int influences;
    float loyalty, step;

    /// A node has about six edges, each shared with another.
    [[nodiscard]] SINEW_HD float edge_area(std::size_t node, std::size_t other) const {
        return (areas[node] + areas[other]) / 6;
    }
    [[nodiscard]] SINEW_HD float rest_length(std::size_t node, std::size_t other) const {
        return distance(positions[node], positions[other]) + negligible_edge;
    }
    /// Whether the node has a second joint to trade weight with.
    [[nodiscard]] SINEW_HD bool is_free(std::size_t node) const {
        return influences > 1 && joints[node * influences + 1] != joints[node * influences];
    }
};

// An item of each step is a node.

struct PoseNode {
    Round round;

    SINEW_HD void operator()(std::size_t node) const {
        const std::size_t first = node * round.influences;
        Vec3* posed = round.posed + node * poses_per_round;
        for (std::size_t pose = 0; pose < poses_per_round; ++pose) posed[pose] = {};
        for (std::size_t slot = first; slot < first + round.influences; ++slot) {
            if (round.weights[slot] == 0) continue;
            for (std::size_t pose = 0; pose < poses_per_round; ++pose) {
                const Affine& matrix = round.poses[pose * round.joint_count + round.joints[slot]];
                posed[pose] += map_point(matrix, round.positions[node]) * round.weights[slot];
            }
        }
    }
};

struct MoveWeights {
    Round round;

    /// Sets the node's slopes, and returns the strain's curvature in its position.
    [[nodiscard]] SINEW_HD float find_slopes(std::size_t node) const {
        const Vec3* posed = round.posed + node * poses_per_round;
        Vec3* slopes = round.slopes + node * poses_per_round;
        for (std::size_t pose = 0; pose < poses_per_round; ++pose) slopes[pose] = {};
        float curvature = 0;
        for (std::uint32_t k = round.starts[node]; k < round.starts[node + 1]; ++k) {
            const std::size_t other = round.neighbours[k];
            const float rest = round.rest_length(node, other), pull = round.edge_area(node, other) / rest;
            curvature += pull / rest;
            for (std::size_t pose = 0; pose < poses_per_round; ++pose) {
                const Vec3 span = posed[pose] - round.posed[other * poses_per_round + pose];
                // This strain is bounded, so a web between two limbs does not smear their weights.
                const float now = length(span) + negligible_edge, strain = 2 * (now - rest) / (now + rest);
                slopes[pose] += span * (pull * strain / now);
            }
        }
        return curvature;
    }

    SINEW_HD void operator()(std::size_t node) const {
        if (!round.is_free(node)) return;
        const float curvature = find_slopes(node), tie = round.loyalty * round.areas[node] * poses_per_round;
        const std::size_t first = node * round.influences, end = first + round.influences;
        const auto is_open = [&](std::size_t slot) {
            return slot == first || round.joints[slot] != round.joints[first];
        };
        const auto lever = [&](std::size_t slot, std::size_t pose) {
            const Affine& matrix = round.poses[pose * round.joint_count + round.joints[slot]];
            return map_point(matrix, round.positions[node]) - round.posed[node * poses_per_round + pose];
        };
        // The slots move at once, so they share one stiffness. With one each, together they would overshoot.
        float stiffness = tie, sum = 0;
        for (std::size_t slot = first; slot < end; ++slot) {
            for (std::size_t pose = 0; pose < poses_per_round && is_open(slot); ++pose)
                stiffness += curvature * squared_length(lever(slot, pose));
        }
        for (std::size_t slot = first; slot < end; ++slot) {
            if (!is_open(slot)) continue;
            float slope = tie * (round.weights[slot] - round.original[slot]);
            for (std::size_t pose = 0; pose < poses_per_round; ++pose)
                slope += dot(round.slopes[node * poses_per_round + pose], lever(slot, pose));
            const float moved = round.weights[slot] - round.step * slope / stiffness;
            sum += round.weights[slot] = moved > 0 ? moved : 0;
        }
        for (std::size_t slot = first; slot < end; ++slot)
            round.weights[slot] = sum > 0 ? round.weights[slot] / sum : round.original[slot];
    }
};

/// `place(array)` returns the address of each of the problem's arrays. `weights` starts as its values, and `scratch`
/// has 2 × `poses_per_round` for each node. `each(count, step)` calls `step` on every item.
template <typename Place, typename Each>
void descend(const Relaxation& problem, const Place& place, float* weights, Vec3* scratch, const Each& each) {
    const std::size_t nodes = problem.positions.size(), stride = poses_per_round * problem.joints;
    const std::size_t rounds = problem.poses.size() / stride;
    Round round{place(problem.positions),
                place(problem.areas),
                place(problem.starts),
                place(problem.neighbours),
                place(problem.weights.joints),
                place(problem.weights.values),
                place(problem.poses),
                weights,
                scratch,
                scratch + nodes * poses_per_round,
                problem.joints,
                problem.weights.influences,
                problem.loyalty,
                1};
    for (std::size_t done = 0; done < rounds; ++done, round.poses += stride) {
        round.step = 1 - static_cast<float>(done) / static_cast<float>(rounds);
        each(nodes, PoseNode{round});
        each(nodes, MoveWeights{round});
    }
}

}  // namespace sinew::relaxation
