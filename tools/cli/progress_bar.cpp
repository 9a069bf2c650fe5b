#include "tools/cli/progress_bar.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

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

void catch_interrupts() {
    struct sigaction catching = {};
    catching.sa_handler = [](int number) { caught_signal = number; };
    catching.sa_flags = SA_RESETHAND | SA_RESTART;
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction before = {};
        sigaction(number, nullptr, &before);
        // nohup and background jobs start with some of these ignored, and must stay so.
        if (before.sa_handler != SIG_IGN) sigaction(number, &catching, nullptr);
    }
}

}  // namespace

ProgressBar::ProgressBar() {
    std::signal(SIGXFSZ, SIG_IGN);  // A write past the limit on file size then fails, and is cleaned up.
    if (stderr_is_terminal()) painter_ = std::thread([this] { draw_until_done(); });
}

ProgressBar::~ProgressBar() {
    if (!painter_.joinable()) return;
    {
        const std::scoped_lock lock(mutex_);
        done_ = true;
    }
    wake_.notify_one();
    painter_.join();
}

std::function<bool(const Progress&)> ProgressBar::callback() {
    return [this](const Progress& progress) {
        static std::once_flag first;
        std::call_once(first, catch_interrupts);
        const std::scoped_lock lock(mutex_);
        progress_ = progress;
        return caught_signal == 0;
    };
}

void ProgressBar::draw_until_done() {
    const auto start = std::chrono::steady_clock::now();
    std::unique_lock lock(mutex_);
    bool drawn = false;
    while (!wake_.wait_for(lock, drawn ? next_frame : first_frame, [this] { return done_; })) {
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
