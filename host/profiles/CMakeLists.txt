find_package(nlohmann_json REQUIRED)
find_package(meshoptimizer REQUIRED)

sinew_layer(sinew_profiles
    SOURCES delivery.cpp output_formats.cpp profiles.cpp
    USES sinew_io
    PRIVATE nlohmann_json::nlohmann_json)
target_sources(sinew_profiles PRIVATE
    avatar.cpp budgets.cpp lean_rigs.cpp placing.cpp rebuilding.cpp vrm_extension.cpp web_packing.cpp)
target_link_libraries(sinew_profiles PRIVATE
    sinew_control sinew_posing sinew_transfer sinew_writers meshoptimizer::meshoptimizer)
target_sources(sinew_profiles PRIVATE rigid_profiles.cpp)
target_link_libraries(sinew_profiles PRIVATE sinew_print)
set_target_properties(sinew_profiles PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(sinew_profiles PRIVATE -O1)
