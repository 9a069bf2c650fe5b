#include "commands/options/table.hpp"

#include <algorithm>

#include "commands/options/compound_words.hpp"
#include "io/json/skeleton_file.hpp"
#include "skeleton/body_options.hpp"
#include "skinning/repair/repairs.hpp"

namespace sinew::options {
namespace {

const Choices& built_in() {
    static const Choices known = choices();
    return known;
}

// Rows that several structs share.

Option influences(int& member) {
    return number("--influences", member, 1, max_influences, "The most joints that move one vertex").with(in_brief);
}

Option frame_rate(double& member) {
    return number("--fps", member, 1, 240, "Keyframes per second");
}

Option replace_skin(bool& member) {
    return flag("--replace", member, "Discard the skin that the input already has").with(in_brief);
}

Option force(bool& member) {
    return flag("--force", member, "Rig the model even if it does not look like a creature").with(in_brief);
}

Option face_switch(Text name, std::optional<bool>& member, bool when_given, Text help) {
    const auto take = [&member, when_given](Text word) {
        if (word == "true" || when_given) member = (word == "true") == when_given;
    };
    return Option{name, "", help, take, Type::flag}.with(in_brief);
}

Option plugin() {
    const Option row = each("--plugin", "LIBRARY", load_methods, "Load weighting methods from a shared library");
    return row.with(Path::file).with(terminal_only);
}

Option axis(Text name, std::string& member, Text help) {
    const auto other_spelling = [](Text word) { return parse_axis(word).has_value(); };
    return choice(name, "AXIS", member, {"+x", "-x", "+y", "-y", "+z", "-z"}, help, other_spelling);
}

Options all_in_brief(Options rows) {
    for (Option& row : rows) row.traits |= in_brief;
    return rows;
}

Options body_options(BodyOptions& it) {
    return all_in_brief({
        choice("--plan", "PLAN", it.plan, built_in().plans, "The body plan, instead of detecting it"),
        axis("--up", it.up, "The model's up axis, instead of detecting it"),
        axis("--forward", it.forward, "The axis that the model faces, instead of detecting it"),
        number("--fingers", it.fingers, 0, 5, "Fingers per hand, thumb included, instead of counting them"),
        path("--model", Path::file, it.model, "An anatomy network from tools/train, instead of the built-in one"),
    });
}

Options control_options(ControlOptions& it) {
    const auto is_map = [](Text word) { return is_skeleton_file(word); };
    return all_in_brief({
        choice("--names", "NAME", it.names, built_in().names, "A joint naming standard, or your own .json map", is_map)
            .with(Path::name_or_json),
        path("--skeleton", Path::file, it.skeleton, "Fit the skeleton of this skinned model or .json file to the mesh"),
        path("--landmarks", Path::file, it.landmarks, "Pin the joints in this file, and fit the rest around them"),
        number("--max-joints", it.max_joints, 1, 65'535, "The most joints to make").with(zero_is_unset),
        list("--leave-out", "LIMB", it.leave_out, "Give no joints to a limb, such as tail, arm_l or fingers"),
        list("--chain", "PART[=JOINTS]", it.chains, "Give a joint chain to a cape, coat, braid or cable"),
        flag("--no-auto-chains", it.auto_chains, "Do not look for long hair, capes, skirts and loose belts", false),
        choice("--rest-pose", "t|a", it.rest_pose, {"t", "a"}, "Move a biped to the T or A pose, and bind it there"),
        flag("--separate", it.separate, "Cut limbs free where they are fused to the body"),
    });
}

Options weight_options(WeightOptions& it) {
    return {
        text("--method", "NAME", it.method, "auto, heat, biharmonic, geodesic, envelope, or a plugin's").with(in_brief),
        plugin(),
        number("--influences", it.influences, 1, max_influences,
               "The most joints that move one vertex: 4, or 8 for film")
            .with(in_brief),
        each("--param", "NAME=VALUE", adding(it.parameters), "Set a parameter of the method").with(in_brief),
        choice("--quality", "LEVEL", it.quality, {"default", "best"},
               "best takes longer: it fits many skeletons, and optimises joints and weights in poses")
            .with(in_brief),
        each("--rigid", "PART[=JOINT]", adding(it.rigid), "Bind a part rigidly, to this joint or its nearest")
            .with(in_brief),
    };
}

Options clip_options(ClipOptions& it) {
    return {
        each("--clip,--clips", "NAME|FILE", adding_clips(it.clips),
             "Clips to generate, such as idle,walk or game for all, or BVH, glTF or FBX files or folders to retarget")
            .with(Path::name_or_path),
        list("--take", "NAME", it.takes, "Retarget only this clip of the files"),
        path("--map", Path::file, it.map, "A bone map for retargeting"),
        number("--speed", it.speed, 0.05, 20, "The playback speed, as a factor"),
        frame_rate(it.frame_rate),
        flag("--root-motion", it.root_motion, "Let clips travel, rather than stay in place"),
        flag("--no-springs", it.springs, "Do not bake the swing of hair, cloth and other chains", false),
    };
}

Options proof_options(ProofOptions& it) {
    return {
        choice_list("--repair", it.repairs, repair_names(), "Repairs to apply, separated by commas").with(in_brief),
        each("--threshold", "SYMPTOM=WARN:FAIL", adding(it.thresholds),
             "The limits at which a symptom warns and fails"),
        path("--preview", Path::written, it.preview, "Draw the test poses in a PNG, with the findings marked"),
        flag("--test-clip", it.test_clip, "Add the clip range_of_motion to the output").with(in_brief),
    };
}

Options measured_poses(PoseOptions& it) {
    return {
        text("--clip", "NAME", it.clip, "Measure only in this clip of the artist's"),
        number("--poses", it.count, 1, 10'000, "The most poses to take from one clip"),
    };
}

/// Of every command that writes a model for a profile.
template <typename Settings>
Options export_options(Settings& it) {
    return options_of(it.delivery) + options_of(it.files) + options_of(it.run);
}

}  // namespace

Option backend(BackendChoice& member) {
    return backend_choice("--backend", member, "Where to compute").with(host_setting);
}

/// The upper limit is above any machine, and only catches a mistyped number.
Option threads(int& member) {
    return number("--threads", member, 0, 4096, "The most threads to use; 0 is every core").with(host_setting);
}

Option textures(std::vector<std::filesystem::path>& member) {
    const auto add = [&member](Text word) { member.emplace_back(word); };
    return each("--textures", "DIR", add, "Also look for textures in this folder").with(Path::folder);
}

Options options_of(RunOptions& it) {
    const Option device = number("--device", it.device, 0, 1024, "Which GPU to use").with(host_setting);
    return {backend(it.backend), device, threads(it.threads)};
}

Options options_of(FileOptions& it) {
    return {
        textures(it.texture_folders),
        path("--report", Path::written, it.report, "Write a JSON report").with(host_setting),
    };
}

Options options_of(DeliveryOptions& it) {
    Words profiles;
    for (const ProfileChoice& profile : built_in().profiles) profiles.push_back(profile.name);
    return {
        choice("--profile", "NAME", it.profile, profiles, "What the output is for"),
        number("--height", it.height, 1e-4, 1e5, "Scale the model to this height, in metres").with(zero_is_unset),
        flag("--ground", it.ground, "Stand the model upright on the origin"),
        text("--author", "NAME", it.author, "An avatar's author"),
        text("--license", "TERMS", it.license, "An avatar's licence: cc0, cc-by, or the URL of its terms"),
        number("--size", it.print.size, 1, 1e4, "A print's longest side, in mm"),
        text("--pose", "NAME", it.print.pose, "A print's pose: a test pose, or CLIP@SECONDS"),
        number("--base", it.print.base, 0.1, 100, "Stand a print on a plate this thick, in mm").with(zero_is_unset),
        number("--wall", it.print.wall, 0.01, 100, "A print's thinnest wall, in mm"),
        number("--clearance", it.print.clearance, 0.01, 5, "The gap between a print's solids, in mm"),
    };
}

Options options_of(CheckOptions& it) {
    return body_options(it.body) + Options{textures(it.texture_folders)} + options_of(it.run);
}

Options options_of(RigOptions& it) {
    const auto read_brief = [&it](Text file) { apply_brief(file, it); };
    const Options own = {
        // It is first, so that every other option overrides it.
        each("--brief", "FILE", read_brief, "Read options from a .json file").with(Path::file),
        replace_skin(it.replace),
        force(it.force),
        path("--save-skeleton", Path::written, it.save_skeleton, "Also write the skeleton as JSON, to edit and bind"),
        flag("--controls", it.controls, "Add IK targets and poles, as nodes without weights").with(in_brief),
        face_switch("--face", it.face, true, "Add a jaw, and to a figure face shapes; film and avatar do by default"),
        face_switch("--no-face", it.face, false, "Add no face, even in the film and avatar profiles"),
        flag("--no-refine", it.refine, "Do not refine the weights or move joints after the pose tests", false),
    };
    return own + body_options(it.body) + control_options(it.control) + weight_options(it.weights) +
           clip_options(it.motion) + proof_options(it.proof) + export_options(it);
}

Options options_of(BindOptions& it) {
    const Options own = {
        path("--skeleton", Path::file, it.skeleton, "A skinned model or .json skeleton, instead of the input's own"),
        replace_skin(it.replace),
        path("--landmarks", Path::file, it.landmarks, "Move the input's own joints to these places, keeping its clips"),
        flag("--local", it.local, "Change only the skin near moved joints, and rigid parts"),
        list("--only", "JOINT", it.only, "Solve again only near these joints; put it after the input")
            .with(several_words),
        list("--lock", "JOINT", it.locked_joints, "Keep the weights of these joints").with(several_words),
        list("--lock-part", "PART", it.locked_parts, "Keep the weights of these parts").with(several_words),
    };
    return own + weight_options(it.weights) + export_options(it);
}

Options options_of(TestOptions& it) {
    const Option output =
        path("-o,--output", Path::written, it.output, "The model to write, with --repair or --test-clip");
    const Option poses =
        path("--poses-from", Path::file, it.poses_from, "Use the poses of this model, which has the same joints");
    return proof_options(it.proof) + Options{output, poses, influences(it.influences)} + options_of(it.files) +
           options_of(it.run);
}

Options options_of(AnimateOptions& it) {
    return clip_options(it.motion) + export_options(it);
}

Options options_of(PoseFileOptions& it) {
    Options rows = Options{frame_rate(it.frame_rate)} + export_options(it);
    // In a request, "pose" is the command's file.
    std::ranges::find(rows, "--pose", &Option::name)->traits |= terminal_only;
    return rows;
}

Options options_of(ConvertOptions& it) {
    return export_options(it);
}

Options options_of(TransferOptions& it) {
    const Option clips = flag("--no-clips", it.clips, "Do not transfer the clips", false);
    return Options{clips, replace_skin(it.replace), influences(it.influences)} + export_options(it);
}

Options options_of(EvaluateOptions& it) {
    return measured_poses(it.poses) + options_of(it.run);
}

Options options_of(CompareOptions& it) {
    const Options own = {
        each("--method", "NAME[:KEY=N,...]", adding_methods(it.contenders), "A method to run, instead of all of them"),
        each("--weights", "[LABEL=]DIR", adding_folders(it.contenders), "Another tool's weights, a file for each model")
            .with(Path::folder),
        plugin(),
        influences(it.influences),
        number("--repeats", it.repeats, 1, 1000, "Time the best of this many runs"),
        number("--heat-maps", it.heat_maps, 0, 10'000, "The most models to draw heat maps of"),
    };
    return own + measured_poses(it.poses) + options_of(it.run);
}

Options options_of(stage::FitOptions& it) {
    return body_options(it.body) + Options{force(it.force)} + options_of(it.run);
}

Options options_of(stage::WeighOptions& it) {
    return weight_options(it.weights) + options_of(it.run);
}

}  // namespace sinew::options
