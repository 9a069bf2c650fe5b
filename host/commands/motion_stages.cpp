#include "commands/motion_stages.hpp"

#include <algorithm>
#include <set>

#include "animation/driven_clip.hpp"
#include "animation/generate/clip_table.hpp"
#include "animation/ik/ik_controls.hpp"
#include "animation/retarget/bind_pose.hpp"
#include "animation/retarget/retarget.hpp"
#include "commands/machine_stages.hpp"
#include "commands/motion_files.hpp"
#include "io/encodings.hpp"
#include "io/gltf/skin/skeleton_copies.hpp"
#include "io/import/bvh_file.hpp"
#include "io/json/json_text.hpp"

namespace sinew {
namespace {

std::string comma_list(const std::vector<std::string>& names) {
    std::string text;
    for (const std::string& name : names) text.append(text.empty() ? "" : ", ").append(name);
    return text;
}

bool has_ending(const std::filesystem::path& file, std::initializer_list<std::string_view> endings) {
    return std::ranges::count(endings, lower_case(file.extension().string())) > 0;
}

/// A bare word that names no file is taken for a clip's name, so that a slip gets the list of them.
bool names_a_file(const std::string& word) {
    std::error_code ignored;
    if (motion::is_clip_name(word)) return false;
    return word.find_first_of("./") != std::string::npos || std::filesystem::exists(word, ignored);
}

/// The file itself, or a folder's motion files in the order of their names.
std::vector<std::filesystem::path> motion_files(const std::filesystem::path& path) {
    std::error_code fault;
    if (!std::filesystem::is_directory(path, fault)) return {path};
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator(path, fault)) {
        const bool hidden = entry.path().filename().string().starts_with('.');
        if (!hidden && has_ending(entry.path(), {".bvh", ".glb", ".gltf", ".vrma", ".fbx", ".dae"}))
            files.push_back(entry.path());
    }
    if (files.empty()) {
        throw Error(ErrorKind::bad_input, path.string(), "the folder has no BVH, glTF or FBX file that can be read",
                    "Name the folder that holds the clips themselves.");
    }
    std::ranges::sort(files);
    return files;
}

/// Gathers the clips for one model.
class ClipGatherer {
public:
    ClipGatherer(Job& job, const Model& model, const ClipOptions& options)
        : job_(job),
          asset_(model.asset),
          standing_(motion::in_bind_pose(with_one_skeleton(model.asset))),
          options_(options),
          timing_{static_cast<float>(options.speed), static_cast<float>(options.frame_rate)} {
        const Model bound{standing_.asset, standing_.asset.document == model.asset.document
                                               ? model.mesh
                                               : flatten(job.context, standing_.asset)};
        rig_ = described_rig(job, bound);

        body_ = motion::normalize_rig(rig_, skin_of(bound.mesh, rig_));
        roles_ = read_bone_map(options.map, body_.rig);
    }

    void generate(const std::string& name) {
        const std::vector<std::string> fitting = motion::clips_of_plan(rig_.plan);
        if (std::ranges::count(fitting, name) == 0) {
            job_.context.refuse("there is no clip \"" + name + "\" for its plan, " + name_of(rig_.plan),
                                "These fit: " + comma_list(fitting) + ". Or name a BVH, glTF or FBX file.");
        }
        if (std::ranges::count(clips_, name, &Clip::name) > 0) return;
        add(name, job_.context.stage("clips", [&] { return motion::generate_clip(body_, name, timing_); }));
    }

    void retarget(const std::filesystem::path& file) {
        std::vector<std::pair<std::string, motion::PoseSequence>> made;
        const auto work = [&](const Asset& asset) {
            made = job_.context.stage("clips", [&] { return takes(file, asset); });
        };
        if (has_ending(file, {".bvh"})) {
            const std::string input = std::exchange(job_.context.file, file.string());
            work(motion::read_bvh(job_.context, file));
            job_.context.file = input;
        } else {
            job_.with_other(file, work);
        }
        for (auto& [name, sequence] : made) {
            add(name, std::move(sequence));
            clips_.back().retargeted = true;
        }
    }

