// No template: a chain down the trunk and down everything that stands out from it, with joints at bends and narrowings.
#include "skeleton/fit/plans.hpp"
#include "skeleton/trace/bends.hpp"
#include "skeleton/trace/limbs.hpp"
#include "skeleton/trace/trunk.hpp"

namespace sinew::skeleton {
namespace {

constexpr float free_bone = 0.075F;  // In body lengths.

/// The two ends that lie farthest apart, the more forward or higher one last.
Path longest_trunk(const Figure& figure) {
    const Path& longest = *std::ranges::max_element(figure.ends, {}, &Path::length);
    // A blob is as long one way as another, and then its spine may as well stand upright.
    const Path core({longest.points().front()});
    Path line = figure.reach(core, -upward).reversed().then(figure.reach(core, upward));
    for (const Path& end : figure.ends) {
        if (Path way = route(end, longest); way.length() > 1.1F * line.length()) line = std::move(way);
    }
    return dot(line.end() - line.start(), upward + onward) < 0 ? line.reversed() : line;
}

void draw_free_limb(SkeletonBuilder& builder, const Pair& pair, const std::string& stem, int bones) {
    if (standing(builder.figure, pair, 0.1F) < 0.5F) return draw_chains(builder, pair, stem, bones, bones);
    builder.on_both_sides(pair, [&](const Space& space, const Limb& leg) {
        const Path path = hung_from_flank(space, leg, leg.base().y);
        const std::vector<Vec3> corners = cut_at_bends(path, std::max(bones, bones_in(path.length(), free_bone, 4)));
        builder.numbered_chain(stem, corners,
                               draw_girdle(builder, stem + "_0", corners[0], builder.trunk_bone_near(path.start())),
                               hinge_of(corners, leftward));
    });
}

}  // namespace

void fit_free(SkeletonBuilder& builder) {
    const Figure& figure = builder.figure;
    const Path line = longest_trunk(figure);
    std::vector<const Pair*> limbs;
    float total = line.length();
    for (const Pair& pair : figure.pairs) {
        const Limb& limb = pair.limb();
        const bool is_trunk =
            distance(line.at(line.nearest(limb.tip())), limb.tip()) < 0.02F ||
            (!pair.whole() && distance(line.at(line.nearest(mirrored(limb.tip()))), mirrored(limb.tip())) < 0.02F);
        if (is_trunk || limbs.size() == 8 || (limb.shaft < 0.05F && standing(figure, pair, 0.03F) < 0.9F) ||
            (limb.thickness < figure.space.spacing() && roundness(limb) < 0.5F && limb.shaft < 0.3F))
            continue;
        limbs.push_back(&pair);
        total += 2 * limb.free_length();
    }
    const float bone =
        std::max({free_bone, total / 44, 0.6F * figure.body->core_depth});  // A body with many limbs gets longer bones.

    // The root goes where the hindmost legs hang, or else in the core.
    float root = line.nearest(figure.ends.front().start());
    for (const Pair* pair : limbs) {
        if (standing(figure, *pair, 0.1F) > 0.5F) root = std::min(root, line.nearest(pair->limb().root()));
    }
    root = std::min(root, 0.8F * line.length());
    const Path front = line.between(root, line.length()), rear = line.between(root, 0);
    const float head = head_start(front, 0.6F * front.length());
    const int bones = bones_in(head, 0.75F * bone, 20);
    std::vector<std::string> roles = numbered("spine", bones - 1);
    roles.insert(roles.begin(), "hips");
    roles.emplace_back("head");
    std::vector<Vec3> corners = cut_at_bends(front.between(0, head), bones);
    corners.push_back(front.end());
    builder.chain(roles, corners, -1);
    draw_tail(builder, rear, bone);

    std::ranges::stable_sort(limbs, std::greater{},
                             [&](const Pair* pair) { return line.nearest(pair->limb().root()); });
    for (std::size_t k = 0; k < limbs.size(); ++k) {
        const int count =
            std::max(bones_in(limbs[k]->limb().free_length(), bone, 5), limbs[k]->limb().shaft > 0.1F ? 3 : 1);
        draw_free_limb(builder, *limbs[k], "limb_" + std::to_string(k + 1), count);
    }
    int branches = 0;
    for (const Path& end : figure.ends) {
        const float start = end.first(0, [&](const PathPoint& p) {
            return !builder.has_bone_by(p.at, std::max(figure.space.depth(line.at(line.nearest(p.at))), 0.03F));
        });
        const Limb branch = measure_limb(end, start, start, figure.space.spacing());
        if (branch.shaft < 0.06F || roundness(branch) < 0.3F || builder.has_bone_by(end.end(), 0.05F) || branches == 4)
            continue;
        builder.numbered_chain("branch_" + std::to_string(++branches),
                               cut_at_bends(branch.path, bones_in(branch.path.length(), 1.5F * bone, 4)),
                               builder.trunk_bone_near(branch.base()));
    }
    builder.leave_no_spares();
}

}  // namespace sinew::skeleton
