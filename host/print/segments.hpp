// Cutting a model into a solid for each coupling.
#pragma once

#include "print/blank.hpp"
#include "print/couplings.hpp"

namespace sinew::print {

/// A creature. `nearest` is what `filled_block` gave with `body`.
Segments cut_limbs(const Blank& blank, const Block& body, std::span<const int> nearest, std::vector<Coupling> planned);

/// A mechanism, with a spool for each hinge and wheel that is large enough and is not `fused`.
Segments cut_machine(Backend& backend, const Blank& blank, const PrintOptions& options, const std::vector<bool>& fused);

}  // namespace sinew::print
