#include "sinew/convert.hpp"

#include <algorithm>

#include "job.hpp"
#include "rig_notes.hpp"

namespace sinew {

Report convert(const std::filesystem::path& input, const std::filesystem::path& output, const ConvertOptions& options) {
    Job job("convert", input, output, options.run, options.files);
    return job.run([&] {
        job.will_deliver(options.delivery);
        const Model model = job.read_input();
        if (std::optional<Skeleton> skeleton = stored_skeleton(job.context, model.asset)) {
            job.report.skeleton = std::move(*skeleton);
            const Weights weights = stored_weights(job.context, model.asset, model.mesh);
            for (std::size_t slot = 0; slot < weights.values.size(); ++slot) {
                const int rank = static_cast<int>(slot % weights.influences) + 1;
                if (weights.values[slot] > 0) job.report.influences = std::max(job.report.influences, rank);
            }
        }
        if (const RigNotes notes = stored_notes(job.context, model.asset); !notes.plan.empty())
            job.report.plan = notes.plan;
        job.write_output([&] { return model.asset; });
    });
}

}  // namespace sinew
