# The benchmarks need this even where no test is built.
include_guard(GLOBAL)
add_library(sinew_whole_rig STATIC ${CMAKE_CURRENT_LIST_DIR}/whole_rig.cpp)
target_include_directories(sinew_whole_rig PUBLIC ${CMAKE_CURRENT_LIST_DIR})
target_link_libraries(sinew_whole_rig PUBLIC sinew_anatomy sinew_binding sinew_datasets)
