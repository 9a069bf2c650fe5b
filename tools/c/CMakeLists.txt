# libsinew_c.so. It is apart from libsinew.so, whose name changes with each minor version, so that its own never does.
add_library(sinew_c SHARED c_api.cpp)
add_library(sinew::c ALIAS sinew_c)
target_include_directories(sinew_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(sinew_c PRIVATE sinew_tools)
target_link_options(sinew_c PRIVATE LINKER:--no-undefined LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(sinew_c PROPERTIES EXPORT_NAME c SOVERSION 1)
