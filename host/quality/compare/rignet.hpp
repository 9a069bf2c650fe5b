// The text format of RigNet's data set (Xu and others, 2020): a rig in one file, for the mesh in an OBJ file.
#pragma once

#include <filesystem>
#include <optional>

#include "quality/compare/rigged_model.hpp"

namespace sinew {

/// Whether the file starts as a rig does.
bool is_rignet_file(const std::filesystem::path& file);

/// X.obj beside X.txt or X_rig.txt, or in the folder obj… beside the folder rig_info….
std::optional<std::filesystem::path> rignet_mesh_file(const std::filesystem::path& file);

/// The rig, with the mesh that `rignet_mesh_file` finds.
MeasuredModel read_rignet_model(const std::filesystem::path& file);

/// The rig, for this mesh.
MeasuredModel read_rignet_model(const std::filesystem::path& file, Mesh mesh);

}  // namespace sinew
