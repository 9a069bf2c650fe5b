// Has the kernel confine a process that runs untrusted parsers.
#pragma once

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cstdint>
#include <filesystem>
#include <vector>

#include "io/posix.hpp"

#if __has_include(<linux/landlock.h>)
#include <linux/landlock.h>
#endif

namespace sinew {

/// After this, the thread can open files only to read them, and only under `folders`. It can run no program, and from
/// Linux 6.7 it can make no TCP connection. False where the kernel has no Landlock.
inline bool enter_sandbox([[maybe_unused]] const std::vector<std::filesystem::path>& folders) {
#if defined(LANDLOCK_CREATE_RULESET_VERSION) && defined(SYS_landlock_create_ruleset)
    const long version = ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < 1) return false;
    // Debian 12's header has only the first member. Version 3 added truncation, and 4 binding and connecting.
    struct {
        std::uint64_t files, network;
    } const denied{version >= 3 ? 0x7FFFU : 0x1FFFU, version >= 4 ? 0x3U : 0U};
    const Descriptor rules(static_cast<int>(::syscall(SYS_landlock_create_ruleset, &denied, sizeof denied, 0)));
    for (const std::filesystem::path& folder : folders) {
        const Descriptor root(::open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
        const landlock_path_beneath_attr allowed{LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
                                                 root.number()};
        ::syscall(SYS_landlock_add_rule, rules.number(), LANDLOCK_RULE_PATH_BENEATH, &allowed, 0);
    }
    return ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           ::syscall(SYS_landlock_restrict_self, rules.number(), 0) == 0;
#else
    return false;
#endif
}

}  // namespace sinew
