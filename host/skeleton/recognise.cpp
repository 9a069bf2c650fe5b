// Every plan is tried on every way up and round. The best hypothesis wins, and its lead is the confidence.
#include "core/rotation.hpp"
#include "skeleton/anatomy.hpp"
#include "skeleton/fit/appendages.hpp"
#include "skeleton/fit/block_figure.hpp"
#include "skeleton/fit/manufacture.hpp"
#include "skeleton/fit/plans.hpp"

namespace sinew::shape {
namespace {

constexpr std::array plans{&biped_plan, &quadruped_plan,  &hexapod_plan, &octopod_plan,
                           &avian_plan, &serpentine_plan, &aquatic_plan, &free_plan};

struct View {
    Vec3 up, forward;
    float prior;    ///< How common it is for files to stand this way,
    float bearing;  ///< and log odds that they face this way.

    [[nodiscard]] bool across_mirror() const { return up.x != 0 || forward.x != 0; }
};

/// The ways that the body may stand: along its own axes, with its mirror between left and right where that can be.
std::vector<View> candidate_views(const Surface& surface, const Hints& hints) {
    const Quat to_body = inverse(surface.frame.orientation);
    const Vec3 world_y = rotate(to_body, {0, 1, 0}), world_z = rotate(to_body, {0, 0, 1});
    constexpr std::array<Vec3, 6> axes{{{0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}}};
    const auto nearest_axis = [&](Vec3 direction) {
        return *std::ranges::max_element(axes, {}, [&](Vec3 axis) { return dot(axis, direction); });
    };
    std::vector<View> views;
    for (const Vec3 up : axes) {
        for (const Vec3 forward : axes) {
            if (dot(up, forward) != 0 || (hints.up && up != nearest_axis(*hints.up))) continue;
            if (hints.forward &&
                forward != nearest_axis(*hints.forward - (hints.up ? up * dot(up, *hints.forward) : Vec3{})))
                continue;
            const bool y_up = up == nearest_axis(world_y), z_up = up == nearest_axis(world_z);
            // glTF stands on Y and faces +Z. Files that stand on Z, as Blender's do, face -Y.
            const float prior = y_up ? 1 : (z_up ? 0.8F : 0.62F);
            const View view{up, forward, hints.up ? 1 : prior, 0.25F * dot(forward, y_up ? world_z : -world_y)};
            if (!view.across_mirror() || y_up || z_up || hints.up || hints.forward) views.push_back(view);
        }
    }
    return views;
}

struct Hypothesis {
    Evidence evidence;
    const View* view = nullptr;
    float merit = -1;
};

/// Much passes for a fish or a bird from some side, but a perfect biped or quadruped seldom comes about by chance. So
/// that counts for more than the way that files usually stand.
float weighed_score(const PlanTemplate& plan, const Evidence& evidence, const View& view) {
    const bool exacting = &plan == &biped_plan || &plan == &quadruped_plan;
    return evidence.score * std::lerp(view.prior, 1.0F, exacting ? 0.52F * rises(evidence.score, 0.6F, 1) : 0);
}

/// A plan's fit decides between plans. The way round is decided by the bearing, wherever the fit is much the same.
float merit_of(const PlanTemplate& plan, const Evidence& evidence, const View& view) {
    return weighed_score(plan, evidence, view) * (1 + 0.45F * std::tanh((evidence.bearing + view.bearing) / 3));
}

/// The plans that ask least of a body are met by vases, trees and tanks too.
void weigh_manufacture(const PlanTemplate& plan, const Manufacture& signs, Evidence& evidence) {
    if (&plan != &octopod_plan) {
        evidence.needs(1 - 0.75F * rises(signs.roundness, 0.85F, 0.92F), "it is the same all the way round");
    }
    if (&plan == &aquatic_plan || &plan == &avian_plan) {
        evidence.needs(1 - 0.35F * rises(signs.squareness, 0.35F, 0.55F), "it is built of flat, square faces");
    }
}

/// How well "no creature at all" explains a shape, on the plans' scale, and why.
PlanScore read_non_creature(const Manufacture& signs, const Body& body, const char* shortfall) {
    const float square = rises(signs.squareness, 0.2F, 0.42F), same = rises(signs.sameness, 0.8F, 1);
    const char* reason =
        square > 0.5F ? "it is built of flat, square faces, and has no head on a body with limbs" : shortfall;
    // A figure of blocks has a few limbs and is still a creature. A machine or a building bristles with corners.
    const float clutter = rises(static_cast<float>(body.lines.size()), 16, 30);
    return {Plan::none, std::min(0.28F + square * (0.44F + 0.4F * clutter) + 0.17F * same, 1.0F), reason};
}

const PlanTemplate& template_of(Plan wanted) {
    const auto* const found =
        std::ranges::find_if(plans, [&](const PlanTemplate* plan) { return plan->plan == wanted; });
    return found == plans.end() ? free_plan : **found;
}

}  // namespace
}  // namespace sinew::shape

