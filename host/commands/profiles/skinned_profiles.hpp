// The profiles for skinned models: what each asks of `rig`, and how it finishes any rig. See `Profile`.
#pragma once

#include "commands/profiles/delivery.hpp"

namespace sinew {

void budget_for_game(const Context& context, RigOptions& options, Report& report);
void budget_for_film(const Context& context, RigOptions& options, Report& report);
void budget_for_web(const Context& context, RigOptions& options, Report& report);
void budget_for_avatar(const Context& context, RigOptions& options, Report& report);

Asset finish_for_game(Context& context, const Asset& asset, const Delivery& delivery, Report& report);
Asset finish_for_web(Context& context, const Asset& asset, const Delivery& delivery, Report& report);
Asset finish_for_avatar(Context& context, const Asset& asset, const Delivery& delivery, Report& report);

/// As many joints as a phone's browser skins with ease, and enough for every body plan without its fingers.
inline constexpr int light_skeleton = 48;

}  // namespace sinew
