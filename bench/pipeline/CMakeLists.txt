sinew_bench(pipeline_bench SOURCES pipeline_bench.cpp)
target_compile_definitions(pipeline_bench PRIVATE
    SINEW_PROGRAM="$<TARGET_FILE:sinew>" SINEW_CREATURE="$<TARGET_FILE:sinew-creature>")
add_dependencies(pipeline_bench sinew sinew-creature)
