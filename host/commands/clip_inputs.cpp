#include "commands/job_inputs.hpp"

#include <algorithm>

#include "animation/clip_builder.hpp"
#include "animation/generate/clip_table.hpp"
#include "io/encodings.hpp"
#include "io/import/bvh_file.hpp"
#include "mechanism/mechanism_rig.hpp"

namespace sinew {
namespace {

bool has_ending(const std::filesystem::path& file, std::initializer_list<std::string_view> endings) {
    return std::ranges::count(endings, lower_case(file.extension().string())) > 0;
}

/// A bare word that names no file is taken for a clip's name, so that a slip gets the list of them.
bool names_a_file(const std::string& word) {
    std::error_code ignored;
    if (animation::is_clip_name(word)) return false;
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

}  // namespace

void will_read_clips(Job& job, const ClipOptions& options) {
    job.will_read(options.map);
    for (const std::string& word : options.clips) {
        if (!names_a_file(word)) continue;
        for (const std::filesystem::path& file : motion_files(word)) job.will_read(file);
    }
}

Export with_requested_clips(Job& job, const Model& model, const ClipOptions& options) {
    Context& context = job.context;
    Export animated;
    if (is_mechanism(model.asset)) {
        const Machine machine = stored_machine(context, model.asset, model.mesh);
        animated = {.asset = with_operation(context, model.asset, machine, options), .clips = {"operate"}};
        animated.describe(rig_of(machine));
        return animated;
    }
    ClipBuilder builder(context, model, options, job.delivery.options.height);
    for (const std::string& word : options.clips) {
        if (!names_a_file(word)) {
            builder.generate(word);
            continue;
        }
        for (const std::filesystem::path& file : motion_files(word)) {
            const OtherFile naming(context, file);
            const Asset source = has_ending(file, {".bvh"}) ? animation::read_bvh(context, file) : job.read();
            context.stage("clips", [&] { builder.retarget(source); });
        }
    }
    animated = {.asset = builder.finish(), .clips = builder.names(), .one_shots = builder.one_shots()};
    animated.describe(builder.rig());
    return animated;
}

}  // namespace sinew
