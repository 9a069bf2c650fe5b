// One long, round body with no limbs.
#include "skeleton/fit/plans.hpp"
#include "skeleton/trace/bends.hpp"

#include "skeleton/trace/trunk.hpp"

namespace sinew::skeleton {
namespace {

/// The longest way through the body, from the tail to the snout. A snake may lie in any curve, so its lines are taken
/// as they were traced, with no regard to a mirror.
Path longest_way(const Figure& figure) {
    const std::vector<CentreLine>& lines = figure.body->lines;
    // Measured by volume and not by length, the way ends at the snout and not at the tip of the tongue.
    const auto fullest_from = [&](const Path& start) {
        return &*std::ranges::max_element(lines, {}, [&](const CentreLine& line) {
            const Path way = route(start, line.path);
            float volume = 0;
            for (std::size_t k = 1; k < way.points().size(); ++k)
                volume += way.points()[k].depth * (way.points()[k].along - way.points()[k - 1].along);
            return volume;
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

}  // namespace

void fit_serpentine(SkeletonBuilder& builder) {
    Path whole = longest_way(builder.figure);
    if (builder.labels.head_stated && whole.nearest(builder.labels.skull) < whole.length() / 2)
        whole = whole.reversed();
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
            cross(upward, normalized(bone.aim - bone.at)) * (parse_role(bone.role).is(BodyPart::tail) ? -1.0F : 1.0F);
        if (length(level) > 0.5F) hinge = level;
        bone.hinge = hinge;
    }
    builder.leave_no_spares();
}

}  // namespace sinew::skeleton
