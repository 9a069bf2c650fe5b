# The fuzzing program, which tools/fuzz builds with clang. Only the parsers are compiled here, under libFuzzer and the
# sanitizers. Whatever else they call comes from the archives of the ordinary build in SINEW_BUILD.
cmake_minimum_required(VERSION 3.25)
project(sinew_fuzz LANGUAGES CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_compile_options(-w -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${sanitizers}
    -fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/libraries.txt)
include_directories(${root}/include ${root}/host ${root})

add_executable(sinew-fuzz ../libfuzzer.cpp)

# instrumented(name folder pattern...)
function(instrumented name folder)
    add_library(${name} OBJECT)
    foreach(pattern IN LISTS ARGN)
        file(GLOB sources CONFIGURE_DEPENDS ${root}/${folder}/${pattern})
        if(NOT sources)
            message(SEND_ERROR "No source matches ${folder}/${pattern}")
        endif()
        target_sources(${name} PRIVATE ${sources})
    endforeach()
    target_link_libraries(sinew-fuzz PRIVATE ${name})
endfunction()
instrumented(targets tests/fuzz *_targets.cpp)
instrumented(io host/io *.cpp)
instrumented(gltf host/io/gltf *.cpp */*.cpp)
instrumented(json host/io/json *.cpp)
instrumented(import host/io/import/helper dae_*.cpp ply_check.cpp preparation.cpp three_mf_*.cpp)
instrumented(fbx host/io/import/helper/fbx curves.cpp for_assimp.cpp objects.cpp records.cpp scene.cpp takes.cpp)
instrumented(tables host/quality/compare rignet.cpp weight_tables.cpp)
instrumented(bvh host/io/import bvh_file.cpp)
instrumented(roles host/rig role.cpp)
instrumented(documents host/animation motion_files.cpp)
instrumented(options host/commands/options *.cpp)
instrumented(requests tools/common *.cpp)
instrumented(service tools/server archives.cpp guard.cpp http.cpp job_plan.cpp)
instrumented(lists tools/farm batch_assets.cpp farm_files.cpp journal.cpp)

# An archive may define a parser again. The linker keeps the first definition, which is the instrumented one.
file(GLOB_RECURSE archives ${SINEW_BUILD}/kernels/*.a ${SINEW_BUILD}/host/*.a ${SINEW_BUILD}/tools/*.a)
target_link_options(sinew-fuzz PRIVATE ${sanitizers} LINKER:--allow-multiple-definition LINKER:--as-needed)
target_link_libraries(sinew-fuzz PRIVATE -Wl,--start-group ${archives} -Wl,--end-group
    ${SINEW_BUILD}/libsinew.so assimp fmt meshoptimizer pugixml sqlite3 tbb uriparser xxhash z zip)
