# The benchmarks need this even where no test is built.
include_guard(GLOBAL)
add_library(sinew_whole_rig STATIC ${CMAKE_CURRENT_LIST_DIR}/whole_rig.cpp)
target_link_libraries(sinew_whole_rig PUBLIC sinew_skeleton sinew_skinning sinew_datasets)
