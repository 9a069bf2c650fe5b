// fuzz_replay TARGET FOLDER: the target must accept each file in FOLDER/accepted, and refuse each in FOLDER/refused.
#include <cstdio>

#include "tests/fuzz/fuzz_targets.hpp"
#include "tests/support/scratch.hpp"

int main(int count, char** arguments) try {
    if (count != 3) return 2;
    int wrong = 0;
    for (const std::string verdict : {"accepted", "refused"}) {
        for (const auto& file : std::filesystem::directory_iterator(std::filesystem::path(arguments[2]) / verdict)) {
            std::fprintf(stderr, "%s\n", file.path().c_str());
            const sinew::test::Scratch scratch;
            const bool accepted = sinew::fuzz::accepts(arguments[1], sinew::test::content_of(file), scratch.folder());
            if (accepted != (verdict == "accepted"))
                std::fprintf(stderr, "  FAULT %d: it is not %s\n", ++wrong, verdict.c_str());
        }
    }
    return wrong > 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "  FAULT: %s\n", error.what());
    return 1;
}
