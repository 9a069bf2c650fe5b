// Changing a finished rig's skeleton, and keeping its clips.
#pragma once

#include "io/asset.hpp"
#include "rig/rig.hpp"
#include "sinew/report.hpp"

namespace sinew {

/// A skinned asset, taken apart. The rig's joints have unique names.
struct OpenRig {
    Asset asset;
    Mesh mesh;
    Rig rig;
    Weights weights;
};

/// Refuses an asset that has no skin, in the name of `report.profile`. Reports the plan that it finds.
OpenRig open_rig(Context& context, const Asset& asset, Report& report);

/// The rig on `skeleton`, with unit scales. A joint with the name of an old one takes its weights, its rules and its
/// motion in every clip, wherever it now rests. Each joint that has weight must be among them. With `reposed`,
/// `skeleton` is that of a rig that was rebuilt already, in another rest pose.
Asset rebuilt(Context& context, const OpenRig& skinned, const Skeleton& skeleton, Report& report, bool reposed = false);

/// Cuts the rig's weights to four a vertex, and returns whether any vertex had more.
bool cut_to_four(OpenRig& skinned, Report& report);

}  // namespace sinew
