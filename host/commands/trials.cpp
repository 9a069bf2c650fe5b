#include "commands/trials.hpp"

#include <chrono>

#include "kernels/backend.hpp"
#include "kernels/backend_choice.hpp"
#include "quality/compare/comparison_page.hpp"
#include "quality/compare/measures.hpp"
#include "quality/compare/rig_search.hpp"
#include "skinning/binding.hpp"

namespace sinew {
namespace {

/// What went wrong in `work`, or nothing. A backend that cannot run would fail every trial, and is thrown on,
/// as is a method's word that the user has cancelled.
std::string failure_of(const std::function<void()>& work) {
    try {
        work();
        return "";
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::backend || error.kind() == ErrorKind::cancelled) throw;
        return error.what();
    } catch (const std::bad_alloc&) {
        return "There is not enough memory.";
    } catch (const std::exception& error) {
        return std::string("A fault in sinew: ") + error.what();
    }
}

/// The stages of `bind` that lie between reading and writing.
WeightRows timed_binding(Context& context, const MeasuredModel& artist, const Contender& contender,
                         const CompareOptions& options, Trial& trial) {
    const std::unique_ptr<Backend> backend = choose_backend(options.run);
    context.backend = backend.get();
    WeightRows rows;
    double best = std::numeric_limits<double>::infinity();
    for (int repeat = 0; repeat < options.repeats; ++repeat) {
        const auto start = std::chrono::steady_clock::now();
        const Surface surface = weld(context, artist.mesh);
        const Weights weights =
            bind_surface(context, surface, voxelize(context, surface), surface.frame.to_body(artist.skeleton),
                         options.influences, contender.method, contender.parameters);
        best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        const WeightRows welded = unpack_rows(weights);
        rows.clear();
        for (const std::uint32_t point : surface.welded) rows.push_back(welded.at(point));
    }
    normalise_rows(context.file, artist.mesh, rows);
    trial.backend = backend->name();
    trial.measures["seconds"] = best;
    context.backend = nullptr;
    return rows;
}

/// Another tool's time for a model may be listed under its path or its name, with or without the extension.
void add_given_seconds(const std::map<std::string, double>& seconds, Trial& trial) {
    const std::filesystem::path model = trial.model;
    for (const std::filesystem::path& key :
         {model, model.parent_path() / model.stem(), model.filename(), model.stem()}) {
        if (const auto found = seconds.find(key.string()); found != seconds.end() && trial.failure.empty()) {
            trial.measures.emplace("seconds", found->second);
        }
    }
}

/// Adds a trial for each contender, unless the model has no skin. `heat_maps` is null if none is wanted.
void try_model(Job& job, const std::filesystem::path& model, const CompareOptions& options, float progress,
               Comparison& comparison, std::map<std::size_t, std::string>* heat_maps) {
    const std::string file = (comparison.folder / model).string();
    std::optional<MeasuredModel> artist;
    MeasuredPoses poses;
    const std::string unreadable = failure_of([&] {
        Context context{.file = file};
        artist = read_rigged_model(context);
        if (!artist) return;
        check_measurable(context, *artist);
        poses = measured_poses(context, *artist, options.poses);
    });
    if (!artist && unreadable.empty()) return comparison.skipped.push_back(model.string());

    for (const Contender& contender : options.contenders) {
        if (options.run.on_progress && !options.run.on_progress({model.string(), progress}))
            throw Error(ErrorKind::cancelled, job.context.file, "the work was cancelled", "Run it again to finish it.");
        Trial& trial = comparison.trials.emplace_back(Trial{model.string(), contender.label});
        trial.failure = unreadable;
        if (!unreadable.empty()) continue;
        trial.vertices = artist->mesh.points.size();
        trial.joints = artist->skeleton.joints.size();
        trial.random_poses = poses.random;
        Context context{.file = file};
        trial.failure = failure_of([&] {
            const bool precomputed = contender.method.empty();
            if (precomputed) context.file = find_precomputed(contender.weights, model).string();
            const WeightRows weights = precomputed ? read_precomputed(context, *artist)
                                                   : timed_binding(context, *artist, contender, options, trial);
            WeightErrors errors = measure_weights(*artist, weights, poses);
            const auto finite = [](const auto& measure) { return std::isfinite(measure.second); };
            if (!std::ranges::all_of(errors.measures, finite)) {
                context.refuse("its poses throw the skin infinitely far",
                               "Correct its clips, or name one with --clip.");
            }
            trial.measures.merge(errors.measures);
            if (heat_maps != nullptr)
                (*heat_maps)[comparison.trials.size() - 1] = heat_map_png(artist->mesh, errors.deform);
        });
        if (!trial.failure.empty()) trial.measures.clear();
        job.will_read(context.file);
        for (const std::string& warning : context.warnings) {
            job.context.warnings.push_back(trial.model + ", " + trial.contender + ": " + warning);
        }
    }
}

}  // namespace

std::map<std::size_t, std::string> try_all_models(Job& job, const CompareOptions& options, Comparison& comparison) {
    std::vector<std::filesystem::path> other_tools;
    std::map<std::string, std::map<std::string, double>> given_seconds;  // By label.
    for (const Contender& contender : options.contenders) {
        if (contender.weights.empty()) continue;
        other_tools.push_back(contender.weights);
        given_seconds[contender.label] = read_precomputed_seconds(contender.weights);
    }
    const std::vector<std::filesystem::path> models = find_rig_files(comparison.folder, other_tools);
    std::map<std::size_t, std::string> heat_maps;
    for (std::size_t k = 0, pictured = 0; k < models.size(); ++k) {
        const bool picture_due = pictured * models.size() < (k + 1) * options.heat_maps;
        const std::size_t pictures = heat_maps.size();
        try_model(job, models[k], options, static_cast<float>(k) / static_cast<float>(models.size()), comparison,
                  picture_due ? &heat_maps : nullptr);
        if (heat_maps.size() > pictures) ++pictured;
    }
    for (Trial& trial : comparison.trials) add_given_seconds(given_seconds[trial.contender], trial);
    return heat_maps;
}

}  // namespace sinew
