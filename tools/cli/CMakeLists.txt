find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sinew ${sources})
add_executable(sinew::cli ALIAS sinew)
set_target_properties(sinew PROPERTIES EXPORT_NAME cli)
target_link_libraries(sinew PRIVATE sinew_viewer CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
