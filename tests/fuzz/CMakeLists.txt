# The fuzz targets without libFuzzer, on their seeds and on what tools/fuzz has found.

# libfuzzer.cpp is here to be compiled and linted. The linker drops it.
add_executable(fuzz_replay fuzz_targets.cpp libfuzzer.cpp replay.cpp)
target_link_libraries(fuzz_replay PRIVATE
    sinew_test_support sinew_commands sinew_fbx sinew_preparation sinew_server nlohmann_json::nlohmann_json)
target_compile_options(fuzz_replay PRIVATE -O0 -ffunction-sections)
target_link_options(fuzz_replay PRIVATE LINKER:--gc-sections)
set_target_properties(fuzz_replay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

file(GLOB folders CONFIGURE_DEPENDS inputs/*)
foreach(folder IN LISTS folders)
    cmake_path(GET folder FILENAME target)
    add_test(NAME Fuzzed.${target} COMMAND fuzz_replay ${target} ${folder})
endforeach()

# The fuzzing program is seldom built, so this notices a source that has moved.
add_test(NAME Fuzzed.sources COMMAND ${CMAKE_COMMAND} -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
    -DSINEW_BUILD=${PROJECT_BINARY_DIR} -S ${CMAKE_CURRENT_SOURCE_DIR}/instrumented -B instrumented)
