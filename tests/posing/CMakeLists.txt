find_package(nlohmann_json REQUIRED)

add_library(sinew_planted_faults STATIC fault_sites.cpp planted_faults.cpp)
set_target_properties(sinew_planted_faults PROPERTIES UNITY_BUILD ON)
target_link_libraries(sinew_planted_faults PUBLIC sinew_diagnosis PRIVATE sinew_standards nlohmann_json::nlohmann_json)
target_compile_options(sinew_planted_faults PRIVATE -O0)

# build/sinew-faults FOLDER: the check on real models that docs/testing.md describes.
add_executable(sinew-faults faults_main.cpp)
target_link_libraries(sinew-faults PRIVATE sinew_planted_faults)
target_compile_options(sinew-faults PRIVATE -O0)

sinew_test(posing_test
    SOURCES diagnosis_test.cpp puppet_test.cpp repairs_test.cpp
    USES sinew_test_support sinew_planted_faults sinew_repairs sinew_datasets nlohmann_json::nlohmann_json)
set_target_properties(posing_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(posing_test PRIVATE -O0)
