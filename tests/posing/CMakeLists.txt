sinew_test(posing_test SOURCES puppet_test.cpp USES sinew_test_support sinew_posing sinew_datasets)
set_target_properties(posing_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(posing_test PRIVATE -O0)
