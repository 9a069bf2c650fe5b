#include "sinew/rig.hpp"

#include "commands/body_stages.hpp"
#include "commands/control_stages.hpp"
#include "commands/machine_stages.hpp"
#include "commands/motion_stages.hpp"
#include "commands/options/table.hpp"
#include "commands/proof_stages.hpp"
#include "commands/stages.hpp"
#include "io/gltf/rig_additions.hpp"
#include "io/gltf/rig_notes.hpp"
#include "io/json/skeleton_file.hpp"
#include "io/vrm/rebinding.hpp"

namespace sinew {

Report rig(const std::filesystem::path& input, const std::filesystem::path& output, const RigOptions& asked) {
    RigOptions options = asked;
    Job job("rig", input, output, options.run, options.files);
    return job.run([&] {
        options::validate(options);
        job.will_deliver(options.delivery);
        const bool mechanical = wants_mechanism(job, options);
        if (!mechanical) budget_rig(job.context, job.delivery, options, job.report);
        check_options(job, options.body);
        check_options(options.weights);
        check_options(job, options.proof);
        check_options(job, options.motion);
        job.will_write(options.save_skeleton);
        Director director(job, options.control);
        Model model = job.read_input();
        if (!options.replace) refuse_skinned(job, model.asset);
        model.asset = without_correctives(job.context, model.asset, job.report.dropped);
        if (mechanical) return rig_mechanism(job, std::move(model), options);

        Cast cast = find_cast(job, model.mesh, options.body);
        Body& body = cast.body;
        const Anatomy& anatomy = cast.anatomy;
        if (!options.force) refuse_lifeless(job, anatomy);
        director.welcome(model.mesh, std::move(cast.company));
        Skeleton skeleton = director.direct(model, body, anatomy, fit_body(job, body, anatomy, options.body));
        const std::vector<bool> rigid = rigid_vertices(job.context, model.mesh, body.surface, options.weights);
        const RigNotes notes{anatomy.rigged_plan(), director.stance().up, director.stance().forward};
        job.report.plan = name_of(notes.plan);
        director.set_rest_pose(model, body, skeleton, options.weights);
        test_while_weighing(job, notes, options.proof, options.refine);
        Weights weights = director.bind(model.mesh, body, skeleton, options.weights);

        if (!options.save_skeleton.empty()) {
            job.write_last(options.save_skeleton, skeleton_json({notes.plan, skeleton}));
        }
        if (options.control.max_joints == 0) keep_vrm_joints(job.context, model.asset, model.mesh, skeleton, weights);
        job.report.skeleton = skeleton;
        const Asset rigged = job.context.stage("write", [&] {
            const Asset skinned = with_rig(job.context, model.asset, model.mesh, skeleton, weights, job.report.dropped);
            return with_notes(job.context, skinned, notes);
        });
        Asset proven = prove_new_rig(job, rigged, model.mesh, body, weights, options.proof, rigid);
        proven = set_in_motion(job, proven, options.controls, options.motion);
        job.write_output([&] { return proven; });
    });
}

}  // namespace sinew
