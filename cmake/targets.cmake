# Settings that every target of the project shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# With CMAKE_UNITY_BUILD, the sources of one folder are one translation unit.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# The library finds its helper program and the CUDA module beside itself.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_program(SINEW_CCACHE ccache)
if(SINEW_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${SINEW_CCACHE})
endif()

# Contraction is off so that every instruction set, and the GPU, rounds alike.
add_library(sinew_settings INTERFACE)
target_include_directories(sinew_settings INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/host ${PROJECT_SOURCE_DIR})
target_compile_options(sinew_settings INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers;-ffp-contract=off;-fno-math-errno>"
    "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${SINEW_WERROR}>>:-Werror>")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # As clang assumes already. Otherwise GCC vectorises no loop that chooses between two floats.
    target_compile_options(sinew_settings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-trapping-math>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 sees an overlap in ordinary joins of std::string (its bug 105329).
    target_compile_options(sinew_settings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
endif()

# sinew_layer(name [SOURCES file... | EXCEPT regex] [USES target...] [PRIVATE target...])
# A folder as a static library: the given sources, or else every .cpp file in or below it whose path does not match.
function(sinew_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "EXCEPT" "SOURCES;USES;PRIVATE")
    if(NOT layer_SOURCES)
        file(GLOB_RECURSE layer_SOURCES CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
        if(layer_EXCEPT)
            list(FILTER layer_SOURCES EXCLUDE REGEX ${layer_EXCEPT})
        endif()
    endif()
    add_library(${name} STATIC ${layer_SOURCES})
    target_link_libraries(${name} PUBLIC sinew_settings ${layer_USES} PRIVATE ${layer_PRIVATE})
    set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS layer_SOURCES)
        cmake_path(GET source PARENT_PATH folder)
        string(MAKE_C_IDENTIFIER "${name}_${folder}" group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# sinew_helper(target)
# A program or module that the library finds beside itself at run time, so it is installed there.
function(sinew_helper target)
    set_property(GLOBAL APPEND PROPERTY SINEW_HELPERS ${target})
endfunction()
