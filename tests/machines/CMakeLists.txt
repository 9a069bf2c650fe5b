sinew_test(machines_test
    SOURCES finding_test.cpp machine_commands_test.cpp print_test.cpp
    USES sinew_test_support sinew_datasets sinew_mechanism sinew_print)
set_target_properties(machines_test PROPERTIES UNITY_BUILD ON)
add_dependencies(machines_test sinew)
target_compile_options(machines_test PRIVATE -O0)
