// What a joint is in the body. docs/skeletons.md gives the grammar in which files and `Joint::role` spell it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/enum_set.hpp"
#include "sinew/skeleton.hpp"

namespace sinew {

// clang-format off
enum class BodyPart : std::uint8_t {
    none,   ///< The joint has no role.
    other,  ///< Its role is no creature's, as a wheel's is not.
    hips, spine, neck, head, jaw, tail, trunk, dorsal, eye, ear,
    clavicle, upper_arm, forearm, hand, paw, thumb, index, middle, ring, little,
    thigh, shin, foot, toe,
    leg, claw, antenna, wing, hindwing, feather, fin, fluke, tentacle, branch, limb, chain,
    hair, cape, skirt, belt,
    belly, ribs, pelvis,
    socket,   ///< Carries what a hand holds, or what is strapped to a forearm.
    scenery,  ///< Holds a base or a prop still.
};
// clang-format on
using BodyParts = EnumSet<BodyPart>;

inline constexpr int left_side = 1, right_side = -1;

/// "leg_2_3_l" is the third joint of the second leg on the left.
struct Role {
    BodyPart part = BodyPart::none;
    int side = 0;    ///< `left_side`, `right_side`, or 0 on the midline.
    int number = 0;  ///< Its place in a chain, from 1 outward. 0 if the part is a single joint.
    int pair = 0;    ///< Which of several such chains, from 1. 0 if there can be only one.

    bool operator==(const Role&) const = default;

    [[nodiscard]] bool empty() const { return part == BodyPart::none; }
    template <typename... Parts>
    [[nodiscard]] bool is(Parts... parts) const {
        return ((part == parts) || ...);
    }
    [[nodiscard]] bool is_finger() const { return part >= BodyPart::thumb && part <= BodyPart::little; }
    /// Whether it is of a chain that hangs from the body, and swings as a spring.
    [[nodiscard]] bool is_spring() const { return part >= BodyPart::chain && part <= BodyPart::belt; }

    [[nodiscard]] Role mirrored() const { return {part, -side, number, pair}; }
    /// What all the joints of one chain share. Its text is as in "leg_2_l".
    [[nodiscard]] Role chain() const { return {part, side, 0, pair}; }
    [[nodiscard]] std::string text() const;
};

/// Where the arms and legs of a biped or a quadruped begin.
inline constexpr Role limb_roots[] = {{BodyPart::upper_arm, left_side},
                                      {BodyPart::upper_arm, right_side},
                                      {BodyPart::thigh, left_side},
                                      {BodyPart::thigh, right_side}};

/// As in "upper_arm".
std::string name_of(BodyPart part);

Role parse_role(std::string_view text);

inline Role role_of(const Joint& joint) {
    return parse_role(joint.role);
}

/// Whether the text is a role that some creature could have, in its one spelling.
bool is_role(std::string_view text);

/// Every role, with 1 for each number and on both sides: for suggesting one.
std::vector<std::string> sample_roles();

/// The first joint with this role, or -1.
int find_joint(const Skeleton& skeleton, Role role);
inline int find_joint(const Skeleton& skeleton, BodyPart part, int side = 0, int number = 0) {
    return find_joint(skeleton, Role{part, side, number});
}

/// Likewise for a role that a file or another joint spells. No joint has the empty role.
int joint_with_role(const Skeleton& skeleton, const std::string& role);
int joint_with_role(const Skeleton& skeleton, const char* role) = delete;

}  // namespace sinew
