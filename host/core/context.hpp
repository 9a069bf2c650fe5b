#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "kernels/handles.hpp"
#include "sinew/error.hpp"

namespace sinew {

/// State shared by the stages that process one asset.
struct Context {
    std::string file;                   ///< The input, as the user named it.
    Backend* backend = nullptr;         ///< Set while a job runs.
    std::vector<std::string> warnings;  ///< Whole sentences, for the report and the terminal.
    std::vector<std::pair<std::string, double>> stage_seconds;

    /// Called with each stage's name as it begins. Returning false cancels the job.
    std::function<bool(const std::string&)> on_stage;

    /// Runs `work` as the named stage, and returns its result. A stage that runs twice has its times added.
    template <typename Work>
    auto stage(const std::string& name, const Work& work) {
        const StageTimer timer(*this, name);
        return work();
    }

    /// Refuses the input. See `Error` for the wording.
    [[noreturn]] void refuse(const std::string& cause, const std::string& remedy) const;

private:
    class StageTimer {
    public:
        StageTimer(Context& context, const std::string& name);
        ~StageTimer();

    private:
        Context& context_;
        std::size_t slot_;
        std::chrono::steady_clock::time_point start_;
    };
};

}  // namespace sinew
