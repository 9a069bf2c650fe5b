sinew_layer(sinew_farm
    SOURCES worker.cpp worker_pool.cpp
    USES sinew_commands)
# The work is done in the library.
target_compile_options(sinew_farm PRIVATE -O0)
set_target_properties(sinew_farm PROPERTIES UNITY_BUILD ON)
