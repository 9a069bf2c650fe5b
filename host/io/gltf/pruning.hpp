// Taking things out of a document's arrays. Later items move up, so every index into the array must be known: in a
// document with an extension that we do not know, unwanted items stay where they are, unused.
#pragma once

#include <string>
#include <vector>

#include "io/gltf/document.hpp"

namespace sinew {

/// An extension that might hold indices that `visit_references` does not find; empty if there is none.
std::string opaque_extension(const Json& json);

/// Removes the marked nodes, to which nothing may refer any longer.
void remove_nodes(Json& json, const std::vector<bool>& unwanted);

void remove_unused_skins(Json& json);

/// Removes the accessors and buffer views that nothing refers to.
void remove_unused_data(Document& document);

}  // namespace sinew
