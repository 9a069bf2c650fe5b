// A model's morph targets for the face, whatever its maker called them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/asset.hpp"

namespace sinew {

/// One morph target of one node.
struct FaceTarget {
    int node = -1, index = -1;
    std::string name;
};

/// By standard name: ARKit's, or else that of a VRM preset, such as "blink", "aa" or "lookUp". All the targets of an
/// entry have one name, which is the standard one if any target has that.
using FaceTargets = std::map<std::string, std::vector<FaceTarget>>;

FaceTargets face_targets(Context& context, const Asset& asset);

/// The standard name for a target's, or nothing if it is no face shape that we know.
std::string standard_face_name(const std::string& name);

}  // namespace sinew
