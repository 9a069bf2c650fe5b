// The parts of the FBX writer.
#pragma once

#include "io/export/export_scene.hpp"
#include "io/export/fbx_file.hpp"

namespace sinew {

/// The objects that stand for a scene's things, by their place in it.
struct FbxScene {
    const ExportScene& scene;
    FbxFile file;
    std::vector<FbxFile::Id> nodes;  ///< `FbxFile::root` for one that is left out.
    std::vector<FbxFile::Id> materials;
    std::vector<std::vector<FbxFile::Id>> shapes;  ///< For each mesh.
};

inline std::string fbx_uv_name(std::size_t set) {
    return "UVMap" + (set == 0 ? "" : std::to_string(set + 1));
}

void add_fbx_materials(FbxScene& fbx, std::vector<std::string>& dropped);
void add_fbx_mesh(FbxScene& fbx, const ExportMesh& mesh);

/// Also sets the frame rate and the time span.
void add_fbx_clips(FbxScene& fbx, FbxRecord& settings);

}  // namespace sinew
