sinew_layer(sinew_test_support SOURCES check_rig.cpp peers.cpp programs.cpp scratch.cpp USES sinew_io GTest::gtest)
target_compile_options(sinew_test_support PRIVATE -O0)
target_compile_definitions(sinew_test_support PRIVATE
    SINEW_BUILD_FOLDER="${PROJECT_BINARY_DIR}" SINEW_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
