find_package(benchmark REQUIRED)

# sinew_bench(name SOURCES file... [USES target...])
# One Google Benchmark program, build/bench/<name>. Use benchmark::benchmark_main to get a main().
function(sinew_bench name)
    cmake_parse_arguments(PARSE_ARGV 1 bench "" "" "SOURCES;USES")
    add_executable(${name} ${bench_SOURCES})
    target_link_libraries(${name} PRIVATE sinew_settings ${bench_USES} benchmark::benchmark)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
    cmake_path(GET folder PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
