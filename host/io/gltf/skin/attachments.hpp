// What hangs on a skeleton's joints: sockets, cameras, lights and props.
#pragma once

#include <string>
#include <vector>

#include "io/gltf/scene/scene.hpp"

namespace sinew {

/// Copies the attachments of `source` into `document`, which began as a copy of `target`'s, with no parents yet.
/// `counterparts` has the node in `document` for each of the source's, or -1, and gains the copies. A prop's mesh is
/// copied if the target replaces the source's body and does not show that prop itself; for a garment, `dropped` says
/// so.
void copy_attachments(const Scene& source, const Scene& target, Document& document, std::vector<int>& counterparts,
                      std::vector<std::string>& dropped);

}  // namespace sinew
