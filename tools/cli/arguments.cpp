#include "tools/cli/arguments.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "sinew/error.hpp"

namespace sinew::cli {
namespace {

template <typename Number>
Option number_option(const std::string& name, Number& target, Number least, Number most, const std::string& help) {
    const auto take = [=, &target](const std::string& word) {
        const char* const end = word.data() + word.size();
        const auto [stop, failure] = std::from_chars(word.data(), end, target);
        if (failure == std::errc() && stop == end && target >= least && target <= most) return;
        std::ostringstream cause;
        cause << name << " takes a " << (std::is_integral_v<Number> ? "whole " : "") << "number from " << least
              << " to " << most << ", not \"" << word << '"';
        throw Error(ErrorKind::bad_input, "", cause.str(), "");
    };
    return {name, "N", help, take};
}

}  // namespace

std::string Option::key() const {
    std::string word = name.substr(name.find("--") == std::string::npos ? 0 : name.find("--") + 2);
    word.erase(std::min(word.find(','), word.size()));
    std::ranges::replace(word, '-', '_');
    return word;
}

void Arguments::required_file(const std::string& name, std::filesystem::path& target, const std::string& help) {
    file(name, target, help);
    options.back().required = true;
}

void Arguments::file(const std::string& name, std::filesystem::path& target, const std::string& help) {
    options.push_back({name, "FILE", help, [&target](const std::string& word) { target = word; }});
}

void Arguments::folders(const std::string& name, std::vector<std::filesystem::path>& target, const std::string& help) {
    each(name, "DIR", [&target](const std::string& word) { target.emplace_back(word); }, help);
}

void Arguments::text(const std::string& name, std::string& target, const std::string& help) {
    options.push_back({name, "NAME", help, [&target](const std::string& word) { target = word; }});
}

void Arguments::each(const std::string& name, const std::string& kind,
                     const std::function<void(const std::string&)>& take, const std::string& help) {
    options.push_back({name, kind, help, take, Option::Count::repeated});
}

void Arguments::words(const std::string& name, const std::string& kind, std::vector<std::string>& target,
                      const std::string& help) {
    const auto take = [&target](const std::string& word) { target.push_back(word); };
    options.push_back({name, kind, help, take, Option::Count::several});
}

void Arguments::flag(const std::string& name, bool& target, const std::string& help) {
    options.push_back({name, "", help, [&target](const std::string&) { target = true; }, Option::Count::flag});
}

void Arguments::number(const std::string& name, int& target, int least, int most, const std::string& help) {
    options.push_back(number_option(name, target, least, most, help));
}

void Arguments::number(const std::string& name, double& target, double least, double most, const std::string& help) {
    options.push_back(number_option(name, target, least, most, help));
}

void Arguments::choice(const std::string& name, const std::vector<std::string>& words,
                       const std::function<void(std::size_t)>& chosen, const std::string& help) {
    std::string list;
    for (const std::string& word : words) list += (list.empty() ? "" : "|") + word;
    const auto take = [=](const std::string& word) {
        const auto found = std::ranges::find(words, word);
        if (found == words.end())
            throw Error(ErrorKind::bad_input, "", name + " takes " + list + ", not \"" + word + "\"", "");
        chosen(found - words.begin());
    };
    options.push_back({name, list, help, take});
}

}  // namespace sinew::cli
