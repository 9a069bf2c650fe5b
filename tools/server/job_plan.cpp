#include "tools/server/job_plan.hpp"

#include <algorithm>

#include "sinew/choices.hpp"
#include "tools/cli/request.hpp"

namespace sinew::server {
namespace {

using Count = cli::Option::Count;

enum class Use { plain, reads, word_or_file, writes, withheld };

/// An option that takes a path and is not listed here is withheld, since nobody has said whether it writes there.
Use use_of(const cli::Option& option) {
    const auto among = [key = option.key()](std::initializer_list<std::string_view> keys) {
        return std::ranges::find(keys, key) != keys.end();
    };
    const bool path = option.kind.find("FILE") != std::string::npos || option.kind.find("DIR") != std::string::npos;
    if (among({"backend", "device", "threads"})) return Use::withheld;
    if (among({"names", "clip"})) return Use::word_or_file;
    if (!path) return Use::plain;
    if (among({"output", "save_skeleton", "preview"})) return Use::writes;
    if (among({"input", "rigged", "pose", "brief", "skeleton", "landmarks", "map", "textures"})) return Use::reads;
    return Use::withheld;
}

struct OfferedOption : cli::Option {
    Use use = Use::plain;
};
using OfferedOptions = std::map<std::string, OfferedOption>;

const OfferedOptions& offered_options(const std::string& command) {
    static std::mutex mutex;
    static std::map<std::string, OfferedOptions> known;
    const std::scoped_lock lock(mutex);
    if (const auto found = known.find(command); found != known.end()) return found->second;
    OfferedOptions options;
    for (const cli::Option& option : cli::request_options(command)) {
        // Of two with one key, the first counts: `pose` takes a file, and also has a print's --pose.
        if (const Use use = use_of(option); use != Use::withheld) options.insert({option.key(), {option, use}});
    }
    return known[command] = options;
}

[[noreturn]] void refuse_option(const std::string& cause, const std::string& remedy) {
    throw Problem(422, "bad_input", cause, remedy);
}

const OfferedOption& option_named(const std::string& command, const std::string& key) {
    const OfferedOptions& options = offered_options(command);
    if (const auto found = options.find(key); found != options.end()) return found->second;
    std::string keys;
    for (const auto& [name, option] : options) keys += (keys.empty() ? "" : ", ") + name;
    refuse_option(command + " has no option \"" + key + "\"", "It takes " + keys + ".");
}

bool starts_with_version(const std::string& word) {
    return is_version_id(word.substr(0, word.find('/')));
}

class Planner {
public:
    Planner(JobPlan& plan, const std::string& result, Store& store) : plan_(plan), result_(result), store_(store) {}

    Json confined(const OfferedOption& option, const Json& value) {
        if (option.use == Use::plain) return value;
        if (option.count == Count::one || !value.is_array()) return confined_word(option, value);
        Json words = Json::array();
        for (const Json& word : value) words.push_back(confined_word(option, word));
        return words;
    }

private:
    std::string confined_word(const OfferedOption& option, const Json& value) {
        const std::string key = '"' + option.key() + '"';
        if (!value.is_string()) refuse_option(key + " cannot take this " + value.type_name(), "Give it a text.");
        const auto& word = value.get_ref<const std::string&>();
        if (option.use == Use::writes) {
            if (is_plain_name(cli::bytes_from_text(word))) return result_ + "/" + word;
            refuse_option(key + " is not a plain file name", "Give it a name with no folder, such as knight.glb.");
        }
        if (starts_with_version(word)) return stored_path(option, word);
        // A dot or a slash would make it a path, and so would a version's id after a comma.
        const bool plain = word.find_first_of("./\\") == std::string::npos && word.find(",v_") == std::string::npos;
        if (option.use == Use::word_or_file && plain) return word;
        refuse_option(key + " names no uploaded file",
                      "Upload it to /v1/uploads, and give the id from there, or that and /NAME for a file in a ZIP.");
    }

    std::string stored_path(const OfferedOption& option, const std::string& word) {
        const std::string id = word.substr(0, word.find('/'));
        const Json version = store_.version(id);
        if (version.is_null()) {
            throw Problem(422, "no_such_file", "there is no version " + id, "It may have expired. Upload it again.");
        }
        plan_.needs.insert(id);
        const bool takes_folders = option.kind == "DIR" || option.key() == "clip";
        if (word == id && option.kind != "DIR" && !version["main"].is_null()) {
            return id + "/" + version["main"].get<std::string>();
        }
        const std::string folder = word.ends_with('/') ? word : word + "/";
        for (const Json& file : version["files"]) {
            const std::string path = id + "/" + file["name"].get<std::string>();
            if ((path == word && option.kind != "DIR") || (takes_folders && path.starts_with(folder))) return word;
        }
        throw Problem(422, "no_such_file",
                      word == id ? "the version " + id + " has several files, and no main one"
                                 : "there is no " + std::string(option.kind == "DIR" ? "folder " : "file ") + word,
                      "Name one that /v1/versions/" + id + " lists, as in " + id + "/NAME.");
    }

