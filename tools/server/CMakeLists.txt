find_package(Boost 1.74 REQUIRED CONFIG)
find_package(SQLite3 3.35 REQUIRED)

file(READ openapi.json openapi)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS openapi.json)
file(CONFIGURE OUTPUT generated/openapi_text.hpp @ONLY
    CONTENT "#pragma once\ninline constexpr const char* openapi_text = R\"json(@openapi@)json\";\n")

sinew_layer(sinew_server
    SOURCES about_routes.cpp archives.cpp data_folder.cpp database.cpp documents.cpp guard.cpp http.cpp
            http_connection.cpp job_plan.cpp job_queue.cpp job_routes.cpp listener.cpp monitor.cpp routes.cpp
            server.cpp service_worker.cpp store.cpp uploads.cpp version_routes.cpp
    USES sinew_farm
    PRIVATE Boost::headers SQLite::SQLite3 nlohmann_json::nlohmann_json)
target_include_directories(sinew_server SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
set_source_files_properties(http_connection.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
