# `cmake --install` and CPack: the program, the library with its helpers, the headers and find_package(sinew).
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
# One search path serves the build folder and the installation. To leave room for rewriting it, CMake would add an empty
# entry, and the built program would then load libraries from whichever folder it is run in.
set_target_properties(sinew PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/${bin_to_lib}" BUILD_WITH_INSTALL_RPATH ON)
set_target_properties(sinew_c PROPERTIES INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS sinew sinew_library sinew_c EXPORT sinew INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/sinew TYPE INCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md NOTICE.md TYPE DOC)
# Blender installs an extension from an archive.
file(GLOB add_on RELATIVE ${PROJECT_SOURCE_DIR}/tools/blender CONFIGURE_DEPENDS tools/blender/sinew_rigging/*.[pt]*)
install(CODE "execute_process(COMMAND [[${CMAKE_COMMAND}]] -E tar cf [[${PROJECT_BINARY_DIR}/sinew_rigging.zip]]
    --format=zip ${add_on} WORKING_DIRECTORY [[${PROJECT_SOURCE_DIR}/tools/blender]] COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${PROJECT_BINARY_DIR}/sinew_rigging.zip DESTINATION ${CMAKE_INSTALL_DATADIR}/sinew)

get_property(helpers GLOBAL PROPERTY SINEW_HELPERS)
foreach(helper IN LISTS helpers)
    set_property(TARGET ${helper} APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
    set_target_properties(${helper} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
    get_target_property(kind ${helper} TYPE)
    if(kind STREQUAL MODULE_LIBRARY)
        # The program works without a module, and building only the program does not build one.
        install(TARGETS ${helper} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} OPTIONAL)
        install(CODE "if(NOT EXISTS [[$<TARGET_FILE:${helper}>]])
            message(NOTICE [[The target ${helper} has not been built, so it is left out.]])
        endif()")
    else()
        install(TARGETS ${helper} RUNTIME DESTINATION ${CMAKE_INSTALL_LIBDIR})
    endif()
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sinew)
install(EXPORT sinew NAMESPACE sinew:: FILE sinew-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(sinew-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/sinew-config-version.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    find_program(SINEW_SHLIBDEPS dpkg-shlibdeps)
    if(SINEW_SHLIBDEPS)
        list(APPEND CPACK_GENERATOR DEB)
    endif()
    set(CPACK_PACKAGE_CONTACT "The sinew maintainers")
    set(CPACK_PACKAGE_DESCRIPTION "It fits a skeleton to a mesh, computes skin weights and writes a skinned model.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    include(CPack)
endif()
