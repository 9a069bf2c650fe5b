// Benchmarks in which several ways of doing one job run in turn, and each is given as a ratio to the earlier ones.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <memory>
#include <string>

#include "kernels/backend.hpp"
#include "sinew/options.hpp"

namespace sinew::bench {

/// The GPU to use, or -1 if none can be.
inline int gpu_device = -1;

std::unique_ptr<Backend> make_backend(BackendChoice choice);

/// Prepares a job's inputs, untimed, and returns the work to time. It may add counters.
using Entry = std::function<std::function<void()>(benchmark::State&)>;

/// Registers `job/way`. Its counter `times_<other way>` says how many times faster it is than each that ran before.
void enter(const std::string& job, const std::string& way, int threads, Entry entry);

void enter_kernels();
void enter_rigs();

}  // namespace sinew::bench
