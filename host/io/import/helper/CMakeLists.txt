# Debian's CMake package for Assimp names targets that it does not define.
find_path(SINEW_ASSIMP_INCLUDE_DIR assimp/Importer.hpp REQUIRED)
find_library(SINEW_ASSIMP_LIBRARY assimp REQUIRED)
find_path(SINEW_DRACO_INCLUDE_DIR draco/compression/decode.h REQUIRED)
find_library(SINEW_DRACO_LIBRARY draco REQUIRED)
find_path(SINEW_STB_INCLUDE_DIR stb/stb_image.h REQUIRED)
find_library(SINEW_STB_LIBRARY stb REQUIRED)
find_library(SINEW_WEBP_LIBRARY webp REQUIRED)
find_package(ZLIB REQUIRED)
find_package(pugixml REQUIRED)

# Our own checks and readers of these formats, apart from the program so that they can be fuzzed.
sinew_layer(sinew_preparation
    SOURCES dae_normalization.cpp ply_check.cpp preparation.cpp
            three_mf_package.cpp three_mf_properties.cpp three_mf_reader.cpp
    PRIVATE sinew_io nlohmann_json::nlohmann_json pugixml::shared ${SINEW_ASSIMP_LIBRARY})
target_include_directories(sinew_preparation SYSTEM PRIVATE ${SINEW_ASSIMP_INCLUDE_DIR})

# What Assimp misreads in an FBX file: its nodes, bind pose and clips.
sinew_layer(sinew_fbx
    SOURCES fbx/bind_pose.cpp fbx/curves.cpp fbx/for_assimp.cpp fbx/objects.cpp fbx/records.cpp fbx/sampling.cpp
            fbx/scene.cpp fbx/takes.cpp
    PRIVATE sinew_io nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_include_directories(sinew_fbx SYSTEM PRIVATE ${SINEW_ASSIMP_INCLUDE_DIR})

add_executable(sinew-import
    assimp_scene.cpp convert_clips.cpp convert_materials.cpp convert_mesh.cpp convert_scene.cpp draco_meshes.cpp
    fbx/convert.cpp fbx/convert_meshes.cpp main.cpp pixels.cpp texture_store.cpp)
target_include_directories(sinew-import SYSTEM PRIVATE
    ${SINEW_ASSIMP_INCLUDE_DIR} ${SINEW_DRACO_INCLUDE_DIR} ${SINEW_STB_INCLUDE_DIR})
target_link_libraries(sinew-import PRIVATE
    sinew_fbx sinew_preparation sinew_io nlohmann_json::nlohmann_json
    ${SINEW_ASSIMP_LIBRARY} ${SINEW_DRACO_LIBRARY} ${SINEW_STB_LIBRARY} ${SINEW_WEBP_LIBRARY})
# The sandbox would keep libzip from being loaded later. This also tells a package that it needs it.
target_link_libraries(sinew-import PRIVATE -Wl,--push-state,--no-as-needed ${SINEW_ZIP_LIBRARY} -Wl,--pop-state)
set_target_properties(sinew-import PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
sinew_helper(sinew-import)
