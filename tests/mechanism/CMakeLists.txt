sinew_test(mechanism_test
    USES sinew_test_support sinew_datasets sinew_mechanism)
add_dependencies(mechanism_test sinew)

add_test(NAME LongProps.Finding COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/props_test.py)
set_tests_properties(LongProps.Finding PROPERTIES
    ENVIRONMENT "SINEW=$<TARGET_FILE:sinew>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/io/export")
add_test(NAME Props.Finding COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/props_test.py --quick)
set_tests_properties(Props.Finding PROPERTIES
    ENVIRONMENT "SINEW=$<TARGET_FILE:sinew>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/io/export")
