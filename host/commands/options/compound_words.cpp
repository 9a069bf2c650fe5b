#include "commands/options/compound_words.hpp"

#include <algorithm>
#include <sstream>

#include "sinew/error.hpp"

namespace sinew::options {
namespace {

/// What stands before and after the character at `place`. If there is none, the second is empty.
std::pair<std::string, std::string> split_at(Text word, std::size_t place) {
    return {word.substr(0, place), place == std::string::npos ? "" : word.substr(place + 1)};
}

Words split_at_commas(Text word) {
    Words items;
    std::istringstream stream(word);
    for (std::string item; std::getline(stream, item, ',');) {
        if (!item.empty()) items.push_back(item);
    }
    return items;
}

double number_of(Text part, Text word, const char* remedy) {
    if (const std::optional<double> value = number_in(part)) return *value;
    throw Error(ErrorKind::bad_input, "", "\"" + word + "\" lacks a number", remedy);
}

}  // namespace

TakeWord adding(std::map<std::string, double>& member) {
    return [&member](Text word) {
        const auto [name, value] = split_at(word, word.find('='));
        member[name] = number_of(value, word, "Write a parameter as NAME=NUMBER, as in blend=1.5.");
    };
}

TakeWord adding(std::vector<RigidPart>& member) {
    return [&member](Text word) {
        const auto [part, joint] = split_at(word, word.rfind('='));
        member.push_back({part, joint});
    };
}

TakeWord adding(Thresholds& member) {
    return [&member](Text word) {
        const char* const remedy = "Write SYMPTOM=WARN:FAIL, as in collapse=0.2:0.5. The word inf means never.";
        const auto [symptom, limits] = split_at(word, word.find('='));
        const auto [warn, fail] = split_at(limits, limits.find(':'));
        member[symptom] = {static_cast<float>(number_of(warn, word, remedy)),
                           static_cast<float>(number_of(fail, word, remedy))};
    };
}

TakeWord adding_methods(std::vector<Contender>& member) {
    return [&member](Text word) {
        const auto [method, parameters] = split_at(word, word.find(':'));
        member.push_back({.method = method});
        std::ranges::for_each(split_at_commas(parameters), adding(member.back().parameters));
    };
}

TakeWord adding_folders(std::vector<Contender>& member) {
    return [&member](Text word) {
        const auto [label, folder] = split_at(word, word.find('='));
        std::error_code ignored;
        const bool unlabelled = label == word || std::filesystem::is_directory(word, ignored);
        member.push_back(unlabelled ? Contender{.weights = word} : Contender{.weights = folder, .label = label});
    };
}

TakeWord adding_clips(Words& member) {
    return [&member](Text word) {
        std::error_code ignored;
        const Words clips = std::filesystem::exists(word, ignored) ? Words{word} : split_at_commas(word);
        member.insert(member.end(), clips.begin(), clips.end());
    };
}

Option choice_list(Text name, Words& member, const Words& choices, Text help) {
    std::string unused;
    Option row = choice(name, "LIST", unused, choices, help);
    row.type = Type::list;
    row.values = member;
    row.take = [&member, check = row.check](Text word) {
        for (const std::string& item : split_at_commas(word)) check(member.emplace_back(item));
    };
    return row;
}

Option backend_choice(Text name, BackendChoice& member, Text help) {
    const Words names = {"auto", "cpu", "cuda"};  // In the order of `BackendChoice`.
    std::string current = names.at(static_cast<std::size_t>(member));
    Option row = choice(name, "auto|cpu|cuda", current, names, help);
    row.take = [&member, names, check = row.check](Text word) {
        check(word);
        member = static_cast<BackendChoice>(std::ranges::find(names, word) - names.begin());
    };
    return row;
}

}  // namespace sinew::options
