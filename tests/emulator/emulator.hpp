// The emulated machine, as tests set it up and look into it. Do neither while another thread is using it.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace sinew::emulator {

struct Card {
    std::string name = "Emulator";
    int major = 9, minor = 0;
    bool memory_pools = true;
};

struct Fault {
    std::string call;     ///< The function that fails, such as "cudaMemcpyAsync".
    int after = 0;        ///< How many calls of it succeed first, as `Machine::calls` counts them.
    bool sticky = false;  ///< Every later call fails too, as when a kernel has crashed.
};

struct Machine {
    int driver_version = 13000;
    int start_status = 0;  ///< What `cuInit` returns.
    std::vector<Card> cards{1};
    std::size_t memory_bytes = std::size_t{1} << 30;
    Fault fault;

    std::map<std::string, int> calls;
    std::vector<std::string> ranges;  ///< From NVTX.
    std::size_t uploaded_bytes = 0, downloaded_bytes = 0;
    std::map<std::size_t, std::size_t> uploaded_in_range;  ///< Bytes, by the number of `ranges` that had begun.
    int last_device = -1;                                  ///< Of the last kernel.
    bool broken = false, waits_sleep = false;
};
Machine& machine();

/// What has been made and not destroyed.
struct Census {
    std::size_t streams = 0, allocations = 0;
    int other_handles = 0;
};
Census census();

}  // namespace sinew::emulator
#pragma GCC visibility pop
