if(NOT TARGET sinew_python)
    return()
endif()
get_target_property(python sinew_python INTERPRETER)

# A wheel takes the options of this build, so that ccache has its objects.
set(options "-DCMAKE_UNITY_BUILD=${CMAKE_UNITY_BUILD} -DSINEW_WERROR=${SINEW_WERROR} -DSINEW_CUDA=${SINEW_CUDA}")
string(APPEND options " -DSINEW_CUDA_ARCH=${SINEW_CUDA_ARCH}")
function(python_test name)
    add_test(NAME ${name} COMMAND ${python} -B ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES TIMEOUT 1800 ENVIRONMENT
        "SINEW_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/python;CMAKE_ARGS=${options}")
endfunction()

python_test(Python.AsAUserCallsIt -m unittest commands_test stages_test methods_test signatures_test)
python_test(Python.Farm -m unittest farm_test.Farm)
python_test(LongPython.FarmFaults -m unittest farm_test.Faults)
python_test(LongPython.Wheel -m unittest install_test.Install.test_wheel)
python_test(LongPython.GitUrl -m unittest install_test.Install.test_git_url)
