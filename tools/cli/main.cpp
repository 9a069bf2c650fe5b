#include <array>
#include <exception>

#include "commands.hpp"
#include "heap.hpp"
#include "job_runner.hpp"
#include "terminal.hpp"

namespace sinew::cli {
namespace {

constexpr std::array commands = {
    Command{"check", "Say whether a model can be rigged, as what, and what stands in the way", check_command},
    Command{"rig", "Find a skeleton and skin weights for a model", rig_command},
    Command{"bind", "Find skin weights for a skeleton that exists already", bind_command},
    Command{"test", "Pose a rig, say what is wrong with it, and mend it", test_command},
    Command{"animate", "Make clips for a rig, or retarget clips to it", animate_command},
    Command{"pose", "Pose a rig by angles and IK targets", pose_command},
    Command{"devices", "List the CPU and the GPUs, and say why any cannot be used", devices_command},
    Command{"transfer", "Carry a skeleton, weights and clips to another mesh", transfer_command},
    Command{"eval", "Measure a rig against an artist's", eval_command},
    Command{"compare", "Measure weighting methods over a folder of artists' rigs", compare_command},
    Command{"weights", "Export a model's weights as .npy or CSV", weights_command},
};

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

Status run(int argc, const char* const* argv) {
    try {
        return parse(commands, argc, argv)();
    } catch (const Error& error) {
        print_error(error);
        pass_on_interrupt();
        return status_of(error.kind());
    } catch (const std::exception& error) {
        print_error(Error(ErrorKind::internal, "", error.what(), "This is a fault in sinew; please report it."));
        return Status::our_fault;
    }
}

}  // namespace
}  // namespace sinew::cli

int main(int argc, char** argv) {
    sinew::cli::tune_heap();
    return static_cast<int>(sinew::cli::run(argc, argv));
}
