// What a rigged file says about itself beyond glTF, under "sinew" in its extras. docs/testing.md has the format.
#pragma once

#include "io/asset.hpp"
#include "rig/rig.hpp"

namespace sinew {

/// The plan, directions and drivers, as a rig with no joints. A file from another tool states none. Refuses notes that
/// are damaged, and warns of a later format and skips it.
Rig stored_notes(Context& context, const Asset& asset);

/// The skinned asset with the notes of this rig in place of its own.
Asset with_notes(Context& context, const Asset& asset, const Rig& notes);

/// The names of what a person stated when the file was rigged, so that later tests do not doubt it again.
std::vector<std::string> noted_statements(const Asset& asset);
Asset with_noted_statements(const Asset& asset, const std::vector<std::string>& names);

}  // namespace sinew
