// A thin layer over oneTBB, which keeps its headers out of every other file.
#pragma once

#include <cstddef>
#include <functional>

namespace sinew {

/// Calls `body(begin, end)` for the ranges [k × grain, (k + 1) × grain) that cover [0, count), in any order and on
/// any thread. The ranges do not depend on the thread count, so neither does a sum that is kept for each of them.
void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body);

/// Calls `body(index)` for every index below `count`.
template <typename Body>
void parallel_each(std::size_t count, std::size_t grain, const Body& body) {
    parallel_ranges(count, grain, [&body](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) body(index);
    });
}

/// Runs both, at once if a thread is free.
void parallel_both(const std::function<void()>& first, const std::function<void()>& second);

/// Runs `work`, and all the parallel work within it, on at most `threads` threads; 0 means every core.
void with_threads(int threads, const std::function<void()>& work);

/// How many threads the calling work may use.
int thread_count();

}  // namespace sinew
