#include "tools/cli/request.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "tools/cli/terminal.hpp"

namespace sinew::cli {
namespace {

using Json = nlohmann::json;

thread_local Caller* thread_caller = nullptr;

[[noreturn]] void refuse_request(const std::string& cause, const std::string& remedy) {
    throw Error(ErrorKind::bad_input, "", cause, remedy);
}

Action declare_job(const std::string& name, Arguments& arguments, std::span<const Command> commands) {
    std::string names;
    for (const Command& command : commands) {
        names += (names.empty() ? "" : ", ") + std::string(command.name);
        if (name != command.name) continue;
        Action action = command.declare(arguments);
        // One runs native code, and the others print.
        std::erase_if(arguments.options, [](const Option& it) {
            return it.key() == "plugin" || it.key() == "json" || it.key() == "list";
        });
        // The file of `pose` has the key that --pose would.
        if (name == "pose") std::erase_if(arguments.options, [](const Option& it) { return it.name == "--pose"; });
        return action;
    }
    refuse_request("\"" + name + "\" is not a job", "Set \"command\" to one of " + names + ".");
}

std::string word_of(const Option& option, const Json& value) {
    if (value.is_number()) return value.dump();
    if (value.is_string()) return bytes_from_text(value.get_ref<const std::string&>());
    refuse_request("\"" + option.key() + "\" cannot take this " + value.type_name(), "Give it a text or a number.");
}

void apply_value(const Option& option, const Json& value) {
    if (option.count == Option::Count::flag) {
        if (!value.is_boolean()) refuse_request("\"" + option.key() + "\" is a switch", "Give it true or false.");
        if (value.get<bool>()) option.take("");
        return;
    }
    const auto take = [&](const std::string& word) {
        if (word.empty() || word.find('\0') != std::string::npos) {
            refuse_request("\"" + option.key() + "\" is empty, or holds a null character",
                           "Correct it, or leave it out.");
        }
        try {
            option.take(word);
        } catch (const Error& error) {
            if (!error.remedy().empty()) throw;
            refuse_request(error.cause(), "Correct \"" + option.key() + "\".");
        }
    };
    if (option.count == Option::Count::one || !value.is_structured()) return take(word_of(option, value));
    for (auto item = value.begin(); item != value.end(); ++item) {
        take((value.is_object() ? item.key() + "=" : "") + word_of(option, *item));
    }
}

void apply_members(const std::string& name, const Arguments& arguments, const Json& request) {
    for (auto member = request.begin(); member != request.end(); ++member) {
        if (std::ranges::count(arguments.options, member.key(), &Option::key) > 0) continue;
        std::string keys;
        for (const Option& option : arguments.options) keys += (keys.empty() ? "" : ", ") + option.key();
        refuse_request(name + " has no option \"" + member.key() + "\"", "It takes " + keys + ".");
    }
    for (const Option& option : arguments.options) {
        if (const auto value = request.find(option.key()); value != request.end() && !value->is_null()) {
            apply_value(option, *value);
        } else if (option.required) {
            refuse_request(name + " needs \"" + option.key() + "\"", "Add it to the request.");
        }
    }
}

Action action_of(std::string_view text, std::span<const Command> commands) {
    Json request = Json::parse(text, nullptr, false);
    if (!request.is_object() || !request.contains("command") || !request["command"].is_string()) {
        refuse_request("the request is not a JSON object with a \"command\"",
                       R"(Write it as in {"command": "check", "input": "model.glb"}.)");
    }
    const auto name = request["command"].get<std::string>();
    Arguments arguments;
    Action action = declare_job(name, arguments, commands);
    request.erase("command");
    apply_members(name, arguments, request);
    return action;
}

/// In the order of `ErrorKind`.
constexpr std::array error_words{"internal", "bad_input", "nothing_to_rig", "backend", "cancelled"};

bool starts_with_stand_in(std::string_view text) {
    return text.size() >= 3 && (text.starts_with("\xEE\xBE") || text.starts_with("\xEE\xBF"));
}

}  // namespace

std::string run_request(std::string_view request, Caller& caller, std::span<const Command> commands) {
    struct Turn {
        Caller* before;
        ~Turn() { thread_caller = before; }
    } const turn{std::exchange(thread_caller, &caller)};
    try {
        caller.document = "null";
        caller.sources.clear();
        caller.error.reset();
        caller.status = action_of(request, commands)();
        return R"({"status":)" + std::to_string(static_cast<int>(caller.status)) + R"(,"report":)" + caller.document +
               "}";
    } catch (const Error& error) {
        caller.error = error;
    } catch (const std::exception& error) {
        caller.error.emplace(ErrorKind::internal, "", error.what(), "This is a fault in sinew; please report it.");
    }
    return error_reply(*caller.error);
}

void check_request(std::string_view request) {
    action_of(request, job_commands());
}

std::string request_from_words(const std::string& command, std::span<const std::pair<std::string, std::string>> words,
                               std::span<const Command> commands) {
    const std::vector<Option> options = request_options(command, commands);
    Json request = {{"command", command}};
    for (const auto& [key, word] : words) {
        const auto option = std::ranges::find(options, key, &Option::key);
        const Option::Count count = option == options.end() ? Option::Count::one : option->count;
        Json& value = request[text_from_bytes(key)];
        if (count == Option::Count::repeated || count == Option::Count::several) {
            value.push_back(text_from_bytes(word));
        } else if (!value.is_null()) {
            refuse_request("\"" + key + "\" is given twice", "Give it once.");
        } else if (count == Option::Count::flag && (word == "true" || word == "false")) {
            value = word == "true";
        } else {
            value = text_from_bytes(word);
        }
    }
    return request.dump();
}

void take_options(const std::string& name, const Arguments& arguments, std::string_view object) {
    const Json members = Json::parse(object, nullptr, false);
    if (!members.is_object()) refuse_request("the options of " + name + " are not a JSON object", "Correct them.");
    apply_members(name, arguments, members);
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

std::vector<Option> request_options(const std::string& command, std::span<const Command> commands) {
    Arguments arguments;
    declare_job(command, arguments, commands);
    for (Option& option : arguments.options) option.take = nullptr;
    return arguments.options;
}

Caller* current_caller() {
    return thread_caller;
}

std::string text_from_bytes(std::string_view bytes) {
    std::string text;
    while (!bytes.empty()) {
        const auto byte = static_cast<unsigned char>(bytes[0]);
        const std::size_t length = byte < 0x80 ? 1 : (starts_with_stand_in(bytes) ? 0 : printable_length(bytes));
        text += bytes.substr(0, length);
        if (length == 0) text += {'\xEE', static_cast<char>(0xBC | byte >> 6), static_cast<char>(0x80 | (byte & 0x3F))};
        bytes.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return text;
}

std::string bytes_from_text(std::string_view text) {
    std::string bytes;
    while (!text.empty()) {
        const bool stands_in = starts_with_stand_in(text);
        bytes += stands_in ? static_cast<char>((text[1] & 3) << 6 | (text[2] & 0x3F)) : text[0];
        text.remove_prefix(stands_in ? 3 : 1);
    }
    return bytes;
}

}  // namespace sinew::cli
