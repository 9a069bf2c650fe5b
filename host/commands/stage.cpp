#include "sinew/stage.hpp"

#include <algorithm>
#include <cmath>

#include "commands/job_inputs.hpp"
#include "commands/options/table.hpp"
#include "skinning/scene_weights.hpp"
#include "skinning/voxel_queries.hpp"

#include "io/io_limits.hpp"

#include "skeleton/fit_model.hpp"

namespace sinew::stage {
namespace {

/// Stands for the file in errors.
constexpr const char* mesh_in_memory = "<mesh>";

Mesh checked_mesh(const Context& context, const TriangleMesh& given) {
    if (given.triangles.empty()) context.refuse("it has no triangles", "Give the model's faces too.");
    if (given.points.size() > limit::vertices || given.triangles.size() > limit::triangles) {
        context.refuse("it has too many points or triangles", "Use a lighter mesh.");
    }
    for (std::size_t k = 0; k < given.points.size(); ++k) {
        const auto [x, y, z] = given.points[k];
        if (std::isfinite(x) && std::isfinite(y) && std::isfinite(z)) continue;
        context.refuse("point " + std::to_string(k) + " is NaN or infinite", "Correct it, or remove it.");
    }
    for (std::size_t k = 0; k < given.triangles.size(); ++k) {
        const auto [a, b, c] = given.triangles[k];
        if (std::max({a, b, c}) < given.points.size()) continue;
        context.refuse("triangle " + std::to_string(k) + " names a point that does not exist",
                       "Number the points from 0.");
    }
    const Piece whole{.point_count = static_cast<std::uint32_t>(given.points.size()),
                      .triangle_count = static_cast<std::uint32_t>(given.triangles.size())};
    return {given.points, given.triangles, {whole}};
}

/// Runs `work` as a job, and returns its result.
template <typename Work>
auto on_mesh(const TriangleMesh& given, const RunOptions& run, const Work& work) {
    Job job("stage", {}, {}, run, {});
    job.context.file = mesh_in_memory;
    return job.run([&] {
        const Mesh mesh = checked_mesh(job.context, given);
        job.will_work_on(mesh);
        return work(job.context, mesh);
    });
}

void check_skeleton(const Skeleton& skeleton) {
    const Context about{.file = "<skeleton>"};
    const std::vector<Joint>& joints = skeleton.joints;
    if (std::ranges::none_of(joints, &Joint::deforms))
        about.refuse("it has no joint that deforms", "Give it at least one.");
    if (joints.size() > limit::joints)
        about.refuse("it has more than " + std::to_string(limit::joints) + " joints", "Remove some.");
    for (int k = 0; k < static_cast<int>(joints.size()); ++k) {
        if (joints[k].parent >= -1 && joints[k].parent < k) continue;
        about.refuse("the parent of \"" + joints[k].name + "\" is not an earlier joint",
                     "List parents before their children.");
    }
}

}  // namespace

TriangleMesh read(const std::filesystem::path& input, const RunOptions& run) {
    Job job("stage", input, {}, run, {});
    Mesh mesh = job.run([&] { return job.read_input().mesh; });
    return {std::move(mesh.points), std::move(mesh.triangles)};
}

Fitted read_skeleton(const std::filesystem::path& file) {
    Job job("stage", file, {}, {}, {});
    return job.run([&] {
        const Rig rig = read_rig_file(job, file);
        return Fitted{name_of(rig.plan == Plan::none ? Plan::other : rig.plan), rig.skeleton, job.context.warnings};
    });
}

Welded weld(const TriangleMesh& mesh, const RunOptions& run) {
    return on_mesh(mesh, run, [&](Context& context, const Mesh& whole) {
        Surface surface = context.stage("weld", [&] { return sinew::weld(context, whole); });
        Welded welded{{std::move(surface.points), std::move(surface.triangles)}, std::move(surface.welded)};
        // The first of each group stands for it, free of the rounding in a trip through the body's space.
        for (std::size_t k = mesh.points.size(); k-- > 0;) welded.mesh.points[welded.index[k]] = mesh.points[k];
        return welded;
    });
}

VoxelBody voxelize(const TriangleMesh& mesh, int resolution, const RunOptions& run) {
    return on_mesh(mesh, run, [&](Context& context, const Mesh& whole) {
        if (resolution != 0 && (resolution < coarsest_resolution || resolution > finest_resolution)) {
            context.refuse("it cannot be filled at a resolution of " + std::to_string(resolution),
                           "Give 0, or from " + std::to_string(coarsest_resolution) + " to " +
                               std::to_string(finest_resolution) + ".");
        }
        const Surface surface = context.stage("weld", [&] { return sinew::weld(context, whole); });
        VoxelBody voxels =
            voxel_body(context.stage("voxelize", [&] { return sinew::voxelize(context, surface, resolution); }));
        voxels.spacing *= surface.frame.length;
        for (Vec3& centre : voxels.centres) centre = surface.frame.to_world(centre);
        for (float& depth : voxels.depths) depth *= surface.frame.length;
        return voxels;
    });
}

Fitted fit(const TriangleMesh& mesh, const FitOptions& options) {
    return on_mesh(mesh, options.run, [&](Context& context, const Mesh& whole) {
        options::validate(options);
        check_options(context, options.body);
        if (parse_plan(options.body.plan) == Plan::mechanical) {
            context.refuse("a mechanism is not made stage by stage", "Give the whole model to rig.");
        }
        const FittedModel fitted = fit_model(context, {{}, whole}, options.body, options.force, {});
        if (fitted.rig.plan == Plan::none) refuse_non_creature(context, fitted.anatomy);
        return Fitted{name_of(fitted.rig.plan), fitted.rig.skeleton, context.warnings};
    });
}

std::vector<float> geodesics(const TriangleMesh& mesh, const Skeleton& skeleton, const RunOptions& run) {
    return on_mesh(mesh, run, [&](Context& context, const Mesh& whole) {
        check_skeleton(skeleton);
        const VoxelizedMesh body = weld_and_voxelize(context, whole);
        check_fit(context, body, skeleton, "<skeleton>");
        const Surface& surface = body.surface;
        std::vector<float> table = context.stage("geodesics", [&] {
            std::vector<std::uint32_t> voxels(surface.welded.size());
            std::ranges::transform(surface.welded, voxels.begin(), [&](std::uint32_t point) {
                return body.volume.nearest_voxel(surface.points[point]);
            });
            return joint_distances(context, body.volume, surface.frame.to_body(skeleton), voxels);
        });
        for (float& length : table) length *= surface.frame.length;
        return table;
    });
}

Weighed weigh(const TriangleMesh& mesh, const Skeleton& skeleton, const WeighOptions& options) {
    return on_mesh(mesh, options.run, [&](Context& context, const Mesh& whole) {
        options::validate(options);
        check_options(options.weights);
        check_skeleton(skeleton);
        const Rig rig{skeleton};
        const SceneSegmentation scene = segment_for_rig(context, whole, rig);
        if (scene.parts.others.empty()) check_fit(context, scene.body, skeleton, "<skeleton>");
        return Weighed{bind_rig(context, whole, scene, rig, options.weights), context.warnings};
    });
}

}  // namespace sinew::stage
