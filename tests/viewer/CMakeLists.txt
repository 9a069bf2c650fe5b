# Where sinew's own skinning puts each vertex, for the page's to be held to.
add_executable(posed_points posed_points.cpp)
target_link_libraries(posed_points PRIVATE sinew_settings sinew_io)
target_compile_options(posed_points PRIVATE -O0)
set_target_properties(posed_points PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

foreach(entry IN ITEMS Viewer.Command:command Viewer.WholePath:whole_path Viewer.Posing:posing
                       Viewer.Keeping:keeping Viewer.Batch:batch LongViewer.Correcting:correcting
                       LongViewer.Comparing:comparing LongViewer.Handling:handling LongViewer.Firefox:firefox
                       LongViewer.Features:features LongViewer.Rescue:rescue
                       LongViewer.Reviewing:reviewing LongViewer.Mishaps:mishaps)
    string(REPLACE ":" ";" entry ${entry})
    list(GET entry 0 name)
    list(GET entry 1 script)
    add_test(NAME ${name} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.js)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT SINEW_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 900)
endforeach()
