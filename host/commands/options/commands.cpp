#include "commands/options/commands.hpp"

#include <memory>

namespace sinew::options {
namespace {

/// `work` takes the `files`, and then its settings.
template <typename Settings, typename Work, typename... Files>
void declare(Invocation& it, const Options& arguments, Work work, const Files&... files) {
    const auto settings = std::make_shared<Settings>();
    it.options = arguments + options_of(*settings);
    it.run = [settings, work, &files...](const Caller& caller) -> Result {
        settings->run.many_jobs = caller.many_jobs;
        settings->run.on_progress = caller.on_progress;
        settings->run.shared_card = caller.shared_card;
        return work(files..., *settings);
    };
}

Option needed_file(Text name, std::filesystem::path& member, Text help) {
    return path(name, Path::file, member, help).with(required);
}

Option model(std::filesystem::path& member) {
    return needed_file("input", member, "The model: glTF, GLB, VRM, FBX, OBJ, STL, PLY, DAE or 3MF");
}

Option rigged(Invocation& it, Text help = "A skinned model, from any tool") {
    return needed_file("rigged", it.input, help);
}

Option output(Invocation& it, unsigned traits = required,
              Text help = "The model to write; its extension picks the format, such as .glb or .fbx") {
    return path("-o,--output", Path::written, it.output, help).with(traits);
}

Option json_flag(Invocation& it) {
    return flag("--json", it.json, "Print the result as JSON on stdout").with(terminal_only);
}

void declare_check(Invocation& it) {
    declare<CheckOptions>(it, {model(it.input), json_flag(it)}, check, it.input);
}

void declare_rig(Invocation& it) {
    declare<RigOptions>(it, {model(it.input), output(it)}, rig, it.input, it.output);
}

void declare_bind(Invocation& it) {
    declare<BindOptions>(it, {model(it.input), output(it)}, sinew::bind, it.input, it.output);
}

void declare_test(Invocation& it) {
    declare<TestOptions>(it, {rigged(it), json_flag(it)}, test_rig, it.input);
}

void declare_animate(Invocation& it) {
    const Option listing = flag("--list", it.list, "Print the clips that can be generated, and write nothing");
    declare<AnimateOptions>(it, {rigged(it), output(it, 0), listing.with(terminal_only)}, [&it](auto& set) {
        return it.list ? Result(list_clips(it.input)) : Result(animate(it.input, it.output, set));
    });
}

void declare_pose(Invocation& it) {
    const Option file = needed_file("pose", it.second_input, "A .json file of joint angles and IK targets");
    declare<PoseFileOptions>(it, {rigged(it), file, output(it)}, pose, it.input, it.second_input, it.output);
}

void declare_convert(Invocation& it) {
    declare<ConvertOptions>(it, {model(it.input), output(it)}, convert, it.input, it.output);
}

void declare_transfer(Invocation& it) {
    declare<TransferOptions>(it, {rigged(it, "The skinned model to transfer from"), model(it.second_input), output(it)},
                             transfer, it.input, it.second_input, it.output);
}

void declare_devices(Invocation& it) {
    it.options = {json_flag(it)};
    it.run = [](const Caller&) { return find_devices(); };
}

void declare_eval(Invocation& it) {
    const Option artist = needed_file("--against", it.second_input, "The artist's rig of the same model");
    declare<EvaluateOptions>(it, {rigged(it, "A skinned model, or a rig in RigNet's format"), artist, json_flag(it)},
                             evaluate, it.input, it.second_input);
}

void declare_compare(Invocation& it) {
    it.output = "comparison";
    const Option folder = path("folder", Path::folder, it.input, "Artists' rigs: skinned models, or RigNet's format");
    const Option results = output(it, 0, "The folder for the CSV, JSON and HTML (default: comparison)");
    declare<CompareOptions>(it, {folder.with(required), results, json_flag(it)}, compare, it.input, it.output);
}

void declare_weights(Invocation& it) {
    it.options = {rigged(it, "A skinned model, or a rig in RigNet's format"),
                  output(it, required, "The table of vertices by joints to write: .npy or .csv")};
    it.run = [&it](const Caller&) {
        export_weights(it.input, it.output);
        return it.output;
    };
}

constexpr Command all_commands[] = {
    {"check", "Say whether a model can be rigged, as what, and what is wrong with its mesh", declare_check},
    {"rig", "Find a skeleton and skin weights for a model", declare_rig},
    {"bind", "Find skin weights for an existing skeleton", declare_bind},
    {"test", "Pose a rig, report how it deforms, and repair it", declare_test},
    {"animate", "Generate clips for a rig, or retarget clips to it", declare_animate},
    {"pose", "Pose a rig by joint angles and IK targets", declare_pose},
    {"convert", "Write a model and its rig in another format, or for a profile", declare_convert},
    {"transfer", "Transfer a skeleton, weights and clips to another mesh", declare_transfer},
    {"devices", "List the CPU and the GPUs, and say why any cannot be used", declare_devices, false},
    {"eval", "Measure a rig against an artist's", declare_eval, false},
    {"compare", "Measure weighting methods over a folder of artists' rigs", declare_compare, false},
    {"weights", "Export a model's weights as .npy or CSV", declare_weights, false},
};

}  // namespace

std::span<const Command> commands() {
    return all_commands;
}

}  // namespace sinew::options
