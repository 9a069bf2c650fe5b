// What a rigged file says about itself beyond glTF, under "sinew" in its extras. docs/testing.md has the format.
#pragma once

#include "io/asset.hpp"
#include "rig/rig.hpp"

namespace sinew {

struct RigNotes {
    Plan plan = Plan::none;           ///< `none` if it is not known.
    std::optional<Vec3> up, forward;  ///< The creature's own, as unit vectors in the world. Both or neither.
    std::vector<Drive> drives;
    std::vector<Corrective> correctives;
};

RigNotes notes_for(const Rig& rig);

/// Empty for a file from another tool. Refuses notes that are damaged, and warns of a later format and skips it.
RigNotes stored_notes(Context& context, const Asset& asset);

/// The skinned asset with these notes in place of its own.
Asset with_notes(Context& context, const Asset& asset, const RigNotes& notes);

/// The names of what a person stated when the file was rigged, so that later tests do not doubt it again.
std::vector<std::string> noted_statements(const Asset& asset);
Asset with_noted_statements(const Asset& asset, const std::vector<std::string>& names);

}  // namespace sinew
