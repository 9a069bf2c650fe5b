// What a body's limbs and size let it do.
#pragma once

#include <cstdint>

#include "animation/generate/pose_operations.hpp"

namespace sinew::animation {

/// How a body gets about. `two_legs` is a bird's or a dinosaur's way, with the trunk across the hips.
enum class Form : std::uint8_t { upright, two_legs, four_legs, many_legs, swimmer, crawler, limbless };

/// That of a body that has all its plan's limbs.
Form usual_form(Plan plan);

/// By the legs that it stands on. One that has none gets its plan's.
Form form_of(const NormalizedRig& body);

/// Whether its tail is about as long as its legs, or longer.
bool has_long_tail(const NormalizedRig& body);

/// Whether it has two legs, no wings, and a tail that balances its trunk.
bool is_theropod(const NormalizedRig& body);

/// Whether it has wings. A bird's count even if they lie too close to have joints.
bool can_fly(const NormalizedRig& body);

/// How many times longer than a person it takes over a step. `height` is in metres, or 0 to go by the file's units.
float pace_of(const NormalizedRig& body, float height);

}  // namespace sinew::animation
