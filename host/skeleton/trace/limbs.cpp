#include "skeleton/trace/limbs.hpp"

#include "skeleton/fit/limb_features.hpp"
#include "skeleton/trace/bends.hpp"

namespace sinew::skeleton {

Path hung_from_flank(const Space& space, const Limb& limb, float spine_height) {
    const Path& path = limb.path;
    const float trunk = path.points().front().depth;
    const float out = std::min(limb.exit + 0.5F * path.point(limb.exit).depth, limb.exit + 0.3F * limb.free_length());
    const Vec3 groin = path.at(out);
    // A leg that drops from the belly hangs from straight above; one that sprawls is set into the side.
    const float upright = rises(-path.direction(out, out + 0.3F * limb.free_length()).y, 0.3F, 0.7F);
    const Vec3 above{groin.x, std::max(spine_height, groin.y), groin.z};
    const Vec3 beside = path.at(std::max(limb.exit - 0.3F * trunk, 0.0F));
    const Vec3 hip = space.sunk(lerp(beside, above, upright), limb.base(), 0.52F * trunk);
    return Path({{hip, space.depth(hip)}}).then(path.between(out + 0.12F * limb.free_length(), path.length()));
}

void set_toward(const Space& space, std::vector<Vec3>& corners, std::size_t joint, Vec3 pull) {
    const Vec3 direction = normalized(pull);
    const float bone = distance(corners[joint - 1], corners[joint]);
    corners[joint] +=
        pull * space.run(corners[joint], direction, std::min(1.5F * space.depth(corners[joint]), 0.6F * bone));
}

int draw_girdle(SkeletonBuilder& builder, const std::string& role, Vec3 socket, int parent) {
    const DraftBone& spine = builder.bones[parent];
    // On a level back the blade of the pelvis slopes forward from the socket.
    const Vec3 along = normalized(spine.aim - spine.at);
    const Vec3 root = spine.at + along * (std::abs(along.z) * std::min(distance(spine.at, socket), 0.18F));
    const int bone = builder.chain(
        {role},
        {builder.figure.space.sunk(lerp(root, socket, 0.15F), spine.at, builder.figure.space.spacing()), socket},
        parent, onward);
    builder.bones[bone].tipped = false;
    return bone;
}

void draw_hind_leg(SkeletonBuilder& builder, const Space& space, const Limb& leg, int parent) {
    const float trunk = leg.path.points().front().depth;
    const Path path = hung_from_flank(space, leg, builder.bones[parent].at.y - 0.45F * trunk);
    std::vector<Vec3> corners = cut_at_bends(path, {0.26F, 0.54F, 0.85F}, 0.05F);
    set_toward(space, corners, 1, onward * 0.5F);
    set_toward(space, corners, 2, onward * -0.2F);
    set_toward(space, corners, 3, upward * -0.3F);
    const Vec3 thigh = corners[1] - corners[0];
    const Vec3 usual =
        std::abs(thigh.x) > std::abs(thigh.y) + std::abs(thigh.z) ? hinge_of(corners, cross(thigh, -upward)) : leftward;
    const int pelvis = draw_girdle(builder, "pelvis", corners[0], parent);
    builder.chain({"thigh", "shin", "foot", "toe"}, corners, pelvis, usual);
}

void draw_wing(SkeletonBuilder& builder, const Pair& wings, const std::string& stem) {
    builder.on_both_sides(wings, [&](const Space& space, const Limb& wing) {
        const Path path = wing.path.between(0.75F * wing.exit, wing.path.length());
        std::vector<Vec3> corners = cut_at_bends(path, {0.22F, 0.43F, 0.68F}, 0.04F);
        const Vec3 span = normalized(path.end() - path.start());
        const Vec3 ahead = normalized(onward - span * dot(onward, span));

        for (std::size_t k = 1; k + 1 < corners.size(); ++k) {
            const float front = space.run(corners[k], ahead, 0.3F), back = space.run(corners[k], -ahead, 0.3F);
            corners[k] += ahead * std::max(front - 0.25F * (front + back), 0.0F);
        }
        const int last =
            builder.numbered_chain(stem, corners, builder.trunk_bone_near(wing.base()), cross(span, -upward));

        // Flight feathers fan and flex behind the bones, so a broad wing has a row of short ones to carry them.
        constexpr float feathered_chord = 0.07F;
        int feathers = 0;
        for (int bone = last - 3; bone <= last && stem == "wing"; ++bone) {
            const Vec3 root = lerp(builder.bones[bone].at, builder.bones[bone].aim, 0.5F);
            const float chord = space.run(root, -ahead, 0.3F);
            if (chord < feathered_chord) continue;
            builder.chain({"feather_" + std::to_string(++feathers)},
                          {root - ahead * (0.3F * chord), root - ahead * chord}, bone, span);
            builder.bones[bone].tipped = true;
        }
    });
}

void draw_chains(SkeletonBuilder& builder, const Pair& pair, const std::string& stem, int least, int most) {
    builder.on_both_sides(pair, [&](const Space&, const Limb& limb) {
        const float root = std::max(limb.exit - limb.path.point(limb.exit).depth * 0.5F, 0.6F * limb.exit);
        const std::vector<Vec3> corners = cut_where_bent(limb.path.between(root, limb.path.length()), least, most);
        const Vec3 level = cross(corners.back() - corners.front(), -upward);
        const Vec3 usual = length(level) > 0.3F * limb.free_length() ? level : leftward;
        builder.numbered_chain(stem, corners, builder.trunk_bone_near(limb.base()), hinge_of(corners, usual));
    });
}

}  // namespace sinew::skeleton
