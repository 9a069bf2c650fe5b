#include "commands/stages.hpp"

#include <algorithm>

#include "io/json/json_text.hpp"
#include "kernels/parallel.hpp"
#include "skinning/binding.hpp"
#include "skinning/bones.hpp"
#include "skinning/overrides.hpp"
#include "surface/part_selection.hpp"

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

std::vector<RigidPoints> rigid_points(const Job& job, const PartFinder& find_part, const Skeleton& skeleton,
                                      const std::vector<RigidPart>& parts) {
    std::vector<RigidPoints> rigid;
    for (const auto& [part, joint] : parts) {
        rigid.push_back({find_part(part)});
        if (joint.empty()) continue;
        const std::vector<std::uint16_t> named = joints_named(job, skeleton, joint);
        if (named.size() > 1) {
            job.context.refuse("several joints are named \"" + joint + "\"", "Name one joint for a rigid part.");
        }
        if (!skeleton.joints[named[0]].deforms) {
            job.context.refuse("the joint \"" + joint + "\" takes no skin", "Name another joint for the rigid part.");
        }
        rigid.back().joint = named[0];
    }
    return rigid;
}

}  // namespace

void check_options(const WeightOptions& options) {
    complete_settings(find_binding_method(options.method), options.parameters);
}

void refuse_skinned(Job& job, const Asset& asset) {
    if (!stored_skeleton(job.context, asset)) return;
    job.context.refuse("it already has a skin",
                       "Add --replace to discard that, or run \"sinew bind\" on it alone to keep its skeleton.");
}

Body make_body(Job& job, const Mesh& mesh, const std::vector<bool>& chosen) {
    Context& context = job.context;
    Body body{context.stage("weld", [&] { return weld_part(context, mesh, chosen); })};
    body.volume = context.stage("voxelize", [&] { return voxelize(context, body.surface); });
    return body;
}

void check_fit(Job& job, const Body& body, const Skeleton& skeleton, const std::filesystem::path& file) {
    // In body lengths: how far off a joint may be and still count as in the model, and be computed with at all.
    constexpr float near = 0.1F, too_far = 1e4F;
    const Box& box = body.surface.box;
    std::size_t outside = 0;
    for (const Joint& joint : skeleton.joints) {
        const auto gap = [&](Vec3 world) {
            const Vec3 point = body.surface.frame.to_body(world);
            return distance(point, highest(box.low, lowest(box.high, point)));
        };
        if (!(gap(joint.position) < too_far && gap(joint.tip.value_or(joint.position)) < too_far)) {
            throw Error(ErrorKind::bad_input, file.string(), "the joint \"" + joint.name + "\" is far from the model",
                        "Give the skeleton in the model's units and place.");
        }
        if (gap(joint.position) > near) ++outside;
    }
    if (2 * outside > skeleton.joints.size()) {
        job.context.warnings.emplace_back("Most joints lie outside the model. Check the skeleton's units and place.");
    }
}

VoxelBody voxel_body(const Volume& volume) {
    VoxelBody voxels{.spacing = volume.grid.spacing};
    for (std::uint32_t voxel = 0; voxel < volume.cells.size(); ++voxel) {
        voxels.centres.push_back(volume.centre(voxel));
        voxels.depths.push_back(volume.depth(voxel));
    }
    return voxels;
}

std::vector<float> joint_distances(Context& context, const Volume& volume, const Skeleton& skeleton,
                                   std::span<const std::uint32_t> voxels) {
    const std::vector<Bone> bones = make_bones(skeleton, volume);
    const std::vector<float> lengths = path_lengths(*context.backend, volume, bones, voxels);
    const std::size_t joints = skeleton.joints.size();
    std::vector<float> table(voxels.size() * joints, std::numeric_limits<float>::infinity());
    for (std::size_t k = 0; k < lengths.size(); ++k) {
        float& entry = table[k / bones.size() * joints + bones[k % bones.size()].joint];
        entry = std::min(entry, lengths[k]);
    }
    return table;
}

std::vector<std::uint16_t> joints_named(const Job& job, const Skeleton& skeleton, const std::string& pattern) {
    std::vector<std::uint16_t> found, by_role;
    std::vector<std::string> names;
    for (const Joint& joint : skeleton.joints) {
        if (matches_pattern(pattern, joint.name)) found.push_back(static_cast<std::uint16_t>(names.size()));
        if (!joint.role.empty() && matches_pattern(pattern, joint.role))
            by_role.push_back(static_cast<std::uint16_t>(names.size()));
        names.push_back(joint.name);
    }
    if (found.empty()) found = by_role;
    if (found.empty()) job.context.refuse("no joint is named \"" + pattern + "\"", suggestion(pattern, names));
    return found;
}

std::vector<bool> rigid_vertices(const Context& context, const Mesh& mesh, const Surface& surface,
                                 const WeightOptions& options) {
    if (options.rigid.empty()) return {};
    std::vector<bool> chosen(surface.points.size()), rigid;
    for (const RigidPart& part : options.rigid) {
        for (const std::uint32_t point : select_part(context, mesh, surface, part.part)) chosen[point] = true;
    }
    for (const std::uint32_t point : surface.welded) rigid.push_back(chosen[point]);
    return rigid;
}

Weights weigh(Job& job, const Mesh& mesh, const Body& body, const Skeleton& skeleton, const WeightOptions& options) {
    return weigh(
        job, [&](const std::string& part) { return select_part(job.context, mesh, body.surface, part); }, body,
        skeleton, options);
}

Weights weigh(Job& job, const PartFinder& find_part, const Body& body, const Skeleton& skeleton,
              const WeightOptions& options) {
    job.report.skeleton = skeleton;
    job.report.influences = options.most_influences();
    job.report.method = options.method;
    return job.context.stage("weights", [&] {
        const std::vector<RigidPoints> rigid = rigid_points(job, find_part, skeleton, options.rigid);
        const auto refine = [&](CoarseWeights& coarse) {
            if (job.on_coarse_weights) job.on_coarse_weights(coarse, body.surface.frame);
        };
        Weights weights = bind_surface(job.context, body.surface, body.volume, body.surface.frame.to_body(skeleton),
                                       options.most_influences(), options.method, options.parameters, refine);
        make_rigid(body.surface, rigid, weights);
        return on_mesh_points(weights, body.surface.welded);
    });
}

}  // namespace sinew
