#include "quality/compare/pose_fit.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Geometry>
#include <algorithm>
#include <numeric>

#include "core/rotation.hpp"

namespace sinew {
namespace {

Eigen::Vector3d as_column(Vec3 v) {
    return {v.x, v.y, v.z};
}

Vec3 as_vec3(const Eigen::Vector3d& v) {
    return {static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z())};
}

/// The targets without their rigid motion.
std::vector<Vec3> aligned_to(std::span<const Vec3> points, std::span<const Vec3> targets) {
    Eigen::Matrix3Xd from(3, points.size()), to(3, points.size());
    for (Eigen::Index k = 0; k < from.cols(); ++k) {
        from.col(k) = as_column(targets[k]);
        to.col(k) = as_column(points[k]);
    }
    const Eigen::Isometry3d map(Eigen::umeyama(from, to, false));
    std::vector<Vec3> aligned(points.size());
    for (Eigen::Index k = 0; k < from.cols(); ++k) aligned[k] = as_vec3(map * Eigen::Vector3d(from.col(k)));
    return aligned;
}

/// Where each joint's three unknowns begin, after the translation's; or -1. The solve is cubic in their number, so only
/// the joints that carry the most skin get any.
std::vector<int> unknowns_of(const MeasuredModel& rig) {
    constexpr std::size_t most_joints = 200;
    std::vector<float> carried(rig.skeleton.joints.size());
    for (const WeightRow& row : rig.weights) {
        for (const auto& [joint, weight] : row) carried[joint] += weight;
    }
    for (std::size_t joint = carried.size(); joint-- > 0;) {
        if (const int parent = rig.skeleton.joints[joint].parent; parent >= 0) carried[parent] += carried[joint];
    }
    std::vector<int> joints(carried.size()), starts(carried.size(), -1);
    std::iota(joints.begin(), joints.end(), 0);
    std::ranges::stable_sort(joints, std::greater{}, [&](int joint) { return carried[joint]; });
    for (std::size_t k = 0; k < std::min(joints.size(), most_joints) && carried[joints[k]] > 0; ++k)
        starts[joints[k]] = 3 * static_cast<int>(k + 1);
    return starts;
}

double fitting_error(const MeasuredModel& rig, std::span<const Affine> pose, std::span<const Vec3> targets) {
    double sum = 0;
    for (std::size_t point = 0; point < targets.size(); point += 2)
        sum += squared_length(skinned_point(rig.mesh.points[point], rig.weights[point], pose) - targets[point]);
    return sum;
}

struct NormalEquations {
    Eigen::MatrixXd matrix;
    Eigen::VectorXd side;
};

/// A small turn r of a joint moves a point by r × lever, where the lever runs from the joint to the part of the point
/// that it carries.
NormalEquations normal_equations(const MeasuredModel& rig, std::span<const int> starts, std::span<const Affine> pose,
                                 std::span<const Vec3> targets) {
    const int size = std::max(std::ranges::max(starts), 0) + 3;
    NormalEquations equations{Eigen::MatrixXd::Zero(size, size), Eigen::VectorXd::Zero(size)};
    std::vector<std::pair<int, Eigen::Matrix3d>> blocks;
    for (std::size_t point = 0; point < targets.size(); point += 2) {
        blocks.assign(1, {0, Eigen::Matrix3d::Identity()});
        for (const auto& [held, weight] : rig.weights[point]) {
            const Vec3 place = map_point(pose[held], rig.mesh.points[point]);
            for (auto joint = static_cast<int>(held); joint >= 0; joint = rig.skeleton.joints[joint].parent) {
                if (starts[joint] < 0) continue;
                auto block = std::ranges::find(blocks, starts[joint], &std::pair<int, Eigen::Matrix3d>::first);
                if (block == blocks.end()) block = blocks.emplace(block, starts[joint], Eigen::Matrix3d::Zero());
                const Vec3 lever = (place - map_point(pose[joint], rig.skeleton.joints[joint].position)) * weight;
                block->second +=
                    Eigen::Matrix3d{{0, lever.z, -lever.y}, {-lever.z, 0, lever.x}, {lever.y, -lever.x, 0}};
            }
        }
        const Eigen::Vector3d residual =
            as_column(targets[point] - skinned_point(rig.mesh.points[point], rig.weights[point], pose));
        for (const auto& [row, first] : blocks) {
            equations.side.segment<3>(row) += first.transpose() * residual;
            for (const auto& [column, second] : blocks) {
                if (column <= row) equations.matrix.block<3, 3>(row, column) += first.transpose() * second;
            }
        }
    }
    return equations;
}

std::vector<Affine> stepped(const MeasuredModel& rig, std::span<const int> starts, std::span<const Affine> pose,
                            const Eigen::VectorXd& step) {
    std::vector<Affine> changes(pose.size()), result(pose.size());
    for (std::size_t joint = 0; joint < pose.size(); ++joint) {
        const int parent = rig.skeleton.joints[joint].parent;
        changes[joint] = parent < 0 ? Affine{.origin = as_vec3(step.head<3>())} : changes[parent];
        const Vec3 turn = starts[joint] < 0 ? Vec3{} : as_vec3(step.segment<3>(starts[joint]));
        if (length(turn) > 0) {
            changes[joint] =
                changes[joint] * rotation_about_point(rotation_about(normalized(turn), length(turn)),
                                                      map_point(pose[joint], rig.skeleton.joints[joint].position));
        }
        result[joint] = changes[joint] * pose[joint];
    }
    return result;
}

}  // namespace

Vec3 skinned_point(Vec3 point, const WeightRow& row, std::span<const Affine> pose) {
    Vec3 sum;
    for (const auto& [joint, weight] : row) sum += map_point(pose[joint], point) * weight;
    return sum;
}

// Levenberg-Marquardt. The damping starts high, so that the large joints find their places before the small ones move.
PoseResidual fit_pose(const MeasuredModel& rig, std::span<const Vec3> targets) {
    constexpr int steps = 16;
    const std::vector<Vec3> aligned = aligned_to(rig.mesh.points, targets);
    const std::vector<int> starts = unknowns_of(rig);
    std::vector<Affine> pose(rig.skeleton.joints.size());
    double error = fitting_error(rig, pose, aligned), damping = 5e-4 * static_cast<double>(targets.size());
    for (int step = 0; step < steps; ++step) {
        NormalEquations equations = normal_equations(rig, starts, pose, aligned);
        equations.matrix.diagonal().array() += damping;
        std::vector<Affine> next = stepped(rig, starts, pose, equations.matrix.llt().solve(equations.side));
        const double next_error = fitting_error(rig, next, aligned);
        damping *= next_error < error ? 1.0 / 3 : 4;
        if (!(next_error < error)) continue;
        error = next_error;
        pose = std::move(next);
    }
    PoseResidual residual;
    for (std::size_t point = 1; point < targets.size(); point += 2) {
        residual.posed += distance(skinned_point(rig.mesh.points[point], rig.weights[point], pose), aligned[point]);
        residual.rigid += distance(rig.mesh.points[point], aligned[point]);
    }
    return residual;
}

}  // namespace sinew
