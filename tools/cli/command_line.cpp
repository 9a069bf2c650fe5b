// The only file that includes CLI11.
#include "tools/cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <cstdio>

#include "io/refusal.hpp"
#include "tools/cli/heap.hpp"
#include "tools/cli/progress_bar.hpp"

namespace sinew::cli {
namespace {

Action library_command(const options::Command& command, Options& rows) {
    const auto call = std::make_shared<options::Invocation>(command);
    rows = call->options;
    const bool fills_volume = command.name == std::string_view("rig") || command.name == std::string_view("bind");
    const auto one_thread = std::make_shared<bool>();
    for (options::Option& row : rows) {
        if (row.key() != "threads") continue;
        row.take = [one_thread, take = row.take](const std::string& word) {
            take(word);
            *one_thread = word == "1";
        };
    }
    return [=] {
        if (fills_volume) prepare_heap_for(call->input, !*one_thread);
        const options::Result result = call->run({.on_progress = ProgressBar().callback()});
        const bool has_summary = std::holds_alternative<Report>(result) || std::holds_alternative<Comparison>(result);
        if (has_summary || !call->json) print_result(result, call->output);
        if (call->json) std::fputs(tools::json_of(result).c_str(), stdout);
        return tools::status_of(result);
    };
}

void add_to(CLI::App& parser, const options::Option& option) {
    if (option.type == options::Type::flag) {
        parser.add_flag_callback(option.name, [option] { option.take("true"); }, option.help);
        return;
    }
    const auto take_each = [option](const CLI::results_t& words) {
        for (const std::string& word : words) {
            if (word.empty()) throw CLI::ValidationError(option.name + " was given an empty value");
            option.take(word);
        }
        return true;
    };
    CLI::Option* added = parser.add_option(option.name, CLI::callback_t(take_each), option.description());
    added->type_name(option.form)->required(option.has(options::required));
    if (option.has(options::several_words)) added->expected(1, -1)->allow_extra_args();
    if (option.repeats()) added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

Action printing(const std::string& text, std::FILE* stream, Status status) {
    return [=] {
        std::fputs(text.c_str(), stream);
        return status;
    };
}

}  // namespace

Action parse(int argc, const char* const* argv) {
    CLI::App app("A rigging engine: a skeleton and skin weights for any mesh.", "sinew");
    app.set_version_flag("--version", std::string("sinew ") + version());
    app.require_subcommand(1);
    app.footer("Run \"sinew SUBCOMMAND --help\" for its options.");
    app.get_formatter()->column_width(34);

    // Only the command that was named declares its options, so start-up does not grow with the number of commands.
    const std::string first = argc > 1 ? argv[1] : "";
    Action action;
    const auto add_command = [&](const char* name, const char* summary,
                                 const std::function<Action(Options&)>& declare) {
        CLI::App& parser = *app.add_subcommand(name, summary)->footer("");
        Options rows;
        if (first == name) action = declare(rows);
        for (const options::Option& option : rows) add_to(parser, option);
    };
    for (const options::Command& command : options::commands()) {
        add_command(command.name, command.summary, [&](Options& rows) { return library_command(command, rows); });
    }
    add_command("batch", "Rig or test a whole folder, on every core", batch_command);
    add_command("serve", "Offer the commands over HTTP", serve_command);
    add_command("view", "Review and fix a rig in the browser", view_command);
    if (argc < 2) return printing(app.help(), stderr, Status::bad_input);

    const std::string remedy = "Run \"sinew " + (action ? first + " " : "") + "--help\" to see what it takes.";
    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
        return printing(app.help(), stdout, Status::done);
    } catch (const CLI::CallForVersion&) {
        return printing(app.version() + "\n", stdout, Status::done);
    } catch (const CLI::ParseError& error) {
        if (action) refuse_input("", error.what(), remedy);
    }
    if (!action) refuse_input("", "\"" + first + "\" is not a command", remedy);
    return action;
}

}  // namespace sinew::cli
