sinew_test(end_to_end_test
    SOURCES api_test.cpp bad_input_test.cpp bind_test.cpp devices_test.cpp judges_test.cpp rig_test.cpp skeleton_file_test.cpp
            weight_options_test.cpp
    USES sinew_test_support sinew_datasets sinew_standards sinew::sinew)
target_sources(end_to_end_test PRIVATE check_test.cpp control_test.cpp)
target_sources(end_to_end_test PRIVATE odd_shapes_test.cpp)
target_sources(end_to_end_test PRIVATE proof_test.cpp)
target_sources(end_to_end_test PRIVATE animate_test.cpp pose_test.cpp retarget_test.cpp)
target_link_libraries(end_to_end_test PRIVATE sinew_posing)
set_target_properties(end_to_end_test PROPERTIES UNITY_BUILD ON)
add_dependencies(end_to_end_test sinew)
target_compile_options(end_to_end_test PRIVATE -O0)
