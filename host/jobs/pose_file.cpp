// The job `pose`, and the file that it reads.
#include <algorithm>
#include <cmath>

#include "box.hpp"
#include "json_text.hpp"
#include "motion_stages.hpp"
#include "pose_keys.hpp"

namespace sinew {
namespace {

/// Reads one file's keys for one puppet.
struct PoseReader {
    const std::filesystem::path& file;
    const Puppet& puppet;
    const std::vector<motion::IkLimb>& limbs;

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
        for (const int joint : puppet.order) {
            known.push_back(puppet.skeleton.joints[joint].name);
            if (known.back() == word) return joint;
            if (!puppet.role(joint).empty() && puppet.role(joint) != known.back()) known.push_back(puppet.role(joint));
        }
        if (puppet.find(word) < 0) key.refuse("has the unknown joint \"" + word + "\"", suggestion(word, known));
        return puppet.find(word);
    }

    void read_angles(const JsonObject& source, const nlohmann::json& angles, motion::PoseKey& key) const {
        constexpr int most = 3600;
        for (const auto& item : angles.items()) {
            const JsonObject joint(item.value(), file, "the joint \"" + item.key() + "\"", {"bend", "sway", "twist"});
            const auto angle = [&](const char* name) {
                return radians(number(joint, item.value(), name, 0, -most, most));
            };
            key.angles[joint_called(source, item.key())] = {angle("bend"), angle("sway"), angle("twist")};
        }
    }

    void read_targets(const JsonObject& source, const nlohmann::json& targets, motion::PoseKey& key) const {
        std::vector<std::string> names(limbs.size());
        std::ranges::transform(limbs, names.begin(), &motion::IkLimb::name);
        for (const auto& item : targets.items()) {
            const auto limb = static_cast<std::size_t>(std::ranges::find(names, item.key()) - names.begin());
            if (limb == names.size()) {
                source.refuse("has the unknown limb \"" + item.key() + "\"",
                              names.empty() ? "This skeleton has none: use angles." : suggestion(item.key(), names));
            }
            const JsonObject target(item.value(), file, "the target \"" + item.key() + "\"",
                                    {"position", "offset", "pole", "blend"});
            if (target.point("pole") && limbs[limb].solver != motion::Solver::two_bones) {
                target.refuse("has a pole, which only a limb of two bones takes", "Remove it.");
            }
            const Vec3 start = place(target, "position").value_or(limbs[limb].effector.point);
            key.goals[limb] = {start + place(target, "offset").value_or(Vec3{}), place(target, "pole"),
                               number(target, item.value(), "blend", 1, 0, 1)};
        }
    }

    [[nodiscard]] std::vector<motion::PoseKey> keys(const JsonObject& whole) const {
        constexpr int latest = 600;  // Seconds.
        const nlohmann::json* const items = whole.array("keys");
        if (items == nullptr || items->empty()) whole.refuse(R"(has no "keys")", "Give it a list of one pose or more.");
        std::vector<motion::PoseKey> found;
        for (const nlohmann::json& item : *items) {
            const JsonObject source(item, file, "key " + std::to_string(found.size() + 1),
                                    {"time", "shift", "angles", "targets"});
            motion::PoseKey key{number(source, item, "time", 0, 0, latest), place(source, "shift").value_or(Vec3{})};
            if (!found.empty() && key.time <= found.back().time) {
                source.refuse("is no later than the one before", R"(Give each key a "time" in seconds, in order.)");
            }
            key.angles.resize(puppet.size());
            key.goals.resize(limbs.size());
            if (const nlohmann::json* angles = source.object("angles")) read_angles(source, *angles, key);
            if (const nlohmann::json* targets = source.object("targets")) read_targets(source, *targets, key);
            found.push_back(std::move(key));
        }
        return found;
    }
};

void warn_of_shortfalls(Context& context, const PoseReader& reader, std::span<const motion::PoseKey> keys,
                        bool limits) {
    const Puppet& puppet = reader.puppet;
    Box box;
    for (const Lever& lever : puppet.levers) box.add(lever.end);
    for (std::size_t number = 1; number <= keys.size(); ++number) {
        const motion::PoseKey& key = keys[number - 1];
        const auto warn = [&](const std::string& name, const char* what) {
            context.warnings.push_back("In key " + std::to_string(number).append(", ").append(name).append(what));
        };
        for (const int joint : puppet.order) {
            const Quat turn = motion::turn_by_angles(puppet, joint, key.angles[joint]);
            const float held_back = motion::angle_of(motion::limited_turn(puppet, joint, turn) * inverse(turn));
            if (limits && held_back > radians(1)) warn(puppet.skeleton.joints[joint].name, " stops at its limit.");
        }
        const Pose solved = motion::solve_key(puppet, reader.limbs, key, limits);
        for (std::size_t k = 0; k < key.goals.size(); ++k) {
            const motion::IkLimb& limb = reader.limbs[k];
            if (!key.goals[k] || key.goals[k]->blend < 1 || limb.solver == motion::Solver::look) continue;
            const Vec3 reached = motion::posed_point(puppet, solved, limb.effector.joint, limb.effector.point);
            const float miss = distance(reached, key.goals[k]->target);
            if (miss > 0.01F * box.longest_side()) warn(limb.name, " cannot reach its target.");
        }
    }
}

}  // namespace

Report pose(const std::filesystem::path& rigged, const std::filesystem::path& pose_file,
            const std::filesystem::path& output, const PoseFileOptions& options) {
    Job job("pose", rigged, output, options.run, options.files);
    return job.run([&] {
        job.will_deliver(options.delivery);
        check_frame_rate(job, options.frame_rate);
        job.will_read(pose_file);
        const nlohmann::json json = read_json_file(pose_file, "sinew-pose/1");
        const JsonObject whole(json, pose_file, "the file", {"format", "name", "limits", "keys"});
        const bool limits = whole.truth("limits").value_or(true);
        const Model model = job.read_input();
        const Puppet puppet = reported_puppet(job, model);
        const std::vector<motion::IkLimb> limbs = motion::ik_limbs(puppet);
        const PoseReader reader{pose_file, puppet, limbs};
        const std::vector<motion::PoseKey> keys = reader.keys(whole);

        const Clip clip = job.context.stage("clips", [&] {
            warn_of_shortfalls(job.context, reader, keys, limits);
            const long last = std::lround(std::ceil(keys.back().time * options.frame_rate - 1e-3));
            std::vector<float> times;
            std::vector<Affine> motions;
            // A lone pose is held for a frame, since some players pass over a clip that has no length.
            for (long frame = 0; frame <= std::max(last, 1L); ++frame) {
                times.push_back(static_cast<float>(static_cast<double>(frame) / options.frame_rate));
                const Pose solved = motion::solve_key(puppet, limbs, motion::key_at(keys, times.back()), limits);
                std::ranges::copy(joint_motions(puppet, solved), std::back_inserter(motions));
            }
            std::string name = whole.text("name").value_or("");
            if (name.empty()) name = pose_file.stem().string();
            return baked_clip(job, model.asset, puppet, name, times, motions);
        });
        job.write_output([&] { return with_clips(job.context, model.asset, {&clip, 1}); });
    });
}

}  // namespace sinew
