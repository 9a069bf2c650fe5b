foreach(suite Fbx Profiles Losses LongUsd LongSlicer)
    add_test(NAME ${suite}.Export COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/export_test.py ${suite})
    set_tests_properties(${suite}.Export PROPERTIES ENVIRONMENT SINEW=$<TARGET_FILE:sinew> TIMEOUT 1800)
endforeach()
