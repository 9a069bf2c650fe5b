# Settings that every target of the project shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# With CMAKE_UNITY_BUILD, each target is one translation unit.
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
target_include_directories(sinew_settings INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(sinew_settings INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers;-ffp-contract=off;-fno-math-errno>"
    "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${SINEW_WERROR}>>:-Werror>")

# sinew_layer(name SOURCES file... [USES target...] [PRIVATE target...])
# A folder as a static library. Whoever links it sees the folder's headers, and those of what it USES.
function(sinew_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;USES;PRIVATE")
    add_library(${name} STATIC ${layer_SOURCES})
    target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${name} PUBLIC sinew_settings ${layer_USES} PRIVATE ${layer_PRIVATE})
endfunction()

# sinew_helper(target)
# A program or module that the library finds beside itself at run time, so it is installed there.
function(sinew_helper target)
    set_property(GLOBAL APPEND PROPERTY SINEW_HELPERS ${target})
endfunction()
