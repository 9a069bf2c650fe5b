#include "sinew/test.hpp"

#include "commands/job.hpp"
#include "commands/options/table.hpp"
#include "io/gltf/skin/rig_notes.hpp"
#include "mechanism/mechanism_rig.hpp"
#include "quality/anatomy/anatomy_findings.hpp"
#include "quality/anatomy/stored_rig.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "skinning/repair/test_and_repair.hpp"

namespace sinew {
namespace {

/// Empty if the skin is too broken to pose.
Diagnosis anatomy_of(Context& context, const TestedAsset& tested, const TestOptions& options,
                     std::optional<SceneSegmentation> seen) {
    if (tested.rig.axes.empty()) return {};
    const Stated stated = parse_stated(noted_statements(tested.asset));
    if (!options.proof.repairs.empty()) seen.reset();  // A repair may change the mesh.
    const Assessment assessment =
        assess_stored_rig(context, flatten(context, tested.asset), tested.rig, stated, std::move(seen));
    return diagnose_anatomy(assessment, tested.rig, complete_thresholds(options.proof.thresholds));
}

}  // namespace

Report test_rig(const std::filesystem::path& input, const TestOptions& options) {
    Job job("test", input, options.output, options.run, options.files);

    return job.run([&] {
        options::validate(options);
        check_options(job.context, options.proof);
        job.will_read(options.poses_from);
        job.will_write(options.proof.preview);
        const bool changes = !options.proof.repairs.empty() || options.proof.test_clip;
        if (changes && options.output.empty()) {
            job.context.refuse("repairs and the test clip need a file to go in", "Name one with -o.");
        }
        if (!changes && !options.output.empty()) {
            job.context.refuse("the tests alone change nothing to write", "Add --repair or --test-clip, or drop -o.");
        }
        if (changes) job.will_deliver();
        Model model = job.read_input();
        if (is_mechanism(model.asset)) {
            const Machine machine = stored_machine(job.context, model.asset, model.mesh);
            Export tested{.articulations = machine.motions};
            tested.describe(rig_of(machine));
            return job.report(tested, {.diagnosis = test_mechanism(job.context, model.mesh, machine, options.proof)});
        }
        std::optional<SceneSegmentation> seen = note_recognised_plan(job.context, model);
        std::optional<Rig> source;
        if (!options.poses_from.empty()) {
            const OtherFile naming(job.context, options.poses_from);
            Model other = model_of(job.context, job.read());
            note_recognised_plan(job.context, other);
            source = read_rig(job.context, other);
        }
        TestedAsset tested =
            test_and_repair(job.context, model, options.influences, options.proof, {}, {}, source ? &*source : nullptr);
        const Diagnosis diagnosis =
            with_anatomy(std::move(tested.diagnosis), anatomy_of(job.context, tested, options, std::move(seen)));
        if (!options.proof.preview.empty()) job.write_last(options.proof.preview, std::move(tested.preview));
        Export result{options.proof.test_clip ? with_test_clip(job.context, tested.asset, tested.rig) : tested.asset};
        result.describe(tested.rig, options.influences);
        if (changes) result = job.write_output(std::move(result));
        return job.report(result, {.diagnosis = diagnosis, .repairs = tested.repairs});
    });
}

}  // namespace sinew
