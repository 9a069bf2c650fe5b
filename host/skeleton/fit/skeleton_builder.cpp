#include "skeleton/fit/skeleton_builder.hpp"

#include <algorithm>

#include "core/rotation.hpp"
#include "skeleton/fit/limb_features.hpp"

namespace sinew::skeleton {

std::vector<std::string> numbered(const std::string& stem, std::size_t count) {
    std::vector<std::string> roles;
    for (std::size_t k = 1; k <= count; ++k) roles.push_back(stem + "_" + std::to_string(k));
    return roles;
}

int SkeletonBuilder::chain(const std::vector<std::string>& roles, const std::vector<Vec3>& corners, int parent,
                           Vec3 hinge) {
    for (std::size_t k = 0; k < roles.size(); ++k) {
        bones.push_back({roles[k], parent, corners[k], corners[k + 1], hinge, k + 1 == roles.size()});
        parent = static_cast<int>(bones.size()) - 1;
    }
    return parent;
}

int SkeletonBuilder::numbered_chain(const std::string& stem, const std::vector<Vec3>& corners, int parent, Vec3 hinge) {
    return chain(numbered(stem, corners.size() - 1), corners, parent, hinge);
}

void SkeletonBuilder::on_both_sides(const Pair& pair, const std::function<void(const Space&, const Limb&)>& draw) {
    for (const std::optional<Limb>& limb : pair.sides) {
        if (limb) drawn_.push_back(limb->root());
    }
    const std::size_t left = bones.size();
    if (pair.sides[0]) draw(figure.space, *pair.sides[0]);
    const std::size_t right = bones.size();
    if (pair.mirrored) {
        for (std::size_t k = left; k < right; ++k) {
            DraftBone twin = bones[k];
            if (twin.parent >= static_cast<int>(left)) twin.parent += static_cast<int>(right - left);
            bones.push_back(twin);
        }
    } else if (pair.sides[1]) {
        draw(figure.space.other_side(), *pair.sides[1]);
    }
    for (std::size_t k = left; k < bones.size(); ++k) {
        DraftBone& bone = bones[k];
        bone.role += k < right ? "_l" : "_r";
        if (k < right) continue;
        bone.at = mirrored(bone.at);
        bone.aim = mirrored(bone.aim);
        bone.hinge = -mirrored(bone.hinge);  // An axis of turning, which a mirror reverses.
    }
}

void SkeletonBuilder::leave_no_spares() {
    for (const Pair& pair : figure.pairs) drawn_.push_back(pair.limb().root());
}

bool SkeletonBuilder::drawn(const Pair& pair) const {
    return std::ranges::any_of(pair.sides, [&](const std::optional<Limb>& limb) {
        return limb && std::ranges::any_of(drawn_, [&](Vec3 root) { return distance(root, limb->root()) < 1e-4F; });
    });
}

int SkeletonBuilder::find(Role role) const {
    const auto found = std::ranges::find(bones, role.text(), &DraftBone::role);
    return found == bones.end() ? -1 : static_cast<int>(found - bones.begin());
}

bool SkeletonBuilder::has_bone_by(Vec3 point, float reach) const {
    return std::ranges::any_of(bones, [&](const DraftBone& bone) {
        return distance(point, nearest_on_segment(point, bone.at, bone.aim)) < reach;
    });
}

int SkeletonBuilder::trunk_bone_near(Vec3 point) const {
    int nearest = 0;
    float least = Box::far;
    for (int k = 0; k < static_cast<int>(bones.size()); ++k) {
        const DraftBone& bone = bones[k];
        if (!parse_role(bone.role).is(BodyPart::hips, BodyPart::spine, BodyPart::neck, BodyPart::head, BodyPart::tail))
            continue;
        if (const float gap = distance(point, nearest_on_segment(point, bone.at, bone.aim)); gap < least) {
            least = gap;
            nearest = k;
        }
    }
    return nearest;
}

Skeleton SkeletonBuilder::finish() const {
    const Affine& to_body = figure.space.to_body;
    Skeleton skeleton;
    for (const DraftBone& bone : bones) {
        const Vec3 span = bone.aim - bone.at;
        const Vec3 along = squared_length(span) > 1e-12F ? normalized(span) : upward;
        const Vec3 square = bone.hinge - along * dot(bone.hinge, along);
        const Vec3 x = map_vector(to_body, squared_length(square) > 1e-6F ? normalized(square) : perpendicular(along));
        const Vec3 y = map_vector(to_body, along);
        Joint joint{bone.role, bone.role, bone.parent, map_point(to_body, bone.at),
                    rotation_to_axes(x, y, cross(x, y))};
        if (bone.tipped) joint.tip = map_point(to_body, bone.at + along * std::max(length(span), 0.004F));
        skeleton.joints.push_back(std::move(joint));
    }
    return skeleton;
}

Vec3 hinge_of(const std::vector<Vec3>& corners, Vec3 usual) {
    Vec3 sum;
    for (std::size_t k = 2; k < corners.size(); ++k) {
        const Vec3 turn = cross(normalized(corners[k - 1] - corners[k - 2]), normalized(corners[k] - corners[k - 1]));
        sum += dot(turn, usual) < 0 ? -turn : turn;
    }
    // A bend of under 20 degrees is as likely the line's noise as the limb's pose.
    return normalized(lerp(normalized(usual), normalized(sum), rises(length(sum), 0.35F, 0.7F)));
}

}  // namespace sinew::skeleton
