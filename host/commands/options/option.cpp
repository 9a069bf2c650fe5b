#include "commands/options/option.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/json/json_text.hpp"
#include "sinew/error.hpp"

namespace sinew::options {
namespace {

[[noreturn]] void refuse_word(Text name, Text word, Text remedy) {
    throw Error(ErrorKind::bad_input, "", fmt::format("{} cannot be \"{}\"", name, word), remedy);
}

template <typename Number, typename Member>
Option number_row(Text name, Member& member, double least, double most, Text help) {
    constexpr bool whole = std::is_integral_v<Number>;
    const auto parse = [=](Text word) {
        const double value = number_in(word).value_or(NAN);
        if (value >= least && value <= most && (!whole || value == std::floor(value)))
            return static_cast<Number>(value);
        refuse_word(name, word, fmt::format("Give a {}number from {} to {}.", whole ? "whole " : "", least, most));
    };
    Option row{name, "N", help, [parse, &member](Text word) { member = parse(word); }};
    row.type = whole ? Type::integer : Type::number;
    row.least = least;
    row.most = most;
    row.check = parse;
    if (const std::optional<Number> value = member) row.values = {fmt::to_string(*value)};
    return row;
}

}  // namespace

Option Option::with(unsigned more_traits) const {
    Option row = *this;
    row.traits |= more_traits;
    if (row.has(zero_is_unset)) std::erase(row.values, "0");
    return row;
}

Option Option::with(Path use) const {
    Option row = *this;
    row.path = use;
    return row;
}

std::string Option::key() const {
    std::string word = name.substr(name.starts_with('-') ? name.find("--") + 2 : 0);
    word.erase(std::min(word.find(','), word.size()));
    std::ranges::replace(word, '-', '_');
    return word;
}

std::string Option::description() const {
    Words notes;
    if (least < most) notes.push_back(fmt::format("{} to {}", least, most));
    if (!choices.empty() && form.find('|') == std::string::npos)
        notes.push_back(fmt::to_string(fmt::join(choices, ", ")));
    if (!values.empty()) notes.push_back("default: " + values.front());
    if (repeats()) notes.emplace_back("may be repeated");
    return notes.empty() ? help : fmt::format("{} ({})", help, fmt::join(notes, "; "));
}

Words Option::words_in(const nlohmann::json& value) const {
    const auto refusal = [this](Text cause, Text remedy) {
        return Error(ErrorKind::bad_input, "", fmt::format("\"{}\" {}", key(), cause), remedy);
    };
    if (type == Type::flag) {
        if (!value.is_boolean()) throw refusal("is a switch", "Give it true or false.");
        return {value.dump()};
    }
    const auto word_of = [&](const nlohmann::json& item) {
        if (item.is_number()) return item.dump();
        if (item.is_string()) return item.get<std::string>();
        throw refusal(fmt::format("cannot take this {}", item.type_name()), "Give it a text or a number.");
    };
    if (!repeats() || !value.is_structured()) return {word_of(value)};
    Words words;
    for (const auto& item : value.items()) {
        words.push_back((value.is_object() ? item.key() + "=" : "") + word_of(item.value()));
    }
    return words;
}

Options operator+(Options first, const Options& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Option flag(Text name, bool& member, Text help, bool when_given) {
    return {name, "", help, [&member, when_given](Text word) { member = (word == "true") == when_given; }, Type::flag};
}

Option number(Text name, int& member, int least, int most, Text help) {
    return number_row<int>(name, member, least, most, help);
}

Option number(Text name, double& member, double least, double most, Text help) {
    return number_row<double>(name, member, least, most, help);
}

Option number(Text name, std::optional<int>& member, int least, int most, Text help) {
    return number_row<int>(name, member, least, most, help);
}

Option text(Text name, Text form, std::string& member, Text help) {
    Option row{name, form, help, [&member](Text word) { member = word; }};
    if (!member.empty()) row.values = {member};
    return row;
}

Option path(Text name, Path use, std::filesystem::path& member, Text help) {
    return {name, use == Path::folder ? "DIR" : "FILE", help, [&member](Text word) { member = word; }, Type::text, use};
}

Option list(Text name, Text form, Words& member, Text help) {
    return each(name, form, [&member](Text word) { member.push_back(word); }, help);
}

Option each(Text name, Text form, TakeWord take, Text help) {
    return {name, form, help, std::move(take), form.find('=') == std::string::npos ? Type::list : Type::pairs};
}

Option choice(Text name, Text form, std::string& member, const Words& choices, Text help, bool (*also_valid)(Text)) {
    Option row = text(name, form, member, help);
    row.choices = choices;
    row.check = [=](Text word) {
        if (std::ranges::count(choices, word) > 0 || (also_valid != nullptr && also_valid(word))) return;
        refuse_word(name, word, suggestion(word, choices));
    };
    row.take = [&member, check = row.check](Text word) {
        if (!word.empty()) check(word);
        member = word;
    };
    return row;
}

std::optional<double> number_in(Text word) {
    double value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    return error == std::errc() && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

}  // namespace sinew::options
