sinew_test(surface_test SOURCES core_test.cpp volume_test.cpp weld_test.cpp USES sinew_surface)
set_target_properties(surface_test PROPERTIES UNITY_BUILD ON)
target_compile_options(surface_test PRIVATE -O0)
