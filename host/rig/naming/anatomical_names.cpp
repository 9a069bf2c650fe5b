#include "rig/naming/anatomical_names.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>
#include <span>

#include "kernels/vec_math.hpp"
#include "rig/naming/name_words.hpp"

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
    char side = 0;   ///< 'l', 'r' or 0.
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
            parsed.side = side[0];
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
    std::vector<std::string> roles;

    [[nodiscard]] bool is_below(int joint, int above) const {
        while (joint > above) joint = joints[joint].parent;
        return joint == above;
    }
    /// The first joint that has this part and side, at or below `above` and at or above `below`; or -1.
    [[nodiscard]] int find(const std::string& part, char side, int above = -1, int below = -1) const {
        for (int k = 0; k < std::ssize(names); ++k) {
            const bool named = names[k].part == part && names[k].side == side && roles[k].empty();
            if (named && is_below(k, above) && (below < 0 || is_below(below, k))) return k;
        }
        return -1;
    }
    /// Gives the role to the joint that has the first of `parts` that any has.
    int assign(const std::string& stem, std::initializer_list<const char*> parts, char side, int above = -1,
               int below = -1) {
        for (const char* part : parts) {
            const int joint = find(part, side, above, below);
            if (joint < 0) continue;
            roles[joint] = stem;
            if (side != 0) roles[joint] += {'_', side};
            return joint;
        }
        return -1;
    }
    [[nodiscard]] int common_ancestor(int a, int b) const {
        while (!is_below(b, a)) a = joints[a].parent;
        return a;
    }
};

void assign_fingers(NamedJoints& named, int hand, char side) {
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
            joint = named.assign(std::string(finger).append("_").append(std::to_string(number)), {finger}, side, joint);
        }
    }
}

/// The upper arm and the thigh, or -1 for both.
std::pair<int, int> assign_limbs(NamedJoints& named, char side) {
    const int forearm = named.assign("forearm", {"forearm"}, side);
    int shin = named.assign("shin", {"shin"}, side);
    const int thigh = named.assign("thigh", {"thigh", "leg", "hip"}, side, -1, shin);
    if (shin < 0 && thigh >= 0) shin = named.assign("shin", {"leg"}, side, thigh);
    const int arm = named.assign("upper_arm", {"upperarm", "arm", "shoulder"}, side, -1, forearm);
    if (std::min({forearm, shin, thigh, arm}) < 0) return {-1, -1};
    named.assign("clavicle", {"clavicle", "shoulder"}, side, -1, arm);
    if (const int hand = named.assign("hand", {"hand"}, side, forearm); hand >= 0) assign_fingers(named, hand, side);
    int foot = named.assign("foot", {"foot"}, side, shin);
    if (foot < 0) foot = named.assign("foot", {"foot"}, side);  // One that hangs on the root, for IK.
    if (foot >= 0) named.assign("toe", {"toe", "foot"}, side, foot);
    return {arm, thigh};
}

void assign_trunk(NamedJoints& named, int hips, int chest, int head) {
    named.roles[hips] = "hips";
    std::vector<int> path;
    for (int joint = head < 0 ? chest : named.joints[head].parent; joint != hips; joint = named.joints[joint].parent) {
        path.insert(path.begin(), joint);
    }
    int spines = 0, necks = 0;
    for (const int joint : path) {
        const bool neck = necks > 0 || named.names[joint].part == "neck" || !named.is_below(chest, joint);
        named.roles[joint] = neck ? "neck_" + std::to_string(++necks) : "spine_" + std::to_string(++spines);
    }
    for (int joint = hips, number = 1; joint >= 0; ++number)
        joint = named.assign("tail_" + std::to_string(number), {"tail"}, 0, joint);
    if (head < 0) return;
    named.assign("jaw", {"jaw"}, 0, head);
    for (const char side : {'l', 'r'}) named.assign("eye", {"eye"}, side, head);
}

/// Whether the names explain the left foot and hand, and its fingers if it has any.
bool names_extremities(const NamedJoints& named) {
    const auto with_role = [&](const char* role) { return std::ranges::find(named.roles, role) - named.roles.begin(); };
    const auto hand = with_role("hand_l"), none = std::ssize(named.roles);
    const bool has_fingers = std::ranges::count(named.joints, hand, &Joint::parent) > 1;
    return hand != none && with_role("foot_l") != none &&
           (!has_fingers || std::min(with_role("index_1_l"), with_role("middle_1_l")) != none);
}

}  // namespace

std::vector<std::string> roles_of_anatomical_names(const Skeleton& skeleton, bool bipeds_only) {
    NamedJoints named{skeleton.joints, {}, std::vector<std::string>(skeleton.joints.size())};
    for (const Joint& joint : skeleton.joints) named.names.push_back(parse_bone_name(joint.name));
    const auto [left_arm, left_leg] = assign_limbs(named, 'l');
    const auto [right_arm, right_leg] = assign_limbs(named, 'r');
    if (left_arm < 0 || right_arm < 0) return {};
    const int chest = named.common_ancestor(left_arm, right_arm);
    int hips = named.common_ancestor(named.common_ancestor(left_leg, right_leg), chest);
    if (hips < 0) return {};
    for (int joint = hips; joint >= 0 && named.names[hips].part != "hips"; joint = skeleton.joints[joint].parent) {
        if (named.names[joint].part == "hips") hips = joint;
    }
    const int head = named.assign("head", {"head"}, 0, hips);
    if (head == hips) return {};
    assign_trunk(named, hips, chest, head);
    if (!bipeds_only) return std::move(named.roles);
    const auto position = [&](int joint) { return skeleton.joints[joint].position; };
    const int knee = static_cast<int>(std::ranges::find(named.roles, "shin_l") - named.roles.begin());
    const float upright =
        dot(normalized(position(left_arm) + position(right_arm) - position(left_leg) - position(right_leg)),
            normalized(position(left_leg) - position(knee)));
    const bool winged = std::ranges::count(named.names, "wing", &AnatomicalName::part) > 0;
    return head >= 0 && !winged && names_extremities(named) && upright > 0.8F ? named.roles
                                                                              : std::vector<std::string>();
}

}  // namespace sinew
