# Stands in for the CUDA runtime, its libraries and the driver. Whatever links it is built with AddressSanitizer; the
# emulator itself is not, since it switches stacks and checks its own ranges.
add_library(sinew_emulator SHARED algebra.cpp driver.cpp runtime.cpp scheduler.cpp)
target_include_directories(sinew_emulator SYSTEM PUBLIC include)
target_link_libraries(sinew_emulator PUBLIC sinew_settings)
# A tail call would give up the frame that a fiber later jumps back to.
target_compile_options(sinew_emulator PRIVATE -O1 -fcf-protection=none -fno-optimize-sibling-calls
    INTERFACE -fsanitize=address)
target_link_options(sinew_emulator PUBLIC -fsanitize=address)
set_target_properties(sinew_emulator PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
