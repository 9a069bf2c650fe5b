// The checks behind `sinew check`, and their shared state.
#pragma once

#include "quality/mesh_check/mesh_check.hpp"

namespace sinew {

/// A check in progress: its inputs, and what it has found.
struct ModelCheck : CheckInputs {
    Checkup& result;

    /// Adds a finding at a point in body space. An empty `place` is filled in from the nearest joint or piece.
    void add_at(Vec3 point, Finding finding) const;
    /// Adds a finding about the whole model.
    void add(Finding finding) const;
};

/// As in "1 hole" and "1,200 holes".
std::string count_of(std::size_t count, const std::string& noun);

/// A role as a user would say it: "forearm_l" is "left forearm".
std::string role_in_words(const std::string& role);

/// Holes, non-manifold edges, duplicate faces, debris and separate parts.
void check_topology(const ModelCheck& check);
/// Scale, up and forward, symmetry, the pose and the origin.
void check_placement(const ModelCheck& check);
/// Fused limbs, clearance and edge loops.
void check_limbs(const ModelCheck& check);
/// Pivots, material slots, an existing rig, and the reader's warnings.
void check_file(const ModelCheck& check);
/// The time and memory that `rig` will take.
void estimate_rig(const ModelCheck& check);

}  // namespace sinew
