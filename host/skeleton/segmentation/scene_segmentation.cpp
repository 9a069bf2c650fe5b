// Shape alone proposes what might be a base or a second figure. A proposal holds if it leaves a better creature.
#include "skeleton/segmentation/scene_segmentation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/rotation.hpp"
#include "surface/pedestals.hpp"
#include "surface/shell_groups.hpp"

namespace sinew {
namespace {

/// A figure may fit its plan this much less well than the whole did: voxels fall differently.
constexpr float fit_slack = 0.9F;
/// A base that is not broad may be a skirt or a boot, so it must do the fit this much harm.
constexpr float clear_gain = 0.1F;

SceneSegmentation one_figure(Context& context, const Mesh& mesh, const std::vector<bool>& points,
                             const BodyOptions& options) {
    SceneSegmentation scene{weld_and_voxelize(context, mesh, points)};
    scene.anatomy = recognise_body(context, scene.body, options);
    for (const bool own : points) scene.parts.owners.push_back(own ? lead_owner : scenery_owner);
    return scene;
}

float fit_of(const SceneSegmentation& scene) {
    const Anatomy& anatomy = scene.anatomy;
    return anatomy.plan == Plan::none ? 0 : std::ranges::find(anatomy.ranking, anatomy.plan, &PlanScore::plan)->score;
}

/// A staff passes for a snake, and a tree for a creature of no plan.
bool is_generic(Plan plan) {
    return plan == Plan::other || plan == Plan::serpentine;
}

float score_of(const SceneSegmentation& scene) {
    return fit_of(scene) + (is_generic(scene.anatomy.plan) ? 0 : 0.5F);
}

/// A loose fist or wing has a twin, and a loose tail is close by.
bool is_prop(const std::vector<Group>& groups, std::size_t index, const Group& figure) {
    constexpr float least_gap = 0.05F;  // Of the figure's length.
    const Group& group = groups[index];
    const auto is_twin = [&](const Group& other) {
        const Vec3 image{-other.box.centre().x, other.box.centre().y, other.box.centre().z};
        return &other != &group && std::abs(other.area - group.area) < 0.1F * group.area &&
               distance(image, group.box.centre()) < least_gap * figure.box.longest_side();
    };
    return group.on_floor && box_distance(group.box, figure.box) > least_gap * figure.box.longest_side() &&
           std::ranges::none_of(groups, is_twin);
}

/// For each group, its owner. Empty if none is a figure.
std::vector<Owner> group_owners(const std::vector<Group>& groups, const std::vector<Plan>& plans) {
    std::vector<std::size_t> figures;
    for (const bool generic : {false, true}) {
        for (std::size_t k = 0; k < groups.size(); ++k) {
            if (plans[k] == Plan::none || is_generic(plans[k]) != generic) continue;
            const bool like_largest = plans[k] == plans[0] && groups[k].area > groups[0].area / 2;
            if (!generic || (like_largest && (k > 0 || figures.empty()))) figures.push_back(k);
        }
    }
    std::vector<Owner> owners;
    for (std::size_t k = 0; k < groups.size() && !figures.empty(); ++k) {
        const auto nearest = std::ranges::min_element(figures, {}, [&](std::size_t figure) {
            return figure == k ? -1 : box_distance(groups[k].box, groups[figure].box);
        });
        const bool prop = *nearest != k && is_prop(groups, k, groups[*nearest]);
        owners.push_back(prop ? scenery_owner : static_cast<Owner>(nearest - figures.begin()));
    }
    return owners;
}

/// `whole`, or else the figures and props that it falls into.
SceneSegmentation split_groups(Context& context, const Mesh& mesh, SceneSegmentation whole, const BodyOptions& options,
                               std::span<const Vec3> ups) {
    const Surface& surface = whole.body.surface;
    const Grouping grouping = find_groups(surface, whole.body.volume, ups);
    if (grouping.groups.empty()) return whole;
    SceneParts parts = whole.parts;
    parts.owners.resize(mesh.points.size(), lead_owner);
    const auto assign = [&](const auto& owner_of_group) {
        for (std::size_t point = 0; point < mesh.points.size(); ++point) {
            if (!whole.parts.owners.empty() && whole.parts.owners[point] == scenery_owner) continue;
            parts.owners[point] = owner_of_group(grouping.group_of[surface.shell_of[surface.welded[point]]]);
        }
    };
    const BodyOptions open{.up = options.up, .model = options.model};
    assign([](std::uint32_t group) { return static_cast<Owner>(group); });
    std::vector<Plan> plans;
    while (plans.size() < grouping.groups.size()) {
        const auto group = static_cast<Owner>(plans.size());
        plans.push_back(one_figure(context, mesh, parts.points_of(group), open).anatomy.plan);
    }
    const std::vector<Owner> owners = group_owners(grouping.groups, plans);
    if (std::ranges::count(owners, lead_owner) == std::ssize(owners)) return whole;

    assign([&](std::uint32_t group) { return owners[group]; });
    SceneSegmentation scene = one_figure(context, mesh, parts.points_of(lead_owner), options);
    const bool alone = std::ranges::count(owners, 1) == 0, generic = is_generic(scene.anatomy.plan);
    if ((alone && generic) || ((alone || generic) && fit_of(scene) <= fit_slack * fit_of(whole))) return whole;
    for (Owner owner = 1; std::ranges::count(owners, owner) > 0; ++owner) {
        const SceneSegmentation other = one_figure(context, mesh, parts.points_of(owner), open);
        const Skeleton fitted = fit_body(context, other.body, other.anatomy, open);
        parts.others.push_back({other.anatomy.rigged_plan(), other.body.surface.frame.to_world(fitted)});
    }
    scene.parts = std::move(parts);
    return scene;
}

bool stands_along(const SceneSegmentation& scene, Vec3 up) {
    return dot(rotate(scene.body.surface.frame.orientation, scene.anatomy.up), up) > 0.8F;
}

/// Whether `scene`, which is `whole` without `base`, is the better hypothesis.
bool is_better(const SceneSegmentation& scene, const SceneSegmentation& whole, const Base& base, Vec3 up) {
    if (fit_of(scene) == 0 || !stands_along(scene, up)) return false;
    const bool generic = is_generic(scene.anatomy.plan);
    if (fit_of(whole) == 0) {
        // Each base is another chance to mistake an object, so the creature must be about as sure as the object was.
        if (fit_of(scene) < fit_slack * whole.anatomy.confidence) return false;
        // The stem and shade of a lamp pass for a generic creature, but its foot is no wider than the rest.
        return !generic || (base.broad && whole.body.surface.frame.length > 1.5F * scene.body.surface.frame.length);
    }
    if (base.broad && !base.fused) return true;
    if (generic != is_generic(whole.anatomy.plan)) return !generic;
    // Seen from above, a figure on a disc is a fish with a tail fin.
    if (base.broad && !generic && !stands_along(whole, up)) return true;
    return fit_of(scene) > (base.broad ? fit_slack * fit_of(whole) : fit_of(whole) + clear_gain);
}

std::optional<SceneSegmentation> without_base(Context& context, const Mesh& mesh, const SceneSegmentation& whole,
                                              const BodyOptions& options, Vec3 up) {
    std::optional<SceneSegmentation> best;
    for (Base& base : context.stage("weld", [&] { return find_bases(mesh, whole.body.surface, up); })) {
        base.points.flip();
        SceneSegmentation scene =
            split_groups(context, mesh, one_figure(context, mesh, base.points, options), options, {&up, 1});
        scene.parts.fused = base.fused;
        if (is_better(scene, whole, base, up) && (!best || score_of(scene) > score_of(*best) + clear_gain)) {
            best = std::move(scene);
        }
    }
    return best;
}

Vec3 middle_of(const Mesh& mesh, const SceneParts& parts, Owner owner) {
    Box box;
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        if (parts.owners[point] == owner) box.add(mesh.points[point]);
    }
    return box.centre();
}

}  // namespace

