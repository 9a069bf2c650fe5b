# Someone else's project, which uses sinew either installed or straight from git.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(SINEW_URL)
    include(FetchContent)
    FetchContent_Declare(sinew GIT_REPOSITORY ${SINEW_URL} GIT_TAG ${SINEW_COMMIT})
    FetchContent_MakeAvailable(sinew)
else()
    find_package(sinew 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE sinew::sinew)