    JobPlan& plan_;
    const std::string& result_;
    Store& store_;
};

bool writes_a_model(const Json& request, const OfferedOptions& options) {
    if (request["command"] != "test") return options.contains("output");
    return !request.value("repair", Json()).empty() || request.value("test_clip", Json()) == true;
}

/// GLB, unless the profile cannot be carried in that.
std::string default_extension(const Json& request) {
    if (!request.contains("profile")) return ".glb";
    for (const ProfileChoice& profile : choices().profiles) {
        if (request["profile"] == profile.name && std::ranges::count(profile.formats, ".glb") == 0) {
            return profile.formats.front();
        }
    }
    return ".glb";
}

Json option_schema(const OfferedOption& option) {
    Json schema;
    const auto typed = [](std::initializer_list<const char*> types) {
        return Json(std::vector<Json>(types.begin(), types.end()));
    };
    if (option.count == Count::flag) {
        schema["type"] = typed({"boolean", "null"});
    } else if (option.count != Count::one) {
        const bool pairs = option.kind.find('=') != std::string::npos;
        schema["type"] = pairs ? typed({"array", "string", "object", "null"}) : typed({"array", "string", "null"});
        schema["items"]["type"] = "string";
    } else {
        const bool numeric = option.kind == "N" || option.kind.starts_with("0|");
        schema["type"] = numeric ? typed({"number", "string", "null"}) : typed({"string", "null"});
    }
    std::string note;
    if (option.use == Use::reads || option.use == Use::word_or_file)
        note = " A file is named as VERSION or VERSION/NAME.";
    if (option.use == Use::writes) note = " A plain name, in the job's result.";
    schema["description"] = option.help + "." + note;
    return schema;
}

}  // namespace

JobPlan plan_job(const Json& request, const std::string& result, Store& store) {
    if (!request.is_object() || !request.value("command", Json()).is_string()) {
        refuse_option("the request is not a JSON object with a \"command\"",
                      R"(Write it as in {"command": "rig", "input": "VERSION"}.)");
    }
    const std::string command = request["command"];
    const OfferedOptions& options = offered_options(command);
    JobPlan plan;
    Planner planner(plan, result, store);
    for (auto member = request.begin(); member != request.end(); ++member) {
        if (member.key() == "command") {
            plan.request["command"] = command;
        } else if (const OfferedOption& option = option_named(command, member.key()); !member->is_null()) {
            plan.request[member.key()] = planner.confined(option, *member);
        }
    }
    const fs::path model = plan.request.value(model_key(command), "");
    if (!model.empty()) plan.parent = *model.begin();
    if (!plan.request.contains("output") && writes_a_model(plan.request, options)) {
        plan.request["output"] = result + "/" + model.stem().string() + default_extension(plan.request);
    }
    plan.output = fs::path(plan.request.value("output", "")).filename();

    // Taking a brief parses it, which only a worker may do.
    Json checked = plan.request;
    checked.erase("brief");
    cli::check_request(dumped(checked));
    return plan;
}

Json request_in_query(const std::string& command, const std::multimap<std::string, std::string>& query) {
    std::vector<std::pair<std::string, std::string>> words;
    for (const auto& [key, word] : query) {
        const bool bare_switch = option_named(command, key).count == Count::flag && word.empty();
        words.emplace_back(key, bare_switch ? "true" : word);
    }
    return Json::parse(cli::request_from_words(command, words, cli::job_commands()));
}

std::string model_key(const std::string& command) {
    return offered_options(command).contains("input") ? "input" : "rigged";
}

Json request_schema(const cli::Command& command) {
    Json schema;
    schema["description"] = command.summary + std::string(".");
    schema["type"] = "object";
    schema["additionalProperties"] = false;
    schema["required"].push_back("command");
    schema["properties"]["command"]["const"] = command.name;
    for (const auto& [key, option] : offered_options(command.name)) {
        schema["properties"][key] = option_schema(option);
        if (option.required && option.use != Use::writes) schema["required"].push_back(key);
    }
    return schema;
}

}  // namespace sinew::server