bool SceneParts::has_scenery() const {
    return std::ranges::find(owners, scenery_owner) != owners.end();
}

std::vector<bool> SceneParts::points_of(Owner owner) const {
    std::vector<bool> points(owners.size());
    for (std::size_t point = 0; point < owners.size(); ++point) points[point] = owners[point] == owner;
    return points;
}

SceneSegmentation segment_scene(Context& context, const Mesh& mesh, const BodyOptions& options) {
    std::vector<Vec3> ups{{0, 1, 0}, {0, 0, 1}};
    if (const std::optional<Vec3> up = hints_of(options, {}).up) ups = {*up};
    SceneSegmentation whole = one_figure(context, mesh, {}, options);
    std::optional<SceneSegmentation> scene;
    const bool legged = whole.anatomy.plan == Plan::biped || whole.anatomy.plan == Plan::quadruped;
    for (const Vec3 up : ups) {
        const bool lies_across = legged && stands_along(whole, ups[0]) && !(up == ups[0]);
        if (!scene && !lies_across) scene = without_base(context, mesh, whole, options, up);
    }
    if (!scene) scene = split_groups(context, mesh, std::move(whole), options, ups);

    return std::move(*scene);
}

std::vector<Finding> scene_findings(const Mesh& mesh, const SceneParts& parts) {
    std::vector<Finding> findings;
    if (parts.has_scenery()) {
        findings.push_back(
            {.kind = "scenery",
             .severity = parts.fused ? Severity::warning : Severity::note,
             .place = "under or beside the figure",
             .position = middle_of(mesh, parts, scenery_owner),
             .message = parts.fused ? "The figure is fused to its base, which stays still on the joint \"scenery\"."
                                    : "A base or a prop stays still, on the joint \"scenery\".",
             .remedy = parts.fused ? "Cut the base away, or the feet will stretch when they are lifted."
                                   : "Delete it if it is not wanted."});
    }
    for (std::size_t k = 0; k < parts.others.size(); ++k) {
        const auto owner = static_cast<Owner>(k + 1);
        findings.push_back(
            {.kind = "other_figure",
             .severity = Severity::warning,
             .place = "beside the first figure",
             .position = middle_of(mesh, parts, owner),
             .message = fmt::format(R"(Another figure, of plan {}, has joints of its own, named "{}…".)",
                                    name_of(parts.others[k].plan), figure_prefix(owner)),
             .remedy = "Options and generated clips are for the first figure alone. To use them on this one, give it a "
                       "file of its own."});
    }
    return findings;
}

}  // namespace sinew
