// Upright on two legs, with arms and a head.
#include "skeleton/fit/biped_parts.hpp"
#include "skeleton/fit/hand.hpp"
#include "skeleton/fit/plans.hpp"
#include "skeleton/trace/bends.hpp"
#include "skeleton/trace/limbs.hpp"
#include "skeleton/trace/trunk.hpp"

namespace sinew::shape {
namespace {

/// The point of a line that first passes the height `y`, going up or down as the line does.
PathPoint at_height(const Path& path, float y) {
    const float sign = path.end().y > path.start().y ? 1 : -1;
    const float past = path.first(0, [&](const PathPoint& p) { return sign * (p.at.y - y) >= 0; });
    return path.point(
        path.best(std::max(past - 0.02F, 0.0F), past, [&](const PathPoint& p) { return -std::abs(p.at.y - y); }));
}

/// The arm from its shoulder joint to its fingertips.
Path arm_from_shoulder(const Space& space, const Limb& arm, const Path& column) {
    const Path& path = arm.path;
    // An arm that hangs may be grown onto the ribs, and its line then joins it anywhere: only the lower part is sure.
    const float lower = arm.exit + 0.4F * arm.free_length();
    const bool hangs = path.direction(lower, path.length()).y < -0.95F;
    const float pit = hangs ? lower : armpit(space, arm), rest = path.length() - pit;
    const float radius = path.mean(pit, pit + 0.2F * rest).depth;
    const float clear = pit + std::min(0.7F * radius, 0.2F * rest);
    const Vec3 upper = path.at(clear);
    Vec3 inward = path.direction(clear + 0.35F * rest, clear);
    if (hangs) {
        const Vec3 above = at_height(column, upper.y + 0.7F * rest).at;
        inward = normalized({std::min(inward.x, 0.0F), 1, (above.z - upper.z) / (2 * rest)});
    }
    // The joint lies on the upper arm's own axis: above the side of the chest, or one radius under the shoulder's cap.
    const PathPoint chest = at_height(column, std::min(arm.base().y, upper.y) - radius);
    const float flank = chest.at.x + std::clamp(space.run(chest.at, leftward), chest.depth, 1.45F * chest.depth);
    const float to_flank = (upper.x - flank) / std::max(-inward.x, 0.05F);
    const float to_cap = space.run(upper, inward) - (hangs ? 1.6F : 1.25F) * radius;
    const float back = std::clamp(std::min(to_flank, to_cap), 0.0F, std::max(2 * rest, 0.15F));
    return Path({{upper + inward * back, radius, radius, radius}}).then(path.between(clear, path.length()));
}

float hip_height(const Figure& figure, const BipedParts& parts, float shoulder) {
    const Limb& leg = parts.leg();
    const PathPoint pelvis = leg.path.points().front();
    const float stature = shoulder - figure.floor();
    const float crotch = pelvis.at.y - figure.space.run(pelvis.at, -upward);
    const float thigh = at_height(leg.path, crotch).depth;
    // The slimmer the figure, the more of it is leg. That decides where a skirt hides the crotch or the thighs touch.
    const float girth = deepest(parts.column, at_height(parts.column, shoulder - 0.3F * stature).along,
                                at_height(parts.column, shoulder).along)
                            .depth;
    const float usual = figure.floor() + stature * (0.41F + 0.22F * rises(stature / girth, 3, 9.5F));
    const float seen = std::min(crotch + 1.1F * thigh, figure.floor() + 0.72F * stature);
    const float blended = seen + (usual - seen) * (0.4F + 0.6F * rises((usual - seen) / stature, 0.03F, 0.12F));
    return std::max(blended, std::min(seen, crotch + 0.6F * thigh));
}

void draw_biped_leg(SkeletonBuilder& builder, const Space& space, const Limb& leg, Vec3 pelvis) {
    const Path& path = leg.path;
    const Vec3 low = lowest_point(leg);
    const float sole = low.y - space.run(low, -upward, 0.03F), height = std::max(pelvis.y - sole, 0.05F);
    const PathPoint shin = at_height(path, sole + 0.24F * height);
    const float ankle_height = std::clamp(1.3F * shin.depth, 0.11F * height, 0.2F * height);
    const Vec3 calf = at_height(path, sole + 0.4F * height).at;
    Vec3 ankle = at_height(path, sole + ankle_height).at;
    if (calf.y > shin.at.y) {
        const Vec3 plumb =
            shin.at + (shin.at - calf) * (0.5F * (shin.at.y - sole - ankle_height) / (calf.y - shin.at.y));
        ankle = space.sunk({plumb.x, sole + ankle_height, plumb.z}, ankle, 0.5F * shin.depth);
    }

    const PathPoint thigh = at_height(path, std::min(pelvis.y - 0.25F * height, leg.root().y));
    const float half_width = space.run(pelvis, leftward);
    const Vec3 hip{std::min(pelvis.x + 0.66F * half_width, std::max(thigh.at.x, pelvis.x + 0.3F * half_width)),
                   pelvis.y, (pelvis.z + thigh.at.z) / 2};
    const Path bare = Path::through({hip})
                          .then(path.between(thigh.along, std::max(shin.along, thigh.along)))
                          .then(Path::through({ankle}));
    Vec3 knee = cut_at_bends(bare, {0.5F}, 0.03F)[1];
    // A knee that is dead straight, or bent back by noise, would leave an IK solver to guess.
    const float straight = nearest_on_segment(knee, hip, ankle).z;
    if (knee.z > straight - 0.06F * height) knee.z = std::max(knee.z, straight + 0.01F * height);

    Vec3 ahead = normalized({leg.tip().x - ankle.x, 0, leg.tip().z - ankle.z});
    const bool long_foot = distance(leg.tip(), ankle) > 2.5F * shin.depth && ahead.z > 0.3F;
    ahead = normalized(onward + (long_foot ? ahead : Vec3{}));
    const Vec3 instep = space.sunk({ankle.x, sole + std::max(0.3F * ankle_height, space.spacing()), ankle.z}, ankle,
                                   space.spacing() / 2);
    const float foot = std::max(space.run(instep, ahead, height), long_foot ? dot(leg.tip() - instep, ahead) : 0.01F);
    const Vec3 toe = space.middle(instep + ahead * (0.55F * foot), leftward, shin.depth);
    builder.chain({"thigh", "shin", "foot", "toe"}, {hip, knee, ankle, toe, toe + ahead * (0.45F * foot)}, 0,
                  hinge_of({hip, knee, ankle}, leftward));
}

void draw_biped_arm(SkeletonBuilder& builder, const Space& space, const Limb& limb, const Path& arm, int chest) {
    const float length = arm.length();
    // Fingers that are big enough to have lines of their own part from each other beyond the wrist.
    float latest = 0.85F * length;
    for (const Path& digit : limb.digits) {
        const float fork = arm.nearest(digit.start());
        if (fork > 0.52F * length && distance(digit.end(), arm.end()) < 1.3F * (length - fork))
            latest = std::min(latest, fork - 0.02F * length);
    }
    // The wrist is the narrowing before the hand widens, near where a person's is.
    const float wrist = arm.best(std::min(0.55F * length, latest - 0.05F * length), latest, [&](const PathPoint& p) {
        const float off = (p.along / length - 0.735F) / 0.09F, hand = 0.12F * length;
        const float here = arm.mean(p.along - 0.2F * hand, p.along + 0.2F * hand).wide;
        return 2 * std::log((arm.mean(p.along + 0.3F * hand, p.along + hand).wide + space.spacing()) /
                            (here + space.spacing())) -
               off * off / 2;
    });
    const std::vector<Vec3> bent = cut_at_bends(arm.between(0, wrist), {0.52F}, 0.03F);
    const Vec3 shoulder = bent[0],
               breastbone = nearest_on_segment(shoulder, builder.bones[chest].at, builder.bones[chest].aim);
    Vec3 collar = lerp(breastbone, shoulder, 0.3F);
    collar.y = shoulder.y;
    const Vec3 across = cross(bent[2] - shoulder, onward);
    const Vec3 usual = sinew::length(across) > 0.3F * wrist ? across : -leftward;
    const int hand = builder.chain({"clavicle", "upper_arm", "forearm", "hand"},
                                   {collar, shoulder, bent[1], bent[2], arm.end()}, chest, hinge_of(bent, usual));
    builder.bones[hand - 3].hinge = cross(leftward, onward);
    draw_fingers(builder, space, hand, limb.holding);
}

void draw_biped_spine(SkeletonBuilder& builder, const Path& column, Vec3 pelvis, float shoulder) {
    const Space& space = builder.figure.space;
    const Head head = find_upright_head(builder.figure, column, shoulder);
    const float base = head.narrowest.at.y, stature = shoulder - builder.figure.floor();
    const float step = std::min(0.75F * head.narrowest.depth, 0.04F * stature);
    const float skull = std::max(base + step, shoulder + 0.03F * stature);
    const float neck =
        std::clamp(base - step, shoulder + 0.25F * (skull - shoulder), shoulder + 0.6F * (skull - shoulder));
    std::vector<Vec3> corners;
    for (const float share : {0.03F, 0.19F, 0.43F, 0.69F}) {
        const float y = pelvis.y + share * (neck - pelvis.y);
        const PathPoint p = at_height(column, y);
        // A backbone lies behind the middle of the body.
        corners.push_back({p.at.x, y, p.at.z - 0.05F * p.depth});
    }
    const Vec3 throat = head.narrowest.at;
    corners.push_back(
        space.sunk({throat.x, neck, (throat.z + corners.back().z) / 2}, throat, head.narrowest.depth / 2));
    corners.push_back({throat.x, skull, (throat.z + at_height(column, skull).at.z) / 2});
    corners.push_back({head.crown.x, std::max(head.crown.y, skull + 0.02F), head.crown.z});
    builder.chain({"hips", "spine_1", "spine_2", "spine_3", "neck_1", "head"}, corners, -1);
}

Evidence read_biped(const Figure& figure) {
    const BipedParts parts = find_biped_parts(figure);
    Evidence evidence;
    evidence.needs(parts.leg_truth, "it does not stand on two legs");
    evidence.needs(parts.arm_truth, "it has no arms");
    const Vec3 pelvis = parts.leg().base(), chest = parts.arms.limb().base();
    const Head head = find_upright_head(figure, parts.column, std::max(chest.y, parts.arms.limb().root().y));
    evidence.needs(rises(normalized(head.skull.at - pelvis).y, 0.6F, 0.85F), "its back is not upright");
    evidence.needs(
        rises(head.skull.depth / figure.body->core_depth, 0.08F, 0.22F) * rises(head.crown.y - chest.y, 0.04F, 0.1F),
        "it has no head above its shoulders");
    evidence.needs(0.7F + 0.3F * rises(head.skull.depth / head.narrowest.depth, 0.9F, 1.15F), "it has no neck");
    evidence.needs(rises(parts.leg().thickness / parts.arms.limb().thickness, 0.25F, 0.55F),
                   "its legs are far thinner than its arms");
    const float rise = parts.arms.limb().root().y - parts.leg().root().y,
                girth = deepest(parts.column, 0, parts.column.nearest(chest)).depth;
    evidence.needs(0.4F + 0.6F * rises(rise / girth, 1.1F, 1.8F), "its trunk is as round as a bird's");
    float feet = 0, limbs = 0;
    for (const Pair& pair : figure.pairs) {
        feet += standing(figure, pair, 0.04F) * rises(pair.limb().shaft, 0.05F, 0.15F);
        limbs += roundness(pair.limb()) * rises(pair.limb().shaft, 0.25F, 0.4F);
    }
    evidence.needs(1 - 0.45F * rises(feet, 1.3F, 2), "more than two limbs reach the ground");
    evidence.needs(1 - 0.5F * rises(limbs, 2.2F, 4), "it has more than four long limbs");

    const Path tail = figure.reach(parts.leg().stem, -onward), belly = figure.reach(parts.leg().stem, onward);
    const Limb& arm = parts.arms.limb();
    evidence.bearing = 2 * toes_ahead(figure, parts.leg()) + 0.7F * leaning(tail.length() - belly.length(), 0.2F) +
                       0.4F * leaning(arm.tip().z - arm.root().z, 0.08F) +
                       0.3F * leaning(head.skull.at.z - chest.z, 0.03F);
    return evidence;
}

void fit_biped(SkeletonBuilder& builder) {
    const Figure& figure = builder.figure;
    const BipedParts parts = find_biped_parts(figure);
    const std::size_t side = parts.arms.sides[0] ? 0 : 1;
    const auto column_for = [&](const Space& space) {
        return space.flipped ? parts.column.mapped(mirror_map) : parts.column;
    };
    const Space either = side == 0 ? figure.space : figure.space.other_side();
    const float shoulder = arm_from_shoulder(either, *parts.arms.sides[side], column_for(either)).start().y;
    const float hips = hip_height(figure, parts, shoulder);
    Vec3 pelvis = at_height(parts.column, hips).at;
    pelvis.y = hips;

    draw_biped_spine(builder, parts.column, pelvis, shoulder);
    builder.on_both_sides(parts.arms, [&](const Space& space, const Limb& arm) {
        draw_biped_arm(builder, space, arm, arm_from_shoulder(space, arm, column_for(space)), builder.find("spine_3"));
    });
    builder.on_both_sides(parts.legs, [&](const Space& space, const Limb& leg) {
        draw_biped_leg(builder, space, leg, space.flipped ? mirrored(pelvis) : pelvis);
    });
    // A cape also hangs behind the hips, but is flat.
    const Path rear = figure.reach(figure.stem_near(pelvis), normalized({0, -0.3F, -1}));
    const Limb tail =
        measure_limb(rear, 0, std::min(rear.points().front().depth, rear.length()), figure.space.spacing());
    if (tail.shaft > 0.12F && roundness(tail) > 0.7F && rear.end().z < pelvis.z - 1.6F * rear.points().front().depth)
        draw_tail(builder, rear, 0.09F);
}

}  // namespace

const PlanTemplate biped_plan{Plan::biped, "it stands upright on two legs, with arms and a head", read_biped,
                              fit_biped};

}  // namespace sinew::shape
