sinew_layer(sinew_commands
    EXCEPT ^version.cpp$
    USES sinew_skinning sinew_mechanism sinew_print
    PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# libsinew.so: every layer in one library, which shows only what include/sinew marks with SINEW_API.
add_library(sinew_library SHARED version.cpp)
add_library(sinew::sinew ALIAS sinew_library)
target_compile_definitions(sinew_library PRIVATE SINEW_VERSION="${PROJECT_VERSION}")
add_dependencies(sinew_library sinew-import)
target_compile_features(sinew_library PUBLIC cxx_std_20)
target_include_directories(sinew_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(sinew_library PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,sinew_commands>)
target_link_options(sinew_library PRIVATE LINKER:--no-undefined LINKER:--as-needed)
set_target_properties(sinew_library PROPERTIES
    # The tools call what no command does, such as the owner of a card.
    LINK_LIBRARY_OVERRIDE_sinew_kernels WHOLE_ARCHIVE
    OUTPUT_NAME sinew EXPORT_NAME sinew VERSION ${PROJECT_VERSION}
    # Options gain members from one minor version to the next, so programs are compiled again for each.
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
