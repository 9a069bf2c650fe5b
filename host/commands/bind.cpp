#include "sinew/bind.hpp"

#include <algorithm>

#include "commands/company_rig.hpp"
#include "commands/driven_stages.hpp"
#include "commands/options/table.hpp"
#include "commands/stages.hpp"
#include "io/gltf/rig_additions.hpp"
#include "io/gltf/rig_notes.hpp"
#include "io/json/skeleton_file.hpp"
#include "io/vrm/rebinding.hpp"
#include "skinning/overrides.hpp"
#include "surface/part_selection.hpp"

namespace sinew {
namespace {

Skeleton own_skeleton(Job& job, const Asset& asset, const char* remedy) {
    std::optional<Skeleton> skeleton = stored_skeleton(job.context, asset);
    if (!skeleton) job.context.refuse("it has no skeleton", remedy);
    return std::move(*skeleton);
}

Skeleton given_skeleton(Job& job, const std::filesystem::path& file, RigNotes& notes) {
    if (is_skeleton_file(file)) {
        SkeletonFile stored = read_skeleton_file(file);
        notes.plan = stored.plan;
        return std::move(stored.skeleton);
    }
    Skeleton skeleton;
    job.with_other(file, [&](const Asset& donor) {
        skeleton = own_skeleton(job, donor, "Give --skeleton a skinned model, or a .json file from --save-skeleton.");
        notes = stored_notes(job.context, donor);
    });
    return skeleton;
}

Repair repair_of(const Job& job, const Mesh& mesh, const Surface& surface, const Skeleton& skeleton,
                 const RigNotes& notes, const BindOptions& options) {
    const auto append = [](auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); };
    Repair repair;
    for (const std::string& name : options.only) append(repair.only, joints_named(job, skeleton, name));
    for (const std::string& name : options.locked_joints)
        append(repair.locked_joints, joints_named(job, skeleton, name));
    const auto locked = [&](std::uint16_t joint) { return std::ranges::count(repair.locked_joints, joint) > 0; };
    if (!repair.only.empty() && std::ranges::all_of(repair.only, locked)) {
        job.context.refuse("every joint that --only names is locked", "Name a joint in --only or in --lock, not both.");
    }
    // A helper goes with the joint that it helps.
    for (const Drive& drive : notes.drives) {
        for (std::vector<std::uint16_t>* named : {&repair.only, &repair.locked_joints}) {
            if (std::ranges::count(*named, skeleton.joints[drive.joint].parent) > 0 &&
                std::ranges::count(*named, drive.joint) == 0)
                named->push_back(static_cast<std::uint16_t>(drive.joint));
        }
    }
    for (const std::string& part : options.locked_parts) {
        append(repair.locked_points, select_part(job.context, mesh, surface, part));
    }
    return repair;
}

/// A skeleton says whether the model has scenery or other figures, and the shape says which points are theirs.
Cast cast_for(Job& job, const Mesh& mesh, const Skeleton& skeleton, Plan plan) {
    if (!has_company(skeleton)) return {make_body(job, mesh)};
    return find_cast(job, mesh, {.plan = name_of(is_creature(plan) ? plan : Plan::other)});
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
        const Model model = job.read_input();
        if (given && !options.replace) refuse_skinned(job, model.asset);
        Context& context = job.context;
        RigNotes notes = given ? RigNotes{} : stored_notes(context, model.asset);
        const Skeleton skeleton =
            given ? given_skeleton(job, options.skeleton, notes)
                  : own_skeleton(job, model.asset, "Give one with --skeleton, or let \"sinew rig\" find one.");
        if (notes.plan != Plan::none) job.report.plan = name_of(notes.plan);

        const Cast cast = cast_for(job, model.mesh, skeleton, notes.plan);
        const Body& body = cast.body;
        const bool alone = cast.company.owners.empty();
        const Skeleton own = alone ? skeleton : joints_of(skeleton, lead_owner);
        if (cast.company.others.empty()) check_fit(job, body, skeleton, given ? options.skeleton : input);
        const Repair repair = repair_of(job, model.mesh, body.surface, skeleton, notes, options);
        Weights weights = weigh_without_helpers(job, model.mesh, body, own, notes, options.weights);
        weigh_company(job, model.mesh, cast.company, skeleton, options.weights, weights);
        const bool corrected = !notes.correctives.empty(), helped = !notes.drives.empty();
        const auto skinned = [&] {
            return context.stage("write", [&] {
                if (!given) return with_weights(context, model.asset, model.mesh, weights);
                std::vector<std::string>& dropped = job.report.dropped;
                const Asset bare = without_correctives(context, model.asset, dropped);
                notes.correctives.clear();  // Their morph targets belong to the other mesh.
                Skeleton& whole = job.report.skeleton = skeleton;
                keep_vrm_joints(context, bare, model.mesh, whole, weights);
                return with_notes(context, with_rig(context, bare, model.mesh, whole, weights, dropped), notes);
            });
        };
        Asset bound = skinned();
        if (helped) {
            const std::vector<bool> rigid = rigid_vertices(context, model.mesh, body.surface, options.weights);
            bound = weigh_helpers(job, bound, flatten(context, bound), rigid, options.weights.most_influences());
        }
        if (repairs) {
            if (helped) weights = stored_weights(context, bound, model.mesh);
            weights = context.stage("weights", [&] {
                return repair_weights(body.surface, stored_weights(context, model.asset, model.mesh), weights, repair);
            });
            job.report.influences = weights.influences;
            bound = skinned();
        }
        if (corrected) bound = remake_correctives(job, bound);
        job.write_output([&] { return bound; });
    });
}

}  // namespace sinew
