// Two legs, two arms and a head, in any pose. The joints are the network's, centred in the solid.
#include "skeleton/fit/hand.hpp"
#include "skeleton/fit/labelled_limbs.hpp"
#include "skeleton/fit/limb_features.hpp"
#include "skeleton/fit/plans.hpp"
#include "skeleton/trace/trunk.hpp"

namespace sinew::skeleton {
namespace {

Vec3 between_roots(const Labels& labels, LimbKind kind) {
    return lerp(labels.limb(kind, 0).joints[0], mirrored(labels.limb(kind, 1).joints[0]), 0.5F);
}

void draw_biped_leg(SkeletonBuilder& builder, const Space& space) {
    const auto& joints = builder.labels.limb(LimbKind::leg, space.flipped ? 1 : 0).joints;
    const float height = std::max(distance(joints[0], joints[1]) + distance(joints[1], joints[2]), 0.05F);
    const float reach = std::max(0.25F * height, 0.07F);
    const Vec3 hip = centred(space, joints[0], {}, reach);
    Vec3 knee = centred(space, joints[1], joints[2] - hip, reach);
    // The foot would pull an ankle forward, so it takes its place across the leg from the shin above it.
    const Vec3 shin = lerp(joints[2], joints[1], 0.25F), shift = centred(space, shin, joints[2] - knee, reach) - shin;
    const Vec3 ankle = centred(space, joints[2] + shift, {}, reach);
    // A knee that is dead straight, or bent back by noise, would leave an IK solver to guess.
    const Vec3 straight = nearest_on_segment(knee, hip, ankle);
    if (distance(knee, straight) < 0.06F * height) knee.z = std::max(knee.z, straight.z + 0.01F * height);

    const Vec3 down =
        normalized(lerp(normalized(ankle - knee), -upward, rises(-normalized(ankle - knee).y, 0.6F, 0.8F)));
    const Vec3 toes = joints[3] - ankle + cross(down, leftward) * (0.1F * height);
    const Vec3 ahead = normalized(toes - down * dot(toes, down));
    const Vec3 instep = ankle + down * (0.7F * space.run(ankle, down, std::max(0.3F * height, 0.06F)));
    const float foot =
        std::max(space.run(instep, ahead, 1.5F * length(toes)), 0.6F * dot(joints[3] - ankle, ahead) + 0.005F);
    const Vec3 toe = space.middle(instep + ahead * (0.55F * foot), leftward, space.depth(shin + shift));
    builder.chain({"thigh", "shin", "foot", "toe"}, {hip, knee, ankle, toe, toe + ahead * (0.45F * foot)}, 0,
                  hinge_of({hip, knee, ankle}, leftward));
}

/// The wrist is the narrowing before the hand widens, near where the network puts it.
Vec3 find_wrist(const Space& space, const Limb& arm, Vec3 expected, float length) {
    const Path& path = arm.path;
    const float start = std::min(path.nearest(expected), path.length() - 0.1F * length);
    const float hand = 0.12F * length, freedom = 0.06F * length;
    return path.at(path.best(
        start - 2 * freedom, std::min(start + 2 * freedom, path.length() - 0.8F * hand), [&](const PathPoint& p) {
            const float off = (p.along - start) / freedom,
                        here = path.mean(p.along - 0.2F * hand, p.along + 0.2F * hand).wide;
            const float beyond = path.mean(p.along + 0.3F * hand, p.along + hand).wide;
            return 2 * std::log((beyond + space.spacing()) / (here + space.spacing())) - off * off / 2;
        }));
}

void draw_biped_arm(SkeletonBuilder& builder, const Space& space, const Limb& arm) {
    const auto& joints = builder.labels.limb(LimbKind::arm, space.flipped ? 1 : 0).joints;
    const float length = Path::through({joints.begin(), joints.end()}).length(), reach = std::max(0.2F * length, 0.06F);
    const bool stated = builder.labels.limb(LimbKind::arm, space.flipped ? 1 : 0).stated;
    const Vec3 wrist = arm.traced && !arm.holding && !stated ? find_wrist(space, arm, joints[2], length)
                                                             : centred(space, joints[2], joints[2] - joints[1], reach);
    const Vec3 elbow = centred(space, joints[1], wrist - joints[0], reach);
    const Vec3 shoulder = centred(space, joints[0], {}, reach);
    const int chest = builder.find({BodyPart::spine, 0, 3});
    const Vec3 middle = between_roots(builder.labels, LimbKind::arm);
    const Vec3 collar = lerp(space.flipped ? mirrored(middle) : middle, shoulder, 0.3F);
    const Vec3 across = cross(wrist - shoulder, onward);
    const Vec3 usual = sinew::length(across) > 0.25F * length ? across : -leftward;
    const int hand =
        builder.chain({"clavicle", "upper_arm", "forearm", "hand"}, {collar, shoulder, elbow, wrist, arm.tip()}, chest,
                      hinge_of({shoulder, elbow, wrist}, usual));
    builder.bones[hand - 3].hinge = cross(leftward, onward);
    draw_fingers(builder, space, hand, arm.holding || !arm.traced);
}

/// Lowers a head's joint that lies up in a large skull, to just above the narrowest of the neck.
Vec3 below_skull(const Space& space, Vec3 head, Vec3 shoulders, float back) {
    const Path down = Path::through({head, lerp(head, shoulders, 0.7F)});
    const auto depth = [&](float along) { return space.depth(down.at(along)); };
    const float neck = down.best(0, down.length(), [&](const PathPoint& p) { return -depth(p.along); });
    return depth(neck) == 0 ? head : down.at(neck - std::min(0.75F * depth(neck), 0.06F * back));
}

void draw_biped_spine(SkeletonBuilder& builder, Vec3 pelvis) {
    const Space& space = builder.figure.space;
    const Labels& labels = builder.labels;
    const Vec3 shoulders = between_roots(labels, LimbKind::arm), rise = normalized(shoulders - pelvis + upward * 0.01F);
    const float back = distance(pelvis, shoulders);
    const Vec3 lifted = labels.head + rise * std::max(0.1F * back - dot(labels.head - shoulders, rise), 0.0F);
    const Vec3 head = below_skull(space, centred(space, lifted, rise, 0.3F * back), shoulders, back);
    const Vec3 neck = lerp(shoulders, head, 0.45F);
    std::vector<Vec3> corners;
    for (const float share : {0.03F, 0.19F, 0.43F, 0.69F}) {
        // The line from hips to neck leaves a bent back, and the middle of the body is led astray by a pack or a belly.
        const Vec3 straight = centred(space, lerp(pelvis, neck, share), {}, back);
        corners.push_back(
            lerp(straight, space.middle(straight, cross(leftward, rise), 0.4F * back), std::min(2 * share, 0.5F)));
    }
    const Vec3 skull = centred(space, labels.skull, {}, back), crownward = normalized(rise + 2 * upward);
    const Vec3 crown = skull + crownward * space.run(skull, crownward, 1.4F * space.depth(skull));
    corners.insert(corners.end(),
                   {neck, head, crown + crownward * std::max(0.02F - dot(crown - head, crownward), 0.0F)});
    builder.chain({"hips", "spine_1", "spine_2", "spine_3", "neck_1", "head"}, corners, -1);
}

/// A tail grows from the middle of the back, and tapers or curves. A scabbard does neither.
bool is_scabbard(const Limb& limb, Vec3 pelvis) {
    constexpr float stoutest = 0.022F;  // Body lengths.
    constexpr float straight = 0.96F;   // The chord over the length.
    constexpr float least_taper = 1.3F;
    const Path free = limb.path.between(limb.exit + 0.25F * limb.free_length(), limb.path.length());
    const float length = free.length(), near = free.mean(0, 0.3F * length).girth,
                far = free.mean(0.55F * length, 0.85F * length).girth;
    const Vec3 chord = free.end() - free.start();
    const bool aside = std::abs(free.start().x - pelvis.x) > limb.path.points().front().depth;
    return sinew::length(chord) > straight * length && far < stoutest && chord.y < -0.5F * length &&
           (aside || near < least_taper * far);
}

}  // namespace

void fit_biped(SkeletonBuilder& builder) {
    const Figure& figure = builder.figure;
    const Vec3 pelvis = between_roots(builder.labels, LimbKind::leg);
    draw_biped_spine(builder, pelvis);
    builder.on_both_sides(labelled_pair(builder, LimbKind::arm),
                          [&](const Space& space, const Limb& arm) { draw_biped_arm(builder, space, arm); });
    builder.on_both_sides(labelled_pair(builder, LimbKind::leg),
                          [&](const Space& space, const Limb&) { draw_biped_leg(builder, space); });
    // A cape also hangs behind the hips, but is flat.
    const Path rear = figure.reach(figure.stem_near(pelvis), normalized({0, -0.3F, -1}));
    const Limb tail =
        measure_limb(rear, 0, std::min(rear.points().front().depth, rear.length()), figure.space.spacing());
    if (tail.shaft > 0.12F && roundness(tail) > 0.7F && rear.end().z < pelvis.z - 1.6F * rear.points().front().depth &&
        !builder.has_bone_by(rear.at_share(0.7F), 2 * tail.thickness) && !is_scabbard(tail, pelvis))
        draw_tail(builder, rear, 0.09F);
}

}  // namespace sinew::skeleton
