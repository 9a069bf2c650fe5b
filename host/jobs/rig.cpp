#include "sinew/rig.hpp"

#include "body_stages.hpp"
#include "rig_notes.hpp"
#include "rotation.hpp"
#include "skeleton_file.hpp"
#include "stages.hpp"

namespace sinew {

Report rig(const std::filesystem::path& input, const std::filesystem::path& output, const RigOptions& options) {
    Job job("rig", input, output, options.run, options.files);
    return job.run([&] {
        check_options(job, options.body);
        check_options(job, options.weights);
        job.will_write(options.save_skeleton);
        const Model model = job.read_input();
        if (!options.replace) refuse_skinned(job, model.asset);

        const Body body = make_body(job, model.mesh);
        const Anatomy anatomy = know_body(job, body, options.body);
        if (!options.force) refuse_lifeless(job, anatomy);
        const Skeleton skeleton = body.surface.frame.to_world(fit_body(job, body, anatomy, options.body));
        const Weights weights = weigh(job, model.mesh, body, skeleton, options.weights);

        if (!options.save_skeleton.empty()) {
            job.write_last(options.save_skeleton, skeleton_json({job.report.plan, skeleton}));
        }
        const Quat to_world = body.surface.frame.orientation;
        const RigNotes notes{job.report.plan, rotate(to_world, anatomy.up), rotate(to_world, anatomy.forward)};
        job.write_output([&] {
            const Asset rigged = with_rig(job.context, model.asset, model.mesh, skeleton, weights, job.report.dropped);
            return with_notes(job.context, rigged, notes);
        });
    });
}

}  // namespace sinew
