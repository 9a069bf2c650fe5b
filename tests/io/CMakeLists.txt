find_package(meshoptimizer REQUIRED)

sinew_test(io_test
    USES sinew_test_support nlohmann_json::nlohmann_json meshoptimizer::meshoptimizer ${SINEW_DRACO_LIBRARY}
         ${SINEW_STB_LIBRARY})
add_dependencies(io_test sinew-import)

add_subdirectory(export)
