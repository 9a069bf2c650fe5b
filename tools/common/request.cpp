#include "tools/common/request.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "io/refusal.hpp"

namespace sinew::tools {
namespace {

using Json = nlohmann::json;
using options::Option;

const options::Command& command_named(const std::string& name, Scope scope) {
    std::vector<std::string> names;
    for (const options::Command& command : options::commands()) {
        if (scope == Scope::jobs && !command.is_job) continue;
        if (name == command.name) return command;
        names.emplace_back(command.name);
    }
    refuse_input("", "\"" + name + "\" is not a job",
                 fmt::format("Set \"command\" to one of {}.", fmt::join(names, ", ")));
}

bool is_terminal_only(const Option& option) {
    return option.has(options::terminal_only);
}

std::unique_ptr<options::Invocation> invocation_of(std::string_view text, Scope scope) {
    Json request = Json::parse(text, nullptr, false);
    if (!request.is_object() || !request["command"].is_string()) {
        refuse_input("", "the request is not a JSON object with a \"command\"",
                     R"(Write it as in {"command": "check", "input": "model.glb"}.)");
    }
    const auto name = request["command"].get<std::string>();
    auto invocation = std::make_unique<options::Invocation>(command_named(name, scope));
    request.erase("command");
    take_options(name, invocation->options, request);
    return invocation;
}

}  // namespace

Status status_of(ErrorKind kind) {
    if (kind == ErrorKind::bad_input || kind == ErrorKind::backend) return Status::bad_input;
    return kind == ErrorKind::nothing_to_rig ? Status::nothing_to_rig : Status::our_fault;
}

Status status_of(const options::Result& result) {
    bool failed = false;
    if (const auto* checkup = std::get_if<Checkup>(&result)) {
        if (checkup->plan == "none") return Status::nothing_to_rig;
    } else if (const auto* report = std::get_if<Report>(&result)) {
        failed = report->command == "test" && report->diagnosis && report->diagnosis->verdict == Verdict::fail;
    } else if (const auto* comparison = std::get_if<Comparison>(&result)) {
        failed = std::ranges::any_of(comparison->trials, [](const Trial& trial) { return !trial.failure.empty(); });
    }
    return failed ? Status::failures_found : Status::done;
}

std::string json_of(const options::Result& result) {
    const auto document = [](const auto& value) -> std::string {
        if constexpr (requires { sinew::to_json(value); }) return sinew::to_json(value);
        return "";
    };
    return std::visit(document, result);
}

options::Result run_request(std::string_view request, const options::Caller& caller, Scope scope) try {
    return invocation_of(request, scope)->run(caller);
} catch (const Error&) {
    throw;
} catch (const std::exception& error) {
    throw Error(ErrorKind::internal, "", error.what(), "This is a fault in sinew; please report it.");
}

void check_request(std::string_view request) {
    invocation_of(request, Scope::jobs);
}

options::Options request_options(const std::string& command, Scope scope) {
    options::Options rows = options::Invocation(command_named(command, scope)).options;
    std::erase_if(rows, is_terminal_only);
    for (Option& row : rows) row.take = nullptr;
    return rows;
}

std::string request_from_words(const std::string& command, std::span<const std::pair<std::string, std::string>> words,
                               Scope scope) {
    const options::Options rows = request_options(command, scope);
    Json request = {{"command", command}};
    for (const auto& [key, word] : words) {
        const auto row = std::ranges::find(rows, key, &Option::key);
        Json& value = request[text_from_bytes(key)];
        if (row != rows.end() && row->repeats()) {
            value.push_back(text_from_bytes(word));
        } else if (!value.is_null()) {
            refuse_input("", "\"" + key + "\" is given twice", "Give it once.");
        } else if (row != rows.end() && row->type == options::Type::flag && (word == "true" || word == "false")) {
            value = word == "true";
        } else {
            value = text_from_bytes(word);
        }
    }
    return request.dump();
}

const Option& option_named(const std::string& command, const options::Options& rows, const std::string& key) {
    if (const auto found = std::ranges::find(rows, key, &Option::key); found != rows.end()) return *found;
    refuse_input("", command + " has no option \"" + key + "\"",
                 fmt::format("It takes {}.", fmt::join(rows | std::views::transform(&Option::key), ", ")));
}

void take_options(const std::string& name, options::Options rows, const Json& object) {
    std::erase_if(rows, is_terminal_only);
    for (const auto& member : object.items()) option_named(name, rows, member.key());
    for (const Option& row : rows) {
        const auto value = object.find(row.key());
        // A flag that is false was not given, and so does not undo a brief.
        if (value == object.end() || value->is_null() || (row.type == options::Type::flag && *value == false)) {
            if (row.has(options::required))
                refuse_input("", name + " needs \"" + row.key() + "\"", "Add it to the request.");
            continue;
        }
        for (const std::string& word : row.words_in(*value)) {
            if (word.empty() || word.find('\0') != std::string::npos) {
                refuse_input("", "\"" + row.key() + "\" is empty, or holds a null character",
                             "Correct it, or leave it out.");
            }
            row.take(bytes_from_text(word));
        }
    }
}

std::string error_reply(const Error& error) {
    Json reply;
    reply["status"] = static_cast<int>(status_of(error.kind()));
    reply["error"]["kind"] = error_words.at(static_cast<std::size_t>(error.kind()));
    reply["error"]["file"] = text_from_bytes(error.file());
    reply["error"]["cause"] = text_from_bytes(error.cause());
    reply["error"]["remedy"] = text_from_bytes(error.remedy());
    return reply.dump();
}

ErrorKind error_kind_named(std::string_view word) {
    const auto found = std::ranges::find(error_words, word);
    return found == error_words.end() ? ErrorKind::internal : static_cast<ErrorKind>(found - error_words.begin());
}

}  // namespace sinew::tools
