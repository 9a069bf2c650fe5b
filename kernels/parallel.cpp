#include "kernels/parallel.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <future>
#include <vector>

namespace sinew {
namespace {

/// ThreadSanitizer cannot see how oneTBB orders its tasks, so under it the work runs on plain threads: always several,
/// and with nothing between them that could hide a race.
#ifdef __SANITIZE_THREAD__
constexpr bool plain_threads = true;
#else
constexpr bool plain_threads = false;
#endif

template <typename Task>
void run_tasks(std::size_t count, const Task& task) {
    if constexpr (plain_threads) {
        constexpr std::size_t threads = 5;
        std::vector<std::future<void>> running;
        for (std::size_t first = 0; first < std::min(threads, count); ++first) {
            running.push_back(std::async(std::launch::async, [&, first] {
                for (std::size_t k = first; k < count; k += threads) task(k);
            }));
        }
        for (std::future<void>& thread : running) thread.get();
    } else {
        tbb::parallel_for(std::size_t{0}, count, task);
    }
}

}  // namespace

void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body) {
    if (count == 0) return;
    if (count <= grain) return body(0, count);
    run_tasks((count + grain - 1) / grain, [&](std::size_t k) { body(k * grain, std::min(count, (k + 1) * grain)); });
}

void parallel_both(const std::function<void()>& first, const std::function<void()>& second) {
    if constexpr (plain_threads) return run_tasks(2, [&](std::size_t k) { k == 0 ? first() : second(); });
    tbb::parallel_invoke(first, second);
}

void with_threads(int threads, const std::function<void()>& work) {
    if (threads <= 0 || plain_threads) return work();
    tbb::task_arena(std::min(threads, thread_count())).execute(work);
}

int thread_count() {
    return tbb::this_task_arena::max_concurrency();
}

}  // namespace sinew
