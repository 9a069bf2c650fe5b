# The CUDA backend's own sources, compiled as C++ against the emulator. This needs no CUDA Toolkit.
include(${PROJECT_SOURCE_DIR}/kernels/gpu/sources.cmake)
set_source_files_properties(${cuda_sources} PROPERTIES LANGUAGE CXX)
add_library(sinew_emulated_settings INTERFACE)
target_link_libraries(sinew_emulated_settings INTERFACE sinew_emulator)
target_compile_definitions(sinew_emulated_settings INTERFACE SINEW_MODULE_VERSION="${PROJECT_VERSION}")
target_compile_options(sinew_emulated_settings INTERFACE -O1 -g1)

function(emulated_objects name)
    add_library(${name} OBJECT ${ARGN})
    target_link_libraries(${name} PUBLIC sinew_emulated_settings)
endfunction()

function(emulated_module name)
    add_library(${name} MODULE)
    target_link_libraries(${name} PRIVATE emulated_rest ${ARGN})
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endfunction()

list(FILTER cuda_sources EXCLUDE REGEX "geodesic/cuda.cu$")
emulated_objects(emulated_rest ${cuda_sources} ${kernels_folder}/argument_checks.cpp
    ${kernels_folder}/surface_checks.cpp)
emulated_objects(emulated_geodesic ${kernels_folder}/geodesic/cuda.cu)
emulated_module(emulated_cuda emulated_geodesic)

include(whole_rig.cmake)
add_library(sinew_agreement OBJECT agreement.cpp)
target_link_libraries(sinew_agreement PUBLIC sinew_conformance sinew_whole_rig sinew_test_support)
target_compile_options(sinew_agreement PRIVATE -O0)

sinew_test(cuda_test
    USES sinew_emulator sinew_conformance sinew_agreement GTest::gmock)
target_compile_definitions(cuda_test PRIVATE SINEW_EMULATOR_FILE="$<TARGET_FILE:sinew_emulator>"
    SINEW_EMULATED_MODULE_FILE="$<TARGET_FILE:emulated_cuda>")
# Where the kernel randomises addresses widely, a position-independent program can land on GCC 12's sanitizer's heap.
target_link_options(cuda_test PRIVATE -no-pie)
add_dependencies(cuda_test emulated_cuda)

# The suite must fail, with the given symptom, on a module whose geodesic kernel has one line wrong.
function(planted_bug name right wrong symptom)
    add_custom_command(OUTPUT ${name}.cpp
        COMMAND ${CMAKE_COMMAND} -DSOURCE=${kernels_folder}/geodesic/cuda.cu -DOUTPUT=${name}.cpp
                "-DRIGHT=${right}" "-DWRONG=${wrong}" -P ${CMAKE_CURRENT_SOURCE_DIR}/plant_bug.cmake
        DEPENDS ${kernels_folder}/geodesic/cuda.cu plant_bug.cmake VERBATIM)
    emulated_module(${name})
    target_sources(${name} PRIVATE ${name}.cpp)
    set_target_properties(${name} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
    add_dependencies(cuda_test ${name})
    add_test(NAME PlantedBug.${name} COMMAND cuda_test --gtest_filter=Emulated/Conformance.PathsThroughASponge*)
    set_tests_properties(PlantedBug.${name} PROPERTIES
        ENVIRONMENT SINEW_TEST_MODULE=$<TARGET_FILE:${name}> PASS_REGULAR_EXPRESSION ${symptom} TIMEOUT 120)
endfunction()
planted_bug(removed_barrier "__syncthreads();  // The field is cleared." ""
    "FAILED.*PathsThroughASponge|ERROR: AddressSanitizer")
planted_bug(off_by_one "k < job.seed_count" "k <= job.seed_count" "AddressSanitizer: heap-buffer-overflow")

set(find_spills -P ${CMAKE_CURRENT_SOURCE_DIR}/find_spills.cmake)
add_test(NAME Ptxas.ASpillIsFound
    COMMAND ${CMAKE_COMMAND} -DREPORT=${CMAKE_CURRENT_SOURCE_DIR}/spilling_report.txt ${find_spills})
set_tests_properties(Ptxas.ASpillIsFound PROPERTIES PASS_REGULAR_EXPRESSION "Registers spill.*heavy")

set(gpu_check_test /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/gpu_check_test.py)
add_test(NAME GpuCheck.Steps COMMAND ${gpu_check_test} Steps)

if(TARGET sinew_cuda)
    # The bundle holds the benchmarks, so without them the script must make a build of its own.
    if(SINEW_BUILD_BENCH)
        add_test(NAME GpuCheck.Bundle COMMAND ${gpu_check_test} Bundle ${PROJECT_BINARY_DIR})
    else()
        add_test(NAME LongGpuCheck.Bundle COMMAND ${gpu_check_test} Bundle)
    endif()
    add_test(NAME Ptxas.NoKernelSpills
        COMMAND ${CMAKE_COMMAND} -DREPORT=${PROJECT_BINARY_DIR}/kernels/gpu/ptxas.txt ${find_spills})

    add_executable(gpu_conformance hardware.cpp)
    target_link_libraries(gpu_conformance PRIVATE sinew_conformance sinew_agreement)
    target_compile_options(gpu_conformance PRIVATE -O0)
    set_target_properties(gpu_conformance PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests BUILD_RPATH $ORIGIN/..)
    add_dependencies(gpu_conformance sinew_cuda)
    add_test(NAME Gpu.Conformance COMMAND gpu_conformance)
    set_tests_properties(Gpu.Conformance PROPERTIES SKIP_RETURN_CODE 77)
endif()
