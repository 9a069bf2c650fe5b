// Recognising a body and fitting its skeleton, as the user's options direct.
#pragma once

#include "commands/stages.hpp"
#include "skeleton/anatomy.hpp"

namespace sinew {

/// The options, with their axes in the frame's space.
Hints hints_of(const Context& context, const BodyOptions& options, const BodyFrame& frame);

/// Refuses options that no model could satisfy.
void check_options(const Job& job, const BodyOptions& options);

Anatomy know_body(Job& job, const Body& body, const BodyOptions& options);

/// Throws `ErrorKind::nothing_to_rig` for a thing that is no creature.
void refuse_lifeless(const Job& job, const Anatomy& anatomy);

/// In the body's space.
Skeleton fit_body(Job& job, const Body& body, const Anatomy& anatomy, const BodyOptions& options);

}  // namespace sinew
