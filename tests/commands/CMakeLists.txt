sinew_test(commands_test USES sinew_test_support sinew_datasets sinew::sinew)
add_dependencies(commands_test sinew)

add_subdirectory(research)
