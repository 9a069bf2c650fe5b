// The standards as tables. Each lists the middle of the body and its left side; the right is the mirror image.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "rig/naming/standard.hpp"

namespace sinew {
namespace {

/// Directions in the T pose.
namespace way {
constexpr Vec3 left{1, 0, 0}, right{-1, 0, 0}, up{0, 1, 0}, down{0, -1, 0}, front{0, 0, 1}, back{0, 0, -1};
}

/// Where a bone's local X and Y point in the T pose.
struct BoneAxes {
    Vec3 x = way::left, y = way::up;
};

enum class Need { optional, required };

/// How the right side's axes follow from the left's. A mirror image alone would be left-handed.
enum class Flip { x_axis, every_axis };

class Table {
public:
    /// `sides` stand for the % in a name.
    Table(const char* name, std::array<const char*, 2> sides, Flip flip, Vec3 thumb = {1, 0, 1})
        : standard{name, Plan::biped, {}, thumb}, sides_(sides), flip_(flip) {}

    /// A role with no side, on both sides if the name has a %.
    void bone(const std::string& role, const std::string& name, const std::string& parent, Need need,
              BoneAxes axes = {}) {
        add({.name = name, .role = role, .required = need == Need::required}, parent, axes);
    }

    /// `names` are of the three bones, from the hand outward.
    void finger(const std::string& stem, const std::array<std::string, 3>& names, const std::string& hand,
                BoneAxes axes = {}) {
        for (std::size_t k = 0; k < names.size(); ++k) {
            bone(fmt::format("{}_{}", stem, k + 1), names[k], k == 0 ? hand : names[k - 1], Need::optional, axes);
        }
    }

    void on_floor(const std::string& name, const std::string& parent, BoneAxes axes = {}) {
        add({.name = name}, parent, axes);
    }

    void marker(const std::string& name, const std::string& parent, const std::string& at, bool at_end = false) {
        add({.name = name, .at = at, .at_end = at_end}, parent, std::nullopt);
    }

    void link(const std::string& name, const std::string& parent, const std::string& from, const std::string& to) {
        add({.name = name, .at = from, .toward = to}, parent, std::nullopt);
    }

    Standard standard;

private:
    void add(const StandardBone& form, const std::string& parent, std::optional<BoneAxes> axes) {
        const bool paired = form.name.find('%') != std::string::npos;
        for (int side = 0; side < (paired ? 2 : 1); ++side) {
            const auto on_side = [&](std::string name) {
                if (const auto at = name.find('%'); at != std::string::npos) name.replace(at, 1, sides_[side]);
                return name;
            };
            StandardBone added = form;
            added.name = on_side(form.name);
            if (paired) (form.role.empty() ? added.at : added.role) += side == 0 ? "_l" : "_r";
            if (paired && !form.toward.empty()) added.toward += side == 0 ? "_l" : "_r";
            const auto above = std::ranges::find(standard.bones, on_side(parent), &StandardBone::name);
            added.parent = parent.empty() ? -1 : static_cast<int>(above - standard.bones.begin());
            if (axes) added.in_t_pose = orientation(*axes, side == 1);
            standard.bones.push_back(std::move(added));
        }
    }

    [[nodiscard]] Quat orientation(BoneAxes axes, bool right) const {
        if (right) {
            axes = {{axes.x.x, -axes.x.y, -axes.x.z}, {-axes.y.x, axes.y.y, axes.y.z}};
            if (flip_ == Flip::every_axis) axes.y = -axes.y;
        }
        const Vec3 x = normalized(axes.x), z = normalized(cross(x, axes.y));
        return rotation_to_axes(x, cross(z, x), z);
    }

