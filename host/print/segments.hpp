// Cutting a model into a solid for each coupling.
#pragma once

#include "print/couplings.hpp"
#include "print/print_model.hpp"

namespace sinew::print {

/// A creature. `nearest` is what `signed_distances` gave with `body`.
Segments cut_limbs(const PrintModel& model, const DistanceGrid& body, std::span<const int> nearest,
                   std::vector<Coupling> planned);

/// A mechanism, with a spool for each hinge and wheel that is large enough and is not `fused`.
Segments cut_machine(Backend& backend, const PrintModel& model, const PrintOptions& options,
                     const std::vector<bool>& fused);

}  // namespace sinew::print
