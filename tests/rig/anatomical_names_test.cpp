#include "rig/naming/bone_names.hpp"

#include <gtest/gtest.h>

#include <array>
#include <sstream>
#include <utility>

namespace sinew {
namespace {

/// The roles of a trunk of four joints, and of each side's arm and leg. A % stands for the side.
std::string roles_of(const std::string& trunk, const std::string& arm, const std::string& leg,
                     std::array<const char*, 2> sides = {"L", "R"}) {
    Skeleton skeleton;
    const auto add_chain = [&](const std::string& names, int parent, const char* side) {
        std::istringstream stream(names);
        for (std::string name; std::getline(stream, name, ',');) {
            if (name.find('%') != std::string::npos) name.replace(name.find('%'), 1, side);
            skeleton.joints.push_back(
                {.name = name, .parent = std::exchange(parent, static_cast<int>(skeleton.joints.size()))});
        }
    };
    add_chain(trunk, -1, "");
    for (const char* side : sides) {
        add_chain(arm, 1, side);
        add_chain(leg, 0, side);
    }
    std::string text;
    for (const Role role : roles_of_anatomical_names(skeleton, false)) {
        if (!role.empty() && role.side != right_side) text += role.text() + ' ';
    }
    return text;
}

TEST(AnatomicalNames, AreReadInAnySpelling) {
    const std::string body = "hips spine_1 neck_1 head clavicle_l upper_arm_l forearm_l hand_l ",
                      leg = "thigh_l shin_l foot_l toe_l ";
    const char* trunk = "Hips,Chest,Neck,Head";
    EXPECT_EQ(roles_of(trunk, "Shoulder_%,UpperArm_%,LowerArm_%,Hand_%", "UpperLeg_%,LowerLeg_%,Foot_%,Toes_%"),
              body + leg);
    EXPECT_EQ(roles_of(trunk, "%Collar,%Shoulder,%Elbow,%Wrist", "%Hip,%Knee,%Ankle,%Toe", {"Left", "Right"}),
              body + leg);
    EXPECT_EQ(roles_of("root,thorax,lowerneck,head", "%clavicle,%humerus,%radius,%wrist",
                       "%hipjoint,%femur,%tibia,%foot,%toes", {"l", "r"}),
              body + leg);
    EXPECT_EQ(
        roles_of(trunk,
                 "DEF-shoulder.%,DEF-upper_arm.%,DEF-upper_arm.%.001,DEF-forearm.%,forearm_twist.%,hand.%,f_pinky.01.%",
                 "%_UpLeg,%_Leg,%_Foot,%_ToeBase"),
        body + "little_1_l " + leg);
    EXPECT_EQ(
        roles_of("Bip01 Pelvis,Bip01 Spine,Bip01 Neck,Bip01 Head",
                 "Bip01 % Clavicle,Bip01 % UpperArm,Bip01 % Forearm,Bip01 % Hand,Bip01 % Finger0,Bip01 % Finger01",
                 "Bip01 % Thigh,Bip01 % Calf,Bip01 % Foot,Bip01 % Toe0"),
        body + "thumb_1_l thumb_2_l " + leg);
    EXPECT_EQ(roles_of(trunk, "FrontUpperLeg.%,FrontLowerLeg.%", "BackUpperLeg.%,BackLowerLeg.%"), "");
}

}  // namespace
}  // namespace sinew
