#include "sinew/devices.hpp"

#include "io/json/json_text.hpp"
#include "kernels/cuda_loader.hpp"

namespace sinew {

Devices find_devices() {
    return survey_devices({});
}

std::string to_json(const Devices& devices) {
    nlohmann::json gpus = nlohmann::json::array();
    for (const Device& gpu : devices.gpus) {
        gpus.push_back({{"index", gpu.index},
                        {"name", gpu.name},
                        {"capability", gpu.capability},
                        {"memory_bytes", gpu.memory_bytes},
                        {"problem", gpu.problem}});
    }
    return json_text({{"format", "sinew-devices/1"},
                      {"threads", devices.threads},
                      {"instruction_set", devices.instruction_set},
                      {"driver", devices.driver},
                      {"problem", devices.problem},
                      {"gpus", gpus}});
}

}  // namespace sinew
