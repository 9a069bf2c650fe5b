add_executable(sinew-fit-weights gradient.cpp main.cpp sample.cpp training.cpp)
target_link_libraries(sinew-fit-weights PRIVATE sinew_skinning sinew_io)
set_target_properties(sinew-fit-weights PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
