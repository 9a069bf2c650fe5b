#include "sinew/bind.hpp"

#include <algorithm>

#include "commands/options/table.hpp"
#include "commands/rig_inputs.hpp"
#include "io/vrm/rebinding.hpp"
#include "skinning/overrides.hpp"
#include "skinning/repair/driver_updates.hpp"
#include "skinning/scene_weights.hpp"
#include "surface/part_selection.hpp"

namespace sinew {
namespace {

Repair repair_of(const Context& context, const Mesh& mesh, const Surface& surface, const Rig& rig,
                 const BindOptions& options) {
    const auto append = [](auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); };
    const Skeleton& skeleton = rig.skeleton;
    Repair repair;
    for (const std::string& name : options.only) append(repair.only, joints_named(context, skeleton, name));
    for (const std::string& name : options.locked_joints)
        append(repair.locked_joints, joints_named(context, skeleton, name));
    const auto locked = [&](std::uint16_t joint) { return std::ranges::count(repair.locked_joints, joint) > 0; };
    if (!repair.only.empty() && std::ranges::all_of(repair.only, locked)) {
        context.refuse("every joint that --only names is locked", "Name a joint in --only or in --lock, not both.");
    }
    // A helper goes with the joint that it helps.
    for (const Drive& drive : rig.drives) {
        for (std::vector<std::uint16_t>* named : {&repair.only, &repair.locked_joints}) {
            if (std::ranges::count(*named, skeleton.joints[drive.joint].parent) > 0 &&
                std::ranges::count(*named, drive.joint) == 0)
                named->push_back(static_cast<std::uint16_t>(drive.joint));
        }
    }
    for (const std::string& part : options.locked_parts) {
        append(repair.locked_points, select_part(context, mesh, surface, part));
    }
    return repair;
}

}  // namespace

Report bind(const std::filesystem::path& input, const std::filesystem::path& output, const BindOptions& options) {
    Job job("bind", input, output, options.run, options.files);
    return job.run([&] {
        options::validate(options);
        job.will_deliver(options.delivery);
        check_options(options.weights);
        job.will_read(options.skeleton);
        const bool given = !options.skeleton.empty();
        const bool repairs = !options.only.empty() || !options.locked_joints.empty() || !options.locked_parts.empty();
        if (given && repairs) {
            job.context.refuse("its old weights cannot be kept on another skeleton",
                               "Leave out --skeleton, or --only, --lock and --lock-part.");
        }
        Context& context = job.context;
        const Model model = job.read_input();
        if (given && !options.replace) refuse_skinned(context, model.asset);
        Rig rig = given
                      ? read_rig_file(job, options.skeleton)
                      : required_rig(context, model.asset, "Give one with --skeleton, or let \"sinew rig\" find one.");

        const SceneSegmentation scene = segment_for_rig(context, model.mesh, rig);
        const Surface& surface = scene.body.surface;
        if (scene.parts.others.empty()) check_fit(context, scene.body, rig.skeleton, given ? options.skeleton : input);
        const Repair repair = repair_of(context, model.mesh, surface, rig, options);
        rig.weights = bind_rig(context, model.mesh, scene, rig, options.weights);
        const bool corrected = !rig.correctives.empty(), helped = !rig.drives.empty();
        if (given) {
            rig.correctives.clear();  // Their morph targets belong to the other mesh.
            keep_vrm_joints(context, model.asset, model.mesh, rig.skeleton, rig.weights);
        }
        Asset bound = context.stage("write", [&] {
            return given ? with_rig(context, model, rig, job.report.dropped)
                         : with_weights(context, model.asset, model.mesh, rig.weights);
        });
        if (helped) {
            const std::vector<bool> rigid = rigid_vertices(context, model.mesh, surface, options.weights);
            bound = with_weighted_helpers(context, model_of(context, bound), rigid, options.weights.most_influences());
        }
        if (repairs) {
            if (helped) rig.weights = stored_weights(context, bound, model.mesh);
            rig.weights = context.stage("weights", [&] {
                return repair_weights(surface, stored_weights(context, model.asset, model.mesh), rig.weights, repair);
            });
            bound = context.stage("write", [&] { return with_weights(context, model.asset, model.mesh, rig.weights); });
        }
        if (corrected) bound = with_new_correctives(context, bound);
        job.describe(rig);
        job.report.method = options.weights.method;
        job.report.influences = rig.weights.influences;
        job.write_output([&] { return bound; });
    });
}

}  // namespace sinew
