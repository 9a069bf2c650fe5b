// Shape alone proposes what might be a base or a second figure. A proposal holds if it leaves a better creature.
#include "commands/cast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "core/rotation.hpp"
#include "surface/pedestals.hpp"
#include "surface/shell_groups.hpp"

namespace sinew {
namespace {

/// A figure may fit its plan this much less well than the whole did: voxels fall differently.
constexpr float fit_slack = 0.9F;
/// A base that is not broad may be a skirt or a boot, so it must do the fit this much harm.
constexpr float clear_gain = 0.1F;

Cast one_figure(Job& job, const Mesh& mesh, const std::vector<bool>& points, const BodyOptions& options) {
    Cast cast{make_body(job, mesh, points)};
    cast.anatomy = know_body(job, cast.body, options);
    for (const bool own : points) cast.company.owners.push_back(own ? lead_owner : scenery_owner);
    return cast;
}

float fit_of(const Cast& cast) {
    const Anatomy& anatomy = cast.anatomy;
    return anatomy.plan == Plan::none ? 0 : std::ranges::find(anatomy.ranking, anatomy.plan, &PlanScore::plan)->score;
}

/// A staff passes for a snake, and a tree for a creature of no plan.
bool is_vague(Plan plan) {
    return plan == Plan::other || plan == Plan::serpentine;
}

float merit_of(const Cast& cast) {
    return fit_of(cast) + (is_vague(cast.anatomy.plan) ? 0 : 0.5F);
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
    for (const bool vague : {false, true}) {
        for (std::size_t k = 0; k < groups.size(); ++k) {
            if (plans[k] == Plan::none || is_vague(plans[k]) != vague) continue;
            const bool like_largest = plans[k] == plans[0] && groups[k].area > groups[0].area / 2;
            if (!vague || (like_largest && (k > 0 || figures.empty()))) figures.push_back(k);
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
Cast parted(Job& job, const Mesh& mesh, Cast whole, const BodyOptions& options, std::span<const Vec3> ups) {
    const Surface& surface = whole.body.surface;
    const Grouping grouping = find_groups(surface, whole.body.volume, ups);
    if (grouping.groups.empty()) return whole;
    Company company = whole.company;
    company.owners.resize(mesh.points.size(), lead_owner);
    const auto assign = [&](const auto& owner_of_group) {
        for (std::size_t point = 0; point < mesh.points.size(); ++point) {
            if (!whole.company.owners.empty() && whole.company.owners[point] == scenery_owner) continue;
            company.owners[point] = owner_of_group(grouping.group_of[surface.shell_of[surface.welded[point]]]);
        }
    };
    const BodyOptions open{.up = options.up};
    assign([](std::uint32_t group) { return static_cast<Owner>(group); });
    std::vector<Plan> plans;
    while (plans.size() < grouping.groups.size()) {
        const auto group = static_cast<Owner>(plans.size());
        plans.push_back(one_figure(job, mesh, company.points_of(group), open).anatomy.plan);
    }
    const std::vector<Owner> owners = group_owners(grouping.groups, plans);
    if (std::ranges::count(owners, lead_owner) == std::ssize(owners)) return whole;

    assign([&](std::uint32_t group) { return owners[group]; });
    Cast cast = one_figure(job, mesh, company.points_of(lead_owner), options);
    const bool alone = std::ranges::count(owners, 1) == 0, vague = is_vague(cast.anatomy.plan);
    if ((alone && vague) || ((alone || vague) && fit_of(cast) <= fit_slack * fit_of(whole))) return whole;
    for (Owner owner = 1; std::ranges::count(owners, owner) > 0; ++owner) {
        const Cast other = one_figure(job, mesh, company.points_of(owner), open);
        const Skeleton fitted = fit_body(job, other.body, other.anatomy, open);
        company.others.push_back({other.anatomy.rigged_plan(), other.body.surface.frame.to_world(fitted)});
    }
    cast.company = std::move(company);
    return cast;
}

bool stands_along(const Cast& cast, Vec3 up) {
    return dot(rotate(cast.body.surface.frame.orientation, cast.anatomy.up), up) > 0.8F;
}

/// Whether `cast`, which is `whole` without `base`, is the better reading.
bool is_better(const Cast& cast, const Cast& whole, const Base& base, Vec3 up) {
    if (fit_of(cast) == 0 || !stands_along(cast, up)) return false;
    const bool vague = is_vague(cast.anatomy.plan);
    if (fit_of(whole) == 0) {
        // The stem and shade of a lamp pass for a vague creature, but its foot is no wider than the rest.
        return !vague || (base.broad && whole.body.surface.frame.length > 1.5F * cast.body.surface.frame.length);
    }
    if (base.broad && !base.fused) return true;
    if (vague != is_vague(whole.anatomy.plan)) return !vague;
    // Seen from above, a figure on a disc is a fish with a tail fin.
    if (base.broad && !vague && !stands_along(whole, up)) return true;
    return fit_of(cast) > (base.broad ? fit_slack * fit_of(whole) : fit_of(whole) + clear_gain);
}

std::optional<Cast> off_its_base(Job& job, const Mesh& mesh, const Cast& whole, const BodyOptions& options, Vec3 up) {
    std::optional<Cast> best;
    for (Base& base : job.context.stage("weld", [&] { return find_bases(mesh, whole.body.surface, up); })) {
        base.points.flip();
        Cast cast = parted(job, mesh, one_figure(job, mesh, base.points, options), options, {&up, 1});
        cast.company.fused = base.fused;
        if (is_better(cast, whole, base, up) && (!best || merit_of(cast) > merit_of(*best) + clear_gain)) {
            best = std::move(cast);
        }
    }
    return best;
}

Vec3 middle_of(const Mesh& mesh, const Company& company, Owner owner) {
    Box box;
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        if (company.owners[point] == owner) box.add(mesh.points[point]);
    }
    return box.centre();
}

}  // namespace

bool Company::has_scenery() const {
    return std::ranges::find(owners, scenery_owner) != owners.end();
}

std::vector<bool> Company::points_of(Owner owner) const {
    std::vector<bool> points(owners.size());
    for (std::size_t point = 0; point < owners.size(); ++point) points[point] = owners[point] == owner;
    return points;
}

void Company::follow_edit(const Mesh& before, const Mesh& after) {
    if (owners.empty()) return;
    std::set<std::tuple<float, float, float, Owner>> places;
    for (std::size_t point = 0; point < owners.size(); ++point) {
        const Vec3 at = before.points[point];
        if (owners[point] != lead_owner) places.emplace(at.x, at.y, at.z, owners[point]);
    }
    owners.clear();
    for (const Vec3 at : after.points) {
        const auto found = places.lower_bound({at.x, at.y, at.z, lead_owner});
        const bool same = found != places.end() && *found == std::tuple(at.x, at.y, at.z, std::get<3>(*found));
        owners.push_back(same ? std::get<3>(*found) : lead_owner);
    }
}

Cast find_cast(Job& job, const Mesh& mesh, const BodyOptions& options) {
    std::vector<Vec3> ups{{0, 1, 0}, {0, 0, 1}};
    if (const std::optional<Vec3> up = hints_of(job.context, options, {}).up) ups = {*up};
    Cast whole = one_figure(job, mesh, {}, options);
    std::optional<Cast> cast;
    const bool legged = whole.anatomy.plan == Plan::biped || whole.anatomy.plan == Plan::quadruped;
    for (const Vec3 up : ups) {
        const bool lies_across = legged && stands_along(whole, ups[0]) && !(up == ups[0]);
        if (!cast && !lies_across) cast = off_its_base(job, mesh, whole, options, up);
    }
    if (!cast) cast = parted(job, mesh, std::move(whole), options, ups);

    return std::move(*cast);
}

std::vector<Finding> company_findings(const Mesh& mesh, const Company& company) {
    std::vector<Finding> findings;
    if (company.has_scenery()) {
        findings.push_back(
            {.kind = "scenery",
             .severity = company.fused ? Severity::warning : Severity::note,
             .place = "under or beside the figure",
             .position = middle_of(mesh, company, scenery_owner),
             .message = company.fused ? "The figure is fused to its base, which stays still on the joint \"scenery\"."
                                      : "A base or a prop stays still, on the joint \"scenery\".",
             .remedy = company.fused ? "Cut the base away, or the feet will stretch when they are lifted."
                                     : "Delete it if it is not wanted."});
    }
    for (std::size_t k = 0; k < company.others.size(); ++k) {
        const auto owner = static_cast<Owner>(k + 1);
        findings.push_back(
            {.kind = "other_figure",
             .severity = Severity::warning,
             .place = "beside the first figure",
             .position = middle_of(mesh, company, owner),
             .message = fmt::format(R"(Another figure, of plan {}, has joints of its own, named "{}…".)",
                                    name_of(company.others[k].plan), figure_prefix(owner)),
             .remedy = "Options and generated clips are for the first figure alone. To use them on this one, give it a "
                       "file of its own."});
    }
    return findings;
}

}  // namespace sinew
