find_package(GTest REQUIRED)
include(GoogleTest)

# sinew_test(name [SOURCES file...] [USES target...])
# One GoogleTest program, build/tests/<name>, of the folder's *_test.cpp files and the given ones. CTest knows each of
# its tests. A suite whose name starts with "Long" runs only under `tools/test --long`.
function(sinew_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;USES")
    file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
    add_executable(${name} ${sources} ${test_SOURCES})
    target_link_libraries(${name} PRIVATE sinew_settings ${test_USES} GTest::gtest_main)
    # Tests spend their time in the library, so optimising them only slows the build.
    target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
    cmake_path(GET folder PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
