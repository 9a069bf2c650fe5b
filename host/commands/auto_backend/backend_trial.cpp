#include "commands/auto_backend/backend_trial.hpp"

#include <chrono>

#include "commands/auto_backend/trial_log.hpp"
#include "core/box.hpp"
#include "core/weight_rows.hpp"
#include "kernels/backend_choice.hpp"
#include "kernels/sharing/card_link.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "skeleton/fit_model.hpp"
#include "skinning/skin_model.hpp"

namespace sinew {
namespace {

/// The CPU rigs a smaller model in less time than CUDA commonly takes to start.
constexpr std::size_t least_lone_triangles = 500'000;

/// Among many jobs each has a limit on its time, which a trial on a larger model might pass.
constexpr std::size_t most_triangles_among_many = 500'000;

/// A card that was too slow for one lone model is tried again on one this many times as large.
constexpr std::size_t growth_for_new_trial = 4;

/// Rigs agree if no joint strays by this share of the skeleton's size, and no vertex's weights by this L1 distance.
constexpr float joint_tolerance = 1e-3F, weight_tolerance = 0.02F;

struct NamedCard {
    std::string key;
    std::optional<BackendTrial> trial;
};

/// Nothing unless there is a card, and enough work to think of it.
std::optional<NamedCard> card_for(const RunOptions& run, std::size_t triangles) try {
    if (run.backend != BackendChoice::automatic) return {};
    // A worker has only a share of the cores, so a lone model's trial does not speak for it.
    if (!run.many_jobs && (triangles < least_lone_triangles || run.shared_card != nullptr)) return {};
    if (!has_cuda_module({})) return {};
    NamedCard card;
    card.key = run.shared_card != nullptr ? run.shared_card->card() : card_key(run.device, {});
    card.trial = recorded_trial(card.key, run.many_jobs);
    return card;
} catch (const Error&) {
    return {};
}

bool is_trial_due(const std::optional<BackendTrial>& trial, const RunOptions& run, std::size_t triangles) {
    if (run.many_jobs) return triangles <= most_triangles_among_many && (!trial || trial->choice.empty());
    if (run.threads != 0) return false;
    return !trial || (trial->agreed && trial->choice == "cpu" && triangles >= growth_for_new_trial * trial->triangles);
}

bool rigs_agree(const Rig& ours, const Rig& theirs) {
    const std::vector<Joint>&joints = ours.skeleton.joints, &others = theirs.skeleton.joints;
    if (joints.size() != others.size() || ours.weights.influences != theirs.weights.influences ||
        ours.weights.values.size() != theirs.weights.values.size()) {
        return false;
    }
    Box box;
    for (const Joint& joint : joints) box.add(joint.position);
    for (std::size_t k = 0; k < joints.size(); ++k) {
        const bool near = length(joints[k].position - others[k].position) <= joint_tolerance * box.longest_side();
        if (!near || joints[k].name != others[k].name || joints[k].parent != others[k].parent) return false;
    }
    for (std::size_t vertex = 0; vertex * ours.weights.influences < ours.weights.values.size(); ++vertex) {
        const float gap = row_distance(unpack_row(ours.weights, vertex), unpack_row(theirs.weights, vertex));
        if (!(gap <= weight_tolerance)) return false;
    }
    return true;
}

struct Stopwatch {
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
};

struct TimedRig {
    std::optional<Rig> rig;
    bool card_failed = false;
    double seconds = 0;
};

/// Runs the stages of `rig` that use the backend.
TimedRig timed_rig(const Context& job, Backend& backend, const Model& model, const RigOptions& options) {
    Context context{.backend = &backend};
    if (job.on_stage) context.on_stage = [&](const std::string&) { return job.on_stage("trial"); };
    TimedRig made;
    const Stopwatch watch;
    try {
        FittedModel fitted = fit_model(context, model, options.body, options.force, {});
        if (fitted.rig.plan == Plan::none) return made;
        fitted.rig.weights = skin_model(context, fitted, {}, complete_thresholds({}), options.refine).weights;
        made.rig = std::move(fitted.rig);
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::cancelled) throw Error(error.kind(), job.file, error.cause(), error.remedy());
        made.card_failed = error.kind() == ErrorKind::backend;
    }
    made.seconds = watch.seconds();
    return made;
}

std::unique_ptr<Backend> card_or_null(const RunOptions& run) try { return open_card(run); } catch (const Error&) {
    return nullptr;
}

}  // namespace

std::unique_ptr<Backend> trusted_card(const RunOptions& run, std::size_t triangles) {
    const std::optional<NamedCard> card = card_for(run, triangles);
    if (!card || !card->trial || card->trial->choice != "cuda") return nullptr;
    const BackendTrial& trial = *card->trial;
    const double saved =
        (trial.cpu_seconds - trial.gpu_seconds) * static_cast<double>(triangles) / static_cast<double>(trial.triangles);
    return run.many_jobs || saved > trial.start_seconds ? card_or_null(run) : nullptr;
}

void try_card_if_due(Context& context, const Model& model, const RigOptions& options) {
    const RunOptions& run = options.run;
    const std::size_t triangles = model.mesh.triangles.size();
    const std::optional<NamedCard> card = card_for(run, triangles);
    if (!card || !is_trial_due(card->trial, run, triangles) || !can_record_trials()) return;
    context.stage("trial", [&] {
        const Stopwatch starting;
        std::unique_ptr<Backend> backend = card_or_null(run);
        if (!backend) return;
        const double start_seconds = starting.seconds() + driver_start_seconds();
        // Kernels load at their first use, which a lone job pays for, and many jobs hardly do.
        if (run.many_jobs) timed_rig(context, *backend, model, options);
        const TimedRig on_card = timed_rig(context, *backend, model, options);
        backend.reset();
        const TimedRig on_cpu = timed_rig(context, *make_cpu_backend(), model, options);
        if (!on_cpu.rig) return;
        // A fault gives no wrong rig. It costs what it would cost a job.
        const bool agreed = on_card.card_failed || (on_card.rig && rigs_agree(*on_cpu.rig, *on_card.rig));
        const double gpu_seconds = on_card.seconds + (on_card.card_failed ? on_cpu.seconds : 0);
        record_trial(card->key, {run.many_jobs, 1, triangles, on_cpu.seconds, gpu_seconds, start_seconds, agreed});
    });
}

}  // namespace sinew
