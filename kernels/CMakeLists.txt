find_package(TBB REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG)
find_path(SINEW_HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

sinew_layer(sinew_kernels
    SOURCES argument_checks.cpp backend_choice.cpp cpu_backend.cpp cuda_loader.cpp parallel.cpp simd_loops.cpp
            voxelize/cpu.cpp distance/cpu.cpp geodesic/cpu.cpp solve/cpu.cpp solve/factor.cpp skin/cpu.cpp
            sharing/card_link.cpp sharing/card_owner.cpp sharing/channel.cpp sharing/remote_backend.cpp
            surface_checks.cpp weld/cpu.cpp weld/merging.cpp frame/cpu.cpp paths/cpu.cpp
            paths/branches.cpp network/patches.cpp
            winding/cpu.cpp coarsen/blends.cpp coarsen/clusters.cpp coarsen/cpu.cpp mirror/cpu.cpp
            features/cpu.cpp relax/cpu.cpp bleeding/cpu.cpp bvh/cpu.cpp diffusion/cpu.cpp skin/folds.cpp
    PRIVATE Boost::headers TBB::tbb Eigen3::Eigen ${CMAKE_DL_LIBS})
target_include_directories(sinew_kernels SYSTEM PRIVATE ${SINEW_HIGHWAY_INCLUDE_DIR})

# AVX-512, AVX2 and the platform's baseline. The loops keep vectors in arrays, so they need vectors of a known size.
target_compile_definitions(sinew_kernels PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
target_compile_definitions(sinew_kernels PRIVATE SINEW_MODULE_VERSION="${PROJECT_VERSION}")

add_subdirectory(gpu)
