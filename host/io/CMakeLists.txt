find_package(meshoptimizer REQUIRED)

sinew_layer(sinew_io
    EXCEPT ^import/helper/
    USES sinew_rig
    PRIVATE nlohmann_json::nlohmann_json meshoptimizer::meshoptimizer ${CMAKE_DL_LIBS})

add_subdirectory(import/helper)
