// Distances from skin to bones, and between bones along the skeleton.
#pragma once

#include "kernels/bleeding/bone_query.hpp"
#include "kernels/skin/deform.hpp"

namespace sinew {

/// Smaller weights do not count as bleeding.
inline constexpr float min_bleeding_weight = 0.05F;

/// A `BoneQuery` and its points, wherever their arrays live.
struct BoneDistanceView {
    const JointBone* joints;
    const Vec3 *tails, *points, *normals;

    [[nodiscard]] SINEW_HD bool carries(int above, int joint) const {
        return joints[above].enter <= joints[joint].enter && joints[joint].enter < joints[above].leave;
    }

    [[nodiscard]] SINEW_HD BonePoint closest(int joint, std::size_t point) const {
        const JointBone& bone = joints[joint];
        const Vec3 skin = points[point];
        BonePoint best{joint, bone.head};
        for (std::uint32_t k = bone.first_tail; k < bone.end_tail; ++k) {
            const Vec3 position = nearest_on_segment(skin, bone.head, tails[k]);
            const float gap = distance(skin, position);
            const float openness = 0.65F + 0.35F * (gap > 0 ? dot(skin - position, normals[point]) / gap : 1);
            const float cost = openness < 1 ? gap / openness : gap;
            if (cost < best.cost) best = {joint, position, gap, cost};
        }
        return best;
    }

    /// The lowest-cost point on any of `count` listed joints, or `best` if none is lower.
    [[nodiscard]] SINEW_HD BonePoint nearest(const std::uint16_t* listed, std::size_t count, std::size_t point,
                                             BonePoint best) const {
        const int known = best.joint;
        for (std::size_t k = 0; k < count; ++k) {
            const int joint = listed[k];
            const float within = best.cost + joints[joint].radius;
            if (squared_length(points[point] - joints[joint].centre) > within * within || joint == known) continue;
            if (const BonePoint found = closest(joint, point); found.cost < best.cost) best = found;
        }
        return best;
    }

    /// The distance along the skeleton.
    [[nodiscard]] SINEW_HD float path_length(const BonePoint& from, const BonePoint& to) const {
        float sum = 0;
        const auto climb = [&](const BonePoint& start, int other) {
            Vec3 at = start.position;
            for (int joint = start.joint; joint >= 0 && !carries(joint, other); joint = joints[joint].carrier) {
                sum += distance(at, joints[joint].head);
                at = joints[joint].head;
            }
            return at;
        };
        const Vec3 first = climb(from, to.joint), second = climb(to, from.joint);
        return sum + distance(first, second);
    }

    /// The same, except that if one bone is an ancestor of the other, only the bones between them count.
    [[nodiscard]] SINEW_HD float chain_length(const BonePoint& from, const BonePoint& to) const {
        const bool up = carries(to.joint, from.joint);
        if (!up && !carries(from.joint, to.joint)) return path_length(from, to);
        const int top = up ? to.joint : from.joint;
        float sum = 0;
        for (int joint = up ? from.joint : to.joint; joint != top; joint = joints[joint].carrier) {
            const int carrier = joints[joint].carrier;
            if (carrier == top || carrier < 0) break;
            sum += distance(joints[joint].head, joints[carrier].head);
        }
        return sum;
    }

    /// Whether two bones are farther apart along the skeleton than any blend reaches, in skin `gap` from its bone.
    [[nodiscard]] SINEW_HD bool lie_apart(const BonePoint& from, const BonePoint& to, float gap) const {
        constexpr float min_path_length = 0.08F;
        return !(chain_length(from, to) < (2 * gap > min_path_length ? 2 * gap : min_path_length));
    }
};

/// Writes one point's match.
struct MatchPoint {
    BoneDistanceView distances;
    WeightsView weights;
    const std::uint16_t *weighted, *unweighted;
    std::size_t weighted_count, unweighted_count;
    BoneMatch* matches;

    SINEW_HD void operator()(std::size_t point) const {
        constexpr float min_anchor_weight = 0.15F;
        // Each a multiple of the nearest bone's cost.
        constexpr float unweighted_reach = 0.4F, anchor_reach = 1.5F, far_reach = 2.5F;
        const std::size_t first = point * weights.influences;
        const BonePoint dominant = distances.closest(distances.joints[weights.joints[first]].source, point);
        const BonePoint nearest = distances.nearest(weighted, weighted_count, point, dominant);
        BoneMatch match{nearest};
        match.unweighted =
            distances.nearest(unweighted, unweighted_count, point, {-1, {}, 0, unweighted_reach * nearest.cost}).joint;
        bool significant = true;
        for (int slot = 0; slot < weights.influences && weights.values[first + slot] > min_bleeding_weight; ++slot) {
            const int joint = distances.joints[weights.joints[first + slot]].source;
            const BonePoint own =
                joint == nearest.joint ? nearest : (slot == 0 ? dominant : distances.closest(joint, point));
            significant = significant && weights.values[first + slot] > min_anchor_weight;
            if (significant && own.cost < match.anchor.cost && own.cost < anchor_reach * nearest.cost + 1e-6F)
                match.anchor = own;
            if (joint != nearest.joint && !(own.cost < far_reach * nearest.cost) &&
                distances.lie_apart(nearest, own, nearest.gap))
                match.far_slots |= 1U << slot;
        }
        matches[point] = match;
    }
};

/// `place(array)` returns the address of each of the query's arrays.
template <typename Place>
MatchPoint bone_matcher(const Vec3* points, const WeightsView& weights, const BoneQuery& query, BoneMatch* matches,
                        const Place& place) {
    return {{place(query.joints), place(query.tails), points, place(query.normals)},
            weights,
            place(query.weighted),
            place(query.unweighted),
            query.weighted.size(),
            query.unweighted.size(),
            matches};
}

}  // namespace sinew
