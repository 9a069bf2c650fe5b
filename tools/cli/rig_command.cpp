#include <memory>

#include "sinew/rig.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/job_runner.hpp"
#include "tools/cli/proof_terminal.hpp"

namespace sinew::cli {
namespace {

void declare_control(Arguments& arguments, ControlOptions& options) {
    const auto added_to = [](std::vector<std::string>& list) {
        return [&list](const std::string& word) { list.push_back(word); };
    };
    arguments.text("--names", options.names, "mixamo, unreal, unity, vrm, godot, or a .json map of your own");
    arguments.file("--skeleton", options.skeleton, "Fit this skinned model's or .json file's skeleton to the mesh");
    arguments.file("--landmarks", options.landmarks, "Pin the joints in this file, and fit the rest around them");
    arguments.number("--max-joints", options.max_joints, 1, 65'535, "The most joints to make");
    arguments.each("--leave-out", "LIMB", added_to(options.leave_out),
                   "Give no joints to a limb, such as tail, arm_l or fingers; may be repeated");
    arguments.each("--chain", "PART[=JOINTS]", added_to(options.chains),
                   "Give a cape, coat, braid or cable a chain; may be repeated");
    arguments.text("--rest-pose", options.rest_pose, "t or a: move a biped to that pose, and bind it there");
    arguments.flag("--separate", options.separate, "Cut limbs free where they have grown onto the body");
}

}  // namespace

Action rig_command(Arguments& arguments) {
    struct Rigging : Request<RigOptions> {
        bool unrefined = false;
    };
    const auto request = std::make_shared<Rigging>();
    RigOptions& options = request->options;
    declare_models(arguments, request->models);
    // Arguments take effect in the order in which they are declared, so any other overrides the brief.
    arguments.each(
        "--brief", "FILE", [&options](const std::string& file) { apply_brief(file, options); },
        "Take these choices from a file; may be repeated");
    arguments.flag("--replace", options.replace, "Discard a skin that the input already has");
    arguments.flag("--force", options.force, "Rig it even if it does not look like a creature");
    arguments.file("--save-skeleton", options.save_skeleton, "Also write the skeleton as JSON, for bind --skeleton");
    declare_options(arguments, options.body);
    declare_control(arguments, options.control);
    declare_options(arguments, options.weights);
    arguments.flag("--controls", options.controls, "Add IK targets and poles, as nodes that carry no weight");
    declare_options(arguments, options.motion);
    declare_options(arguments, options.delivery);
    declare_options(arguments, options.proof);
    arguments.flag("--no-refine", request->unrefined, "Leave the weights as they were solved, whatever the tests find");
    declare_options(arguments, options.files);
    declare_options(arguments, options.run);
    return [request] {
        request->options.refine = !request->unrefined;
        return run_job(request->options.run,
                       [&] { return sinew::rig(request->models.input, request->models.output, request->options); });
    };
}

}  // namespace sinew::cli
