// The network finds the way that a body stands and its plan. That plan alone is then fitted to the solid.
#include <cmath>
#include <numeric>

#include "core/rotation.hpp"
#include "kernels/parallel.hpp"
#include "skeleton/anatomy.hpp"
#include "skeleton/fit/appendages.hpp"
#include "skeleton/fit/block_figure.hpp"
#include "skeleton/fit/labelled_limbs.hpp"
#include "skeleton/fit/plans.hpp"
#include "skeleton/label/model_file.hpp"
#include "skeleton/label/view.hpp"
#include "skeleton/plan_ranking.hpp"

namespace sinew::skeleton {
namespace {

struct PlanTemplate {
    Plan plan;
    BodyClass body_class;
    const char* likeness;  ///< Completes "it is shaped like".
    void (*fit)(SkeletonBuilder&);
};

constexpr std::array<PlanTemplate, 9> plan_table{{
    {Plan::biped, BodyClass::biped, "a person, with two legs, two arms and a head", fit_biped},
    {Plan::quadruped, BodyClass::quadruped, "an animal on four legs", fit_quadruped},
    {Plan::hexapod, BodyClass::hexapod, "an insect", fit_hexapod},
    {Plan::octopod, BodyClass::octopod, "a spider, a crab or an octopus", fit_octopod},
    {Plan::avian, BodyClass::avian, "a bird, or another animal with a level back on two legs", fit_avian},
    {Plan::serpentine, BodyClass::serpentine, "a snake", fit_serpentine},
    {Plan::aquatic, BodyClass::aquatic, "a fish or a whale", fit_aquatic},
    {Plan::other, BodyClass::other, "a creature of no usual plan", fit_free},
    {Plan::none, BodyClass::none, "an object", fit_free},
}};

const PlanTemplate& template_of(Plan plan) {
    return *std::ranges::find(plan_table, plan, &PlanTemplate::plan);
}

/// A dinosaur walks as a bird does. So does a wyvern, but a dragon that has forelegs is a quadruped with wings.
std::array<float, class_count> plan_chances(const Labels& labels) {
    std::array<float, class_count> chances{};
    const float most = std::ranges::max(labels.classes);
    const bool forelegs = labels.presence(LimbKind::arm) > 0.25F * labels.presence(LimbKind::leg);
    for (std::size_t k = 0; k < class_count; ++k) {
        auto plan = static_cast<BodyClass>(k);
        if (plan == BodyClass::dragon) plan = forelegs ? BodyClass::quadruped : BodyClass::avian;
        if (plan == BodyClass::theropod) plan = BodyClass::avian;
        chances[static_cast<std::size_t>(plan)] += std::exp(labels.classes[k] - most);
    }
    const float total = std::accumulate(chances.begin(), chances.end(), 0.0F);
    for (float& chance : chances) chance /= total;
    return chances;
}

std::vector<PlanScore> ranked_by(const std::array<float, class_count>& chances) {
    std::vector<PlanScore> ranking;
    ranking.reserve(plan_table.size());
    for (const PlanTemplate& entry : plan_table)
        ranking.push_back({entry.plan, chances[static_cast<std::size_t>(entry.body_class)]});
    std::ranges::stable_sort(ranking, std::greater{}, &PlanScore::score);
    const std::string likeness = template_of(ranking[0].plan).likeness;
    for (PlanScore& rival : std::span(ranking).subspan(1)) rival.reason = "it is more like " + likeness;
    return ranking;
}

/// The mean of two passes, or of four for a biped, whose joints are the network's own, and wherever the plan is in
/// doubt.
Labels label_from(Labeller& labeller, Pass view) {
    constexpr float sure = 0.9F;
    std::array<Pass, 4> passes{};
    for (std::uint32_t k = 0; k < passes.size(); ++k) passes[k] = {view.up, view.forward, k};
    const Labels first = mean_of(labeller.label(std::span(passes).first(2)));
    const bool enough = first.likeliest() != BodyClass::biped && std::ranges::max(plan_chances(first)) > sure;
    return enough ? first : mean_of(labeller.label(passes));
}

/// Whether most of the surface faces along the body's axes.
bool is_boxy(std::span<const SurfaceSample> samples) {
    constexpr float square_cosine = 0.997F;  // About 4 degrees.
    const auto square = [](const SurfaceSample& sample) {
        return std::max({std::abs(sample.normal.x), std::abs(sample.normal.y), std::abs(sample.normal.z)}) >
               square_cosine;
    };
    return 2 * std::ranges::count_if(samples, square) > std::ssize(samples);
}

/// Boxes that lie flush make a solid with no limbs, and no front but the one that the network saw or that was stated.
bool is_block_figure(const Surface& surface, const Volume& volume, Pass view) {
    const Space space{&volume, {cross(view.up, view.forward), view.up, view.forward, {}}};
    return read_block_figure(find_blocks(surface), space).has_value();
}

}  // namespace
}  // namespace sinew::skeleton

namespace sinew {

using namespace skeleton;

std::string likeness_of(Plan plan) {
    return template_of(plan).likeness;
}

std::vector<PlanScore> ranked_plans(const Labels& labels) {
    return ranked_by(plan_chances(labels));
}

Anatomy recognise(Backend& backend, const Surface& surface, const Volume& volume, const Hints& hints) {
    Anatomy anatomy;
    Pass view;
    Labels labels;
    parallel_both(
        [&] {
            Labeller labeller(backend, hints.model ? *hints.model : built_in_model(), surface);
            view = find_view(labeller, surface, hints.up, hints.forward);
            labels = tidy_labels(label_from(labeller, view), surface);
            anatomy.of_blocks = is_boxy(labeller.samples()) && is_block_figure(surface, volume, view);
        },
        [&] { anatomy.body = std::make_shared<const Body>(trace_body(backend, surface, volume)); });
    anatomy.up = view.up;
    anatomy.forward = view.forward;
    anatomy.labels = std::make_shared<const Labels>(labels);
    anatomy.ranking = ranked_by(anatomy.of_blocks ? std::array<float, class_count>{1} : plan_chances(labels));

    anatomy.plan = hints.plan.value_or(anatomy.ranking[0].plan);
    anatomy.reason = hints.plan ? "it was asked for" : "it is shaped like " + likeness_of(anatomy.plan);
    anatomy.confidence = std::ranges::find(anatomy.ranking, anatomy.plan, &PlanScore::plan)->score;
    return anatomy;
}

Skeleton fit_skeleton(const Surface& surface, const Volume& volume, const Anatomy& anatomy, const Hints& hints) {
    const Figure figure = view_body(surface, volume, *anatomy.body, anatomy.up, anatomy.forward);
    SkeletonBuilder builder(figure, *anatomy.labels, hints);
    if (anatomy.of_blocks && anatomy.plan == Plan::biped) {
        if (const std::optional<BlockFigure> blocks = read_block_figure(find_blocks(surface), figure.space)) {
            draw_block_figure(builder, *blocks);
            return builder.finish();
        }
    }
    template_of(anatomy.plan).fit(builder);
    draw_face(builder);
    draw_spare_limbs(builder);
    return builder.finish();
}

}  // namespace sinew
