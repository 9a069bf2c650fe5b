add_executable(sinew-weight-sample weight_sample.cpp)
target_link_libraries(sinew-weight-sample PRIVATE sinew_skinning sinew_io)
