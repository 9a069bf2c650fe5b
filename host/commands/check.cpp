#include "sinew/check.hpp"

#include <cmath>

#include "commands/job.hpp"
#include "commands/options/table.hpp"
#include "io/json/json_text.hpp"
#include "kernels/backend.hpp"
#include "mechanism/mechanism_rig.hpp"
#include "quality/mesh_check/mesh_check.hpp"
#include "skeleton/plausibility/hypotheses.hpp"
#include "skeleton/segmentation/scene_segmentation.hpp"

namespace sinew {

Checkup check(const std::filesystem::path& input, const CheckOptions& options) {
    Job job("check", input, {}, options.run, {.texture_folders = options.texture_folders});
    return job.run([&] {
        options::validate(options);
        check_options(job.context, options.body);
        const Model model = job.read_input();
        const bool stated = parse_plan(options.body.plan) == Plan::mechanical;
        SceneSegmentation scene = segment_scene(
            job.context, model.mesh,
            stated ? BodyOptions{"", options.body.up, options.body.forward, {}, options.body.model} : options.body);
        const VoxelizedMesh& body = scene.body;
        Anatomy& anatomy = scene.anatomy;
        if (stated) anatomy.plan = Plan::none;
        const Skeleton skeleton =
            anatomy.plan == Plan::none ? Skeleton{} : fit_best_hypothesis(job.context, body, anatomy, options.body);
        const AssetSummary inventory = summarize_asset(job.context, model.asset);
        Checkup checkup = job.context.stage("audit", [&] {
            return check_model({model.mesh, inventory, stored_skeleton(job.context, model.asset), body.surface,
                                body.volume, anatomy, skeleton, world_stance(body, anatomy), job.context.warnings,
                                job.context.stage_seconds, scene_findings(model.mesh, scene.parts)});
        });
        if (anatomy.plan == Plan::none) suggest_mechanism(job.context, model, options.body, checkup);
        checkup.input = input;
        checkup.backend = job.context.backend->name();
        return checkup;
    });
}

const char* name_of(Severity severity) {
    return severity == Severity::error ? "error" : (severity == Severity::warning ? "warning" : "note");
}

std::string to_json(const Checkup& checkup) {
    const auto rounded = [](double value) { return std::round(value * 1000) / 1000; };
    nlohmann::json plans = nlohmann::json::array(), findings = nlohmann::json::array(), estimate;
    for (const PlanFit& fit : checkup.plans) {
        nlohmann::json& item = plans.emplace_back();
        item["plan"] = fit.plan;
        item["score"] = rounded(fit.score);
        item["reason"] = fit.reason;
    }
    for (const Finding& finding : checkup.findings) {
        nlohmann::json& item = findings.emplace_back();
        item["kind"] = finding.kind;
        item["severity"] = name_of(finding.severity);
        item["place"] = finding.place;
        item["position"] = json_of(finding.position);
        item["message"] = finding.message;
        item["remedy"] = finding.remedy;
    }
    estimate["seconds"] = rounded(checkup.rig_seconds);
    estimate["bytes"] = checkup.rig_bytes;
    return json_text({{"format", "sinew-check/1"},
                      {"input", checkup.input.string()},
                      {"backend", checkup.backend},
                      {"plan", checkup.plan},
                      {"confidence", rounded(checkup.confidence)},
                      {"reason", checkup.reason},
                      {"plans", plans},
                      {"up", json_of(checkup.up)},
                      {"forward", json_of(checkup.forward)},
                      {"size", json_of(checkup.size)},
                      {"symmetry", rounded(checkup.symmetry)},
                      {"pose", checkup.pose},
                      {"vertices", checkup.vertices},
                      {"triangles", checkup.triangles},
                      {"shells", checkup.shells},
                      {"joint_count", checkup.joints},
                      {"materials", checkup.materials},
                      {"estimate", estimate},
                      {"findings", findings}});
}

}  // namespace sinew
