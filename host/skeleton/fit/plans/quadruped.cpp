// A level back on four legs.
#include "skeleton/fit/plans.hpp"
#include "skeleton/trace/bends.hpp"
#include "skeleton/trace/limbs.hpp"
#include "skeleton/trace/trunk.hpp"

namespace sinew::shape {
namespace {

struct BeastParts {
    Choice fore, hind;
    Trunk trunk;
};

/// Where a leg meets the trunk, along the body.
Vec3 girdle(const Limb& leg) {
    const Vec3 groin = leg.path.at(leg.exit + 0.15F * leg.free_length());
    const float upright = rises(-leg.path.direction(leg.exit, leg.exit + 0.4F * leg.free_length()).y, 0.3F, 0.7F);
    return {leg.base().x, leg.base().y, leg.base().z + upright * (groin.z - leg.base().z)};
}

BeastParts find_beast_parts(const Figure& figure) {
    const auto like_legs = [&](const Pair& pair) {
        const Limb& limb = pair.limb();
        return standing(figure, pair, 0.06F + 0.45F * limb.free_length()) * rises(limb.shaft, 0.005F, 0.05F);
    };
    const auto merit = [](const Limb& limb) { return limb.free_length() * limb.thickness; };
    Choice first = choose_pair(figure, like_legs, merit);
    const auto like_other_legs = [&](const Pair& pair) {
        if (first.pair == nullptr) return 0.0F;
        return like_legs(pair) * rises(std::abs(pair.limb().root().z - first.pair->limb().root().z), 0.03F, 0.09F);
    };
    Choice second = choose_pair(figure, like_other_legs, merit);
    const Vec3 core = figure.ends.front().start();
    const auto place = [&](const Choice& legs) { return legs.pair != nullptr ? girdle(legs.pair->limb()) : core; };
    if (place(first).z < place(second).z) std::swap(first, second);
    return {first, second, find_trunk(figure, place(second), place(first))};
}

/// From -1 to 1: how far a leg's middle lies behind the line from its top to its foot, as a hock does.
float hock_behind(const Limb& leg) {
    const Path free = leg.free_part();
    return leaning(lerp(free.start(), free.end(), 0.55F).z - free.at_share(0.55F).z, 0.12F * free.length());
}

Evidence read_quadruped(const Figure& figure) {
    const BeastParts parts = find_beast_parts(figure);
    Evidence evidence;
    evidence.needs(parts.fore.truth * parts.hind.truth, "it does not stand on four legs");
    if (parts.fore.pair == nullptr || parts.hind.pair == nullptr) return evidence;
    const Limb &fore = parts.fore.pair->limb(), &hind = parts.hind.pair->limb();
    const Trunk& trunk = parts.trunk;
    const Vec3 back = normalized(trunk.line.at(trunk.chest) - trunk.line.at(trunk.hips));
    evidence.needs(rises(back.z, 0.35F, 0.7F), "its back is not level");
    const float shorter = std::min(fore.path.length(), hind.path.length()),
                longer = std::max(fore.path.length(), hind.path.length());
    evidence.needs(rises(shorter / longer, 0.3F, 0.55F), "one pair of its legs is far shorter than the other");
    const auto [least, most] = std::minmax({fore.free_length(), hind.free_length()});
    evidence.needs(0.75F + 0.25F * rises(least / most, 0.6F, 0.8F), "its legs are as unequal as a fish's fins");
    const float dangling =
        (lowest_point(fore).y - lowest_point(hind).y) * (fore.path.length() < hind.path.length() ? 1.0F : -1.0F);
    evidence.needs(1 - 0.7F * rises(dangling, 0.03F, 0.08F) * falls(shorter / longer, 0.75F, 0.9F),
                   "its shorter limbs do not reach the ground");
    const PathPoint waist = trunk.line.point((trunk.hips + trunk.chest) / 2);
    const Space& space = figure.space;
    const float slab = space.run(waist.at, leftward) / std::max(waist.depth, space.spacing());
    evidence.needs(1 - 0.85F * rises(slab, 2, 4), "its body is a slab, like the top of a table");
    evidence.needs(0.5F + 0.5F * rises(waist.at.y - space.run(waist.at, -upward) - figure.floor() +
                                           0.2F * std::min(fore.shaft, hind.shaft),
                                       0.025F, 0.05F),
                   "its legs do not lift it off the ground");
    float feet = 0;
    for (const Pair& pair : figure.pairs)
        feet += standing(figure, pair, 0.08F) * rises(pair.limb().shaft / fore.shaft, 0.4F, 0.7F);
    evidence.needs(1 - 0.7F * rises(feet, 2.2F, 3), "it has more than four legs");
    const Path front = trunk.front();
    const PathPoint foremost =
        front.point(front.best(0, front.length(), [](const PathPoint& p) { return p.at.z + p.depth; }));
    const float overhang =
        (foremost.at.z + foremost.depth - fore.root().z) / std::max(waist.depth, 1.5F * fore.thickness);
    evidence.needs(rises(overhang, 0.8F, 1.4F), "it has no head ahead of its legs");
    evidence.bearing = head_ahead(figure, trunk) + 0.6F * (toes_ahead(figure, fore) + toes_ahead(figure, hind)) +
                       0.6F * hock_behind(hind) + 0.3F * hock_behind(fore);
    return evidence;
}

void draw_foreleg(SkeletonBuilder& builder, const Space& space, const Limb& leg) {
    const int chest = builder.find(builder.find("neck_1") < 0 ? "head" : "neck_1") - 1;
    const Vec3 withers = nearest_on_segment(leg.root(), builder.bones[chest].at, builder.bones[chest].aim);
    const float trunk = leg.path.points().front().depth;
    const Path path = hung_from_flank(space, leg, withers.y - 0.72F * trunk);
    std::vector<Vec3> corners = cut_at_bends(path, {0.33F, 0.58F, 0.86F}, 0.05F);
    set_toward(space, corners, 1, onward * -0.35F);
    set_toward(space, corners, 3, upward * -0.3F);
    corners[0] = space.sunk(corners[0] + onward * (0.25F * trunk), corners[0], 0.25F * trunk);
    const Vec3 shoulder = corners[0];
    corners.insert(
        corners.begin(),
        space.sunk({0.3F * shoulder.x, withers.y + 0.15F * trunk, shoulder.z - 0.95F * trunk}, withers, 0.25F * trunk));
    const Vec3 upper = corners[2] - shoulder;
    const Vec3 hinge = std::abs(upper.x) > std::abs(upper.y) + std::abs(upper.z)
                           ? hinge_of(corners, cross(upper, -upward))
                           : -leftward;
    builder.chain({"clavicle", "upper_arm", "forearm", "hand", "paw"}, corners, chest, hinge);
}

/// Cuts an elephant's trunk off the body's line. It is far thinner than any neck that hangs as low.
Path take_long_nose(Trunk& trunk) {
    const Path& line = trunk.line;
    const float chest = line.point(trunk.chest).depth;
    const float thin = line.reversed().first(0, [&](const PathPoint& p) { return p.depth > 0.33F * chest; });
    const float root = line.length() - thin;
    if (thin < 1.3F * chest || root < trunk.chest || line.direction(root, root + thin / 2).y > -0.4F) return {};
    Path nose = line.between(root, line.length());
    trunk.line = line.between(0, root);
    return nose;
}

/// The belly swings and the ribs heave, under a back that does neither.
void draw_underside(SkeletonBuilder& builder, const std::string& role, int back) {
    const Vec3 spine = builder.bones[back].at;
    const float drop = builder.figure.space.run(spine, -upward);
    builder.chain({role}, {spine - upward * (0.3F * drop), spine - upward * (0.9F * drop)}, back);
}

void fit_quadruped(SkeletonBuilder& builder) {
    BeastParts parts = find_beast_parts(builder.figure);
    const Path nose = take_long_nose(parts.trunk);
    draw_trunk(builder, parts.trunk,
               {.spine_bones = 6, .neck_bone = 0.055F, .tail_bone = 0.05F, .least_head = 2, .lift = 0.12F});
    draw_underside(builder, "belly", builder.find("spine_3"));
    draw_underside(builder, "ribs", builder.find("spine_5"));
    if (nose.length() > 0)
        builder.numbered_chain("trunk", cut_evenly(nose, bones_in(nose.length(), 0.06F, 8)), builder.find("head"));
    if (parts.fore.pair != nullptr) {
        builder.on_both_sides(*parts.fore.pair,
                              [&](const Space& space, const Limb& leg) { draw_foreleg(builder, space, leg); });
    }
    if (parts.hind.pair != nullptr) {
        builder.on_both_sides(*parts.hind.pair,
                              [&](const Space& space, const Limb& leg) { draw_hind_leg(builder, space, leg, 0); });
    }
}

}  // namespace

const PlanTemplate quadruped_plan{Plan::quadruped, "it carries a level back and a head on four legs", read_quadruped,
                                  fit_quadruped};

}  // namespace sinew::shape
