#include "stages.hpp"

#include <algorithm>

#include "binding.hpp"
#include "parallel.hpp"

namespace sinew {
namespace {

/// Coincident points share one row, so seams cannot open.
Weights on_mesh_points(const Weights& weights, const std::vector<std::uint32_t>& welded) {
    const std::size_t width = weights.influences;
    Weights spread{weights.influences, std::vector<std::uint16_t>(welded.size() * width),
                   std::vector<float>(welded.size() * width)};
    parallel_each(welded.size(), 16'384, [&](std::size_t point) {
        for (std::size_t slot = 0; slot < width; ++slot) {
            spread.joints[point * width + slot] = weights.joints[welded[point] * width + slot];
            spread.values[point * width + slot] = weights.values[welded[point] * width + slot];
        }
    });
    return spread;
}

}  // namespace

void check_options(const Job& job, const WeightOptions& options) {
    if (options.influences < 1 || options.influences > max_influences) {
        job.context.refuse("a vertex cannot have " + std::to_string(options.influences) + " influences",
                           "Give a number from 1 to " + std::to_string(max_influences) + ".");
    }
    find_binding_method(options.method);
}

void refuse_skinned(Job& job, const Asset& asset) {
    if (!stored_skeleton(job.context, asset)) return;
    job.context.refuse("it already has a skin",
                       "Add --replace to discard that, or run \"sinew bind\" on it alone to keep its skeleton.");
}

Body make_body(Job& job, const Mesh& mesh) {
    Context& context = job.context;
    Body body{context.stage("weld", [&] { return weld(context, mesh); })};
    body.volume = context.stage("voxelize", [&] { return voxelize(context, body.surface); });
    return body;
}

Weights weigh(Job& job, const Body& body, const Skeleton& skeleton, const WeightOptions& options) {
    job.report.skeleton = skeleton;
    job.report.influences = options.influences;
    job.report.method = options.method;
    return job.context.stage("weights", [&] {
        const Weights weights = bind_surface(job.context, body.surface, body.volume,
                                             body.surface.frame.to_body(skeleton), options.influences, options.method);
        return on_mesh_points(weights, body.surface.welded);
    });
}

}  // namespace sinew
