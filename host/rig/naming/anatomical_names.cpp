#include "rig/naming/bone_names.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>
#include <span>

#include "core/name_words.hpp"
#include "kernels/vec_math.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

/// The body part that a name's words end with; empty if there is none. Spaces set its synonyms apart.
std::string body_part(std::span<const std::string> words) {
    static const std::map<std::string, std::string> parts = [] {
        std::map<std::string, std::string> table;
        for (const char* line : {"hips pelvis",
                                 "hip",
                                 "neck",
                                 "head",
                                 "jaw",
                                 "eye",
                                 "tail",
                                 "wing",
                                 "clavicle collar collarbone",
                                 "shoulder shldr",
                                 "arm",
                                 "upperarm uparm armupper humerus",
                                 "forearm lowerarm lowarm armlower elbow radius",
                                 "hand wrist",
                                 "thumb",
                                 "index",
                                 "middle mid",
                                 "ring",
                                 "little pinky pinkie",
                                 "finger",
                                 "leg",
                                 "thigh upperleg upleg legupper femur",
                                 "shin calf lowerleg lowleg leglower knee tibia",
                                 "foot ankle",
                                 "toe toes toebase ball"}) {
            const std::vector<std::string> synonyms = name_words(line);
            for (const std::string& synonym : synonyms) table[synonym] = synonyms[0];
        }
        return table;
    }();
    for (const std::size_t count : {2, 1}) {
        if (words.size() < count) continue;
        const auto found = parts.find(std::accumulate(words.end() - count, words.end(), std::string()));
        if (found != parts.end()) return found->second;
    }
    return {};
}

struct AnatomicalName {
    std::string part;
    int side = 0;    ///< As in `Role`.
    char digit = 0;  ///< The first of its last number.
};

AnatomicalName parse_bone_name(const std::string& name) {
    static const std::set<std::string> helpers{"twist", "roll", "ik",  "pole", "target",    "end",
                                               "nub",   "tip",  "mch", "ctrl", "metacarpal"},
        fillers{"joint", "jnt", "bone", "bend", "def",      "bind",         "fk",    "a",
                "b",     "c",   "m",    "x",    "proximal", "intermediate", "distal"};
    AnatomicalName parsed;
    std::vector<std::string> words;
    for (std::string word : name_words(name.substr(name.find_last_of(":|") + 1))) {
        if (helpers.contains(word) && !(word == "metacarpal" && body_part(words) == "thumb")) return {};
        for (const std::string_view side : {"left", "right", "l", "r"}) {
            if (!word.starts_with(side) || !body_part({&word, 1}).empty()) continue;
            const std::string rest = word.substr(side.size());
            if (!rest.empty() && side.size() == 1 && body_part({&rest, 1}).empty()) continue;
            parsed.side = side[0] == 'l' ? left_side : right_side;
            word = rest;
        }
        if (word.empty() || fillers.contains(word) || helpers.contains(word)) continue;
        if (word[0] <= '9')
            parsed.digit = word[0];
        else if (word != "finger" || body_part(words).empty() || body_part(words) == "hand")
            words.push_back(word);
    }
    parsed.part = body_part(words);
    return parsed;
}

/// A skeleton's parsed names, and the roles that have been given so far. Parents come before their children.
struct NamedJoints {
    const std::vector<Joint>& joints;
    std::vector<AnatomicalName> names;
    std::vector<Role> roles;

    [[nodiscard]] bool is_below(int joint, int above) const {
        while (joint > above) joint = joints[joint].parent;
        return joint == above;
    }
    /// The first joint that has this part and side, at or below `above` and at or above `below`; or -1.
    [[nodiscard]] int find(const std::string& part, int side, int above = -1, int below = -1) const {
        for (int k = 0; k < std::ssize(names); ++k) {
            const bool named = names[k].part == part && names[k].side == side && roles[k].empty();
            if (named && is_below(k, above) && (below < 0 || is_below(below, k))) return k;
        }
        return -1;
    }
    /// Gives the role to the joint that has the first of `parts` that any has.
    int assign(Role role, std::initializer_list<const char*> parts, int above = -1, int below = -1) {
        for (const char* part : parts) {
            const int joint = find(part, role.side, above, below);
            if (joint < 0) continue;
            roles[joint] = role;
            return joint;
        }
        return -1;
    }
    [[nodiscard]] int on_left(BodyPart part, int number = 0) const {
        const auto found = std::ranges::find(roles, Role{part, left_side, number});
        return found == roles.end() ? -1 : static_cast<int>(found - roles.begin());
    }
    [[nodiscard]] int common_ancestor(int a, int b) const {
        while (!is_below(b, a)) a = joints[a].parent;
        return a;
    }
};

