#include "commands/driven_stages.hpp"

#include "animation/driven_clip.hpp"
#include "io/gltf/read_rig.hpp"
#include "rig/joint_edits.hpp"
#include "skinning/repair/correctives.hpp"
#include "skinning/repair/helper_joints.hpp"

namespace sinew {

Weights weigh_without_helpers(Job& job, const Mesh& mesh, const Body& body, const Skeleton& skeleton,
                              const RigNotes& notes, const WeightOptions& options) {
    if (notes.drives.empty()) return weigh(job, mesh, body, skeleton, options);
    std::vector<bool> helpers(skeleton.joints.size());
    for (const Drive& drive : notes.drives) helpers[drive.joint] = skeleton.joints[drive.joint].parent >= 0;
    Skeleton plain = without_joints(skeleton, helpers);
    std::vector<std::uint16_t> places;
    for (std::size_t joint = 0; joint < helpers.size(); ++joint) {
        if (helpers[joint]) continue;
        plain.joints[places.size()].tip = skeleton.joints[joint].tip;
        places.push_back(static_cast<std::uint16_t>(joint));
    }
    Weights weights = weigh(job, mesh, body, plain, options);
    for (std::size_t slot = 0; slot < weights.joints.size(); ++slot) {
        if (weights.values[slot] > 0) weights.joints[slot] = places[weights.joints[slot]];
    }
    job.report.skeleton = skeleton;
    return weights;
}

Asset weigh_helpers(Job& job, const Asset& asset, const Mesh& mesh, const std::vector<bool>& rigid, int influences) {
    Context& context = job.context;
    return context.stage("repairs", [&] {
        const Specimen specimen = make_specimen(context, asset, mesh);
        return with_helpers_weighted(context, specimen, rigid_points_of(specimen, mesh.points, rigid), influences);
    });
}

Asset remake_correctives(Job& job, const Asset& asset) {
    Context& context = job.context;
    return context.stage("repairs", [&] {
        const Mesh mesh = flatten(context, asset);
        std::vector<int> served;
        const Asset corrected = with_correctives(context, make_specimen(context, asset, mesh), served);
        return with_driven_clips(context, corrected, read_rig(context, corrected, mesh));
    });
}

}  // namespace sinew
