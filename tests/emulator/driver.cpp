// The calls with which the loader looks for a GPU, as cuda.h declares them.
#include <cstdio>

#include "tests/emulator/device_state.hpp"

namespace {

using sinew::emulator::machine;

constexpr int not_initialised = 3, no_device = 100, invalid_device = 101;
bool started = false;

int status_for(int card) {
    return !started ? not_initialised
                    : (card >= 0 && card < static_cast<int>(machine().cards.size()) ? 0 : invalid_device);
}

}  // namespace

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
extern "C" {

int cuDriverGetVersion(int* version) {
    *version = machine().driver_version;
    return 0;
}

int cuInit(unsigned flags) {
    const sinew::emulator::Call call(__func__);
    sinew::emulator::require(flags == 0, "cuInit's flags must be 0");
    started = machine().start_status == 0 && !machine().cards.empty();
    return machine().cards.empty() ? no_device : machine().start_status;
}

int cuGetErrorString(int, const char** text) {
    *text = "emulated failure";
    return 0;
}

int cuDeviceGetCount(int* count) {
    *count = static_cast<int>(machine().cards.size());
    return status_for(0);
}

int cuDeviceGet(int* card, int index) {
    *card = index;
    return status_for(index);
}

int cuDeviceGetName(char* name, int size, int card) {
    if (status_for(card) == 0) std::snprintf(name, size, "%s", machine().cards[card].name.c_str());
    return status_for(card);
}

int cuDeviceTotalMem_v2(std::size_t* bytes, int card) {
    *bytes = machine().memory_bytes;
    return status_for(card);
}

int cuDeviceGetAttribute(int* value, int attribute, int card) {
    if (status_for(card) != 0) return status_for(card);
    const sinew::emulator::Card& asked = machine().cards[card];
    *value = std::map<int, int>{{75, asked.major}, {76, asked.minor}, {115, asked.memory_pools}}.at(attribute);
    return 0;
}
}
// NOLINTEND(readability-identifier-naming)
#pragma GCC visibility pop
