cmake_minimum_required(VERSION 3.25)
project(sinew VERSION 0.1.0 DESCRIPTION "A rigging engine: skeleton and skin weights for any mesh" LANGUAGES C CXX)

option(SINEW_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SINEW_BUILD_BENCH "Build the benchmarks" OFF)
option(SINEW_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/targets.cmake)
find_package(fmt REQUIRED)

# Each folder is one target and sees only the headers of those it links, so no dependency can point upward.
add_subdirectory(kernels)
add_subdirectory(host/core)
add_subdirectory(host/io)
add_subdirectory(host/surface)
add_subdirectory(host/anatomy)
add_subdirectory(host/binding)
add_subdirectory(host/jobs)
add_subdirectory(tools/cli)

if(SINEW_BUILD_TESTS OR SINEW_BUILD_BENCH)
    add_subdirectory(datasets)
endif()
if(SINEW_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(SINEW_BUILD_BENCH)
    add_subdirectory(bench)
endif()
