add_library(sinew_planted_faults STATIC fault_sites.cpp planted_faults.cpp)
target_link_libraries(sinew_planted_faults PUBLIC sinew_quality PRIVATE sinew_rig nlohmann_json::nlohmann_json)
target_compile_options(sinew_planted_faults PRIVATE -O0)

# build/sinew-faults FOLDER and build/sinew-calibrate FOLDER: the checks on real models in docs/benchmarks.md.
foreach(check faults calibrate)
    add_executable(sinew-${check} ${check}_main.cpp)
    target_link_libraries(sinew-${check} PRIVATE sinew_planted_faults)
    target_compile_options(sinew-${check} PRIVATE -O0)
endforeach()

sinew_test(quality_test
    USES sinew_test_support sinew_planted_faults sinew_skinning sinew_datasets nlohmann_json::nlohmann_json)
