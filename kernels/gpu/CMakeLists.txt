# libsinew_cuda.so, which the library loads once it has found a GPU.
option(SINEW_CUDA "Build the CUDA module, if the CUDA Toolkit is installed" ON)
set(SINEW_CUDA_ARCH release CACHE STRING "The GPUs to compile for: release, or a value of nvcc's -arch")
if(NOT SINEW_CUDA)
    return()
endif()
find_package(CUDAToolkit 12 QUIET)
if(NOT (CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE AND TARGET CUDA::cublas AND TARGET CUDA::cusparse))
    message(STATUS "No CUDA Toolkit 12 or later with cuBLAS and cuSPARSE: building without the CUDA module")
    return()
endif()

if(SINEW_CUDA_ARCH STREQUAL release)
    # Machine code for Ampere (and so Ada), Hopper and both kinds of Blackwell, as far as this Toolkit knows them.
    # Other cards compile the PTX on first use.
    execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE known_gpus)
    set(gpu_flags --threads=0 -gencode=arch=compute_75,code=compute_75)
    foreach(gpu IN ITEMS 80 90 100 120)
        if(known_gpus MATCHES "sm_${gpu}\n")
            list(APPEND gpu_flags -gencode=arch=compute_${gpu},code=sm_${gpu})
        endif()
    endforeach()
else()
    set(gpu_flags -arch=${SINEW_CUDA_ARCH})
endif()

include(sources.cmake)
# Contraction is off, as it is on the host.
set(nvcc_flags -std=c++20 -O1 --fmad=false ${gpu_flags} -ccbin=${CMAKE_CXX_COMPILER} --resource-usage
    -Xcompiler=-fPIC,-fvisibility=hidden,-Wall,-Wextra,-Wno-missing-field-initializers,-ffp-contract=off
    -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/include "-DSINEW_MODULE_VERSION=\"${PROJECT_VERSION}\"")
if(SINEW_WERROR)
    # GCC 12 sees an uninitialised value in CUB where there is none. The emulator's build keeps that warning on.
    list(APPEND nvcc_flags --Werror=all-warnings -Xcompiler=-Werror,-Wno-maybe-uninitialized)
endif()

# nvcc is called directly, on one file that includes the rest. CMake 3.25.1 knows no C++20 for CUDA, and each further
# translation unit would cost nvcc seconds. ptxas.txt is kept for the test that looks for spilled registers.
list(JOIN cuda_sources "\"\n#include \"" includes)
file(CONFIGURE OUTPUT module.cu CONTENT "#include \"${includes}\"\n")
add_custom_command(OUTPUT module.o
    COMMAND sh -c "\"$0\" \"$@\" 2>ptxas.txt || ! cat ptxas.txt >&2"
            ${CUDAToolkit_NVCC_EXECUTABLE} ${nvcc_flags} -MD -MF module.d
            -c ${CMAKE_CURRENT_BINARY_DIR}/module.cu -o ${CMAKE_CURRENT_BINARY_DIR}/module.o
    DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/module.cu DEPFILE module.d
    COMMENT "Compiling the CUDA module for ${SINEW_CUDA_ARCH}" VERBATIM)

find_package(Threads REQUIRED)
add_library(sinew_cuda MODULE module.o ../argument_checks.cpp ../surface_checks.cpp)
target_link_libraries(sinew_cuda PRIVATE sinew_settings CUDA::cudart_static CUDA::cublas CUDA::cusparse)
target_link_options(sinew_cuda PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
set_target_properties(sinew_cuda PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
sinew_helper(sinew_cuda)
