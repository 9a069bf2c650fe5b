# The plain kernels and their inputs, which the benchmarks need even where no test is built.
include_guard(GLOBAL)
set(here ${CMAKE_CURRENT_LIST_DIR})
add_library(sinew_plain_kernels STATIC ${here}/problems.cpp ${here}/plain_voxels.cpp ${here}/plain_weights.cpp)
target_link_libraries(sinew_plain_kernels PUBLIC sinew_kernels)
