#include "tools/cli/commands.hpp"

#include <array>

namespace sinew::cli {

std::span<const Command> job_commands() {
    static constexpr std::array jobs = {
        Command{"check", "Say whether a model can be rigged, as what, and what stands in the way", check_command},
        Command{"rig", "Find a skeleton and skin weights for a model", rig_command},
        Command{"bind", "Find skin weights for a skeleton that exists already", bind_command},
        Command{"test", "Pose a rig, say what is wrong with it, and mend it", test_command},
        Command{"animate", "Make clips for a rig, or retarget clips to it", animate_command},
        Command{"pose", "Pose a rig by angles and IK targets", pose_command},
        Command{"convert", "Write a model and its rig in another format, or for a target", convert_command},
        Command{"transfer", "Carry a skeleton, weights and clips to another mesh", transfer_command},
    };
    return jobs;
}

std::span<const Command> library_commands() {
    static const std::vector<Command> all = [] {
        std::vector<Command> commands(job_commands().begin(), job_commands().end());
        commands.insert(commands.end(),
                        {{"devices", "List the CPU and the GPUs, and say why any cannot be used", devices_command},
                         {"eval", "Measure a rig against an artist's", eval_command},
                         {"compare", "Measure weighting methods over a folder of artists' rigs", compare_command},
                         {"weights", "Export a model's weights as .npy or CSV", weights_command}});
        return commands;
    }();
    return all;
}

Status status_of(ErrorKind kind) {
    switch (kind) {
        case ErrorKind::bad_input:
        case ErrorKind::backend:
            return Status::bad_input;
        case ErrorKind::nothing_to_rig:
            return Status::nothing_to_rig;
        case ErrorKind::internal:
        case ErrorKind::cancelled:
            break;
    }
    return Status::our_fault;
}

}  // namespace sinew::cli
