// The program's commands: the library's, and three of its own.
#pragma once

#include "tools/common/request.hpp"

namespace sinew::cli {

using options::Options;
using tools::counted;
using tools::print_line;
using tools::print_list;
using tools::Status;

/// Does a command's work, once its options have their words.
using Action = std::function<Status()>;

/// Each fills in its options, which point into the action.
Action batch_command(Options& rows);
Action serve_command(Options& rows);
Action view_command(Options& rows);

/// The options that `batch` and `serve` share.
Options worker_limits(int& threads, int& megabytes);

/// The action that the command line asks for, which may be to print the help. Throws `Error` on bad usage.
Action parse(int argc, const char* const* argv);

/// A summary on stderr, for people.
void print_result(const options::Result& result, const std::filesystem::path& output);

}  // namespace sinew::cli
