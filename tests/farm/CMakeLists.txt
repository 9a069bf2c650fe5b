sinew_test(farm_test USES sinew_farm)
target_compile_definitions(farm_test PRIVATE SINEW_UNRULY_WORKER="${CMAKE_CURRENT_SOURCE_DIR}/unruly_worker.py")

add_test(NAME Batch.AsAUserRunsIt COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/batch_test.py)
set_tests_properties(Batch.AsAUserRunsIt PROPERTIES ENVIRONMENT SINEW_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 900)
