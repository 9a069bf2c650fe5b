#include <algorithm>
#include <limits>

#include "core/weight_rows.hpp"
#include "rig/joint_edits.hpp"
#include "rig/naming/standard.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

/// A joint whose strongest weight is less than this moves nothing that anyone would see.
constexpr float visible_weight = 0.1F;
constexpr float given_weight = 0.3F;

/// The joint takes its own slot in the row, or else the weakest.
void add_influence(Weights& weights, std::size_t point, int joint) {
    WeightRow row = unpack_row(weights, point);
    std::erase_if(row, [&](JointWeight entry) { return std::cmp_equal(entry.joint, joint); });
    limit_influences(row, weights.influences - 1);
    normalise_row(row, 1 - given_weight);
    add_weight(row, joint, given_weight);
    pack_row(std::move(row), weights, point);
}

}  // namespace

void give_skin_to(std::span<const std::string> roles, const Skeleton& skeleton, std::span<const Vec3> points,
                  Weights& weights) {
    constexpr float reach = 1.25F;  // Times the distance to the nearest point: enough for a whole ring about the bone.
    std::vector<bool> given(points.size());
    std::vector<float> strongest = strongest_weights(skeleton, weights);
    // One joint may take another's only skin, but no point is reassigned twice, so a few rounds settle it.
    for (std::size_t round = 0; round < 3 * roles.size(); ++round) {
        const int joint = joint_with_role(skeleton, roles[round % roles.size()]);
        if (joint < 0 || !skeleton.joints[joint].deforms || strongest[joint] >= visible_weight) continue;
        const Vec3 middle = lerp(skeleton.joints[joint].position, bone_end(skeleton, joint), 0.5F);
        float least = std::numeric_limits<float>::max() / 2;
        for (std::size_t k = 0; k < points.size(); ++k) {
            if (!given[k]) least = std::min(least, distance(points[k], middle));
        }
        for (std::size_t k = 0; k < points.size(); ++k) {
            if (given[k] || distance(points[k], middle) > reach * least) continue;
            add_influence(weights, k, joint);
            given[k] = true;
        }
        strongest = strongest_weights(skeleton, weights);
    }
}

}  // namespace sinew
