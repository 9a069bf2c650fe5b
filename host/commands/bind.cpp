#include "sinew/bind.hpp"

#include <algorithm>

#include "commands/job_inputs.hpp"
#include "commands/options/table.hpp"
#include "io/gltf/skin/moved_joints.hpp"
#include "io/vrm/rebinding.hpp"
#include "skinning/joint_moves.hpp"
#include "skinning/overrides.hpp"
#include "skinning/repair/driver_updates.hpp"
#include "skinning/scene_weights.hpp"
#include "surface/part_selection.hpp"

namespace sinew {
namespace {

/// A helper goes with the joint that it helps.
std::vector<std::uint16_t> with_their_helpers(const Rig& rig, std::vector<std::uint16_t> joints) {
    for (const Drive& drive : rig.drives) {
        if (std::ranges::count(joints, rig.skeleton.joints[drive.joint].parent) > 0 &&
            std::ranges::count(joints, drive.joint) == 0)
            joints.push_back(static_cast<std::uint16_t>(drive.joint));
    }
    return joints;
}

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
    repair.only = with_their_helpers(rig, repair.only);
    repair.locked_joints = with_their_helpers(rig, repair.locked_joints);
    for (const std::string& part : options.locked_parts) {
        append(repair.locked_points, select_part(context, mesh, surface, part));
    }
    return repair;
}

/// `old`, with `fresh` only on the rigid parts, and near the joints of `before` that `shifts` moved, if it has any.
Weights local_weights(const Context& context, const Mesh& mesh, const Surface& surface, Weights old,
                      const Weights& fresh, const Rig& before, const std::vector<Vec3>& shifts,
                      const BindOptions& options) {
    if (!shifts.empty()) {
        const Repair near{with_their_helpers(before, joints_to_rebind(before, shifts))};
        old = with_part_renewed(surface, old, repair_weights(surface, old, fresh, near),
                                points_to_rebind(before, surface, shifts));
    }
    for (const RigidPart& rigid : options.weights.rigid) {
        old = with_part_renewed(surface, old, fresh, select_part(context, mesh, surface, rigid.part));
    }
    return old;
}

}  // namespace

Report bind(const std::filesystem::path& input, const std::filesystem::path& output, const BindOptions& options) {
    Job job("bind", input, output, options.run, options.files);
    return job.run([&] {
        options::validate(options);
        job.will_deliver(options.delivery);
        check_options(options.weights);
        job.will_read(options.skeleton);
        job.will_read(options.landmarks);
        const bool given = !options.skeleton.empty();
        const bool repairs =
            options.local || !options.only.empty() || !options.locked_joints.empty() || !options.locked_parts.empty();
        if (given && repairs) {
            job.context.refuse("its old weights cannot be kept on another skeleton",
                               "Leave out --skeleton, or --local, --only, --lock and --lock-part.");
        }
        Context& context = job.context;
        if (given && !options.landmarks.empty()) {
            context.refuse("landmarks move the input's own joints", "Give --landmarks or --skeleton, but not both.");
        }
        if (options.local && options.landmarks.empty() && options.weights.rigid.empty()) {
            context.refuse("--local leaves nothing to change", "Add --landmarks or --rigid, or leave it out.");
        }
        Model model = job.read_input();
        Rig before;
        std::vector<Vec3> shifts;
        if (const std::filesystem::path& file = options.landmarks; !file.empty()) {
            before = read_rig(context, model);
            shifts = joint_shifts(before, weld(context, model.mesh), read_landmarks(file), file.string());
            model = model_of(context, with_moved_joints(context, model.asset, shifts));
        }
        if (given && !options.replace) refuse_skinned(context, model.asset);
        job.write_ahead(model);
        Rig rig = given ? read_rig_file(job, options.skeleton)
                        : required_rig(context, model.asset, "it has no skeleton",
                                       "Give one with --skeleton, or let \"sinew rig\" find one.");

        const SceneSegmentation scene = segment_for_rig(context, model.mesh, rig);
        const Surface& surface = scene.body.surface;
        if (scene.parts.others.empty()) check_fit(context, scene.body, rig.skeleton, given ? options.skeleton : input);
        const Repair repair = repair_of(context, model.mesh, surface, rig, options);
        rig.weights = bind_rig(context, model.mesh, scene, rig, options.weights);
        const std::vector<Corrective> correctives = rig.correctives;
        const bool helped = !rig.drives.empty();
        if (given) {
            rig.correctives.clear();  // Their morph targets belong to the other mesh.
            keep_vrm_joints(context, model.asset, model.mesh, rig.skeleton, rig.weights);
        }
        Export result;
        Asset& bound = result.asset;
        bound = context.stage("write", [&] {
            return given ? with_rig(context, model, rig, result.dropped)
                         : with_weights(context, model.asset, model.mesh, rig.weights);
        });
        if (helped) {
            const std::vector<bool> rigid = rigid_vertices(context, model.mesh, surface, options.weights);
            bound = with_weighted_helpers(context, model_of(context, bound), rigid, options.weights.most_influences());
        }
        if (repairs) {
            if (helped) rig.weights = stored_weights(context, bound, model.mesh);
            rig.weights = context.stage("weights", [&] {
                const Weights old = stored_weights(context, model.asset, model.mesh);
                const Weights fresh = repair_weights(surface, old, rig.weights, repair);
                return options.local ? local_weights(context, model.mesh, surface, old, fresh, before, shifts, options)
                                     : fresh;
            });
            bound = context.stage("write", [&] { return with_weights(context, model.asset, model.mesh, rig.weights); });
        }
        if (!correctives.empty()) bound = with_new_correctives(context, bound, correctives);
        result.describe(rig, rig.weights.influences);
        return job.report(job.write_output(std::move(result)), {.method = options.weights.method});
    });
}

}  // namespace sinew
