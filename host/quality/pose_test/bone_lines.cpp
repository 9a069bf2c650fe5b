#include "quality/pose_test/bone_lines.hpp"

#include <algorithm>

namespace sinew {

BoneLines::BoneLines(const Subject& subject) : subject_(subject), normals_(subject.points.size()) {
    const Rig& rig = subject.rig;
    ends_ = Csr<Vec3>(rig.size(), [&](const auto& add) {
        for (const int joint : rig.order) {
            const JointAxes& lever = rig.axes[joint];
            if (lever.next < 0) add(joint, lever.end);
            if (lever.carrier >= 0 && !lever.driven) add(lever.carrier, rig.position(joint));
        }
    });
    for (int joint = 0; joint < static_cast<int>(rig.size()); ++joint) {
        Box box;
        box.add(rig.position(joint));
        for (const Vec3 end : ends_[joint]) box.add(end);
        bounds_.emplace_back(box.centre(), length(box.size()) / 2);
    }
    for (const Triangle& t : subject.triangles) {
        const Vec3 a = subject.points[t.a], normal = cross(subject.points[t.b] - a, subject.points[t.c] - a);
        for (const std::uint32_t corner : {t.a, t.b, t.c}) normals_[corner] += normal;
    }
    for (Vec3& normal : normals_) normal = normalized(normal);
}

BoneSpot BoneLines::spot(int joint, std::size_t point) const {
    const Vec3 skin = subject_.points[point], start = subject_.rig.position(joint);
    BoneSpot best{joint, start};
    for (const Vec3 end : ends_[joint]) {
        const Vec3 place = nearest_on_segment(skin, start, end);
        const float gap = distance(skin, place), facing = gap > 0 ? dot(skin - place, normals_[point]) / gap : 1;
        const float cost = gap / std::min(1.0F, 0.65F + 0.35F * facing);
        if (cost < best.cost) best = {joint, place, gap, cost};
    }
    return best;
}

BoneSpot BoneLines::nearest(std::span<const int> joints, std::size_t point, BoneSpot best) const {
    for (const int joint : joints) {
        const float within = best.cost + bounds_[joint].second;
        if (squared_length(subject_.points[point] - bounds_[joint].first) > within * within) continue;
        if (const BoneSpot found = spot(joint, point); found.cost < best.cost) best = found;
    }
    return best;
}

float BoneLines::between(const BoneSpot& from, const BoneSpot& to) const {
    const Rig& rig = subject_.rig;
    const bool up = subject_.carries(to.joint, from.joint);
    if (!up && !subject_.carries(from.joint, to.joint)) return way(from, to);
    const int top = up ? to.joint : from.joint;
    float sum = 0;
    for (int joint = up ? from.joint : to.joint; joint != top && rig.axes[joint].carrier != top;
         joint = rig.axes[joint].carrier) {
        sum += distance(rig.position(joint), rig.position(rig.axes[joint].carrier));
    }
    return sum;
}

float BoneLines::way(const BoneSpot& from, const BoneSpot& to) const {
    const Rig& rig = subject_.rig;
    float sum = 0;
    const auto climb = [&](const BoneSpot& start, int other) {
        Vec3 at = start.place;
        for (int joint = start.joint; joint >= 0 && !subject_.carries(joint, other); joint = rig.axes[joint].carrier) {
            sum += distance(at, rig.position(joint));
            at = rig.position(joint);
        }
        return at;
    };
    const Vec3 first = climb(from, to.joint), second = climb(to, from.joint);
    return sum + distance(first, second);
}

}  // namespace sinew
