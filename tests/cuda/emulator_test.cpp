// The emulator must catch what a GPU would punish.
#include <cuda_runtime.h>

#include "tests/cuda/emulated.hpp"

namespace sinew {
namespace {

class EmulatorDeathTest : public OnEmulator {
protected:
    void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

    /// Device memory for one number. Only a process that is about to die calls this.
    int* allocate() {
        cudaSetDevice(0);
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        const cudaMemPoolProps properties{cudaMemAllocationTypePinned, {cudaMemLocationTypeDevice, 0}};
        cudaMemPool_t pool = nullptr;
        cudaMemPoolCreate(&pool, &properties);
        void* memory = nullptr;
        cudaMallocFromPoolAsync(&memory, sizeof(int), pool, stream);
        return static_cast<int*>(memory);
    }

    void run(void (*kernel)(int*), int* argument) {
        const cudaLaunchConfig_t config{2, 64, stream};
        cudaLaunchKernelEx(&config, kernel, argument);
        cudaStreamSynchronize(stream);
    }

    cudaStream_t stream = nullptr;
};

void leave_early(int*) {
    if (threadIdx.x != 40) __syncthreads();
}

void wait_apart(int*) {
    if (threadIdx.x < 32) return __syncthreads();
    __syncthreads();
}

TEST_F(EmulatorDeathTest, TheHostCannotTouchDeviceMemory) {
    EXPECT_DEATH(*static_cast<volatile int*>(allocate()) = 1, "use-after-poison");
}

TEST_F(EmulatorDeathTest, TheDeviceIsNotGivenHostMemory) {
    std::vector<int> host(1);
    EXPECT_DEATH((allocate(), run(wait_apart, host.data())), "pointer to the host's memory");
    const auto copy_to = [&](int* to) {
        cudaMemcpyAsync(to, host.data(), sizeof(int), cudaMemcpyHostToDevice, stream);
    };
    EXPECT_DEATH(copy_to(allocate()), "not pinned");
}

TEST_F(EmulatorDeathTest, EveryThreadMustReachTheSameBarrier) {
    EXPECT_DEATH(run(leave_early, allocate()), "never reach");
    EXPECT_DEATH(run(wait_apart, allocate()), "different barriers");
}

}  // namespace
}  // namespace sinew
