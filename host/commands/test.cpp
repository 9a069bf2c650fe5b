#include "sinew/test.hpp"

#include "commands/machine_stages.hpp"
#include "commands/options/table.hpp"
#include "commands/proof_stages.hpp"

namespace sinew {

Report test_rig(const std::filesystem::path& input, const TestOptions& options) {
    Job job("test", input, options.output, options.run, options.files);
    job.report.plan.clear();
    return job.run([&] {
        options::validate(options);
        check_options(job, options.proof);
        const bool changes = !options.proof.repairs.empty() || options.proof.test_clip;
        if (changes && options.output.empty()) {
            job.context.refuse("repairs and the test clip need a file to go in", "Name one with -o.");
        }
        if (!changes && !options.output.empty()) {
            job.context.refuse("the tests alone change nothing to write", "Add --repair or --test-clip, or drop -o.");
        }
        if (changes) job.will_deliver();
        const Model model = job.read_input();
        if (is_mechanism(model.asset)) return test_mechanism(job, model, options.proof);
        job.report.influences = options.influences;
        Asset proven = prove_fully(job, model.asset, model.mesh, options.proof);
        if (changes) job.write_output([&] { return proven; });
    });
}

}  // namespace sinew
