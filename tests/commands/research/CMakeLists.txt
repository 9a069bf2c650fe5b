add_subdirectory(${PROJECT_SOURCE_DIR}/examples/method example)
target_link_libraries(blurred PRIVATE sinew_settings)

sinew_test(research_test
    USES sinew_test_support sinew_datasets sinew_quality sinew::sinew GTest::gmock)
add_dependencies(research_test sinew blurred)
