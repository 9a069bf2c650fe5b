// How much of this machine a pool of workers may use.
#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>

namespace sinew::farm {

struct ResourceLimits {
    std::size_t bytes = std::numeric_limits<std::size_t>::max();
    int cores = std::numeric_limits<int>::max();
};

/// The tightest limits on this process's control groups, of either version, and on those above them.
ResourceLimits cgroup_limits(const std::filesystem::path& groups = "/proc/self/cgroup",
                             const std::filesystem::path& mounts = "/sys/fs/cgroup");

/// Those that it may run on, or fewer under a container's quota.
int usable_cores();

/// Most of the memory that the machine, or a container's or a scheduler's limit, allows.
int megabytes_for_workers();

}  // namespace sinew::farm
