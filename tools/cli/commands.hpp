// Each command has a file of its own, and a line in a table: in commands.cpp if the library does it, else in main.cpp.
#pragma once

#include "sinew/error.hpp"
#include "tools/cli/arguments.hpp"

namespace sinew::cli {

/// The commands that work on one model and answer with one document. A JSON request can name any of them.
std::span<const Command> job_commands();

/// Those, and the commands that measure. The C and Python APIs can run any of them.
std::span<const Command> library_commands();

Status status_of(ErrorKind kind);

Action check_command(Arguments& arguments);
Action rig_command(Arguments& arguments);
Action bind_command(Arguments& arguments);
Action test_command(Arguments& arguments);
Action animate_command(Arguments& arguments);
Action pose_command(Arguments& arguments);
Action convert_command(Arguments& arguments);
Action devices_command(Arguments& arguments);
Action transfer_command(Arguments& arguments);
Action eval_command(Arguments& arguments);
Action compare_command(Arguments& arguments);
Action weights_command(Arguments& arguments);

}  // namespace sinew::cli
