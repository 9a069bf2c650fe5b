#include "tools/cli/heap.hpp"

#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <system_error>
#include <thread>

namespace sinew::cli {
namespace {

constexpr std::size_t huge_page = 2 << 20, later_growth_bytes = 4 << 20;

// Address space, not memory: a page costs nothing until it is touched.
constexpr std::size_t usual_reserve_bytes = 256 << 20;

/// The part of the heap that asks for huge pages. Past it, the heap goes on in small ones.
std::span<char> heap_reserve;

[[maybe_unused]] char* heap_end() {
    return static_cast<char*>(sbrk(0));
}

[[maybe_unused]] char* next_huge_page(char* place) {
    return place + (huge_page - reinterpret_cast<std::uintptr_t>(place) % huge_page);
}

[[maybe_unused]] void reserve_from(char* first) {
    if (heap_end() <= first) return;
    heap_reserve = {first, heap_end()};
    madvise(heap_reserve.data(), heap_reserve.size(), MADV_HUGEPAGE);
}

/// Replacing a 0 by 0 atomically takes the page fault, and leaves alone whatever the job keeps there by then.
/// MADV_POPULATE_WRITE would do so too, but no thread can load a library or start another while it runs.
[[maybe_unused]] void touch_huge_pages(std::span<char> memory) {
    for (std::size_t offset = 0; offset < memory.size(); offset += huge_page) {
        char zero = 0;
        std::atomic_ref(memory[offset]).compare_exchange_strong(zero, 0, std::memory_order_relaxed);
    }
}

}  // namespace

// By default each large array is mapped afresh and returned when freed, so every stage pays a page fault for every
// 4 KB that it touches. One heap that keeps its pages, and asks for huge ones, pays once for every 2 MB.
void tune_heap() {
#ifdef __GLIBC__
    // The highest threshold that glibc takes. Larger arrays are still mapped apart, so a long-lived process returns
    // them.
    constexpr int own_mapping_bytes = 32 << 20;
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, own_mapping_bytes);
    mallopt(M_TRIM_THRESHOLD, 2 * usual_reserve_bytes);
    mallopt(M_TOP_PAD, usual_reserve_bytes);
    // A stretch that has one small page stays in small pages. So a block that is never touched or freed uses up the
    // heap's first, unaligned stretch, and has malloc move its end.
    constexpr std::size_t header_room = 256;
    char* const first = next_huge_page(heap_end() + 2 * header_room);
    [[maybe_unused]] static void* volatile const filler =
        std::malloc(mallinfo2().keepcost + (first - heap_end()) - header_room);
    reserve_from(first);
    mallopt(M_TOP_PAD, later_growth_bytes);
#endif
}

void prepare_heap_for([[maybe_unused]] const std::filesystem::path& model, [[maybe_unused]] bool use_other_core) {
#ifdef __GLIBC__
    // A little under what a bare mesh takes. The limit bounds the waste for a file that is mostly textures.
    constexpr std::size_t fixed_bytes = 14 << 20, bytes_per_file_byte = 5, most_bytes = 64 << 20;
    constexpr std::size_t reserve_per_file_byte = 12;
    std::error_code failure;
    const std::size_t file_bytes = std::filesystem::file_size(model, failure);
    if (failure || heap_reserve.empty()) return;
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    if (reserve_per_file_byte * file_bytes > heap_reserve.size()) {
        void* volatile growth = std::malloc(reserve_per_file_byte * file_bytes);
        std::free(growth);
        reserve_from(heap_reserve.data());
    }

    cpu_set_t cores;
    if (!use_other_core || sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) < 2) return;
    const std::size_t bytes =
        std::min({fixed_bytes + bytes_per_file_byte * file_bytes, most_bytes, heap_reserve.size()});
    try {
        std::thread(touch_huge_pages, heap_reserve.first(bytes)).detach();
    } catch (const std::system_error&) {
        return;  // The job clears its own.
    }
#endif
}

}  // namespace sinew::cli
