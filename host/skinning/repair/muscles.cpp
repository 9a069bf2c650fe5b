#include "skinning/repair/muscles.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"
#include "core/smoothstep.hpp"
#include "io/gltf/skin/rig_additions.hpp"
#include "io/gltf/skin/rig_notes.hpp"
#include "rig/named_poses.hpp"

namespace sinew {
namespace {

constexpr std::string_view muscle_prefix = "muscle_";

/// A muscle that swells on one side of a limb's bone as a joint turns about the limb's hinge.
struct Belly {
    const char* name;
    BodyPart bone, fold, driver;  ///< `fold` is the limb's elbow or knee.
    float facing;                 ///< 1 on the side to which the limb folds, and -1 on the other.
    float centre, reach;          ///< Along the bone, from 0 to 1.
    float swell;                  ///< Of the limb's radius.
    float turn;                   ///< 1 if the driver turns as the limb folds, and -1 for the other way.
    float from, peak;             ///< In degrees.
};

// A muscle that shortens by a third at a constant volume gets about a fifth thicker. Those of the leg shorten less.
constexpr Belly bellies[] = {
    {"biceps", BodyPart::upper_arm, BodyPart::forearm, BodyPart::forearm, 1, 0.52F, 0.36F, 0.28F, 1, 20, 110},
    {"quadriceps", BodyPart::thigh, BodyPart::shin, BodyPart::thigh, -1, 0.52F, 0.4F, 0.16F, -1, 15, 80},
    {"hamstrings", BodyPart::thigh, BodyPart::shin, BodyPart::shin, 1, 0.45F, 0.34F, 0.14F, 1, 20, 100},
    {"calf", BodyPart::shin, BodyPart::shin, BodyPart::foot, 1, 0.3F, 0.3F, 0.22F, 1, 3, 35},
};

/// In body space.
struct Muscle {
    std::string name;
    int driver = -1;
    Vec3 axis;
    float from = 0, peak = 0;
    std::vector<Vec3> offsets;  ///< For each welded point.
};

/// 1 at 0, and falling smoothly to 0 at a squared distance of 1.
float bump(float squared_distance) {
    const float rest = std::max(0.0F, 1 - squared_distance);
    return rest * rest;
}

/// For each point, whether its shell bends. One that follows a single joint is a plate, a pack or a robot's part.
std::vector<bool> soft_points(const SkinnedSurface& skinned) {
    constexpr float rigid_weight = 0.99F;
    std::vector<int> holders(std::ranges::max(skinned.shells) + 1, -1);
    std::vector<bool> bends(holders.size()), soft(skinned.points.size());
    for (std::size_t point = 0; point < soft.size(); ++point) {
        int& holder = holders[skinned.shells[point]];
        if (holder < 0) holder = skinned.dominant_joint(point);
        if (skinned.weight(holder, point) < rigid_weight) bends[skinned.shells[point]] = true;
    }
    for (std::size_t point = 0; point < soft.size(); ++point) soft[point] = bends[skinned.shells[point]];
    return soft;
}

/// Layers move out in proportion to their distance from the bone, so they keep their order. What hangs far from the
/// limb, as a skirt does, stays.
Muscle bulge(const SkinnedSurface& skinned, const Belly& belly, int side) {
    constexpr float fade_from = 1.5F, fade_to = 2.5F;  // In radii of the limb.
    const Rig& rig = skinned.rig;
    const int bone = rig.find(belly.bone, side), fold = rig.find(belly.fold, side);
    Muscle muscle{belly.name, rig.find(belly.driver, side), {}, belly.from, belly.peak};
    if (bone < 0 || fold < 0 || muscle.driver < 0) return {};
    const JointRange range = range_of(rig, fold);
    const Vec3 hinge = rig.axes[fold].hinge * (-range.least_bend > range.most_bend ? -1.0F : 1.0F);
    const Vec3 head = rig.position(bone), tail = rig.axes[bone].end;
    const Vec3 outward = normalized(cross(hinge, rig.axes[bone].along)) * belly.facing;
    muscle.axis = hinge * belly.turn;

    std::vector<float> shares(skinned.points.size());
    muscle.offsets.resize(shares.size());
    float radius = 0, area = 1e-12F;
    for (std::size_t point = 0; point < shares.size(); ++point) {
        const float along = segment_parameter(skinned.points[point], head, tail);
        const float from_centre = (along - belly.centre) / belly.reach;
        shares[point] = skinned.weight(bone, point) * bump(from_centre * from_centre);
        muscle.offsets[point] = skinned.points[point] - lerp(head, tail, along);
        radius += skinned.areas[point] * shares[point] * length(muscle.offsets[point]);
        area += skinned.areas[point] * shares[point];
    }
    radius = std::max(radius / area, 1e-6F);
    for (std::size_t point = 0; point < shares.size(); ++point) {
        Vec3& offset = muscle.offsets[point];
        const float on_side = smoothstep(dot(normalized(offset), outward), -0.2F, 1);
        offset = offset * (belly.swell * shares[point] * on_side *
                           (1 - smoothstep(length(offset) / radius, fade_from, fade_to)));
    }
    return muscle;
}

/// The blade turns upward about its inner top corner, so that its lower tip swings out and stands a little off the
/// ribs. The skin over it follows about half of that turn.
Muscle shoulder_blade(const SkinnedSurface& skinned, int side) {
    // In half widths of the shoulders, outward from the spine and up from the shoulder joint.
    constexpr float centre_out = 0.55F, centre_up = -0.4F, half_width = 0.55F, half_height = 0.8F;
    constexpr float pivot_out = 0.3F, pivot_up = 0.15F, lift = 0.12F, min_behind = 0.1F, full_behind = 0.4F;
    constexpr float skin_turn = 18, from = 10, peak = 80;  // In degrees.
    const Rig& rig = skinned.rig;
    const int arm = rig.find(BodyPart::upper_arm, side), twin = rig.find(BodyPart::upper_arm, -side);
    if (arm < 0 || twin < 0) return {};
    const Vec3 middle = lerp(rig.position(arm), rig.position(twin), 0.5F);
    const float unit = std::max(distance(rig.position(arm), middle), 1e-6F);
    const Vec3 out = rig.left() * static_cast<float>(side), raising = cross(out, rig.up);
    Muscle muscle{"shoulder_blade", arm, raising, from, peak, std::vector<Vec3>(skinned.points.size())};

    std::vector<bool> of_back(rig.size());
    for (int joint = 0; joint < std::ssize(of_back); ++joint)
        of_back[joint] = rig.role(skinned.source_joint(joint)).is(BodyPart::spine, BodyPart::clavicle);
    const Quat turn = rotation_about(raising, radians(skin_turn));
    for (std::size_t point = 0; point < skinned.points.size(); ++point) {
        const Vec3 local = (skinned.points[point] - middle) / unit;
        const float x = dot(local, out), y = dot(local, rig.up);
        const float across = (x - centre_out) / half_width, along = (y - centre_up) / half_height;
        const float cover =
            bump(across * across + along * along) * smoothstep(-dot(local, rig.forward), min_behind, full_behind);
        if (cover == 0) continue;
        float held = 0;
        for (const JointWeight entry : unpack_row(rig.weights, point)) held += of_back[entry.joint] ? entry.weight : 0;
        const Vec3 lever = out * (x - pivot_out) + rig.up * (y - pivot_up);
        muscle.offsets[point] =
            (rotate(turn, lever) - lever - rig.forward * (lift * length(lever))) * (unit * cover * held);
    }
    return muscle;
}

/// For each point of the mesh, in the world. Empty if nothing moves.
std::vector<Vec3> mesh_offsets(const TestModel& model, const Muscle& muscle, const std::vector<bool>& soft) {
    constexpr float min_offset = 1e-5F;  // In body lengths.
    const BodyFrame& frame = model.skinned.frame;
    std::vector<Vec3> offsets;
    for (std::size_t point = 0; point < model.welded.size() && muscle.driver >= 0; ++point) {
        const std::uint32_t welded = model.welded[point];
        if (!soft[welded] || length(muscle.offsets[welded]) < min_offset) continue;
        offsets.resize(model.welded.size());
        offsets[point] = rotate(frame.orientation, muscle.offsets[welded]) * frame.length;
    }
    return offsets;
}

}  // namespace

bool is_muscle(const Corrective& corrective) {
    return corrective.target.starts_with(muscle_prefix);
}

Asset with_muscles(Context& context, const TestModel& model, std::vector<int>& changed) {
    const SkinnedSurface& skinned = model.skinned;
    if (skinned.rig.plan != Plan::biped || skinned.points.empty()) return model.asset;
    const std::vector<bool> soft = soft_points(skinned);
    Rig notes = stored_notes(context, model.asset);
    std::vector<MorphShape> made;
    const auto add = [&](const Muscle& muscle, int side) {
        MorphShape shape;
        shape.offsets = mesh_offsets(model, muscle, soft);
        if (shape.offsets.empty()) return;
        shape.name = std::string(muscle_prefix) + muscle.name + (side == left_side ? "_l" : "_r");
        const Vec3 axis = rotate(inverse(skinned.rig.skeleton.joints[muscle.driver].orientation), muscle.axis);
        std::erase_if(notes.correctives, [&](const Corrective& old) { return old.target == shape.name; });
        notes.correctives.push_back({muscle.driver, shape.name, axis, muscle.from, muscle.peak, 0});
        made.push_back(std::move(shape));
        changed.push_back(muscle.driver);
    };
    for (const int side : {left_side, right_side}) {
        for (const Belly& belly : bellies) add(bulge(skinned, belly, side), side);
        add(shoulder_blade(skinned, side), side);
    }
    if (made.empty()) return model.asset;
    return with_notes(context, with_morph_shapes(context, model.asset, model.mesh, made), notes);
}

float muscle_travel(const SkinnedSurface& skinned, int joint) {
    float most = 0;
    for (std::size_t index = 0; index < skinned.shapes.size(); ++index) {
        const Corrective& rule = skinned.rig.correctives[index];
        if (rule.joint != joint || !is_muscle(rule)) continue;
        for (const Vec3 offset : skinned.shapes[index]) most = std::max(most, length(offset));
    }
    return 100 * most;
}

}  // namespace sinew
