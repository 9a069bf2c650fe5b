#include "parallel.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace sinew {

void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body) {
    if (count == 0) return;
    if (count <= grain) return body(0, count);
    tbb::parallel_for(std::size_t{0}, (count + grain - 1) / grain,
                      [&](std::size_t k) { body(k * grain, std::min(count, (k + 1) * grain)); });
}

void parallel_both(const std::function<void()>& first, const std::function<void()>& second) {
    tbb::parallel_invoke(first, second);
}

void with_threads(int threads, const std::function<void()>& work) {
    if (threads <= 0) return work();
    tbb::task_arena(std::min(threads, thread_count())).execute(work);
}

int thread_count() {
    return tbb::this_task_arena::max_concurrency();
}

}  // namespace sinew
