// A block's threads are fibers. Each runs until it ends or meets a barrier, and the next is drawn at random, so a
// thread may run as far ahead of the others as the barriers let it.
#include <ucontext.h>

#include <array>
#include <memory>
#include <numeric>

#include "tests/emulator/device_state.hpp"

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace sinew::emulator {
namespace {

constexpr unsigned most_threads = 1024, lanes = 32;

/// Room for AddressSanitizer to write its report. The odd part keeps the stacks' tops in different cache sets.
constexpr std::size_t stack_bytes = 256 * 1024 + 320;

/// The compiler's own jumps save three registers, where `swapcontext` makes a system call.
using Resumption = std::array<void*, 5>;

struct Barrier {
    std::vector<unsigned> waiting;
    int line = 0;
    bool votes = false, outcome = false;
};

struct Scheduler {
    Resumption own{};
    std::array<Resumption, most_threads> fibers{};
    std::array<std::unique_ptr<std::byte[]>, most_threads> stacks;
    const std::function<void()>* thread = nullptr;

    std::vector<unsigned> ready;
    unsigned finished = 0;
    Barrier block;
    std::array<Barrier, most_threads / lanes> warps;
    std::array<std::uint64_t, most_threads> offers{};
    std::uint64_t generator = 1;
};
Scheduler scheduler;

[[gnu::noinline]] void jump_to(Resumption& place) {
    __builtin_longjmp(place.data(), 1);
}

[[gnu::noinline]] void switch_fibers(Resumption& from, Resumption& to) {
    if (__builtin_setjmp(from.data()) == 0) jump_to(to);
}

void give_way() {
    switch_fibers(scheduler.fibers[threadIdx.x], scheduler.own);
}

void fiber_main() {
    while (true) {
        (*scheduler.thread)();
        ++scheduler.finished;
        give_way();
    }
}

[[gnu::noinline]] void start_fiber(std::byte* stack) {
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = {stack, 0, stack_bytes};
    makecontext(&context, fiber_main, 0);
    setcontext(&context);
}

[[gnu::noinline]] void resume(unsigned thread) {
    threadIdx.x = thread;
    if (scheduler.stacks[thread]) return switch_fibers(scheduler.own, scheduler.fibers[thread]);
    scheduler.stacks[thread] = std::make_unique_for_overwrite<std::byte[]>(stack_bytes);
    if (__builtin_setjmp(scheduler.own.data()) == 0) start_fiber(scheduler.stacks[threadIdx.x].get());
}

unsigned draw_from(std::vector<unsigned>& items) {
    scheduler.generator = scheduler.generator * 6364136223846793005U + 1442695040888963407U;
    std::swap(items[(scheduler.generator >> 32) * items.size() >> 32], items.back());
    const unsigned drawn = items.back();
    items.pop_back();
    return drawn;
}

bool wait_at(Barrier& barrier, unsigned members, bool vote, int line) {
    require(barrier.waiting.empty() || barrier.line == line, "a block's threads wait at different barriers");
    barrier.line = line;
    barrier.votes |= vote;
    barrier.waiting.push_back(threadIdx.x);
    if (barrier.waiting.size() == members) {
        scheduler.ready.insert(scheduler.ready.end(), barrier.waiting.begin(), barrier.waiting.end());
        barrier.waiting.clear();
        barrier.outcome = barrier.votes;
        barrier.votes = false;
    }
    give_way();
    return barrier.outcome;
}

}  // namespace

bool block_barrier(bool vote, int line) {
    return wait_at(scheduler.block, blockDim.x, vote, line);
}

std::uint64_t shuffle_down(unsigned mask, std::uint64_t value, unsigned gap) {
    require(mask == ~0U && blockDim.x % lanes == 0, "a shuffle needs the whole warp");
    const unsigned thread = threadIdx.x;
    Barrier& warp = scheduler.warps[thread / lanes];
    scheduler.offers[thread] = value;
    wait_at(warp, lanes, false, 0);
    if (thread % lanes + gap < lanes) value = scheduler.offers[thread + gap];
    wait_at(warp, lanes, false, 0);
    return value;
}

void run_grid(dim3 blocks, unsigned threads, const std::function<void()>& thread) {
    gridDim = blocks;
    blockDim = threads;
    scheduler.thread = &thread;
    std::vector<unsigned> left(std::size_t{blocks.x} * blocks.y);
    std::iota(left.begin(), left.end(), 0);
    while (!left.empty()) {
        const unsigned block = draw_from(left);
        blockIdx = {block % blocks.x, block / blocks.x};
        scheduler.finished = 0;
        scheduler.ready.resize(threads);
        std::iota(scheduler.ready.begin(), scheduler.ready.end(), 0);
        while (!scheduler.ready.empty()) resume(draw_from(scheduler.ready));
        require(scheduler.finished == threads, "some threads wait at a barrier that others never reach");
    }
}

}  // namespace sinew::emulator
