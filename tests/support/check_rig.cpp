#include "tests/support/check_rig.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "core/box.hpp"
#include "io/asset.hpp"
#include "io/gltf/accessors.hpp"

namespace sinew::test {
namespace {

/// glTF allows 2e-7 for each weight that is not zero.
constexpr double most_sum_error = 2e-7 * max_influences;

void check_joints(const Skeleton& skeleton) {
    ASSERT_FALSE(skeleton.joints.empty());
    std::set<std::string> names;
    for (int k = 0; k < static_cast<int>(skeleton.joints.size()); ++k) {
        const Joint& joint = skeleton.joints[k];
        const Quat q = joint.orientation;
        SCOPED_TRACE("joint " + joint.name);
        ASSERT_TRUE(!joint.name.empty() && names.insert(joint.name).second) << "Its name is empty or taken";
        ASSERT_TRUE(k == 0 ? joint.parent == -1 : joint.parent >= 0 && joint.parent < k) << "It is outside the tree";
        ASSERT_TRUE(std::isfinite(length(joint.position) + length(joint.tip.value_or(Vec3{})))) << "It is not finite";
        ASSERT_NEAR(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w, 1, 1e-4) << "Its orientation is no rotation";
    }
}

/// What is wrong with one point's weights, or null.
const char* row_fault(const std::uint16_t* joints, const float* values, int slots, const Skeleton& skeleton,
                      int influences) {
    double sum = 0;
    for (int slot = 0; slot < slots; ++slot) {
        sum += values[slot];
        if (!(values[slot] >= 0)) return "a weight is negative or no number";
        if (slot > 0 && values[slot] > values[slot - 1]) return "the weights are not strongest first";
        if (values[slot] == 0 && joints[slot] != 0) return "an unused slot names a joint";
        if (values[slot] == 0) continue;
        if (slot >= influences) return "there are too many influences";
        if (joints[slot] >= skeleton.joints.size()) return "a joint does not exist";
        if (!skeleton.joints[joints[slot]].deforms) return "a joint that must not deform has weight";
        if (std::count(joints, joints + slot, joints[slot]) > 0) return "a joint is named twice";
    }
    return std::abs(sum - 1) > most_sum_error ? "the weights do not sum to 1" : nullptr;
}

void check_weights(std::span<const Vec3> points, const Skeleton& skeleton, const Weights& weights, int influences) {
    const int slots = weights.influences;
    ASSERT_EQ(weights.values.size(), points.size() * slots);
    ASSERT_EQ(weights.joints.size(), weights.values.size());
    std::map<std::array<float, 3>, std::size_t> first_at;
    for (std::size_t k = 0; k < points.size(); ++k) {
        const std::uint16_t* const joints = &weights.joints[k * slots];
        const float* const values = &weights.values[k * slots];
        const char* const fault = row_fault(joints, values, slots, skeleton, influences);
        if (fault != nullptr) FAIL() << "At point " << k << ", " << fault;
        const std::size_t twin = first_at.insert({{points[k].x, points[k].y, points[k].z}, k}).first->second;
        for (int slot = 0; slot < slots && twin != k; ++slot) {
            const std::size_t at = twin * slots + slot;
            if (std::abs(weights.values[at] - values[slot]) > 1e-6F || weights.joints[at] != joints[slot]) {
                FAIL() << "A seam would open between points " << twin << " and " << k;
            }
        }
    }
}

/// The reader sorts and normalises weights, which would hide a writer's mistake.
void check_raw_weights(const Document& document, const Piece& piece) {
    const int mesh = index_member(list(document.json, "nodes")[piece.node], "mesh");
    const Json& primitive = list(list(document.json, "meshes")[mesh], "primitives")[piece.primitive];
    std::vector<double> sums(piece.point_count), last(piece.point_count, 1);
    for (const char* set : {"WEIGHTS_0", "WEIGHTS_1"}) {
        const int accessor = index_member(member(primitive, "attributes"), set);
        const std::vector<float> values = accessor < 0 ? std::vector<float>() : read_floats(document, accessor);
        for (std::size_t at = 0; at < values.size(); ++at) {
            if (!(values[at] >= 0 && values[at] <= last[at / 4])) FAIL() << "Stored weights are negative or unsorted";
            sums[at / 4] += last[at / 4] = values[at];
        }
    }
    for (const double sum : sums) {
        if (std::abs(sum - 1) > most_sum_error) FAIL() << "Stored weights sum to " << sum;
    }
}

void check_rest_pose(const Mesh& mesh, const Mesh& source) {
    ASSERT_EQ(mesh.points.size(), source.points.size());
    ASSERT_EQ(mesh.triangles.size(), source.triangles.size());
    Box box;
    float moved = 0;
    for (std::size_t k = 0; k < mesh.points.size(); ++k) {
        box.add(source.points[k]);
        moved = std::max(moved, distance(mesh.points[k], source.points[k]));
    }
    EXPECT_LE(moved, 1e-4F * box.longest_side()) << "The rest pose moved";
}

}  // namespace

void check_rig(std::span<const Vec3> points, const Skeleton& skeleton, const Weights& weights, int influences) {
    check_joints(skeleton);
    check_weights(points, skeleton, weights, influences);
}

StoredRig check_rig(const std::filesystem::path& file, const std::filesystem::path& source, int influences) {
    SCOPED_TRACE(file.string());
    Context context{.file = file.string()};
    const Asset asset = read_asset(context, file, {});
    StoredRig rig{flatten(context, asset)};
    rig.weights = stored_weights(context, asset, rig.mesh);
    rig.skeleton = stored_skeleton(context, asset).value();
    check_rig(rig.mesh.points, rig.skeleton, rig.weights, influences);
    for (const Piece& piece : rig.mesh.pieces) check_raw_weights(*asset.document, piece);
    if (!source.empty()) check_rest_pose(rig.mesh, flatten(context, read_asset(context, source, {})));
    return rig;
}

}  // namespace sinew::test
