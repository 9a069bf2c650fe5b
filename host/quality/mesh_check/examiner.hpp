// The parts of an audit, and what they share.
#pragma once

#include "quality/mesh_check/mesh_check.hpp"

namespace sinew {

struct Examiner {
    const Dossier& dossier;
    Checkup& checkup;

    /// At a point of the body's space. With no `place`, the nearest joint or piece names it.
    void note_at(Vec3 point, Finding finding) const;
    /// Of the whole model.
    void note(Finding finding) const;
};

/// As in "1 hole" and "1,200 holes".
std::string count_of(std::size_t count, const std::string& noun);

/// A role as a user would say it: "forearm_l" is "left forearm".
std::string spoken_role(const std::string& role);

/// Holes, non-manifold edges, doubles, specks and separate parts.
void examine_mesh(const Examiner& examiner);
/// Scale, up and forward, symmetry, the pose and the origin.
void examine_posture(const Examiner& examiner);
/// Fused limbs, clearance and edge loops.
void examine_limbs(const Examiner& examiner);
/// Pivots, material slots, an existing rig, and what reading it warned of.
void examine_file(const Examiner& examiner);

}  // namespace sinew
