// Commands as JSON, for C, Python, the farm and the service:
//
//     {"command": "rig", "input": "a.fbx", "output": "a.glb", "force": true, "leave_out": ["tail"]}
//
// Keys and values are those of the option table, and null leaves an option out.
#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "commands/options/commands.hpp"
#include "tools/common/text.hpp"

namespace sinew::tools {

/// The program's exit status.
enum class Status { done = 0, our_fault = 1, bad_input = 2, nothing_to_rig = 3, failures_found = 4 };

Status status_of(ErrorKind kind);
Status status_of(const options::Result& result);

/// What --report or --json gives. Empty for a result that has no such document.
std::string json_of(const options::Result& result);

/// Which commands a request may name.
enum class Scope { jobs, all_commands };

/// Runs a request in this process. Several may run at once. It may name any file, so whoever takes requests from
/// strangers must confine their paths. Throws nothing but `Error`.
options::Result run_request(std::string_view request, const options::Caller& caller, Scope scope = Scope::jobs);

/// Throws the `Error` that a job's options would meet, and runs nothing.
void check_request(std::string_view request);

/// What a request for this command may hold, with `take` left empty. Throws `Error` if there is no such command.
options::Options request_options(const std::string& command, Scope scope = Scope::jobs);

/// The request for pairs of a key and one word of any bytes. A flag takes "true" or "false". Throws `Error`.
std::string request_from_words(const std::string& command, std::span<const std::pair<std::string, std::string>> words,
                               Scope scope = Scope::jobs);

/// Throws `Error` if there is none.
const options::Option& option_named(const std::string& command, const options::Options& rows, const std::string& key);
/// Gives `rows` the members of a JSON object. `name` is for messages. Throws `Error`.
void take_options(const std::string& name, options::Options rows, const nlohmann::json& object);

/// In the order of `ErrorKind`.
inline constexpr std::array error_words{"internal", "bad_input", "nothing_to_rig", "backend", "cancelled"};
/// {"status": N, "error": {"kind", "file", "cause", "remedy"}}
std::string error_reply(const Error& error);
ErrorKind error_kind_named(std::string_view word);

}  // namespace sinew::tools
