find_package(TBB REQUIRED)

# The conformance suite is compiled once, for the CPU here and for the CUDA backend in ../cuda.
add_library(sinew_conformance OBJECT voxel_conformance.cpp weight_conformance.cpp skin_conformance.cpp
    network_conformance.cpp source_conformance.cpp surface_conformance.cpp graph_conformance.cpp
    diffusion_conformance.cpp rest_conformance.cpp)
target_link_libraries(sinew_conformance PUBLIC sinew_plain_kernels GTest::gtest)
target_compile_options(sinew_conformance PRIVATE -O0)

include(plain.cmake)
sinew_test(kernels_test USES sinew_conformance GTest::gmock TBB::tbb)
