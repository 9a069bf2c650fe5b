// Each command has a file of its own, and a line in the table in main.cpp.
#pragma once

#include "arguments.hpp"

namespace sinew::cli {

Action check_command(Arguments& arguments);
Action rig_command(Arguments& arguments);
Action bind_command(Arguments& arguments);
Action test_command(Arguments& arguments);
Action animate_command(Arguments& arguments);
Action pose_command(Arguments& arguments);
Action devices_command(Arguments& arguments);
Action transfer_command(Arguments& arguments);
Action eval_command(Arguments& arguments);
Action compare_command(Arguments& arguments);
Action weights_command(Arguments& arguments);

}  // namespace sinew::cli
