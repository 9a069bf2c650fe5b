#include "tools/cli/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

namespace sinew::cli {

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
    if (after > before) madvise(first_page, after - first_page, MADV_HUGEPAGE);
#endif
}

}  // namespace sinew::cli
