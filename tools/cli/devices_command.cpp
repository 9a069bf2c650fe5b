#include <cstdio>
#include <memory>

#include "sinew/devices.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/request.hpp"
#include "tools/cli/terminal.hpp"

namespace sinew::cli {
namespace {

void print_devices(const Devices& devices) {
    print_line("cpu: ", counted(devices.threads, "thread") + ", " + devices.instruction_set);
    if (!devices.driver.empty()) print_line("driver: ", "supports CUDA " + devices.driver);
    if (devices.gpus.empty()) print_line("cuda: ", devices.problem);
    for (const Device& gpu : devices.gpus) {
        print_line("cuda: ", "device " + std::to_string(gpu.index) + ", " + gpu.name + ", capability " +
                                 gpu.capability + ", " + std::to_string(gpu.memory_bytes >> 20) +
                                 " MiB: " + (gpu.problem.empty() ? "ready" : gpu.problem));
    }
}

}  // namespace

Action devices_command(Arguments& arguments) {
    const auto json = std::make_shared<bool>();
    arguments.flag("--json", *json, "Print JSON to stdout");
    return [json] {
        if (Caller* caller = current_caller()) {
            caller->document = to_json(find_devices());
        } else if (*json) {
            std::fputs(to_json(find_devices()).c_str(), stdout);
        } else {
            print_devices(find_devices());
        }
        return Status::done;
    };
}

}  // namespace sinew::cli
