// What the commands that write a model have in common.
#pragma once

#include <filesystem>
#include <functional>

#include "sinew/animate.hpp"
#include "sinew/evaluate.hpp"
#include "sinew/options.hpp"
#include "sinew/report.hpp"
#include "tools/cli/arguments.hpp"

namespace sinew::cli {

struct Models {
    std::filesystem::path input, output;
};

template <typename Options>
struct Request {
    Models models;
    Options options;
};

void declare_models(Arguments& arguments, Models& models);
void declare_options(Arguments& arguments, BodyOptions& options);
void declare_options(Arguments& arguments, WeightOptions& options);
void declare_options(Arguments& arguments, DeliveryOptions& options);
void declare_options(Arguments& arguments, ClipOptions& options);
void declare_options(Arguments& arguments, FileOptions& options);
void declare_options(Arguments& arguments, RunOptions& options);
void declare_options(Arguments& arguments, PoseOptions& options);
void declare_plugins(Arguments& arguments);

/// As `run_job`, for work that prints its own result.
void with_progress(RunOptions& run, const std::function<void()>& work);

/// Runs `job`, whose options hold `run`, under a progress bar, and prints what it did.
/// An interrupt stops it at the next stage and leaves no file; a second one stops it at once.
Status run_job(RunOptions& run, const std::function<Report()>& job);

/// If a signal cancelled the job, ends the process by that signal, as shells and schedulers expect.
void pass_on_interrupt();

}  // namespace sinew::cli