namespace sinew {

using namespace shape;

Anatomy recognise(const Surface& surface, const Volume& volume, const Hints& hints) {
    const auto body = std::make_shared<const Body>(trace_body(surface, volume));
    const std::vector<View> views = candidate_views(surface, hints);
    std::array<Hypothesis, plans.size()> hypotheses;
    const Manufacture signs = signs_of_manufacture(surface);
    const std::vector<Box> blocks = signs.squareness > 0.5F ? find_blocks(surface) : std::vector<Box>{};
    const View* block_view = nullptr;
    for (const View& view : views) {
        const Figure figure = view_body(surface, volume, *body, view.up, view.forward);
        const bool likelier =
            block_view == nullptr || view.prior + view.bearing > block_view->prior + block_view->bearing;
        if (likelier && !blocks.empty() && read_block_figure(blocks, figure.space)) block_view = &view;
        for (std::size_t k = 0; k < plans.size(); ++k) {
            Evidence evidence = plans[k]->read(figure);
            const bool needs_sides = plans[k] != &serpentine_plan && plans[k] != &octopod_plan;
            if (needs_sides && view.across_mirror()) evidence.needs(0, "its two sides do not match");
            weigh_manufacture(*plans[k], signs, evidence);
            if (const float merit = merit_of(*plans[k], evidence, view); merit > hypotheses[k].merit)
                hypotheses[k] = {evidence, &view, merit};
        }
    }

    Anatomy anatomy{.body = body};
    constexpr float clear_biped = 0.9F;
    static_assert(plans[0] == &biped_plan);
    anatomy.of_blocks = block_view != nullptr && hypotheses[0].evidence.score < clear_biped;
    if (anatomy.of_blocks) hypotheses[0] = {{}, block_view};
    std::array<float, plans.size()> scores{};
    for (std::size_t k = 0; k < plans.size(); ++k) {
        scores[k] = weighed_score(*plans[k], hypotheses[k].evidence, *hypotheses[k].view);
        anatomy.ranking.push_back({plans[k]->plan, scores[k], hypotheses[k].evidence.doubt});
    }
    PlanScore non_creature = read_non_creature(
        signs, *body,
        scores.back() < 0.2F ? hypotheses.back().evidence.doubt : "what stands out from it makes no body that we know");
    if (anatomy.of_blocks) non_creature.score /= 2;  // Its square faces are explained.
    anatomy.ranking.insert(anatomy.ranking.begin(), non_creature);
    std::ranges::stable_sort(anatomy.ranking, std::greater{}, &PlanScore::score);

    anatomy.plan = hints.plan.value_or(anatomy.ranking[0].plan);
    const PlanTemplate& plan = template_of(anatomy.plan);
    anatomy.reason = anatomy.plan == Plan::none ? non_creature.reason : (!hints.plan ? plan.sign : "it was asked for");
    const float score = std::ranges::find(anatomy.ranking, anatomy.plan, &PlanScore::plan)->score;
    const float rival = anatomy.ranking[anatomy.ranking[0].plan == anatomy.plan ? 1 : 0].score;
    anatomy.confidence = score * score * score / (score * score * score + rival * rival * rival);
    const auto chosen = static_cast<std::size_t>(std::ranges::find(plans, &plan) - plans.begin());
    anatomy.up = hypotheses[chosen].view->up;
    anatomy.forward = hypotheses[chosen].view->forward;
    return anatomy;
}

Skeleton fit_skeleton(const Surface& surface, const Volume& volume, const Anatomy& anatomy, const Hints& hints) {
    const Figure figure = view_body(surface, volume, *anatomy.body, anatomy.up, anatomy.forward);
    SkeletonBuilder builder(figure, hints);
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
