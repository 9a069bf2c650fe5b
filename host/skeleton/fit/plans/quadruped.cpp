// A level back on four legs.
#include "skeleton/fit/labelled_limbs.hpp"
#include "skeleton/fit/plans.hpp"
#include "skeleton/trace/bends.hpp"
#include "skeleton/trace/limbs.hpp"
#include "skeleton/trace/trunk.hpp"

namespace sinew::skeleton {
namespace {

/// Where a leg meets the trunk, along the body.
Vec3 girdle(const Limb& leg) {
    const Vec3 groin = leg.path.at(leg.exit + 0.15F * leg.free_length());
    const float upright = rises(-leg.path.direction(leg.exit, leg.exit + 0.4F * leg.free_length()).y, 0.3F, 0.7F);
    return {leg.base().x, leg.base().y, leg.base().z + upright * (groin.z - leg.base().z)};
}

void draw_foreleg(SkeletonBuilder& builder, const Space& space, const Limb& leg) {
    const int neck = builder.find({BodyPart::neck, 0, 1}),
              chest = (neck < 0 ? builder.find({BodyPart::head}) : neck) - 1;
    const Vec3 withers = nearest_on_segment(leg.root(), builder.bones[chest].at, builder.bones[chest].aim);
    const float trunk = leg.path.points().front().depth;
    const Path path = hung_from_flank(space, leg, withers.y - 0.85F * trunk);
    std::vector<Vec3> corners = cut_at_bends(path, {0.33F, 0.58F, 0.86F}, 0.05F);
    set_toward(space, corners, 1, onward * -0.35F);
    set_toward(space, corners, 3, upward * -0.3F);
    corners[0] = space.sunk(corners[0] + onward * (0.25F * trunk), corners[0], 0.25F * trunk);
    const Vec3 shoulder = corners[0];
    corners.insert(
        corners.begin(),
        space.sunk({0.3F * shoulder.x, withers.y + 0.15F * trunk, shoulder.z - 0.6F * trunk}, withers, 0.25F * trunk));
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
    builder.chain({role}, {spine - upward * (0.2F * drop), spine - upward * (0.9F * drop)}, back);
}

}  // namespace

void fit_quadruped(SkeletonBuilder& builder) {
    const Figure& figure = builder.figure;
    const Pair fore = labelled_pair(builder, LimbKind::arm);
    const Pair hind = labelled_pair(builder, LimbKind::leg);
    Trunk trunk = labelled_trunk(figure, builder.labels, girdle(hind.limb()), girdle(fore.limb()));
    const Path nose = take_long_nose(trunk);
    trunk.head = labelled_head(builder.labels, trunk);
    draw_trunk(builder, trunk, {.spine_bones = 6, .neck_bone = 0.055F, .tail_bone = 0.05F, .lift = 0.25F});
    draw_underside(builder, "belly", builder.find({BodyPart::spine, 0, 3}));
    draw_underside(builder, "ribs", builder.find({BodyPart::spine, 0, 5}));
    if (nose.length() > 0)
        builder.numbered_chain("trunk", cut_evenly(nose, bones_in(nose.length(), 0.06F, 8)),
                               builder.find({BodyPart::head}));
    builder.on_both_sides(fore, [&](const Space& space, const Limb& leg) { draw_foreleg(builder, space, leg); });
    builder.on_both_sides(hind, [&](const Space& space, const Limb& leg) { draw_hind_leg(builder, space, leg, 0); });
    if (builder.labels.likeliest() == BodyClass::dragon && builder.labels.has(LimbKind::wing)) {
        draw_wing(builder, labelled_pair(builder, LimbKind::wing), "wing");
    }
}

}  // namespace sinew::skeleton
