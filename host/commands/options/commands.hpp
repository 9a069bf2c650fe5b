// The library's commands by name, with their arguments and options.
#pragma once

#include <span>
#include <variant>

#include "commands/options/table.hpp"

namespace sinew::options {

/// The words are those of `animate --list`, and the path is the table that `weights` wrote.
using Result = std::variant<Report, Checkup, Evaluation, Comparison, Devices, Words, std::filesystem::path>;

/// What the program around a job decides, as in `RunOptions`.
struct Caller {
    bool many_jobs = false;
    std::function<bool(const Progress&)> on_progress;
    CardLink* shared_card = nullptr;
};

struct Invocation;

struct Command {
    const char* name;
    const char* summary;
    void (*declare)(Invocation&);
    bool is_job = true;  ///< It works on one model, so the service and the farm's workers offer it.
};

/// One use of a command: give words to its `options`, which point into it, and then `run` it.
struct Invocation {
    explicit Invocation(const Command& command) { command.declare(*this); }
    Invocation(const Invocation&) = delete;
    Invocation& operator=(const Invocation&) = delete;

    Options options;
    std::function<Result(const Caller&)> run;
    std::filesystem::path input, second_input, output;
    bool json = false, list = false;
};

SINEW_API std::span<const Command> commands();

}  // namespace sinew::options
