include(${PROJECT_SOURCE_DIR}/tests/kernels/plain.cmake)
include(${PROJECT_SOURCE_DIR}/tests/cuda/whole_rig.cmake)

sinew_bench(kernels_bench
    SOURCES ceilings.cpp kernels.cpp main.cpp rigs.cpp
    USES sinew_plain_kernels sinew_skinning sinew_whole_rig sinew::sinew)
set_target_properties(kernels_bench PROPERTIES BUILD_RPATH $ORIGIN/..)
