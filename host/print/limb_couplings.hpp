// Which of a creature's joints get a coupling, and of what kind, size and range.
#pragma once

#include "print/couplings.hpp"
#include "rig/rig.hpp"
#include "sinew/print.hpp"

namespace sinew::print {

/// Whether it is a shoulder, hip, elbow, knee or head, or their like in another limb: one that a figure is posed by.
bool is_primary(const Rig& rig, int joint);

/// The same joint on the other side, or -1.
int twin_joint(const Rig& rig, int joint);

/// Couplings for the joints that are thick enough for one and far enough apart, parents first. The rig and `body`
/// are in the printer's space. `fused` marks joints that must get none. Twins get the same kind, or none.
std::vector<Coupling> limb_couplings(const Rig& rig, const DistanceGrid& body, const PrintOptions& options,
                                     const std::vector<bool>& fused);

}  // namespace sinew::print
