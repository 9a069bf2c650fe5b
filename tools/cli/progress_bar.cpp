#include "tools/cli/progress_bar.hpp"

#include <unistd.h>

#include <chrono>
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

}  // namespace

ProgressBar::ProgressBar() {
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

void ProgressBar::update(const Progress& progress) {
    const std::scoped_lock lock(mutex_);
    progress_ = progress;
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

}  // namespace sinew::cli
