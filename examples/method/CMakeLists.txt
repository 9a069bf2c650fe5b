# Builds alone against an installed sinew, and as part of sinew's own tests.
cmake_minimum_required(VERSION 3.25)
project(sinew_example_method LANGUAGES CXX)

if(NOT TARGET sinew::sinew)
    find_package(sinew 0.1 REQUIRED)
endif()
add_library(blurred MODULE blurred.cpp)
target_link_libraries(blurred PRIVATE sinew::sinew)
