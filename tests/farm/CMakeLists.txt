sinew_test(farm_test USES sinew_farm)
target_compile_definitions(farm_test PRIVATE SINEW_UNRULY_WORKER="${CMAKE_CURRENT_SOURCE_DIR}/unruly_worker.py")

add_test(NAME Batch.AsAUserRunsIt COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/batch_test.py)
set_tests_properties(Batch.AsAUserRunsIt PROPERTIES ENVIRONMENT SINEW_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 900)

add_library(stand_in_card MODULE stand_in_card.cpp)
target_link_libraries(stand_in_card PRIVATE sinew_kernels)
target_compile_definitions(stand_in_card PRIVATE SINEW_MODULE_VERSION="${PROJECT_VERSION}")
set_target_properties(stand_in_card PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
foreach(suite IN ITEMS SharedCards LongTrials)
    add_test(NAME ${suite}.AsAUserRunsIt COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/card_test.py ${suite})
    set_tests_properties(${suite}.AsAUserRunsIt PROPERTIES ENVIRONMENT SINEW_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 900)
endforeach()
