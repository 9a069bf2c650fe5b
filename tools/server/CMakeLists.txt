find_package(Boost 1.74 REQUIRED CONFIG)
find_package(ZLIB REQUIRED)
find_package(SQLite3 3.35 REQUIRED)

file(READ openapi.json openapi)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS openapi.json)
file(CONFIGURE OUTPUT generated/openapi_text.hpp @ONLY
    CONTENT "#pragma once\ninline constexpr const char* openapi_text = R\"json(@openapi@)json\";\n")

sinew_layer(sinew_server
    USES sinew_farm
    PRIVATE Boost::headers SQLite::SQLite3 ZLIB::ZLIB nlohmann_json::nlohmann_json)
target_include_directories(sinew_server SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
set_source_files_properties(http_connection.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
