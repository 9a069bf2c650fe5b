find_package(meshoptimizer REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(uriparser CONFIG REQUIRED)
find_path(SINEW_UTFCPP_INCLUDE_DIR utf8.h REQUIRED)
# Debian's CMake package for libzip needs programs that are not installed with it.
find_path(SINEW_ZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(SINEW_ZIP_LIBRARY zip REQUIRED)

# Apart from the rest, since the tools link it too.
set(shared csv_text encodings input_file json/json_parser output_file refusal text_file zip_archive)
list(JOIN shared "|" shared_pattern)
list(TRANSFORM shared APPEND .cpp)
sinew_layer(sinew_files
    SOURCES ${shared}
    USES fmt::fmt
    PRIVATE nlohmann_json::nlohmann_json Boost::headers uriparser::uriparser ${CMAKE_DL_LIBS})
file(REAL_PATH ${SINEW_ZIP_LIBRARY} zip_file)
string(REGEX MATCH "libzip\\.so\\.[0-9]+" zip_soname ${zip_file})
target_compile_definitions(sinew_files PRIVATE SINEW_ZIP_SONAME="${zip_soname}")
target_include_directories(sinew_files SYSTEM PUBLIC ${SINEW_UTFCPP_INCLUDE_DIR} PRIVATE ${SINEW_ZIP_INCLUDE_DIR})

sinew_layer(sinew_io
    EXCEPT "^(import/helper/|${shared_pattern})"
    USES sinew_rig sinew_files
    PRIVATE nlohmann_json::nlohmann_json meshoptimizer::meshoptimizer ${CMAKE_DL_LIBS})

add_subdirectory(import/helper)