void assign_fingers(NamedJoints& named, int hand, int side) {
    constexpr std::array fingers{"thumb", "index", "middle", "ring", "little"};
    // 3ds Max numbers them from 0, as Finger1, Finger11 and Finger12.
    const int first = named.find("finger", side, hand);
    const bool numbered = first >= 0 && std::ranges::any_of(named.names, [](const auto& name) {
                              return name.part == "finger" && name.digit == '0';
                          });
    for (AnatomicalName& name : named.names) {
        if (numbered && name.part == "finger" && name.side == side && name.digit >= '0' && name.digit < '5')
            name.part = fingers[name.digit - '0'];
    }
    for (const char* finger : fingers) {
        for (int joint = hand, number = 1; number <= 3 && joint >= 0; ++number) {
            joint = named.assign({parse_role(finger).part, side, number}, {finger}, joint);
        }
    }
}

/// The upper arm and the thigh, or -1 for both.
std::pair<int, int> assign_limbs(NamedJoints& named, int side) {
    const int forearm = named.assign({BodyPart::forearm, side}, {"forearm"});
    int shin = named.assign({BodyPart::shin, side}, {"shin"});
    const int thigh = named.assign({BodyPart::thigh, side}, {"thigh", "leg", "hip"}, -1, shin);
    if (shin < 0 && thigh >= 0) shin = named.assign({BodyPart::shin, side}, {"leg"}, thigh);
    const int arm = named.assign({BodyPart::upper_arm, side}, {"upperarm", "arm", "shoulder"}, -1, forearm);
    if (std::min({forearm, shin, thigh, arm}) < 0) return {-1, -1};
    named.assign({BodyPart::clavicle, side}, {"clavicle", "shoulder"}, -1, arm);
    if (const int hand = named.assign({BodyPart::hand, side}, {"hand"}, forearm); hand >= 0)
        assign_fingers(named, hand, side);
    int foot = named.assign({BodyPart::foot, side}, {"foot"}, shin);
    if (foot < 0) foot = named.assign({BodyPart::foot, side}, {"foot"});  // One that hangs on the root, for IK.
    if (foot >= 0) named.assign({BodyPart::toe, side}, {"toe", "foot"}, foot);
    return {arm, thigh};
}

void assign_trunk(NamedJoints& named, int hips, int chest, int head) {
    named.roles[hips] = {BodyPart::hips};
    std::vector<int> path;
    for (int joint = head < 0 ? chest : named.joints[head].parent; joint != hips; joint = named.joints[joint].parent) {
        path.insert(path.begin(), joint);
    }
    int spines = 0, necks = 0;
    for (const int joint : path) {
        const bool neck = necks > 0 || named.names[joint].part == "neck" || !named.is_below(chest, joint);
        named.roles[joint] = neck ? Role{BodyPart::neck, 0, ++necks} : Role{BodyPart::spine, 0, ++spines};
    }
    for (int joint = hips, number = 1; joint >= 0; ++number)
        joint = named.assign({BodyPart::tail, 0, number}, {"tail"}, joint);
    if (head < 0) return;
    named.assign({BodyPart::jaw}, {"jaw"}, head);
    for (const int side : {left_side, right_side}) named.assign({BodyPart::eye, side}, {"eye"}, head);
}

/// Whether the names explain the left foot and hand, and its fingers if it has any.
bool names_extremities(const NamedJoints& named) {
    const int hand = named.on_left(BodyPart::hand);
    const bool has_fingers = std::ranges::count(named.joints, hand, &Joint::parent) > 1;
    return hand >= 0 && named.on_left(BodyPart::foot) >= 0 &&
           (!has_fingers || named.on_left(BodyPart::index, 1) >= 0 || named.on_left(BodyPart::middle, 1) >= 0);
}

}  // namespace

std::vector<Role> roles_of_anatomical_names(const Skeleton& skeleton, bool bipeds_only) {
    NamedJoints named{skeleton.joints, {}, std::vector<Role>(skeleton.joints.size())};
    for (const Joint& joint : skeleton.joints) named.names.push_back(parse_bone_name(joint.name));
    const auto [left_arm, left_leg] = assign_limbs(named, left_side);
    const auto [right_arm, right_leg] = assign_limbs(named, right_side);
    if (left_arm < 0 || right_arm < 0) return {};
    const int chest = named.common_ancestor(left_arm, right_arm);
    int hips = named.common_ancestor(named.common_ancestor(left_leg, right_leg), chest);
    if (hips < 0) return {};
    for (int joint = hips; joint >= 0 && named.names[hips].part != "hips"; joint = skeleton.joints[joint].parent) {
        if (named.names[joint].part == "hips") hips = joint;
    }
    const int head = named.assign({BodyPart::head}, {"head"}, hips);
    if (head == hips) return {};
    assign_trunk(named, hips, chest, head);
    if (!bipeds_only) return std::move(named.roles);
    const auto position = [&](int joint) { return skeleton.joints[joint].position; };
    const int knee = named.on_left(BodyPart::shin);
    const float upright =
        dot(normalized(position(left_arm) + position(right_arm) - position(left_leg) - position(right_leg)),
            normalized(position(left_leg) - position(knee)));
    const bool winged = std::ranges::count(named.names, "wing", &AnatomicalName::part) > 0;
    return head >= 0 && !winged && names_extremities(named) && upright > 0.8F ? named.roles : std::vector<Role>();
}

}  // namespace sinew
