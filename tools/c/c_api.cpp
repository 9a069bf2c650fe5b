#include <memory>

#include "sinew/sinew.h"
#include "sinew/version.hpp"
#include "tools/cli/request.hpp"

namespace sinew {
namespace {

/// A result, and what its texts point into.
struct OwnedResult : SinewResult {
    cli::Caller caller;
};

/// For when not even a result can be made.
constexpr SinewResult no_memory{
    SINEW_INTERNAL, "", "there is not enough memory. Free some.", "", "there is not enough memory", "Free some."};

SinewStatus c_status(ErrorKind kind) {
    if (kind == ErrorKind::backend) return SINEW_BACKEND;
    return kind == ErrorKind::cancelled ? SINEW_CANCELLED : static_cast<SinewStatus>(cli::status_of(kind));
}

void run_words(const char* command, const char* const* options, cli::Caller& caller) {
    std::vector<std::pair<std::string, std::string>> words;
    for (; options != nullptr && options[0] != nullptr; options += 2) {
        if (options[1] != nullptr) words.emplace_back(options[0], options[1]);
    }
    try {
        const std::span<const cli::Command> commands = cli::library_commands();
        cli::run_request(cli::request_from_words(command == nullptr ? "" : command, words, commands), caller, commands);
    } catch (const Error& error) {
        caller.error = error;
    }
}

void fill_in(OwnedResult& result) {
    const cli::Caller& caller = result.caller;
    result.report = result.message = result.file = result.cause = result.remedy = "";
    if (!caller.error) {
        result.status = static_cast<SinewStatus>(caller.status);
        if (caller.document != "null") result.report = caller.document.c_str();
        return;
    }
    result.status = c_status(caller.error->kind());
    result.message = caller.error->what();
    result.file = caller.error->file().c_str();
    result.cause = caller.error->cause().c_str();
    result.remedy = caller.error->remedy().c_str();
}

}  // namespace
}  // namespace sinew

const SinewResult* sinew_run(const char* command, const char* const* options, SinewProgress on_progress,
                             void* user) noexcept {
    try {
        auto result = std::make_unique<sinew::OwnedResult>();
        if (on_progress != nullptr) {
            result->caller.on_progress = [on_progress, user](const sinew::Progress& progress) {
                try {
                    return on_progress(progress.stage.c_str(), progress.fraction, user) == 0;
                } catch (...) {
                    return false;  // A caller in C++ may throw, and that cancels.
                }
            };
        }
        sinew::run_words(command, options, result->caller);
        sinew::fill_in(*result);
        return result.release();
    } catch (...) {
        return &sinew::no_memory;
    }
}

void sinew_free(const SinewResult* result) noexcept {
    if (result != &sinew::no_memory) delete static_cast<const sinew::OwnedResult*>(result);
}

const char* sinew_version() noexcept {
    return sinew::version();
}
