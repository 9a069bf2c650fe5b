sinew_test(binding_test
    SOURCES artist_skeleton_test.cpp auto_test.cpp methods_test.cpp overrides_test.cpp part_selection_test.cpp scene.cpp
    USES sinew_binding sinew_datasets sinew_test_support)
set_target_properties(binding_test PROPERTIES UNITY_BUILD ON)
target_compile_options(binding_test PRIVATE -O0)
