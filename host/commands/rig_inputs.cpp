#include "commands/job_inputs.hpp"

#include <algorithm>

#include "io/json/skeleton_file.hpp"
#include "rig/joint_edits.hpp"
#include "skeleton/landmarks/markers.hpp"

namespace sinew {
namespace {

constexpr const char* give_a_skeleton = "Give a skinned model, or a .json file from --save-skeleton.";

/// A joint that moves none of its own model's skin will move none of the new model's.
Skeleton read_reference(Job& job, const std::filesystem::path& file) {
    if (is_skeleton_file(file)) return analysed({read_skeleton_file(file).skeleton}).skeleton;
    const std::size_t warnings = job.context.warnings.size();
    const OtherFile naming(job.context, file);
    const Asset asset = job.read();
    required_rig(job.context, asset, "it has no skeleton", give_a_skeleton);
    Rig rig = read_rig(job.context, model_of(job.context, asset));
    job.context.warnings.resize(warnings);  // Its missing textures are no concern of this rig.
    const std::vector<float> strongest = strongest_weights(rig.skeleton, rig.weights);
    for (std::size_t joint = 0; joint < rig.size(); ++joint) rig.skeleton.joints[joint].deforms = strongest[joint] > 0;
    return rig.skeleton;
}

}  // namespace

void refuse_skinned(Context& context, const Asset& asset) {
    if (!stored_skeleton(context, asset)) return;
    context.refuse("it already has a skin",
                   "Add --replace to discard that, or run \"sinew bind\" on it alone to keep its skeleton.");
}

Rig read_rig_file(Job& job, const std::filesystem::path& file) {
    if (is_skeleton_file(file)) return read_skeleton_file(file);
    const OtherFile naming(job.context, file);
    return required_rig(job.context, job.read(), "it has no skeleton", give_a_skeleton);
}

SkeletonOverrides read_overrides(Job& job, const RigOptions& asked) {
    const ControlOptions& options = asked.control;
    SkeletonOverrides overrides{options};
    for (const RigidPart& rigid : asked.weights.rigid) overrides.rigid_parts.push_back(rigid.part);
    const Context& context = job.context;
    if (!options.names.empty() && !options.skeleton.empty()) {
        context.refuse("a skeleton to fit brings its own names", "Give --names or --skeleton, but not both.");
    }
    for (const std::filesystem::path& file : options.briefs) job.will_read(file);
    job.will_read(options.skeleton);
    job.will_read(options.landmarks);
    if (is_skeleton_file(options.names)) {
        job.will_read(options.names);
        overrides.standard = read_standard(options.names);
    } else if (!options.names.empty()) {
        overrides.standard = *std::ranges::find(built_in_standards(), options.names, &Standard::name);
    }
    if (!options.skeleton.empty()) overrides.reference = read_reference(job, options.skeleton);
    std::vector<std::string> bones;
    if (overrides.standard)
        std::ranges::transform(overrides.standard->bones, std::back_inserter(bones), &StandardBone::name);
    if (overrides.reference) bones = joint_names(*overrides.reference);
    if (!options.landmarks.empty()) overrides.landmarks = sort_landmarks(read_landmarks(options.landmarks), bones);
    const std::size_t pins = overrides.landmarks.pins.size();
    const FaceMarkers markers = take_face_markers(overrides.landmarks);
    if (asked.face.value_or(overrides.landmarks.pins.size() < pins)) overrides.face = markers;
    return overrides;
}

}  // namespace sinew
