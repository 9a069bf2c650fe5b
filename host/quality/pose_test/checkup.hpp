// All the tests of a skinned asset, on its whole mesh.
#pragma once

#include <optional>

#include "io/model.hpp"
#include "quality/pose_test/judgement.hpp"

namespace sinew {

/// A skinned asset, ready to be tested or repaired.
struct Specimen : SkinnedModel {
    std::vector<std::uint32_t> welded;  ///< For each point of `mesh`, its place in the subject.
    Subject subject;
};

/// Refuses an asset with no skin.
Specimen make_specimen(Context& context, const Asset& asset, Mesh mesh);

struct RigCheckup {
    Diagnosis diagnosis;
    /// These are empty if the skin is too broken to pose.
    std::optional<Specimen> specimen;
    Examination examination;
    std::vector<Complaint> complaints;
};

/// `mesh` is the asset flattened, and `thresholds` are complete.
RigCheckup check_up(Context& context, const Asset& asset, const Mesh& mesh, int influences,
                    const Thresholds& thresholds, TestDepth depth = TestDepth::everything);

}  // namespace sinew
