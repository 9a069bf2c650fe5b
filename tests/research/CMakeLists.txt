add_subdirectory(${PROJECT_SOURCE_DIR}/examples/method example)
target_link_libraries(blurred PRIVATE sinew_settings)

sinew_test(research_tests
    SOURCES compare_test.cpp eval_test.cpp method_test.cpp tables_test.cpp transfer_test.cpp
    USES sinew_test_support sinew_datasets sinew_evaluation sinew::sinew GTest::gmock)
set_target_properties(research_tests PROPERTIES UNITY_BUILD ON)
add_dependencies(research_tests sinew blurred)
target_compile_options(research_tests PRIVATE -O0)
