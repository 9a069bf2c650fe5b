#include "tools/cli/heap.hpp"

#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <system_error>
#include <thread>

namespace sinew::cli {
namespace {

/// The part of the heap that asks for huge pages.
std::span<char> heap_reserve;

}  // namespace

// By default each large array is mapped afresh and returned when freed, so every stage pays a page fault for every
// 4 KB that it touches. One heap that keeps its pages, and asks for huge ones, pays once for every 2 MB.
void tune_heap() {
#ifdef __GLIBC__
    // Address space, not memory: a page costs nothing until it is touched. Past this much, the heap goes on in small
    // pages.
    constexpr int reserve_bytes = 256 << 20;
    // The highest threshold that glibc takes. Larger arrays are still mapped apart, which keeps the peak down.
    constexpr int own_mapping_bytes = 32 << 20;
    constexpr int later_growth_bytes = 4 << 20;

    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, own_mapping_bytes);
    mallopt(M_TRIM_THRESHOLD, 2 * reserve_bytes);
    mallopt(M_TOP_PAD, reserve_bytes);
    char* const before = static_cast<char*>(sbrk(0));
    void* volatile growth = std::malloc(later_growth_bytes);
    std::free(growth);
    char* const after = static_cast<char*>(sbrk(0));
    mallopt(M_TOP_PAD, later_growth_bytes);

    char* const first_page = before - reinterpret_cast<std::uintptr_t>(before) % sysconf(_SC_PAGESIZE);
    if (after <= before) return;
    heap_reserve = {first_page, after};
    madvise(heap_reserve.data(), heap_reserve.size(), MADV_HUGEPAGE);
#endif
}

void prepare_heap_for([[maybe_unused]] const std::filesystem::path& model) {
#ifdef MADV_POPULATE_WRITE
    // A little under what a bare mesh takes. The limit bounds the waste for a file that is mostly textures.
    constexpr std::size_t fixed_bytes = 14 << 20, bytes_per_file_byte = 5, most_bytes = 64 << 20, step = 2 << 20;
    cpu_set_t cores;
    std::error_code failure;
    const std::size_t file_bytes = std::filesystem::file_size(model, failure);
    if (failure || sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) < 2) return;
    const std::size_t bytes =
        std::min({fixed_bytes + bytes_per_file_byte * file_bytes, most_bytes, heap_reserve.size()});
    try {
        // In steps, since other threads cannot map memory during one.
        std::thread([bytes] {
            for (std::size_t done = 0; done + step <= bytes; done += step) {
                if (madvise(&heap_reserve[done], step, MADV_POPULATE_WRITE) != 0) return;
            }
        }).detach();
    } catch (const std::system_error&) {
        return;  // The job clears its own.
    }
#endif
}

}  // namespace sinew::cli
