#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <sstream>

#include "sinew/error.hpp"
#include "sinew/version.hpp"

namespace sinew::cli {
namespace {

CLI::Option* add_text(CLI::App& command, const std::string& name, const std::string& help,
                      const std::function<void(const std::string&)>& take) {
    const auto take_each = [name, take](const CLI::results_t& words) {
        for (const std::string& word : words) {
            if (word.empty()) throw CLI::ValidationError(name + " was given an empty value");
            take(word);
        }
        return true;
    };
    return command.add_option(name, CLI::callback_t(take_each), help);
}

template <typename Number>
void add_number(CLI::App& command, const std::string& name, Number& target, Number least, Number most,
                const std::string& help) {
    add_text(command, name, help, [=, &target](const std::string& word) {
        const char* const end = word.data() + word.size();
        const auto [stop, failure] = std::from_chars(word.data(), end, target);
        if (failure == std::errc() && stop == end && target >= least && target <= most) return;
        std::ostringstream cause;
        cause << name << " takes a " << (std::is_integral_v<Number> ? "whole " : "") << "number from " << least
              << " to " << most << ", not \"" << word << '"';
        throw CLI::ValidationError(cause.str());
    })->type_name("N");
}

Action printing(const std::string& text, std::FILE* stream, Status status) {
    return [=] {
        std::fputs(text.c_str(), stream);
        return status;
    };
}

}  // namespace

void Arguments::required_file(const std::string& name, std::filesystem::path& target, const std::string& help) {
    add_text(command_, name, help, [&target](const std::string& word) { target = word; })
        ->type_name("FILE")
        ->required();
}

void Arguments::file(const std::string& name, std::filesystem::path& target, const std::string& help) {
    add_text(command_, name, help, [&target](const std::string& word) { target = word; })->type_name("FILE");
}

void Arguments::folders(const std::string& name, std::vector<std::filesystem::path>& target, const std::string& help) {
    each(name, "DIR", [&target](const std::string& word) { target.emplace_back(word); }, help);
}

void Arguments::text(const std::string& name, std::string& target, const std::string& help) {
    add_text(command_, name, help, [&target](const std::string& word) { target = word; })->type_name("NAME");
}

void Arguments::each(const std::string& name, const std::string& kind,
                     const std::function<void(const std::string&)>& take, const std::string& help) {
    add_text(command_, name, help, take)->type_name(kind)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void Arguments::words(const std::string& name, const std::string& kind, std::vector<std::string>& target,
                      const std::string& help) {
    add_text(command_, name, help, [&target](const std::string& word) { target.push_back(word); })
        ->type_name(kind)
        ->expected(1, -1)
        ->allow_extra_args()
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void Arguments::flag(const std::string& name, bool& target, const std::string& help) {
    command_.add_flag_callback(name, [&target] { target = true; }, help);
}

void Arguments::number(const std::string& name, int& target, int least, int most, const std::string& help) {
    add_number(command_, name, target, least, most, help);
}

void Arguments::number(const std::string& name, double& target, double least, double most, const std::string& help) {
    add_number(command_, name, target, least, most, help);
}

void Arguments::choice(const std::string& name, const std::vector<std::string>& words,
                       const std::function<void(std::size_t)>& chosen, const std::string& help) {
    std::string list;
    for (const std::string& word : words) list += (list.empty() ? "" : "|") + word;
    add_text(command_, name, help, [=](const std::string& word) {
        const auto found = std::ranges::find(words, word);
        if (found == words.end()) throw CLI::ValidationError(name + " takes " + list + ", not \"" + word + "\"");
        chosen(found - words.begin());
    })->type_name(list);
}

Action parse(std::span<const Command> commands, int argc, const char* const* argv) {
    CLI::App app("A rigging engine: a skeleton and skin weights for any mesh.", "sinew");
    app.set_version_flag("--version", std::string("sinew ") + version());
    app.require_subcommand(1);
    app.footer("Run \"sinew SUBCOMMAND --help\" for its options.");
    app.get_formatter()->column_width(34);

    // Only the command that was named declares its arguments, so start-up does not grow with the number of commands.
    const std::string first = argc > 1 ? argv[1] : "";
    Action action;
    for (const Command& command : commands) {
        Arguments arguments(*app.add_subcommand(command.name, command.summary)->footer(""));
        if (first == command.name) action = command.declare(arguments);
    }
    if (argc < 2) return printing(app.help(), stderr, Status::bad_input);

    const std::string remedy = "Run \"sinew " + (action ? first + " " : "") + "--help\" to see what it takes.";
    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
        return printing(app.help(), stdout, Status::done);
    } catch (const CLI::CallForVersion&) {
        return printing(app.version() + "\n", stdout, Status::done);
    } catch (const CLI::ParseError& error) {
        if (action) throw Error(ErrorKind::bad_input, "", error.what(), remedy);
    }
    if (!action) throw Error(ErrorKind::bad_input, "", "\"" + first + "\" is not a command", remedy);
    return action;
}

}  // namespace sinew::cli
