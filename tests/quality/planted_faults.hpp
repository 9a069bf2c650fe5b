// Faults that are put into good rigs, to see whether the tests find them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "quality/pose_test/run_pose_tests.hpp"

namespace sinew::test {

/// The glTF files at any depth, sorted.
std::vector<std::filesystem::path> models_under(const std::filesystem::path& folder);

/// The symptoms that can be planted.
std::vector<std::string> plantable_symptoms();

struct PlantedFault {
    Asset asset;
    std::vector<std::string> joints;  ///< At fault. A fault between two joints may be laid on either.
};

/// The rig of `good` with one fault, at a joint that `seed` picks among those that have no finding. Nothing if
/// the rig has no place for it: a robot of rigid parts cannot collapse, and a ring of four vertices cannot be noisy.
std::optional<PlantedFault> plant_fault(Context& context, const RigTestResult& good, const std::string& symptom,
                                        unsigned seed);

/// The first with the symptom at one of the joints, or null.
const RigFinding* finding_at(const std::vector<RigFinding>& findings, const std::string& symptom,
                             const std::vector<std::string>& joints);

/// Whether the diagnosis has the symptom at one of the joints.
bool shows(const Diagnosis& diagnosis, const std::string& symptom, const std::vector<std::string>& joints);

}  // namespace sinew::test
