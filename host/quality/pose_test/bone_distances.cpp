#include "quality/pose_test/bone_distances.hpp"

#include <algorithm>

namespace sinew {

BoneDistances::BoneDistances(const SkinnedSurface& skinned) : skinned_(skinned) {
    const Rig& rig = skinned.rig;
    ends_ = Csr<Vec3>(rig.size(), [&](const auto& add) {
        for (const int joint : rig.order) {
            const JointAxes& axes = rig.axes[joint];
            if (axes.next < 0) add(joint, axes.end);
            if (axes.carrier >= 0 && !axes.driven) add(axes.carrier, rig.position(joint));
        }
    });
    for (int joint = 0; joint < static_cast<int>(rig.size()); ++joint) {
        Box box;
        box.add(rig.position(joint));
        for (const Vec3 end : ends_[joint]) box.add(end);
        bounds_.emplace_back(box.centre(), length(box.size()) / 2);
    }
}

BonePoint BoneDistances::closest(int joint, std::size_t point) const {
    const Vec3 skin = skinned_.points[point], start = skinned_.rig.position(joint);
    BonePoint best{joint, start};
    for (const Vec3 end : ends_[joint]) {
        const Vec3 position = nearest_on_segment(skin, start, end);
        const float gap = distance(skin, position),
                    facing = gap > 0 ? dot(skin - position, skinned_.normals[point]) / gap : 1;
        const float cost = gap / std::min(1.0F, 0.65F + 0.35F * facing);
        if (cost < best.cost) best = {joint, position, gap, cost};
    }
    return best;
}

BonePoint BoneDistances::nearest(std::span<const int> joints, std::size_t point, BonePoint best) const {
    for (const int joint : joints) {
        const float within = best.cost + bounds_[joint].second;
        if (squared_length(skinned_.points[point] - bounds_[joint].first) > within * within) continue;
        if (const BonePoint found = closest(joint, point); found.cost < best.cost) best = found;
    }
    return best;
}

float BoneDistances::chain_length(const BonePoint& from, const BonePoint& to) const {
    const Rig& rig = skinned_.rig;
    const bool up = skinned_.carries(to.joint, from.joint);
    if (!up && !skinned_.carries(from.joint, to.joint)) return path_length(from, to);
    const int top = up ? to.joint : from.joint;
    float sum = 0;
    for (int joint = up ? from.joint : to.joint; joint != top && rig.axes[joint].carrier != top;
         joint = rig.axes[joint].carrier) {
        sum += distance(rig.position(joint), rig.position(rig.axes[joint].carrier));
    }
    return sum;
}

float BoneDistances::path_length(const BonePoint& from, const BonePoint& to) const {
    const Rig& rig = skinned_.rig;
    float sum = 0;
    const auto climb = [&](const BonePoint& start, int other) {
        Vec3 at = start.position;
        for (int joint = start.joint; joint >= 0 && !skinned_.carries(joint, other); joint = rig.axes[joint].carrier) {
            sum += distance(at, rig.position(joint));
            at = rig.position(joint);
        }
        return at;
    };
    const Vec3 first = climb(from, to.joint), second = climb(to, from.joint);
    return sum + distance(first, second);
}

}  // namespace sinew
