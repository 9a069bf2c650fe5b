#include "skeleton/ensemble/fit_ensemble.hpp"

#include <algorithm>

#include "skeleton/ensemble/consensus.hpp"
#include "skeleton/ensemble/varied_labels.hpp"
#include "skeleton/fit/labelled_limbs.hpp"
#include "skeleton/label/model_file.hpp"
#include "skeleton/plan_ranking.hpp"
#include "skeleton/plausibility/hypotheses.hpp"
#include "skeleton/trace/body.hpp"

namespace sinew {
namespace {

/// Cells along the body, over the default's. Coarser grids put joints further from artists', and finer ones nearer.
constexpr float finer_grids[] = {1.2F, 1.4F, 1.6F};

/// Each set of labels is the mean of this many views, so that its noise is well under a voxel of the default grid.
constexpr std::uint32_t label_sets = 3, views_per_set = 8;

using SharedLabels = std::shared_ptr<const skeleton::Labels>;

struct TracedVolume {
    const Volume* volume = nullptr;
    std::shared_ptr<const skeleton::Body> lines;
};

/// Gives `anatomy` the mean of many views, and returns the means of parts of them. It keeps its tokens, by whose number
/// later stages measure.
std::vector<SharedLabels> label_again(Backend& backend, const Surface& surface, const PointNetwork& network,
                                      Anatomy& anatomy) {
    using namespace skeleton;
    Labeller labeller(backend, network, surface);
    const std::vector<Labels> views =
        varied_labels(labeller, {anatomy.up, anatomy.forward}, label_sets * views_per_set);
    std::vector<SharedLabels> sets(label_sets);
    for (std::size_t set = 0; set < label_sets; ++set) {
        const Labels mean = mean_of(std::span(views).subspan(set * views_per_set, views_per_set));
        sets[set] = std::make_shared<const Labels>(tidy_labels(mean, surface));
    }
    Labels mean = tidy_labels(mean_of(views), surface);
    mean.tokens = anatomy.labels->tokens;
    anatomy.labels = std::make_shared<const Labels>(std::move(mean));
    anatomy.ranking = ranked_plans(*anatomy.labels);
    anatomy.confidence = std::ranges::find(anatomy.ranking, anatomy.plan, &PlanScore::plan)->score;
    return sets;
}

/// A fit on each grid from each set of labels, except those that are clearly less plausible than the best.
std::vector<Skeleton> plausible_fits(const VoxelizedMesh& body, const Anatomy& anatomy, const Hints& hints,
                                     Stated stated, std::span<const TracedVolume> grids,
                                     std::span<const SharedLabels> sets) {
    constexpr float clear_loss = 0.1F;  // In confidence.
    std::vector<std::pair<float, Skeleton>> judged;
    judged.reserve(grids.size() * sets.size());
    Anatomy member = anatomy;
    float most = 0;
    for (const TracedVolume& grid : grids) {
        for (const SharedLabels& labels : sets) {
            member.body = grid.lines;
            member.labels = labels;
            Skeleton fit = fit_skeleton(body.surface, *grid.volume, member, hints);
            const float confidence = skeleton_confidence(body, anatomy, fit, stated);
            most = std::max(most, confidence);
            judged.emplace_back(confidence, std::move(fit));
        }
    }
    std::vector<Skeleton> fits;
    for (auto& [confidence, fit] : judged) {
        if (!(confidence < most - clear_loss)) fits.push_back(std::move(fit));
    }
    return fits;
}

}  // namespace

Skeleton fit_ensemble(Context& context, const VoxelizedMesh& body, Anatomy& anatomy, const BodyOptions& options) {
    // Boxes are read exactly, and a thing that is no creature has no likelier reading.
    if (anatomy.of_blocks || anatomy.plan == Plan::none) return fit_body(context, body, anatomy, options);
    Backend& backend = *context.backend;
    const Surface& surface = body.surface;
    Hints hints = hints_of(options, surface.frame);
    if (!options.model.empty()) hints.model = std::make_shared<const PointNetwork>(read_model_file(options.model));

    std::array<Volume, std::size(finer_grids)> finer;
    std::vector<TracedVolume> grids{{&body.volume, anatomy.body}};
    for (std::size_t k = 0; k < finer.size(); ++k) {
        const auto resolution = static_cast<int>(finer_grids[k] / body.volume.grid.spacing);
        finer[k] = context.stage("voxelize", [&] { return voxelize(context, surface, resolution); });
        grids.push_back({&finer[k], context.stage("recognise", [&] {
                             return std::make_shared<const skeleton::Body>(
                                 skeleton::trace_body(backend, surface, finer[k]));
                         })});
    }

    const Stated stated = stated_by(options);
    const auto fit = [&](Anatomy& reading) {
        const std::vector<SharedLabels> sets = context.stage("recognise", [&] {
            return label_again(backend, surface, hints.model ? *hints.model : built_in_model(), reading);
        });
        return context.stage("skeleton", [&] {
            return consensus_of(plausible_fits(body, reading, hints, stated, grids, sets), body.volume);
        });
    };
    return most_plausible_fit(context, body, anatomy, options, 1, fit);
}

}  // namespace sinew
