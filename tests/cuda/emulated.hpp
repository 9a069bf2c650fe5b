// The real loader, pointed at the emulator and at a module that was built for it.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "kernels/backend.hpp"
#include "kernels/cuda_loader.hpp"
#include "sinew/error.hpp"
#include "tests/emulator/emulator.hpp"

namespace sinew {

/// SINEW_TEST_MODULE names a module with a planted bug.
inline CudaFiles emulated_files() {
    const char* planted = std::getenv("SINEW_TEST_MODULE");
    return {SINEW_EMULATOR_FILE, planted != nullptr ? planted : SINEW_EMULATED_MODULE_FILE};
}

inline std::unique_ptr<Backend> make_emulated_backend() {
    return make_cuda_backend(0, emulated_files());
}

/// Starts and ends with a healthy machine on which the module holds nothing.
class OnEmulator : public testing::Test {
protected:
    void SetUp() override { start_afresh(); }
    void TearDown() override { start_afresh(); }

    /// The module keeps a session for the next asset unless it fails, so this fails each in turn.
    void start_afresh() {
        for (int tries = 0; tries < 16 && emulator::census().streams > 0; ++tries) {
            machine = {.cards = {{}, {}}, .fault = {"cudaSetDevice"}, .broken = true};
            for (const int device : {0, 1}) {
                EXPECT_THROW(make_cuda_backend(device, emulated_files())->stage({}, {}), Error);
            }
        }
        machine = {};
        EXPECT_EQ(emulator::census().streams, 0);
        EXPECT_EQ(emulator::census().other_handles, 0);
    }

    emulator::Machine& machine = emulator::machine();
};

}  // namespace sinew