    std::array<const char*, 2> sides_;
    Flip flip_;
};

using FingerWords = std::array<const char*, 5>;
constexpr FingerWords finger_stems = {"thumb", "index", "middle", "ring", "little"};

/// The axes are those of Mixamo's X Bot, rounded.
Standard mixamo_standard() {
    using enum Need;
    constexpr Vec3 thumb{0.78F, -0.45F, 0.44F};
    constexpr BoneAxes arm{way::back, way::left}, leg{way::right, way::down};
    Table table("mixamo", {"Left", "Right"}, Flip::x_axis, thumb);
    table.bone("hips", "Hips", "", required);
    table.bone("spine_1", "Spine", "Hips", required);
    table.bone("spine_2", "Spine1", "Spine", required);
    table.bone("spine_3", "Spine2", "Spine1", required);
    table.bone("neck_1", "Neck", "Spine2", required);
    table.bone("head", "Head", "Neck", required);
    table.marker("HeadTop_End", "Head", "head", true);
    table.bone("eye", "%Eye", "Head", optional);
    table.bone("clavicle", "%Shoulder", "Spine2", required, arm);
    table.bone("upper_arm", "%Arm", "%Shoulder", required, arm);
    table.bone("forearm", "%ForeArm", "%Arm", required, arm);
    table.bone("hand", "%Hand", "%ForeArm", required, arm);
    constexpr FingerWords words = {"%HandThumb", "%HandIndex", "%HandMiddle", "%HandRing", "%HandPinky"};
    for (std::size_t k = 0; k < words.size(); ++k) {
        const std::string word = words[k], stem = finger_stems[k];
        table.finger(stem, {word + "1", word + "2", word + "3"}, "%Hand",
                     k == 0 ? BoneAxes{{0.38F, -0.22F, -0.9F}, thumb} : arm);
        table.marker(word + "4", word + "3", stem + "_3", true);
    }
    table.bone("thigh", "%UpLeg", "Hips", required, leg);
    table.bone("shin", "%Leg", "%UpLeg", required, leg);
    table.bone("foot", "%Foot", "%Leg", required, {way::right, {0, -0.63F, 0.78F}});
    table.bone("toe", "%ToeBase", "%Foot", required, {way::right, way::front});
    table.marker("%Toe_End", "%ToeBase", "toe", true);
    for (StandardBone& bone : table.standard.bones) bone.name.insert(0, "mixamorig:");
    return table.standard;
}

/// The mannequin of Unreal 4 or 5, and its axes as FBX files have them: X along the bone, and Z the hinge. The later
/// one has two more bones in the spine, one in the neck, and metacarpals.
Standard unreal_standard(int version) {
    using enum Need;
    constexpr Vec3 thumb{0.78F, -0.45F, 0.44F};
    constexpr BoneAxes z_up{way::left, way::back}, upright{way::up, way::back}, arm = z_up, hand{way::left, way::down};
    const bool fifth = version == 5;
    Table table(fifth ? "unreal5" : "unreal", {"l", "r"}, Flip::every_axis, thumb);
    table.on_floor("root", "", z_up);
    table.bone("hips", "pelvis", "root", required, upright);
    const std::string waist = fifth ? "spine_02" : "spine_01", chest = fifth ? "spine_05" : "spine_03";
    if (fifth) table.link("spine_01", "pelvis", "hips", "spine_1");
    table.bone("spine_1", waist, fifth ? "spine_01" : "pelvis", required, upright);
    if (fifth) table.link("spine_03", waist, "spine_1", "spine_2");
    table.bone("spine_2", fifth ? "spine_04" : "spine_02", fifth ? "spine_03" : waist, required, upright);
    table.bone("spine_3", chest, fifth ? "spine_04" : "spine_02", required, upright);
    table.bone("clavicle", "clavicle_%", chest, required, arm);
    table.bone("upper_arm", "upperarm_%", "clavicle_%", required, arm);
    table.bone("forearm", "lowerarm_%", "upperarm_%", required, arm);
    table.bone("hand", "hand_%", "lowerarm_%", required, hand);
    constexpr FingerWords words = {"thumb", "index", "middle", "ring", "pinky"};
    for (std::size_t k = 0; k < words.size(); ++k) {
        const std::string word = words[k], palm = fifth && k > 0 ? word + "_metacarpal_%" : "hand_%";
        if (fifth && k > 0) table.link(palm, "hand_%", "hand", std::string(finger_stems[k]) + "_1");
        table.finger(finger_stems[k], {word + "_01_%", word + "_02_%", word + "_03_%"}, palm,
                     k == 0 ? BoneAxes{thumb, way::back} : hand);
    }
    table.bone("neck_1", "neck_01", chest, required, upright);
    if (fifth) table.link("neck_02", "neck_01", "neck_1", "head");
    table.bone("head", "head", fifth ? "neck_02" : "neck_01", required, upright);
    table.bone("thigh", "thigh_%", "pelvis", required, upright);
    table.bone("shin", "calf_%", "thigh_%", required, upright);
    table.bone("foot", "foot_%", "calf_%", required, upright);
    table.bone("toe", "ball_%", "foot_%", required, {way::front, way::up});
    table.on_floor("ik_foot_root", "root", z_up);
    table.marker("ik_foot_%", "ik_foot_root", "foot");
    table.on_floor("ik_hand_root", "root", z_up);
    table.marker("ik_hand_gun", "ik_hand_root", "hand_r");
    table.marker("ik_hand_%", "ik_hand_gun", "hand");
    if (fifth) {
        for (const char* name : {"interaction", "center_of_mass"}) table.on_floor(name, "root", z_up);
    }
    return table.standard;
}

/// What sets apart the three standards that descend from Unity's humanoid.
struct HumanoidDialect {
    const char* root = "";
    std::array<const char*, 3> thumb_bones = {"Metacarpal", "Proximal", "Distal"};
    Need neck_and_shoulders = Need::optional;
    BoneAxes eye, jaw, shoulder, upper_arm, forearm, hand, thumb, thigh, shin, foot, toe;
};

Standard humanoid_standard(const char* name, const HumanoidDialect& dialect, Vec3 thumb = {1, 0, 1}) {
    using enum Need;
    Table table(name, {"Left", "Right"}, Flip::x_axis, thumb);
    if (*dialect.root != 0) table.on_floor(dialect.root, "");
    table.bone("hips", "Hips", dialect.root, required);
    table.bone("spine_1", "Spine", "Hips", required);
    table.bone("spine_2", "Chest", "Spine", optional);
    table.bone("spine_3", "UpperChest", "Chest", optional);
    table.bone("neck_1", "Neck", "UpperChest", dialect.neck_and_shoulders);
    table.bone("head", "Head", "Neck", required);
    table.bone("eye", "%Eye", "Head", optional, dialect.eye);
    table.bone("jaw", "Jaw", "Head", optional, dialect.jaw);
    table.bone("clavicle", "%Shoulder", "UpperChest", dialect.neck_and_shoulders, dialect.shoulder);
    table.bone("upper_arm", "%UpperArm", "%Shoulder", required, dialect.upper_arm);
    table.bone("forearm", "%LowerArm", "%UpperArm", required, dialect.forearm);
    table.bone("hand", "%Hand", "%LowerArm", required, dialect.hand);
    constexpr FingerWords words = {"%Thumb", "%Index", "%Middle", "%Ring", "%Little"};
    for (std::size_t k = 0; k < words.size(); ++k) {
        const std::string word = words[k];
        const auto bones = k == 0 ? dialect.thumb_bones : std::array{"Proximal", "Intermediate", "Distal"};
        table.finger(finger_stems[k], {word + bones[0], word + bones[1], word + bones[2]}, "%Hand",
                     k == 0 ? dialect.thumb : dialect.hand);
    }
    table.bone("thigh", "%UpperLeg", "Hips", required, dialect.thigh);
    table.bone("shin", "%LowerLeg", "%UpperLeg", required, dialect.shin);
    table.bone("foot", "%Foot", "%LowerLeg", required, dialect.foot);
    table.bone("toe", "%Toes", "%Foot", optional, dialect.toe);
    return table.standard;
}

Standard unity_standard() {
    return humanoid_standard("unity", {.thumb_bones = {"Proximal", "Intermediate", "Distal"}});
}

/// VRM 1.0.
Standard vrm_standard() {
    Standard standard = humanoid_standard("vrm", {});
    for (StandardBone& bone : standard.bones) bone.name[0] += 'a' - 'A';
    return standard;
}

/// SkeletonProfileHumanoid and its reference pose.
Standard godot_standard() {
    constexpr Vec3 thumb{0.816F, 0, 0.577F};
    return humanoid_standard("godot",
                             {.root = "Root",
                              .neck_and_shoulders = Need::required,
                              .eye = {way::left, way::front},
                              .jaw = {way::right, way::front},
                              .shoulder = {way::front, way::left},
                              .upper_arm = {way::back, way::left},
                              .forearm = {way::down, way::left},
                              .hand = {way::back, way::left},
                              .thumb = {way::up, thumb},
                              .thigh = {way::right, way::down},
                              .shin = {way::left, way::down},
                              .foot = {way::right, way::front},
                              .toe = {way::left, way::front}},
                             thumb);
}

}  // namespace

std::span<const Standard> built_in_standards() {
    static const std::array standards = {mixamo_standard(), unreal_standard(4), unreal_standard(5),
                                         unity_standard(),  vrm_standard(),     godot_standard()};
    return standards;
}

}  // namespace sinew
