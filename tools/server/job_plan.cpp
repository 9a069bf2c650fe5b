#include "tools/server/job_plan.hpp"

#include <algorithm>

#include "io/refusal.hpp"
#include "sinew/choices.hpp"
#include "tools/common/request.hpp"

namespace sinew::server {
namespace {

using options::Option;
using options::Path;
using options::Type;

options::Options offered_options(const std::string& command) {
    options::Options rows = tools::request_options(command);
    std::erase_if(rows, [](const Option& row) { return row.has(options::host_setting); });
    return rows;
}

bool offers(const options::Options& rows, const std::string& key) {
    return std::ranges::count(rows, key, &Option::key) > 0;
}

bool starts_with_version(const std::string& word) {
    return is_version_id(word.substr(0, word.find('/')));
}

class Planner {
public:
    Planner(JobPlan& plan, const std::string& result, Store& store) : plan_(plan), result_(result), store_(store) {}

    Json confined(const Option& option, const Json& value) {
        if (option.path == Path::none) return value;
        if (!option.repeats() || !value.is_array()) return confined_word(option, value);
        Json words = Json::array();
        for (const Json& word : value) words.push_back(confined_word(option, word));
        return words;
    }

private:
    std::string confined_word(const Option& option, const Json& value) {
        const std::string key = '"' + option.key() + '"';
        if (!value.is_string()) refuse_input("", key + " cannot take this " + value.type_name(), "Give it a text.");
        const auto& word = value.get_ref<const std::string&>();
        if (option.path == Path::written) {
            if (is_plain_name(tools::bytes_from_text(word))) return result_ + "/" + word;
            refuse_input("", key + " is not a plain file name", "Give it a name with no folder, such as knight.glb.");
        }
        if (starts_with_version(word)) return stored_path(option, word);
        // A dot or a slash would make it a path, and so would a version's id after a comma.
        const bool plain = word.find_first_of("./\\") == std::string::npos && word.find(",v_") == std::string::npos;
        if ((option.path == Path::name_or_json || option.path == Path::name_or_path) && plain) return word;
        refuse_input("", key + " names no uploaded file",
                     "Upload it to /v1/uploads, and give the id from there, or that and /NAME for a file in a ZIP.");
    }

    std::string stored_path(const Option& option, const std::string& word) {
        const std::string id = word.substr(0, word.find('/'));
        const Json version = store_.version(id);
        if (version.is_null()) {
            throw Problem(422, "no_such_file", "there is no version " + id, "It may have expired. Upload it again.");
        }
        plan_.needs.insert(id);
        const bool takes_folders = option.path == Path::folder || option.path == Path::name_or_path;
        if (word == id && option.path != Path::folder && !version["main"].is_null()) {
            return id + "/" + version["main"].get<std::string>();
        }
        const std::string folder = word.ends_with('/') ? word : word + "/";
        for (const Json& file : version["files"]) {
            const std::string path = id + "/" + file["name"].get<std::string>();
            if ((path == word && option.path != Path::folder) || (takes_folders && path.starts_with(folder)))
                return word;
        }
        throw Problem(422, "no_such_file",
                      word == id
                          ? "the version " + id + " has several files, and no main one"
                          : "there is no " + std::string(option.path == Path::folder ? "folder " : "file ") + word,
                      "Name one that /v1/versions/" + id + " lists, as in " + id + "/NAME.");
    }

    JobPlan& plan_;
    const std::string& result_;
    Store& store_;
};

bool writes_a_model(const Json& request, const options::Options& rows) {
    if (request["command"] != "test") return offers(rows, "output");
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

Json option_schema(const Option& option) {
    Json schema;
    Json& types = schema["type"];
    types = Json::array({option.type == Type::flag ? "boolean" : "string", "null"});
    if (option.type == Type::pairs) types.push_back("object");
    if (option.repeats()) {
        types.push_back("array");
        schema["items"]["type"] = "string";
    } else if (option.least < option.most) {
        types.push_back(option.type == Type::integer ? "integer" : "number");
        schema["minimum"] = option.least;
        schema["maximum"] = option.most;
    }
    std::string note = option.path == Path::none ? "" : " A file is named as VERSION or VERSION/NAME.";
    if (option.path == Path::written) note = " A plain name, in the job's result.";
    schema["description"] = option.description() + "." + note;
    return schema;
}

}  // namespace

JobPlan plan_job(const Json& request, const std::string& result, Store& store) {
    if (!request.is_object() || !request.value("command", Json()).is_string()) {
        refuse_input("", "the request is not a JSON object with a \"command\"",
                     R"(Write it as in {"command": "rig", "input": "VERSION"}.)");
    }
    const std::string command = request["command"];
    const options::Options rows = offered_options(command);
    JobPlan plan;
    Planner planner(plan, result, store);
    for (auto member = request.begin(); member != request.end(); ++member) {
        if (member.key() == "command") {
            plan.request["command"] = command;
        } else if (const Option& option = tools::option_named(command, rows, member.key()); !member->is_null()) {
            plan.request[member.key()] = planner.confined(option, *member);
        }
    }
    const fs::path model = plan.request.value(model_key(command), "");
    if (!model.empty()) plan.parent = *model.begin();
    if (!plan.request.contains("output") && writes_a_model(plan.request, rows)) {
        plan.request["output"] = result + "/" + model.stem().string() + default_extension(plan.request);
    }
    plan.output = fs::path(plan.request.value("output", "")).filename();

    // Taking a brief parses it, which only a worker may do.
    Json checked = plan.request;
    checked.erase("brief");
    tools::check_request(dumped(checked));
    return plan;
}

Json request_in_query(const std::string& command, const std::multimap<std::string, std::string>& query) {
    const options::Options rows = offered_options(command);
    std::vector<std::pair<std::string, std::string>> words;
    for (const auto& [key, word] : query) {
        const bool bare_switch = tools::option_named(command, rows, key).type == Type::flag && word.empty();
        words.emplace_back(key, bare_switch ? "true" : word);
    }
    return Json::parse(tools::request_from_words(command, words));
}

std::string model_key(const std::string& command) {
    return offers(offered_options(command), "input") ? "input" : "rigged";
}

Json request_schema(const options::Command& command) {
    Json schema;
    schema["description"] = command.summary + std::string(".");
    schema["type"] = "object";
    schema["additionalProperties"] = false;
    schema["required"].push_back("command");
    schema["properties"]["command"]["const"] = command.name;
    for (const Option& option : offered_options(command.name)) {
        schema["properties"][option.key()] = option_schema(option);
        if (option.has(options::required) && option.path != Path::written) schema["required"].push_back(option.key());
    }
    return schema;
}

}  // namespace sinew::server
