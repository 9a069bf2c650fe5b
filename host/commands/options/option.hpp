// One row of the option table. libsinew.so exports this folder to the programs in tools/, but it is no public API.
#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "sinew/export.hpp"

namespace sinew::options {

/// A list may be given many times. So may pairs, whose words are NAME=VALUE.
enum class Type { flag, integer, number, text, list, pairs };

/// What the job does with a word that is a path. It reads all but the last.
enum class Path { none, file, folder, name_or_json, name_or_path, written };

enum Trait : unsigned {
    required = 1,
    in_brief = 2,
    terminal_only = 4,   ///< It prints, or runs native code, so no request may give it.
    host_setting = 8,    ///< The service chooses it for its clients.
    several_words = 16,  ///< On the command line, it takes every word up to the next option.
    zero_is_unset = 32,  ///< The member holds 0 unless the option is given.
};

using TakeWord = std::function<void(const std::string&)>;

struct Option {
    std::string name;  ///< As in "-o,--output". Without dashes it is positional.
    std::string form;  ///< How the help shows its word, as in "PART[=JOINT]".
    std::string help;
    TakeWord take;  ///< Checks one word, and stores it in the member. A flag takes "true" or "false". Throws `Error`.
    Type type = Type::text;
    Path path = Path::none;
    unsigned traits = 0;
    double least = 0, most = 0;
    std::vector<std::string> choices;
    TakeWord check;                   ///< Of a number or a choice: throws `Error` for a word that it cannot be.
    std::vector<std::string> values;  ///< Of the same: what the member held when the row was made.

    [[nodiscard]] bool has(Trait trait) const { return (traits & trait) != 0; }
    [[nodiscard]] bool repeats() const { return type == Type::list || type == Type::pairs; }
    [[nodiscard]] SINEW_API Option with(unsigned more_traits) const;
    [[nodiscard]] SINEW_API Option with(Path use) const;

    /// Its name in JSON, C and Python, such as "max_joints".
    [[nodiscard]] SINEW_API std::string key() const;
    /// The help, with the range or the choices, and the default.
    [[nodiscard]] SINEW_API std::string description() const;
    /// The words that a JSON value stands for: a list repeats the option, and an object repeats it as NAME=VALUE.
    [[nodiscard]] SINEW_API std::vector<std::string> words_in(const nlohmann::json& value) const;
};

/// Options take effect in this order, whatever the order in which they are given.
using Options = std::vector<Option>;

SINEW_API Options operator+(Options first, const Options& second);

// Each binds a row to its `member`, which must outlive the row.
using Text = const std::string&;
using Words = std::vector<std::string>;
SINEW_API Option flag(Text name, bool& member, Text help, bool when_given = true);
SINEW_API Option number(Text name, int& member, int least, int most, Text help);
SINEW_API Option number(Text name, double& member, double least, double most, Text help);
Option number(Text name, std::optional<int>& member, int least, int most, Text help);
SINEW_API Option text(Text name, Text form, std::string& member, Text help);
SINEW_API Option path(Text name, Path use, std::filesystem::path& member, Text help);
Option list(Text name, Text form, Words& member, Text help);
/// A list, or pairs if `form` has an equals sign, whose words `take` parses.
Option each(Text name, Text form, TakeWord take, Text help);
/// Words for which `also_valid` is true are accepted too.
SINEW_API Option choice(Text name, Text form, std::string& member, const Words& choices, Text help,
                        bool (*also_valid)(Text) = nullptr);

/// The number that the whole of `word` spells.
std::optional<double> number_in(Text word);

}  // namespace sinew::options
