#include "sinew/devices.hpp"

#include "commands/auto_backend/trial_log.hpp"
#include "io/json/json_text.hpp"
#include "kernels/cuda_loader.hpp"

namespace sinew {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BackendTrial, many_jobs, rigs, triangles, cpu_seconds, gpu_seconds, start_seconds,
                                   agreed, choice)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Device, index, name, capability, memory_bytes, problem, trials)

Devices find_devices() {
    Devices devices = survey_devices({});
    for (Device& gpu : devices.gpus) {
        if (!gpu.problem.empty()) continue;
        const std::string key = card_key(gpu.index, {});
        for (const bool many_jobs : {false, true}) {
            if (const auto trial = recorded_trial(key, many_jobs)) gpu.trials.push_back(*trial);
        }
    }
    return devices;
}

std::string to_json(const Devices& devices) {
    return json_text({{"format", "sinew-devices/1"},
                      {"threads", devices.threads},
                      {"instruction_set", devices.instruction_set},
                      {"driver", devices.driver},
                      {"problem", devices.problem},
                      {"gpus", devices.gpus}});
}

}  // namespace sinew
