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
    ~ProgressBar();

    void update(const Progress& progress);

private:
    void draw_until_done();

    std::mutex mutex_;
    std::condition_variable wake_;
    Progress progress_;
    bool done_ = false;
    std::thread painter_;
};

}  // namespace sinew::cli