    Asset finish() {
        for (const std::string& take : options_.takes) {
            if (std::ranges::count(offered_, take) > 0) continue;
            job_.context.refuse("no file of motion has the clip \"" + take + "\"",
                                offered_.empty() ? "Name such a file with --clip." : suggestion(take, offered_));
        }
        for (const auto& [bone, role] : roles_) {
            if (!bones_.contains(bone)) job_.context.warnings.push_back("No file has the map's bone \"" + bone + "\".");
        }
        return with_added_clips(job_.context, asset_, clips_);
    }

private:
    /// A file's only clip takes the file's name, since tools call all of theirs "Take 001" or "mixamo.com".
    std::vector<std::pair<std::string, motion::PoseSequence>> takes(const std::filesystem::path& file,
                                                                    const Asset& asset) {
        const motion::MotionSource source = motion::read_motion(job_.context, asset, roles_);
        const std::vector<motion::JointMatch> matches = motion::match_joints(source.body, body_);
        check_matches(source.body.rig, matches);
        std::vector<std::pair<std::string, motion::PoseSequence>> made;
        for (const Clip& clip : source.clips) {
            const std::string name = source.clips.size() == 1 || clip.name.empty() ? file.stem().string() : clip.name;
            const auto wanted = [&](const std::string& take) { return take == name || take == clip.name; };
            offered_.push_back(name);
            if (name != clip.name && !clip.name.empty()) offered_.push_back(clip.name);
            if (!options_.takes.empty() && std::ranges::none_of(options_.takes, wanted)) continue;
            made.emplace_back(name, motion::retarget(job_.context, source, clip, body_, matches, timing_));
        }
        return made;
    }

    void check_matches(const Rig& source, std::span<const motion::JointMatch> matches) {
        for (const Joint& joint : source.skeleton.joints) bones_.insert(joint.name);
        std::vector<std::string> still;
        std::size_t matched = 0;
        for (const int joint : rig_.order) {
            const bool main = rig_.role(joint).is(BodyPart::head, BodyPart::upper_arm, BodyPart::forearm,
                                                  BodyPart::thigh, BodyPart::shin);
            if (matches[joint].first >= 0) ++matched;
            if (matches[joint].first < 0 && main) still.push_back(rig_.role(joint).text());
        }
        if (matched < std::min<std::size_t>(2, rig_.size())) {
            job_.context.refuse("none of its bones matches the model's", "Say which is which with --map.");
        }
        std::vector<std::string>& warnings = job_.context.warnings;
        const std::string& file = job_.context.file;
        if (source.plan != rig_.plan) {
            warnings.push_back(file + " seems made for the plan " + name_of(source.plan) + ", not " +
                               name_of(rig_.plan) + ".");
        }
        if (!still.empty())
            warnings.push_back(file + " has no bone for " + comma_list(still) + ". --map can name one.");
    }

    void add(const std::string& name, motion::PoseSequence sequence) {
        std::string unique = name;
        for (int count = 2; std::ranges::count(clips_, unique, &Clip::name) > 0; ++count) {
            unique = name + "_" + std::to_string(count);
        }
        if (!options_.root_motion) sequence.path.clear();
        const std::vector<Affine> motions = motion::world_skinning_matrices(body_, sequence);
        clips_.push_back(baked_clip(job_, standing_.asset, rig_, unique, sequence.times, motions));
        add_missing_channels(clips_.back(), standing_.bound);
    }

    Job& job_;
    const Asset& asset_;
    motion::BindPose standing_;
    const ClipOptions& options_;
    motion::Timing timing_;
    Rig rig_;
    motion::NormalizedRig body_;
    std::map<std::string, std::string> roles_;
    std::vector<Clip> clips_;
    std::vector<std::string> offered_;  ///< The names of the files' clips.
    std::set<std::string> bones_;       ///< Of all the files.
};

}  // namespace

void check_options(Job& job, const ClipOptions& options) {
    job.will_read(options.map);
    for (const std::string& word : options.clips) {
        if (!names_a_file(word)) continue;
        for (const std::filesystem::path& file : motion_files(word)) job.will_read(file);
    }
}

Asset with_motion(Job& job, const Model& model, const ClipOptions& options) {
    if (is_mechanism(model.asset)) return with_operation(job, model, options);
    ClipGatherer gatherer(job, model, options);
    for (const std::string& word : options.clips) {
        if (names_a_file(word)) {
            for (const std::filesystem::path& file : motion_files(word)) gatherer.retarget(file);
        } else {
            gatherer.generate(word);
        }
    }
    return gatherer.finish();
}

Asset set_in_motion(Job& job, Asset rigged, bool controls, const ClipOptions& options) {
    Model model{motion::without_controls(rigged)};
    if (!controls && options.clips.empty()) return model.asset;
    model.mesh = flatten(job.context, model.asset);
    if (controls) model.asset = motion::with_controls(model.asset, read_rig(job.context, model));
    return options.clips.empty() ? model.asset : with_motion(job, model, options);
}

Clip baked_clip(Job& job, const Asset& asset, const Rig& rig, const std::string& name, std::span<const float> times,
                std::span<const Affine> motions) {
    job.report.clips.push_back(name);
    return with_driven_keys(job.context, asset, rig, clip_from_poses(job.context, asset, name, times, motions));
}

Rig described_rig(Job& job, const Model& model) {
    Rig rig = read_rig(job.context, model);
    if (job.report.skeleton.joints.empty()) job.describe(rig);
    return rig;
}

}  // namespace sinew
