#include "animation/motion_files.hpp"

#include <algorithm>

#include "io/json/json_text.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

/// Reads one file's keys for one rig.
struct PoseReader {
    const std::filesystem::path& file;
    const Rig& rig;
    const std::vector<animation::IkLimb>& limbs;

    static float number(const JsonObject& source, const nlohmann::json& json, const std::string& key, float otherwise,
                        int least, int most) {
        if (!json.contains(key)) return otherwise;
        if (!json[key].is_number() || json[key] < least || json[key] > most) {
            source.refuse("has a \"" + key + "\" that cannot be used",
                          "Make it a number from " + std::to_string(least) + " to " + std::to_string(most) + ".");
        }
        return json[key].get<float>();
    }

    static std::optional<Vec3> place(const JsonObject& source, const std::string& key) {
        constexpr float farthest = 1e9F;
        const std::optional<Vec3> point = source.point(key);
        if (point && !(length(*point) < farthest))
            source.refuse("has its \"" + key + "\" too far away", "Bring it nearer.");
        return point;
    }

    [[nodiscard]] int joint_called(const JsonObject& key, const std::string& word) const {
        std::vector<std::string> known;
        for (const int joint : rig.order) {
            known.push_back(rig.skeleton.joints[joint].name);
            if (known.back() == word) return joint;
            const std::string& role = rig.skeleton.joints[joint].role;
            if (!role.empty() && role != known.back()) known.push_back(role);
        }
        const int joint = joint_with_role(rig.skeleton, word);
        if (joint < 0) key.refuse("has the unknown joint \"" + word + "\"", suggestion(word, known));
        return joint;
    }

    void read_angles(const JsonObject& source, const nlohmann::json& angles, animation::PoseKey& key) const {
        constexpr int most = 3600;
        for (const auto& item : angles.items()) {
            const JsonObject joint(item.value(), file, "the joint \"" + item.key() + "\"", {"bend", "sway", "twist"});
            const auto angle = [&](const char* name) {
                return radians(number(joint, item.value(), name, 0, -most, most));
            };
            key.angles[joint_called(source, item.key())] = {angle("bend"), angle("sway"), angle("twist")};
        }
    }

    void read_targets(const JsonObject& source, const nlohmann::json& targets, animation::PoseKey& key) const {
        std::vector<std::string> names(limbs.size());
        std::ranges::transform(limbs, names.begin(), &animation::IkLimb::name);
        for (const auto& item : targets.items()) {
            const auto limb = static_cast<std::size_t>(std::ranges::find(names, item.key()) - names.begin());
            if (limb == names.size()) {
                source.refuse("has the unknown limb \"" + item.key() + "\"",
                              names.empty() ? "This skeleton has none: use angles." : suggestion(item.key(), names));
            }
            const JsonObject target(item.value(), file, "the target \"" + item.key() + "\"",
                                    {"position", "offset", "pole", "blend"});
            if (target.point("pole") && limbs[limb].solver != animation::Solver::two_bones) {
                target.refuse("has a pole, which only a limb of two bones takes", "Remove it.");
            }
            const Vec3 start = place(target, "position").value_or(limbs[limb].effector.point);
            key.goals[limb] = {start + place(target, "offset").value_or(Vec3{}), place(target, "pole"),
                               number(target, item.value(), "blend", 1, 0, 1)};
        }
    }

    [[nodiscard]] std::vector<animation::PoseKey> keys(const JsonObject& whole) const {
        constexpr int latest = 600;  // Seconds.
        const nlohmann::json* const items = whole.array("keys");
        if (items == nullptr || items->empty()) whole.refuse(R"(has no "keys")", "Give it a list of one pose or more.");
        constexpr std::size_t most = 5'000'000;  // Each key holds every joint.
        if (items->size() * rig.size() > most)
            whole.refuse("has too many keys for this skeleton", "Split it into several files.");
        std::vector<animation::PoseKey> found;
        for (const nlohmann::json& item : *items) {
            const JsonObject source(item, file, "key " + std::to_string(found.size() + 1),
                                    {"time", "shift", "angles", "targets"});
            animation::PoseKey key{number(source, item, "time", 0, 0, latest), place(source, "shift").value_or(Vec3{})};
            if (!found.empty() && key.time <= found.back().time) {
                source.refuse("is no later than the one before", R"(Give each key a "time" in seconds, in order.)");
            }
            key.angles.resize(rig.size());
            key.goals.resize(limbs.size());
            if (const nlohmann::json* angles = source.object("angles")) read_angles(source, *angles, key);
            if (const nlohmann::json* targets = source.object("targets")) read_targets(source, *targets, key);
            found.push_back(std::move(key));
        }
        return found;
    }
};

}  // namespace

PoseFile read_pose_file(const std::filesystem::path& file, const Rig& rig,
                        const std::vector<animation::IkLimb>& limbs) {
    const nlohmann::json json = read_json_file(file, "sinew-pose/1");
    const JsonObject whole(json, file, "the file", {"format", "name", "limits", "keys"});
    const std::string name = whole.text("name").value_or("");
    return {name.empty() ? file.stem().string() : name, whole.boolean("limits").value_or(true),
            PoseReader{file, rig, limbs}.keys(whole)};
}

std::map<std::string, std::string> read_bone_map(const std::filesystem::path& file, Rig& target) {
    std::map<std::string, std::string> roles;
    if (file.empty()) return roles;
    const nlohmann::json json = read_json_file(file, "sinew-bone-map/1");
    const JsonObject map(json, file, "the map", {"format", "bones"});
    const nlohmann::json* const bones = map.object("bones");
    if (bones == nullptr) map.refuse(R"(has no "bones")", R"(Write them as in "bones": {"LeftArm": "upper_arm_l"}.)");
    std::vector<Joint>& joints = target.skeleton.joints;
    for (const auto& [bone, value] : bones->items()) {
        if (!value.is_string()) map.refuse("gives \"" + bone + "\" no text", "Give it a role, or a joint's name.");
        std::string word = value.get<std::string>();
        if (const auto joint = std::ranges::find(joints, word, &Joint::name); joint != joints.end()) {
            if (joint->role.empty()) joint->role = "mapped" + std::to_string(joint - joints.begin());
            word = joint->role;
        } else if (!word.empty() && !is_role(word)) {
            map.refuse("has \"" + word + "\", which is no role and no joint of the model",
                       suggestion(word, sample_roles()));
        }
        roles[bone] = word;
    }
    return roles;
}

}  // namespace sinew
