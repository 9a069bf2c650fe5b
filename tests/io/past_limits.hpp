#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "tests/io/model_files.hpp"

namespace sinew::test {

/// Each refusal must come within 200 MB. Past that, the reader would run out of memory and give another cause.
class PastLimits : public ModelFiles {
protected:
    void expect_past(const std::string& file, const std::string& words) {
        std::size_t pages = 0;
        std::ifstream("/proc/self/statm") >> pages;
        rlimit usual{};
        ::getrlimit(RLIMIT_AS, &usual);
        const rlimit tight{std::min<rlim_t>(usual.rlim_cur, pages * ::getpagesize() + 200'000'000), usual.rlim_max};
        ASSERT_EQ(::setrlimit(RLIMIT_AS, &tight), 0);
        expect_refused(file, words);
        ::setrlimit(RLIMIT_AS, &usual);
    }

    /// Followed by zeros, which take no room on the disk.
    std::string grown(const std::string& name, const std::string& start, std::size_t size) {
        std::filesystem::resize_file(scratch.write(name, start), size);
        return scratch / name;
    }

    static std::string repeated(const std::string& text, std::size_t count) {
        std::string all;
        while (count-- > 0) all += text;
        return all;
    }
};

}  // namespace sinew::test
