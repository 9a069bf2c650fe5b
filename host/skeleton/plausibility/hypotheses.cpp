#include "skeleton/plausibility/hypotheses.hpp"

#include <algorithm>

#include "core/rotation.hpp"
#include "skeleton/plausibility/doubts.hpp"

namespace sinew {

float skeleton_confidence(const VoxelizedMesh& body, const Anatomy& anatomy, const Skeleton& skeleton, Stated stated) {
    const BodyFrame& frame = body.surface.frame;
    const Rig rig{.skeleton = frame.to_world(skeleton),
                  .plan = anatomy.rigged_plan(),
                  .up = rotate(frame.orientation, anatomy.up),
                  .forward = rotate(frame.orientation, anatomy.forward)};
    return confidence_of(skeleton_doubts(body, {anatomy, frame}, rig, stated));
}

std::vector<Hypothesis> rival_hypotheses(const VoxelizedMesh& body, const Anatomy& anatomy) {
    constexpr std::size_t most_rivals = 4;
    const BodyFrame& frame = body.surface.frame;
    const Vec3 up = rotate(frame.orientation, anatomy.up), forward = rotate(frame.orientation, anatomy.forward);
    const Plan plan = anatomy.rigged_plan();
    std::vector<Hypothesis> rivals;
    for (const PlanScore& other : anatomy.ranking) {
        if (other.plan != plan && is_creature(other.plan))
            rivals.push_back({other.plan, axis_name(up), axis_name(forward), other.score});
    }
    const auto views = view_chances(anatomy);
    const std::array turned{cross(up, forward), -forward, cross(forward, up)};
    for (std::size_t k = 0; k < turned.size(); ++k)
        rivals.push_back({plan, axis_name(up), axis_name(turned[k]), views[k + 1]});
    // The two ways that files stand.
    rivals.push_back(axis_name(up) == "+y" ? Hypothesis{plan, "+z", "-y", views[4]}
                                           : Hypothesis{plan, "+y", "+z", views[4]});
    std::erase_if(rivals, [](const Hypothesis& rival) { return rival.up[1] == rival.forward[1]; });
    std::ranges::stable_sort(rivals, std::greater{}, &Hypothesis::score);
    rivals.resize(most_rivals);
    return rivals;
}

Stated stated_by(const BodyOptions& options) {
    return {.plan = !options.plan.empty(), .up = !options.up.empty(), .forward = !options.forward.empty()};
}

namespace {

/// The anatomy of each rival that has a fair chance, and that the options allow.
std::vector<Anatomy> rival_anatomies(Context& context, const VoxelizedMesh& body, const Anatomy& first,
                                     const BodyOptions& options) {
    constexpr float least_score = 0.05F;
    const Stated stated = stated_by(options);
    const std::string first_up = axis_name(rotate(body.surface.frame.orientation, first.up));
    std::vector<Anatomy> rivals;
    for (const Hypothesis& rival : rival_hypotheses(body, first)) {
        if (rival.score < least_score) break;
        Anatomy tried = first;
        if (rival.plan != first.plan) {
            if (stated.plan) continue;
            tried.plan = rival.plan;
            tried.confidence = rival.score;
            tried.reason = "the skeleton of " + likeness_of(rival.plan) + " fits it best";
        } else {
            if (stated.forward || (stated.up && rival.up != first_up)) continue;
            BodyOptions asked = options;
            asked.up = rival.up;
            if (rival.up == first_up) asked.forward = rival.forward;
            tried = recognise_body(context, body, asked);
            if (tried.plan == Plan::none) continue;
        }
        rivals.push_back(std::move(tried));
    }
    return rivals;
}

}  // namespace

Skeleton most_plausible_fit(Context& context, const VoxelizedMesh& body, Anatomy& anatomy, const BodyOptions& options,
                            float sure_enough, const std::function<Skeleton(Anatomy&)>& fit) {
    constexpr float clear_gain = 0.15F;  // In confidence, which is itself an estimate.
    Skeleton best = fit(anatomy);
    if (anatomy.plan == Plan::none || anatomy.of_blocks) return best;
    const Stated stated = stated_by(options);
    float to_beat = skeleton_confidence(body, anatomy, best, stated);
    if (to_beat > sure_enough) return best;
    to_beat += clear_gain;

    for (Anatomy& rival : rival_anatomies(context, body, anatomy, options)) {
        Skeleton skeleton = fit(rival);
        const float confidence = skeleton_confidence(body, rival, skeleton, stated);
        if (confidence <= to_beat) continue;
        to_beat = confidence;
        anatomy = std::move(rival);
        best = std::move(skeleton);
    }
    return best;
}

Skeleton fit_best_hypothesis(Context& context, const VoxelizedMesh& body, Anatomy& anatomy,
                             const BodyOptions& options) {
    constexpr float sure_enough = 0.7F;  // Confidence above which no rival is worth its time.
    return most_plausible_fit(context, body, anatomy, options, sure_enough,
                              [&](const Anatomy& reading) { return fit_body(context, body, reading, options); });
}

}  // namespace sinew
