#include <memory>

#include "sinew/sinew.h"
#include "sinew/version.hpp"
#include "tools/common/request.hpp"

namespace sinew {
namespace {

/// A result, and what its texts point into.
struct OwnedResult : SinewResult {
    std::string document;
    std::optional<Error> error;

    SinewResult& view() { return *this; }
};

/// For when not even a result can be made.
constexpr SinewResult no_memory{
    SINEW_INTERNAL, "", "there is not enough memory. Free some.", "", "there is not enough memory", "Free some."};

SinewStatus c_status(ErrorKind kind) {
    if (kind == ErrorKind::backend) return SINEW_BACKEND;
    return kind == ErrorKind::cancelled ? SINEW_CANCELLED : static_cast<SinewStatus>(tools::status_of(kind));
}

void run_words(const char* command, const char* const* given, const options::Caller& caller, OwnedResult& result) try {
    std::vector<std::pair<std::string, std::string>> words;
    for (; given != nullptr && given[0] != nullptr; given += 2) {
        if (given[1] != nullptr) words.emplace_back(given[0], given[1]);
    }
    constexpr tools::Scope scope = tools::Scope::all_commands;
    const std::string request = tools::request_from_words(command == nullptr ? "" : command, words, scope);
    const options::Result done = tools::run_request(request, caller, scope);
    result.document = tools::json_of(done);
    result.view() = {static_cast<SinewStatus>(tools::status_of(done)), result.document.c_str(), "", "", "", ""};
} catch (const Error& error) {
    const Error& kept = result.error.emplace(error);
    result.view() = {c_status(kept.kind()), "", kept.what(), kept.file().c_str(), kept.cause().c_str(),
                     kept.remedy().c_str()};
}

}  // namespace
}  // namespace sinew

const SinewResult* sinew_run(const char* command, const char* const* options, SinewProgress on_progress,
                             void* user) noexcept {
    try {
        auto result = std::make_unique<sinew::OwnedResult>();
        const auto tell = [on_progress, user](const sinew::Progress& progress) {
            try {
                return on_progress == nullptr || on_progress(progress.stage.c_str(), progress.fraction, user) == 0;
            } catch (...) {
                return false;  // A caller in C++ may throw, and that cancels.
            }
        };
        sinew::run_words(command, options, {.on_progress = tell}, *result);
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
