#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "sinew/options.hpp"

namespace sinew::cli {

/// One line on stderr, drawn only on a terminal and once the work has proved long, and erased at the end.
class ProgressBar {
public:
    ProgressBar();

    /// For `RunOptions::on_progress`. After its first call, an interrupt stops the job at the next stage and leaves no
    /// file, and a second one stops it at once.
    std::function<bool(const Progress&)> callback();

private:
    void draw_until_done(const std::stop_token& done);

    std::mutex mutex_;
    std::condition_variable_any wake_;
    Progress progress_;
    std::jthread painter_;
};

/// If a signal cancelled the job, ends the process by that signal, as shells and schedulers expect.
void pass_on_interrupt();

}  // namespace sinew::cli
