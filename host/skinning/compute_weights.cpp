#include "skinning/compute_weights.hpp"

#include <algorithm>

#include "core/weight_rows.hpp"
#include "face/jaw.hpp"
#include "io/json/json_text.hpp"
#include "skeleton/separation/parting.hpp"
#include "skinning/equipment/equipment.hpp"
#include "skinning/overrides.hpp"
#include "skinning/pose_relaxation.hpp"
#include "surface/part_selection.hpp"

namespace sinew {
namespace {

std::vector<RigidPoints> rigid_points(const Context& context, const Mesh& mesh, const Surface& surface,
                                      const Skeleton& skeleton, const std::vector<RigidPart>& parts,
                                      const FoundParts& found) {
    std::vector<RigidPoints> rigid;
    for (const auto& [part, joint] : parts) {
        const auto known = found.find(part);
        rigid.push_back({known != found.end() ? known->second : select_part(context, mesh, surface, part)});
        if (joint.empty()) continue;
        const std::vector<std::uint16_t> named = joints_named(context, skeleton, joint);
        if (named.size() > 1) {
            context.refuse("several joints are named \"" + joint + "\"", "Name one joint for a rigid part.");
        }
        if (!skeleton.joints[named[0]].deforms) {
            context.refuse("the joint \"" + joint + "\" takes no skin", "Name another joint for the rigid part.");
        }
        rigid.back().joint = named[0];
    }
    return rigid;
}

/// On voxels twice as fine and twice the nodes, and then relaxed in poses. `skeleton` is in body space.
WeightSolution solve_at_best(Context& context, const VoxelizedMesh& body, const Skeleton& skeleton,
                             const WeightOptions& options) {
    constexpr float finer = 2;
    SettingValues parameters = options.parameters;
    for (const MethodSetting& setting : find_binding_method(options.method).settings) {
        if (setting.name == "nodes") parameters.try_emplace(setting.name, std::min(2 * setting.preset, setting.most));
    }
    const Volume volume = voxelize(context, body.surface, static_cast<int>(finer / body.volume.grid.spacing));
    WeightSolution solution =
        run_method(context, body.surface, volume, skeleton, options.most_influences(), options.method, parameters);
    if (solution.direct) return solution;
    relax_in_poses(*context.backend, skeleton, options.most_influences(), solution.coarse);
    symmetrise(solution.mirror, solution.coarse);
    return solution;
}

bool is_enabled(const WeightOptions& options, const std::string& parameter) {
    const auto stated = options.parameters.find(parameter);
    return stated == options.parameters.end() || stated->second >= 0.5;
}

/// The skeleton in the body's space, with roles only on the joints that take skin. Another figure's
/// joints take none, and may have the same roles.
Skeleton figure_of(const Surface& surface, const Skeleton& skeleton) {
    Skeleton figure = surface.frame.to_body(skeleton);
    for (Joint& joint : figure.joints) {
        if (!joint.deforms) joint.role.clear();
    }
    return figure;
}

}  // namespace

void check_options(const WeightOptions& options) {
    complete_settings(find_binding_method(options.method), options.parameters);
}

void check_fit(Context& context, const VoxelizedMesh& body, const Skeleton& skeleton,
               const std::filesystem::path& file) {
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
        context.warnings.emplace_back("Most joints lie outside the model. Check the skeleton's units and place.");
    }
}

std::vector<std::uint16_t> joints_named(const Context& context, const Skeleton& skeleton, const std::string& pattern) {
    std::vector<std::uint16_t> found, by_role;
    std::vector<std::string> names;
    for (const Joint& joint : skeleton.joints) {
        if (matches_pattern(pattern, joint.name)) found.push_back(static_cast<std::uint16_t>(names.size()));
        if (!joint.role.empty() && matches_pattern(pattern, joint.role))
            by_role.push_back(static_cast<std::uint16_t>(names.size()));
        names.push_back(joint.name);
    }
    if (found.empty()) found = by_role;
    if (found.empty()) context.refuse("no joint is named \"" + pattern + "\"", suggestion(pattern, names));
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

WeightSolution solve_coarse(Context& context, const VoxelizedMesh& body, const Skeleton& skeleton,
                            const WeightOptions& options) {
    return context.stage("weights", [&] {
        Skeleton solved = body.surface.frame.to_body(skeleton);
        for (Joint& joint : solved.joints) joint.deforms = joint.deforms && !role_of(joint).is(BodyPart::socket);
        WeightSolution solution = options.quality == "best"
                                      ? solve_at_best(context, body, solved, options)
                                      : run_method(context, body.surface, body.volume, solved,
                                                   options.most_influences(), options.method, options.parameters);
        if (options.method == "auto") {
            bind_worn_gear(body, figure_of(body.surface, skeleton),
                           {is_enabled(options, "back-gear"), is_enabled(options, "rigid-shells")}, solution.coarse);
        }
        return solution;
    });
}

Weights finish_weights(Context& context, const Mesh& mesh, const VoxelizedMesh& body, const Skeleton& skeleton,
                       const WeightOptions& options, const WeightSolution& solution, std::span<const HeldThing> held,
                       const FoundParts& found) {
    return context.stage("weights", [&] {
        Weights weights = surface_weights(*context.backend, body.surface, solution, options.most_influences());
        const Skeleton figure = figure_of(body.surface, skeleton);
        const bool automatic = options.method == "auto";
        if (automatic) part_fused_limbs(body, figure, weights);
        if (automatic || has_socket(figure)) bind_held_things(body, figure, held, weights);
        bind_jaw(body, figure, weights);
        if (automatic) bind_outline_shells(body.surface, weights);
        make_rigid(body.surface, rigid_points(context, mesh, body.surface, skeleton, options.rigid, found), weights);
        return gather_rows(weights, body.surface.welded);  // Coincident points share a row, so seams cannot open.
    });
}

Weights compute_weights(Context& context, const Mesh& mesh, const VoxelizedMesh& body, const Skeleton& skeleton,
                        const WeightOptions& options) {
    const std::vector<HeldThing> held = context.stage("weights", [&] {
        const Skeleton figure = figure_of(body.surface, skeleton);
        const bool wanted = options.method == "auto" || has_socket(figure);
        return wanted ? find_held_things(*context.backend, body, figure) : std::vector<HeldThing>{};
    });
    return finish_weights(context, mesh, body, skeleton, options, solve_coarse(context, body, skeleton, options), held);
}

}  // namespace sinew
