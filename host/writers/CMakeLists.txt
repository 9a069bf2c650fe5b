find_package(nlohmann_json REQUIRED)

sinew_layer(sinew_writers
    SOURCES euler_keys.cpp fbx_clips.cpp fbx_file.cpp fbx_materials.cpp fbx_meshes.cpp fbx_writer.cpp
            flat_clips.cpp flat_materials.cpp flat_meshes.cpp flat_scene.cpp obj_writer.cpp
            usd_geometry.cpp usd_materials.cpp usd_text.cpp usd_timeline.cpp usd_writer.cpp usdz.cpp
    USES sinew_io
    PRIVATE nlohmann_json::nlohmann_json)
set_target_properties(sinew_writers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(sinew_writers PRIVATE -O1)
