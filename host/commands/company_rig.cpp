#include "commands/company_rig.hpp"

#include <algorithm>
#include <utility>

#include "rig/role.hpp"

namespace sinew {

Skeleton with_company(Skeleton skeleton, const Company& company, const Stance& stance) {
    if (company.owners.empty()) return skeleton;
    std::vector<Joint>& joints = skeleton.joints;
    if (joints[0].deforms || !joints[0].role.empty()) {
        Joint root{.name = "root", .position = floor_point(skeleton, stance), .deforms = false};
        while (std::ranges::count(joints, root.name, &Joint::name) > 0) root.name += "_motion";
        for (Joint& joint : joints) ++joint.parent;
        joints.insert(joints.begin(), std::move(root));
    }
    for (std::size_t k = 0; k < company.others.size(); ++k) {
        const int first = static_cast<int>(joints.size());
        for (Joint joint : company.others[k].skeleton.joints) {
            joint.name.insert(0, figure_prefix(static_cast<Owner>(k + 1)));
            joint.role.clear();
            joint.parent = joint.parent < 0 ? 0 : first + joint.parent;
            joints.push_back(std::move(joint));
        }
    }
    if (company.has_scenery()) {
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

void weigh_company(Job& job, const Mesh& mesh, const Company& company, const Skeleton& skeleton,
                   const WeightOptions& options, Weights& weights) {
    const std::size_t width = weights.influences;
    const auto take_rows = [&](Owner owner, const auto& slot_of) {
        for (std::size_t point = 0; point < company.owners.size(); ++point) {
            for (std::size_t slot = point * width; company.owners[point] == owner && slot < (point + 1) * width;
                 ++slot) {
                std::tie(weights.joints[slot], weights.values[slot]) = slot_of(slot);
            }
        }
    };

    const auto anchor = static_cast<std::uint16_t>(std::max(find_joint(skeleton, BodyPart::scenery), 0));
    take_rows(scenery_owner, [&](std::size_t slot) {
        return slot % width == 0 ? std::pair(anchor, 1.0F) : std::pair(std::uint16_t{0}, 0.0F);
    });

    // The tests on the coarse level, and the parts that the options name, are the lead figure's.
    const auto hook = std::exchange(job.on_coarse_weights, {});
    WeightOptions plain = options;
    plain.rigid.clear();
    for (std::size_t other = 0; other < company.others.size(); ++other) {
        const auto owner = static_cast<Owner>(other + 1);
        const Skeleton own = joints_of(skeleton, owner);
        if (std::ranges::none_of(own.joints, &Joint::deforms)) continue;
        const Weights found = weigh(job, mesh, make_body(job, mesh, company.points_of(owner)), own, plain);
        take_rows(owner, [&](std::size_t slot) { return std::pair(found.joints[slot], found.values[slot]); });
    }
    job.on_coarse_weights = hook;
    job.report.skeleton = skeleton;
    if (!company.others.empty()) job.report.diagnosis.reset();  // So that all the figures are tested together.
}

}  // namespace sinew
