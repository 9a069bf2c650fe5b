#include "sinew/survey.hpp"

#include "commands/job.hpp"
#include "quality/preview/canvas.hpp"

namespace sinew {
namespace {

std::string thumbnail_of(const Mesh& mesh, const Skeleton& skeleton) {
    constexpr int side = 160;
    constexpr Vec3 viewer{0.7F, 0.3F, 1};  // Shows a biped's front and a beast's flank.
    Canvas canvas(side, side, camera_on(mesh.points, viewer));
    canvas.mesh(mesh.points, mesh.triangles, {&colours::clay, 1});
    for (const Joint& joint : skeleton.joints) {
        if (joint.parent >= 0 && skeleton.joints[joint.parent].deforms) {
            canvas.line(skeleton.joints[joint.parent].position, joint.position, category_colour(0), 1.2F);
        }
    }
    for (const Joint& joint : skeleton.joints) canvas.dot(joint.position, colours::ink, 1.2F);
    return canvas.image().png();
}

}  // namespace

Survey survey(const std::filesystem::path& input, const SurveyOptions& options) {
    Job job("survey", input, {}, {.backend = BackendChoice::cpu, .threads = options.threads},
            {.texture_folders = options.texture_folders});
    return job.run([&] {
        const Model model = job.read_input();
        const Skeleton skeleton = stored_skeleton(job.context, model.asset).value_or(Skeleton{});
        return Survey{source_files(model.asset), model.mesh.triangles.size(), skeleton.joints.size(),
                      job.context.warnings, thumbnail_of(model.mesh, skeleton)};
    });
}

}  // namespace sinew
