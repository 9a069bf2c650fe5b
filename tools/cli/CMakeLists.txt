find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

# The commands, for whatever runs them: the program, or a JSON request in any process.
file(GLOB commands CONFIGURE_DEPENDS *_command.cpp)
sinew_layer(sinew_requests
    SOURCES arguments.cpp commands.cpp job_runner.cpp progress_bar.cpp proof_terminal.cpp request.cpp terminal.cpp ${commands}
    USES sinew::sinew sinew_encodings Threads::Threads
    PRIVATE nlohmann_json::nlohmann_json)

add_executable(sinew command_line.cpp heap.cpp main.cpp)
add_executable(sinew::cli ALIAS sinew)
set_target_properties(sinew PROPERTIES EXPORT_NAME cli)
target_link_libraries(sinew PRIVATE sinew_viewer CLI11::CLI11)
