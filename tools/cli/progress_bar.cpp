#include "tools/cli/progress_bar.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "io/posix.hpp"

namespace sinew::cli {
namespace {

/// Work that ends sooner than this feels instant, and a bar would only flicker.
constexpr std::chrono::milliseconds first_frame{300};
constexpr std::chrono::milliseconds next_frame{100};
constexpr std::size_t bar_columns = 24;

bool stderr_is_terminal() {
    const char* const kind = std::getenv("TERM");
    return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string(kind) != "dumb");
}

std::atomic<int> caught_signal = 0;

}  // namespace

ProgressBar::ProgressBar() {
    std::signal(SIGXFSZ, SIG_IGN);  // A write past the limit on file size then fails, and is cleaned up.
    if (stderr_is_terminal()) painter_ = std::jthread(std::bind_front(&ProgressBar::draw_until_done, this));
}

std::function<bool(const Progress&)> ProgressBar::callback() {
    return [this](const Progress& progress) {
        static std::once_flag first;
        std::call_once(first, catch_stop_signals, [](int number) { caught_signal = number; });
        const std::scoped_lock lock(mutex_);
        progress_ = progress;
        return caught_signal == 0;
    };
}

void ProgressBar::draw_until_done(const std::stop_token& done) {
    const auto start = std::chrono::steady_clock::now();
    std::unique_lock lock(mutex_);
    bool drawn = false;
    while (!wake_.wait_for(lock, done, drawn ? next_frame : first_frame, [&] { return done.stop_requested(); })) {
        std::string bar(static_cast<std::size_t>(progress_.fraction * bar_columns), '#');
        bar.resize(bar_columns, '.');
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        std::fprintf(stderr, "\r[%s] %.1f s  %s\x1b[K", bar.c_str(), taken.count(), progress_.stage.c_str());
        drawn = true;
    }
    if (drawn) std::fputs("\r\x1b[K", stderr);
}

void pass_on_interrupt() {
    if (caught_signal != 0) std::raise(caught_signal);
}

}  // namespace sinew::cli
