// One long, round body with no limbs.
#include "skeleton/fit/plans.hpp"
#include "skeleton/trace/bends.hpp"

#include "skeleton/trace/trunk.hpp"

namespace sinew::shape {
namespace {

/// The longest way through the body, from the tail to the snout. A snake may lie in any curve, so its lines are taken
/// as they were traced, with no regard to a mirror.
Path longest_way(const Figure& figure) {
    const std::vector<CentreLine>& lines = figure.body->lines;
    // Measured by flesh and not by length, the way ends at the snout and not at the tip of the tongue.
    const auto fullest_from = [&](const Path& start) {
        return &*std::ranges::max_element(lines, {}, [&](const CentreLine& line) {
            const Path way = route(start, line.path);
            float flesh = 0;
            for (std::size_t k = 1; k < way.points().size(); ++k)
                flesh += way.points()[k].depth * (way.points()[k].along - way.points()[k - 1].along);
            return flesh;
        });
    };
    const Path& first = fullest_from(Path({lines[0].path.points().front()}))->path;
    Path way = route(first, fullest_from(first)->path);
    if (way.length() < first.length()) way = first;
    way = way.mapped(figure.space.from_body());
    // A tail tapers over a long way, and a head hardly at all.
    const float span = 0.2F * way.length();
    const auto headness = [&](const Path& toward) {
        return toward.mean(toward.length() - span, toward.length()).depth +
               0.02F * toward.at(toward.length() - span / 3).y;
    };
    return headness(way) < headness(way.reversed()) ? way.reversed() : way;
}

/// The share of the solid that lies far from `way`.
float share_astray(const Figure& figure, const Path& way) {
    constexpr std::size_t samples = 48;
    const Volume& volume = *figure.space.volume;
    const Affine to_view = figure.space.from_body();
    float astray = 0;
    for (std::size_t k = 0; k < samples; ++k) {
        const Vec3 point = map_point(
            to_view, volume.centre(static_cast<std::uint32_t>((2 * k + 1) * volume.cells.size() / (2 * samples))));
        if (distance(point, way.at(way.nearest(point))) > 4 * figure.body->core_depth) astray += 1.0F / samples;
    }
    return astray;
}

Evidence read_serpentine(const Figure& figure) {
    const Path way = longest_way(figure);
    const float length = way.length();
    const PathPoint body = way.mean(0.25F * length, 0.85F * length);
    Evidence evidence;
    evidence.needs(rises(length / deepest(way, 0, length).depth, 10, 17), "it is too stout");
    evidence.needs(falls(body.girth / body.depth, 1.5F, 2) *
                       falls(way.mean(0, length).girth / way.mean(0, length).depth, 1.6F, 2.2F),
                   "its body is flat");
    float limb = 0;
    const Affine to_view = figure.space.from_body();
    for (const CentreLine& line : figure.body->lines) {
        const Vec3 tip = map_point(to_view, line.path.end());
        const PathPoint near = way.point(way.nearest(tip));
        // Jaws, a tongue and a hood are not limbs.
        if (near.along < std::min(0.85F * length, length - 4 * body.depth))
            limb = std::max(limb, (distance(tip, near.at) - 1.5F * near.depth) / length);
    }
    evidence.needs(falls(limb, 0.015F, 0.05F), "it has limbs or fins");
    evidence.needs(falls(share_astray(figure, way), 0.1F, 0.25F), "it is a ring or a frame, with no two ends");
    const float tail = way.mean(0, 0.08F * length).depth / body.depth;
    const float curved = rises(length / distance(way.start(), way.end()), 1.05F, 1.3F);
    evidence.needs(0.2F + 0.8F * std::max(falls(tail, 0.65F, 0.9F), curved), "it does not taper to a tail");
    // It looks where its head points, and most of it lies on the ground.
    evidence.bearing =
        way.direction(0.9F * length, length).z + leaning(way.end().z - way.start().z, 0.5F) +
        1.5F * falls(way.mean(0.05F * length, 0.4F * length).at.y - figure.floor() - body.depth, 0, 0.15F);
    return evidence;
}

void fit_serpentine(SkeletonBuilder& builder) {
    const Path whole = longest_way(builder.figure);
    const float radius = whole.mean(0.25F * whole.length(), 0.85F * whole.length()).depth;
    // A fang or a tongue is no part of the head.
    const float fang = whole.reversed().first(0, [&](const PathPoint& p) { return p.depth > 0.25F * radius; });
    const Path way = whole.between(0, whole.length() - std::min(fang, 0.1F * whole.length()));
    const float head = std::clamp(head_start(way, 0.75F * way.length()), 0.5F * way.length(),
                                  std::max(way.length() - 3 * radius, 0.5F * way.length()));
    const int bones = std::max(bones_in(head, std::max(1.8F * radius, 0.045F), 40), 4), ahead = bones / 3;
    const std::vector<Vec3> corners = cut_evenly(way.between(0, head), bones);
    const auto hips = corners.end() - 1 - ahead;
    std::vector<Vec3> front(hips, corners.end());
    front.push_back(way.end());
    std::vector<std::string> roles = numbered("spine", ahead - 1);
    roles.insert(roles.begin(), "hips");
    roles.emplace_back("head");
    builder.chain(roles, front, -1);
    builder.numbered_chain("tail", {std::make_reverse_iterator(hips), corners.rend()}, 0);
    builder.bones.front().tipped = false;
    // The hinge follows the curve: level, and square to the body.
    Vec3 hinge = leftward;
    for (DraftBone& bone : builder.bones) {
        const Vec3 level =
            cross(upward, normalized(bone.aim - bone.at)) * (bone.role.starts_with("tail") ? -1.0F : 1.0F);
        if (length(level) > 0.5F) hinge = level;
        bone.hinge = hinge;
    }
    builder.leave_no_spares();
}

}  // namespace

const PlanTemplate serpentine_plan{Plan::serpentine, "it is long and round, with no limbs", read_serpentine,
                                   fit_serpentine};

}  // namespace sinew::shape
