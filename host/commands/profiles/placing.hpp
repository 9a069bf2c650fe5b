// Resizing and moving a whole model.
#pragma once

#include "io/asset.hpp"
#include "sinew/delivery.hpp"
#include "sinew/report.hpp"

namespace sinew {

/// A scale about the origin, then a turn, then a shift.
struct Placing {
    float scale = 1;
    Quat turn;
    Vec3 shift;
};

/// The asset in its new place, with its clips and `report.skeleton`. No node gains a scale: lengths change instead.
Asset placed(Context& context, const Asset& asset, const Placing& placing, Report& report);

/// Carries out `height` and `ground`.
Asset sized_and_grounded(Context& context, const Asset& asset, const DeliveryOptions& options, Report& report);

}  // namespace sinew
