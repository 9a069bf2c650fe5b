find_package(nlohmann_json REQUIRED)

sinew_layer(sinew_profiles
    SOURCES delivery.cpp output_formats.cpp profiles.cpp
    USES sinew_io
    PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(sinew_profiles PRIVATE -O1)
