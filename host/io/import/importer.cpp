#include "io/import/importer.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>

#include "io/encodings.hpp"
#include "io/io_limits.hpp"
#include "io/posix.hpp"
#include "io/refusal.hpp"
#include "sinew/error.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

constexpr const char* importer_name = "sinew-import";

[[noreturn]] void fail_importer(const std::string& cause) {
    throw Error(ErrorKind::internal, "", fmt::format("its format needs the program {}, which {}", importer_name, cause),
                "Install sinew again, or convert the model to GLB.");
}

/// Beside the library; or, when the library is linked into a program, beside that or one folder up.
fs::path importer_program() {
    std::error_code error;
    std::vector<fs::path> homes;
    if (Dl_info library{}; ::dladdr(importer_name, &library) != 0 && library.dli_fname) {
        const fs::path file = library.dli_fname;
        if (file.has_parent_path()) homes.push_back(fs::canonical(file, error).parent_path());
    }
    homes.push_back(fs::read_symlink("/proc/self/exe", error).parent_path());
    for (const fs::path& home : homes) {
        for (const char* folder : {".", ".."}) {
            fs::path program = home / folder / importer_name;
            if (!home.empty() && ::access(program.c_str(), X_OK) == 0) return program;
        }
    }
    fail_importer("is not beside the sinew library");
}

struct ImporterExit {
    std::string notes;
    int status = 0;
    bool timed_out = false;
};

/// Gathers the notes until the importer ends. Its own limit is on processor time; this one catches it waiting.
ImporterExit await_importer(pid_t process, int notes, ImportLimits limits) {
    using Clock = std::chrono::steady_clock;
    constexpr int wall_clock_factor = 10;  // Seconds of waiting for each second of work: the machine may be busy.
    constexpr std::size_t most_notes = std::size_t{64} << 20;
    const auto deadline =
        Clock::now() + std::chrono::seconds(wall_clock_factor * limit::conversion_factor * limits.seconds);
    ImporterExit outcome;
    while (!(outcome.timed_out = Clock::now() > deadline || outcome.notes.size() > most_notes)) {
        pollfd watched{.fd = notes, .events = POLLIN};
        if (::poll(&watched, 1, 1000) > 0 && !read_more(notes, outcome.notes)) break;
    }
    if (outcome.timed_out) ::kill(process, SIGKILL);
    while (::waitpid(process, &outcome.status, 0) < 0 && errno == EINTR) continue;
    return outcome;
}

[[noreturn]] void refuse_abnormal_exit(const ImporterExit& outcome, ImportLimits limits) {
    constexpr int not_loaded = 127;  // The dynamic loader's exit status.
    if (outcome.timed_out || (WIFSIGNALED(outcome.status) && WTERMSIG(outcome.status) == SIGXCPU)) {
        refuse_model(fmt::format("reading it took more than {} s, which is the limit for its size", limits.seconds),
                     "It is damaged or too complex. Simplify it, and export it again, as GLB if you can.");
    }
    if (WIFEXITED(outcome.status) && WEXITSTATUS(outcome.status) == not_loaded) fail_importer("lacks a library");
    refuse_model("the reader for its format failed on it",
                 "It is damaged or too complex. Simplify it, and export it again, as GLB if you can.");
}

}  // namespace

ImportLimits import_limits(std::size_t file_size) {
    return {.seconds = std::max(limit::import_seconds, limit::import_seconds_per_mebibyte * (file_size >> 20)),
            .bytes = std::max(limit::import_bytes, limit::import_bytes_per_byte * file_size)};
}

namespace {

/// `input` is what the program finds in its first file.
Imported run_importer(std::string_view format, ImportLimits limits, std::vector<std::string> arguments,
                      std::string_view input) {
    arguments.insert(arguments.begin(), {importer_program(), std::string(format), std::to_string(limits.seconds),
                                         std::to_string(limits.bytes)});
    const auto require = [](bool done) {
        if (!done) fail_importer(fmt::format("could not be started ({})", system_message()));
    };
    const Descriptor model(::memfd_create(importer_name, MFD_CLOEXEC));
    std::array<int, 2> ends{};
    require(model.number() >= 0 && ::pipe2(ends.data(), O_CLOEXEC) == 0);
    const Descriptor notes(ends[0]);
    Descriptor their_notes(ends[1]);
    if (!write_all(model.number(), input)) throw std::bad_alloc();
    const pid_t process = spawn(std::move(arguments), {model.number(), their_notes.number()});
    require(process != 0);
    their_notes = {};
    const ImporterExit outcome = await_importer(process, notes.number(), limits);

    Imported imported;
    std::string cause;
    for (std::size_t at = 0, end = 0; (end = outcome.notes.find('\0', at + 1)) != std::string::npos; at = end + 1) {
        const std::string text = outcome.notes.substr(at + 1, end - at - 1);
        const char kind = outcome.notes[at];
        if (kind == import_call::warning) imported.warnings.push_back(text);
        if (kind == import_call::source) imported.sources.emplace_back(text);
        if (kind == import_call::cause) cause = text;
        if (kind == import_call::remedy) refuse_model(cause, text);
        if (kind != import_call::done) continue;
        imported.glb = read_descriptor(model.number(), "", limit::data_bytes);
        return imported;
    }
    refuse_abnormal_exit(outcome, limits);
}

/// Empty if the image cannot be decoded.
Bytes converted_image(std::string_view form, std::vector<std::string> arguments, const Bytes& image) {
    // The cost follows the pixels, of which a small file may have many. These allow 8,192 on a side.
    constexpr ImportLimits limits{.seconds = 60, .bytes = std::size_t{2} << 30};
    try {
        return run_importer(form, limits, std::move(arguments), image.data).glb;
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::internal) throw;
        return {};
    }
}

}  // namespace

Imported import_model(const Resolver& resolver, std::string_view format, ImportLimits limits) {
    std::vector<std::string> arguments{resolver.model()};
    arguments.insert(arguments.end(), resolver.texture_folders().begin(), resolver.texture_folders().end());
    return run_importer(format, limits, std::move(arguments), "");
}

Bytes as_png(const Bytes& image, ImageChannel channel) {
    return converted_image(
        "image", {std::to_string(channel.index), fmt::format("{}", channel.scale), fmt::format("{}", channel.bias)},
        image);
}

RgbaImage as_rgba(const Bytes& image) {
    const Bytes pixels = converted_image("pixels", {}, image);
    const auto sides = number_at<std::array<std::uint32_t, 2>>(pixels.data, 0);
    const std::size_t size = pixels.data.size();
    if (size <= sizeof sides || (size - sizeof sides) / 4 != std::uint64_t{sides[0]} * sides[1]) return {};
    return {sides[0], sides[1], pixels.slice(sizeof sides)};
}

}  // namespace sinew
