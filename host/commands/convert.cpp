#include "sinew/convert.hpp"

#include <algorithm>

#include "animation/retarget/bind_pose.hpp"
#include "commands/job.hpp"
#include "commands/options/table.hpp"

#include "io/vrm/humanoid.hpp"

namespace sinew {

namespace {

/// The game and avatar profiles bind the mesh anew in its rest pose. In a frame of some clip, that would keep the bent
/// knees' creases for good, so such a model is first put back where it was bound. Its clips play as before.
Model fit_to_rebind(Context& context, const Delivery& delivery, Model model, Sentences& changes) {
    // An avatar rests in its T pose already.
    if (!delivery.is("game") && (!delivery.is("avatar") || vrm_version(model.asset.document->json) >= 0)) return model;
    const animation::BindPose standing = animation::in_bind_pose(model.asset);
    if (standing.bound.empty()) return model;

    changes.emplace_back("It was saved in a pose, and now rests in its bind pose.");
    return model_of(context, animation::with_clips_as_saved(context, standing));
}

}  // namespace

Report convert(const std::filesystem::path& input, const std::filesystem::path& output, const ConvertOptions& options) {
    Job job("convert", input, output, options.run, options.files);
    return job.run([&] {
        options::validate(options);
        job.will_deliver(options.delivery);
        Export result;
        const Model model = fit_to_rebind(job.context, job.delivery, job.read_input(), result.changes);
        result.asset = model.asset;
        if (job.delivery.is("film")) {
            job.context.warnings.emplace_back(
                "The rig is written as it is. \"sinew test --repair twist,helpers,correctives -o FILE\" adds those to "
                "it, and \"sinew rig --profile film --replace\" makes a new one with controls too.");
        }
        if (const std::optional<Rig> rig = stored_rig(job.context, model.asset)) {
            result.describe(*rig);
            const Weights weights = stored_weights(job.context, model.asset, model.mesh);
            for (std::size_t slot = 0; slot < weights.values.size(); ++slot) {
                const int rank = static_cast<int>(slot % weights.influences) + 1;
                if (weights.values[slot] > 0) result.influences = std::max(result.influences, rank);
            }
        }
        return job.report(job.write_output(std::move(result)));
    });
}

}  // namespace sinew
