#include "sinew/devices.hpp"

#include "commands/auto_backend/trial_log.hpp"
#include "io/json/json_text.hpp"
#include "kernels/cuda_loader.hpp"

namespace sinew {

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
    nlohmann::json gpus = nlohmann::json::array();
    for (const Device& gpu : devices.gpus) {
        nlohmann::json trials = nlohmann::json::array();
        for (const BackendTrial& trial : gpu.trials) {
            trials.push_back({{"many_jobs", trial.many_jobs},
                              {"rigs", trial.rigs},
                              {"triangles", trial.triangles},
                              {"cpu_seconds", trial.cpu_seconds},
                              {"gpu_seconds", trial.gpu_seconds},
                              {"start_seconds", trial.start_seconds},
                              {"agreed", trial.agreed},
                              {"choice", trial.choice}});
        }
        gpus.push_back({{"index", gpu.index},
                        {"name", gpu.name},
                        {"capability", gpu.capability},
                        {"memory_bytes", gpu.memory_bytes},
                        {"problem", gpu.problem},
                        {"trials", trials}});
    }
    return json_text({{"format", "sinew-devices/1"},
                      {"threads", devices.threads},
                      {"instruction_set", devices.instruction_set},
                      {"driver", devices.driver},
                      {"problem", devices.problem},
                      {"gpus", gpus}});
}

}  // namespace sinew
