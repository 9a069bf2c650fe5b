// Running other programs from a test.
#pragma once

#include <string>
#include <vector>

namespace sinew::test {

struct Outcome {
    int status = 0;  ///< The exit status, or 128 and the number of the signal that ended it.
    std::string out, err;
};

/// Runs a program from the PATH, with no shell and no input. Throws if it cannot start.
Outcome run_program(const std::vector<std::string>& words);

/// Runs build/sinew. A test program that calls this needs `add_dependencies(NAME sinew)`.
Outcome run_sinew(std::vector<std::string> words);

}  // namespace sinew::test
