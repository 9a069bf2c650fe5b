find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

file(GLOB commands CONFIGURE_DEPENDS *_command.cpp)
add_executable(sinew arguments.cpp heap.cpp job_runner.cpp main.cpp progress_bar.cpp terminal.cpp ${commands})
target_sources(sinew PRIVATE proof_terminal.cpp)
add_executable(sinew::cli ALIAS sinew)
set_target_properties(sinew PROPERTIES EXPORT_NAME cli)
target_link_libraries(sinew PRIVATE sinew_settings sinew::sinew CLI11::CLI11 Threads::Threads)
# Parsing a command line takes microseconds either way, and optimising CLI11 would triple its time to compile.
target_compile_options(sinew PRIVATE -O0)
