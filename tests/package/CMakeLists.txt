if(NOT SINEW_INSTALL)
    return()
endif()

foreach(way IN ITEMS Package.install LongPackage.cpack LongPackage.fetch)
    string(REGEX REPLACE ".*[.]" "" argument ${way})
    add_test(NAME ${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/use_from_outside.sh ${argument} ${PROJECT_BINARY_DIR})
    set_tests_properties(${way} PROPERTIES TIMEOUT 1800)
endforeach()
