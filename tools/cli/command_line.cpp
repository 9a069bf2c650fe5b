// The only file that includes CLI11.
#include <CLI/CLI.hpp>
#include <cstdio>

#include "sinew/error.hpp"
#include "sinew/version.hpp"
#include "tools/cli/arguments.hpp"

namespace sinew::cli {
namespace {

void add_to(CLI::App& parser, const Option& option) {
    if (option.count == Option::Count::flag) {
        parser.add_flag_callback(option.name, [option] { option.take(""); }, option.help);
        return;
    }
    const auto take_each = [option](const CLI::results_t& words) {
        for (const std::string& word : words) {
            if (word.empty()) throw CLI::ValidationError(option.name + " was given an empty value");
            option.take(word);
        }
        return true;
    };
    CLI::Option* added = parser.add_option(option.name, CLI::callback_t(take_each), option.help);
    added->type_name(option.kind)->required(option.required);
    if (option.count == Option::Count::several) added->expected(1, -1)->allow_extra_args();
    if (option.count != Option::Count::one) added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

Action printing(const std::string& text, std::FILE* stream, Status status) {
    return [=] {
        std::fputs(text.c_str(), stream);
        return status;
    };
}

}  // namespace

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
        CLI::App& parser = *app.add_subcommand(command.name, command.summary)->footer("");
        if (first != command.name) continue;
        Arguments arguments;
        action = command.declare(arguments);
        for (const Option& option : arguments.options) add_to(parser, option);
    }
    if (argc < 2) return printing(app.help(), stderr, Status::bad_input);

    const std::string remedy = "Run \"sinew " + (action ? first + " " : "") + "--help\" to see what it takes.";
    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
        return printing(app.help(), stdout, Status::done);
    } catch (const CLI::CallForVersion&) {
        return printing(app.version() + "\n", stdout, Status::done);
    } catch (const Error& error) {
        throw error.remedy().empty() ? Error(error.kind(), "", error.cause(), remedy) : error;
    } catch (const CLI::ParseError& error) {
        if (action) throw Error(ErrorKind::bad_input, "", error.what(), remedy);
    }
    if (!action) throw Error(ErrorKind::bad_input, "", "\"" + first + "\" is not a command", remedy);
    return action;
}

}  // namespace sinew::cli
