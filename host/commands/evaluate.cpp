#include "sinew/evaluate.hpp"

#include "commands/job.hpp"
#include "commands/options/table.hpp"
#include "io/encodings.hpp"
#include "io/json/json_text.hpp"
#include "quality/compare/measures.hpp"
#include "quality/compare/weight_tables.hpp"
#include "sinew/version.hpp"

namespace sinew {

Evaluation evaluate(const std::filesystem::path& rig, const std::filesystem::path& artist,
                    const EvaluateOptions& options) {
    Job job("eval", rig, {}, options.run, {});
    return job.run([&] {
        Context& context = job.context;
        options::validate(options);
        const MeasuredModel ours = context.stage("read", [&] { return read_skinned_model(context); });
        const OtherFile naming(context, artist);
        const MeasuredModel theirs = context.stage("read", [&] { return read_skinned_model(context); });
        check_measurable(context, theirs);
        Evaluation evaluation{.rig = rig, .artist = artist};
        context.stage("measure", [&] {
            const MeasuredPoses poses = measured_poses(context, theirs, options.poses);
            evaluation.poses = poses.count;
            evaluation.random_poses = poses.random;
            if (const std::optional<WeightRows> weights = weights_at_artist(context, theirs, ours))
                evaluation.measures = measure_weights(theirs, *weights, poses).measures;
            if (const std::optional<double> motion = measure_motion(context, theirs, ours, poses))
                evaluation.measures["motion"] = *motion;
            evaluation.measures.merge(measure_skeleton(theirs, ours));
            evaluation.measures["seams"] = open_seams(ours.mesh.points, ours.weights);
        });
        evaluation.warnings = context.warnings;
        return evaluation;
    });
}

std::string to_json(const Evaluation& evaluation) {
    JsonMembers members{{"format", "sinew-eval/1"},       {"engine", version()},
                        {"rig", evaluation.rig.string()}, {"artist", evaluation.artist.string()},
                        {"poses", evaluation.poses},      {"random_poses", evaluation.random_poses}};
    const auto add = [&](std::span<const MeasureName> measures) {
        for (const MeasureName& measure : measures) {
            const auto found = evaluation.measures.find(measure.name);
            const bool known = found != evaluation.measures.end();
            members.emplace_back(measure.name, known ? json_of(static_cast<float>(found->second)) : nlohmann::json());
        }
    };
    add(skeleton_measures);
    add(weight_measures);
    members.emplace_back("warnings", evaluation.warnings);
    return json_text(members);
}

void export_weights(const std::filesystem::path& rigged, const std::filesystem::path& output) {
    Job job("weights", rigged, {}, {}, {});
    job.execute([&] {
        const std::string extension = lower_case(output.extension().string());
        if (extension != ".npy" && extension != ".csv") {
            throw Error(ErrorKind::bad_input, output.string(), "its extension names no kind of table",
                        "End the output's name in .npy or .csv.");
        }
        job.will_write(output);
        const MeasuredModel model = read_skinned_model(job.context);
        for (const std::filesystem::path& source : model.sources) job.will_read(source);
        job.write_last(output, extension == ".npy" ? weights_as_npy(model) : weights_as_csv(model));
    });
}

}  // namespace sinew
