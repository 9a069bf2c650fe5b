find_program(SINEW_NODE NAMES node nodejs)
# A glob, so that the next build notices when tools/setup has installed the packages.
file(GLOB packages CONFIGURE_DEPENDS node_modules/.package-lock.json)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS page/*)

set(page ${CMAKE_CURRENT_BINARY_DIR}/page.html)
if(SINEW_NODE AND packages)
    add_custom_command(OUTPUT ${page}
        COMMAND ${SINEW_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/bundle.js ${page}
        DEPENDS bundle.js tsconfig.json ${packages} ${page_sources}
        COMMENT "Bundling the viewer's page" VERBATIM)
    set_source_files_properties(page_bytes.c PROPERTIES OBJECT_DEPENDS ${page} COMPILE_DEFINITIONS "SINEW_PAGE=\"${page}\"")
else()
    message(STATUS "sinew is built without the page of `sinew view`, which needs Node.js: run tools/setup viewer")
endif()

sinew_layer(sinew_viewer
    SOURCES model_list.cpp page.cpp page_bytes.c review.cpp
    USES sinew_server
    PRIVATE nlohmann_json::nlohmann_json)
