#include "skeleton/segmentation/scene_joints.hpp"

#include <algorithm>
#include <utility>

#include "rig/role.hpp"

namespace sinew {

Skeleton with_scene_joints(Skeleton skeleton, const SceneParts& parts, const Stance& stance) {
    if (parts.owners.empty()) return skeleton;
    std::vector<Joint>& joints = skeleton.joints;
    if (joints[0].deforms || !joints[0].role.empty()) {
        Joint root{.name = "root", .position = floor_point(skeleton, stance), .deforms = false};
        while (std::ranges::count(joints, root.name, &Joint::name) > 0) root.name += "_motion";
        for (Joint& joint : joints) ++joint.parent;
        joints.insert(joints.begin(), std::move(root));
    }
    for (std::size_t k = 0; k < parts.others.size(); ++k) {
        const int first = static_cast<int>(joints.size());
        for (Joint joint : parts.others[k].skeleton.joints) {
            joint.name.insert(0, figure_prefix(static_cast<Owner>(k + 1)));
            joint.role.clear();
            joint.parent = joint.parent < 0 ? 0 : first + joint.parent;
            joints.push_back(std::move(joint));
        }
    }
    if (parts.has_scenery()) {
        const std::string role = name_of(BodyPart::scenery);
        joints.push_back({.name = role, .role = role, .parent = 0, .position = joints[0].position});
    }
    return skeleton;
}

Skeleton joints_of(Skeleton skeleton, Owner owner) {
    for (Joint& joint : skeleton.joints) {
        joint.deforms = joint.deforms && owner_of(joint) == owner;
        if (joint.deforms && owner != lead_owner) joint.role = joint.name.substr(joint.name.find('_') + 1);
    }
    return skeleton;
}

}  // namespace sinew
