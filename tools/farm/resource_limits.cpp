#include "tools/farm/resource_limits.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <thread>

namespace sinew::farm {

ResourceLimits cgroup_limits(const std::filesystem::path& groups, const std::filesystem::path& mounts) {
    ResourceLimits allowed;
    const auto apply_limits = [&](const std::filesystem::path& group) {
        for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
            if (std::size_t bytes = 0; std::ifstream(group / file) >> bytes)
                allowed.bytes = std::min(allowed.bytes, bytes);
        }
        // Microseconds of processor time in each period. "max" and -1 set no limit.
        long long quota = 0, period = 0;
        std::ifstream(group / "cpu.max") >> quota >> period;
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
        if (quota <= 0 || period <= 0) return;
        allowed.cores = static_cast<int>(std::min<long long>(allowed.cores, (quota + period - 1) / period));
    };
    // A line is NUMBER:CONTROLLERS:/GROUP, with no controllers in version 2. A container may see its group as the root.
    std::ifstream list(groups);
    for (std::string number, controllers, name;
         std::getline(list, number, ':') && std::getline(list, controllers, ':') && std::getline(list, name);) {
        std::filesystem::path group = mounts / controllers;
        apply_limits(group);
        for (const std::filesystem::path& part : std::filesystem::path(name).relative_path())
            apply_limits(group /= part);
    }
    return allowed;
}

int usable_cores() {
    cpu_set_t cores;
    const bool known = ::sched_getaffinity(0, sizeof cores, &cores) == 0;
    const int count = known ? CPU_COUNT(&cores) : static_cast<int>(std::thread::hardware_concurrency());
    return std::clamp(count, 1, cgroup_limits().cores);
}

int megabytes_for_workers() {
    constexpr std::size_t percent_for_workers = 80;
    const auto fitted = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
    return static_cast<int>(std::min(fitted, cgroup_limits().bytes) / 100'000'000 * percent_for_workers);
}

}  // namespace sinew::farm
