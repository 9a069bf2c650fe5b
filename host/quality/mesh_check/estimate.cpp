// The remaining stages are estimated as multiples of those already timed, so the estimate adapts to the machine, its
// load, the backend and the thread count. bench/pipeline checks the factors.
#include "quality/mesh_check/findings.hpp"

namespace sinew {

void estimate_rig(const ModelCheck& check) {
    // Per-vertex work scales with welding time, and per-joint volume work with recognition time.
    constexpr double welds_to_come = 2.5, volume_work_for_a_joint = 0.03;
    constexpr double tests_over_volume_work = 0.15;  // The pose tests run on the coarse mesh of the weights.
    constexpr double seconds_to_write_a_byte = 1e-9;
    double seconds = seconds_to_write_a_byte * static_cast<double>(check.inventory.bytes);
    for (const auto& [stage, taken] : check.stage_seconds) {
        seconds += taken;
        if (stage == "weld") seconds += taken * welds_to_come;
        if (stage == "voxelize" || stage == "recognise")
            seconds += taken * volume_work_for_a_joint * (1 + tests_over_volume_work) *
                       static_cast<double>(check.skeleton.joints.size());
    }
    // The program, the volume and the coarse solve are much the same for any model.
    constexpr std::size_t fixed_bytes = 20'000'000, bytes_for_an_element = 45;
    check.result.rig_seconds = seconds;
    check.result.rig_bytes = fixed_bytes + check.inventory.bytes * 3 / 2 +
                             bytes_for_an_element * (check.mesh.triangles.size() + check.mesh.points.size());
}

}  // namespace sinew
