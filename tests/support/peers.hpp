// Other people's programs, as judges of our files. Each takes a second to start, so give it many files at once.
#pragma once

#include <string>
#include <vector>

namespace sinew::test {

/// Fails the current test if the Khronos validator finds an error in any of these glTF files.
void check_valid_gltf(const std::vector<std::string>& files);

/// Fails the current test unless Blender imports each skinned glTF file with all its joints and, in a pose that turns
/// every one of them, puts each vertex where our own skinning does. For meshes of a few thousand vertices.
void check_in_blender(const std::vector<std::string>& files);

}  // namespace sinew::test
