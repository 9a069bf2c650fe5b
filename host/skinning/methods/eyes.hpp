// Eye joints, which rotate their eyeballs and must not deform the face.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"
#include "surface/surface.hpp"

namespace sinew {

struct Eyeball {
    std::uint16_t joint = 0;
    std::uint32_t shell = 0;
};

/// The small shells that contain an eye joint, and those on them, such as an iris. A joint is an eye by its role, or by
/// its name if it is at a shell's centre.
std::vector<Eyeball> find_eyeballs(const Skeleton& skeleton, const Surface& surface);

/// The skeleton with `deforms` cleared on its eyes, so that they take no part in the solve.
Skeleton without_eyes(Skeleton skeleton, std::span<const Eyeball> eyeballs);

void bind_eyeballs(const Surface& surface, std::span<const Eyeball> eyeballs, Weights& weights);

}  // namespace sinew
