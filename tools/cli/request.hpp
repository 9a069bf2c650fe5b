// Jobs as JSON, with the command line's own options:
//
//     {"command": "rig", "input": "a.fbx", "output": "a.glb", "force": true, "leave_out": ["tail"], "param": {"blend":
//     2}}
//
// A key is an option's first long name with underscores. A list repeats the option, an object repeats it as NAME=VALUE,
// and null leaves it out. The reply is {"status": N, "report": {...}}, or {"status": N, "error": {"kind", "file",
// "cause", "remedy"}}, where N is what the program's exit status would be.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sinew/error.hpp"
#include "sinew/options.hpp"
#include "tools/cli/commands.hpp"

namespace sinew::cli {

/// Takes the terminal's place while a request runs.
struct Caller {
    bool many_jobs = false;                            ///< As in `RunOptions`.
    std::function<bool(const Progress&)> on_progress;  ///< Likewise.

    std::string document;                        ///< Set by the job: its report.
    std::vector<std::filesystem::path> sources;  ///< Likewise: `Report::sources`.
    Status status = Status::done;                ///< Likewise.
    std::optional<Error> error;                  ///< Set instead, if the request failed.
};

/// Runs one of `commands` in this process, and prints nothing. Every failure is in the reply. Several may run at
/// once. A request may name any file, so whoever takes requests from strangers must confine its paths.
std::string run_request(std::string_view request, Caller& caller, std::span<const Command> commands = job_commands());

/// Throws the `Error` that the request's options would meet, and runs no job.
void check_request(std::string_view request);

/// The request for a command and its options, each a key and one word of any bytes. A key that the option allows may
/// come many times, and a switch takes "true" or "false". Throws `Error`.
std::string request_from_words(const std::string& command, std::span<const std::pair<std::string, std::string>> words,
                               std::span<const Command> commands);

/// Gives `arguments` the members of a JSON object, as a request would. `name` is for messages. Throws `Error`.
void take_options(const std::string& name, const Arguments& arguments, std::string_view object);

/// The reply for a failure.
std::string error_reply(const Error& error);

/// The kind that a reply names.
ErrorKind error_kind_named(std::string_view word);

/// What a request for this command may hold, with `take` left empty. --plugin, --json and --list are never among them.
/// Throws `Error` if there is no such job.
std::vector<Option> request_options(const std::string& command, std::span<const Command> commands = job_commands());

/// Of the request that this thread is running; null under the command line.
Caller* current_caller();

/// JSON holds only UTF-8, and a file's name may be any bytes. So in a request, U+EF80 to U+EFFF stand for the bytes
/// 0x80 to 0xFF. Each function undoes the other.
std::string text_from_bytes(std::string_view bytes);
std::string bytes_from_text(std::string_view text);

}  // namespace sinew::cli
