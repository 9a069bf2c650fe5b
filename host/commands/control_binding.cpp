// The part of `Director` that makes weights.
#include <algorithm>

#include "commands/company_rig.hpp"
#include "commands/control_stages.hpp"
#include "skeleton/overrides/rest_pose.hpp"
#include "skeleton/separation/fusions.hpp"
#include "skeleton/separation/parting.hpp"
#include "surface/part_selection.hpp"

namespace sinew {
namespace {

/// A mesh keeps its points when it is posed, but may weld otherwise. This is the new place of each old welded point.
std::vector<std::uint32_t> welded_again(const Surface& before, const Surface& after) {
    std::vector<std::uint32_t> places(before.points.size());
    for (std::size_t point = 0; point < before.welded.size(); ++point)
        places[before.welded[point]] = after.welded[point];
    return places;
}

}  // namespace

void Director::set_rest_pose(Model& model, Body& body, Skeleton& skeleton, const WeightOptions& options) {
    if (options_.rest_pose.empty()) return;
    Context& context = job_.context;
    for (const RigidPart& rigid : options.rigid)
        moved_parts_[rigid.part] = select_part(context, model.mesh, body.surface, rigid.part);
    Weights weights = bind(model.mesh, body, skeleton, options);
    context.stage("rest pose", [&] {
        const float droop = radians(options_.rest_pose == "a" ? 45 : 0);
        RestPoseChange change = change_rest_pose(model.mesh, skeleton, weights, stance_, droop);
        model.asset = with_geometry(context, model.asset, model.mesh, change.edits);
        model.mesh = flatten(context, model.asset);
        skeleton = std::move(change.skeleton);
    });
    Body posed = make_body(job_, model.mesh, company_.points_of(lead_owner));
    const std::vector<std::uint32_t> places = welded_again(body.surface, posed.surface);
    for (auto& [part, points] : moved_parts_) {
        for (std::uint32_t& point : points) point = places[point];
        std::ranges::sort(points);
    }
    for (PartChain& chain : chains_) {
        for (std::uint32_t& point : chain.points) point = places[point];
    }
    body = std::move(posed);
}

Weights Director::bind(const Mesh& mesh, const Body& body, const Skeleton& skeleton, const WeightOptions& options) {
    Skeleton for_body = company_.owners.empty() ? skeleton : joints_of(skeleton, lead_owner);
    for (Joint& joint : for_body.joints) joint.deforms = joint.deforms && (chains_.empty() || !is_chain_joint(joint));
    const auto find_part = [&](const std::string& part) {
        const auto moved = moved_parts_.find(part);
        return moved != moved_parts_.end() ? moved->second : select_part(job_.context, mesh, body.surface, part);
    };
    Weights weights = weigh(job_, find_part, body, for_body, options);
    job_.report.skeleton = skeleton;
    if (cut_) {
        const Skeleton own = body.surface.frame.to_body(for_body);
        keep_limbs_apart(body.surface, own, limb_lines(own, plan_, body.volume), weights);
    }
    for (const PartChain& chain : chains_) bind_part_chain(chain, skeleton, body.surface, weights);
    if (!required_.empty()) {
        std::vector<Vec3> points;
        points.reserve(body.surface.welded.size());
        for (const std::uint32_t point : body.surface.welded) points.push_back(body.surface.points[point]);
        give_skin_to(required_, body.surface.frame.to_body(skeleton), points, weights);
    }
    weigh_company(job_, mesh, company_, skeleton, options, weights);
    return weights;
}

}  // namespace sinew
