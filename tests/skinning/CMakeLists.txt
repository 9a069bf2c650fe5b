sinew_test(skinning_test
    SOURCES scene.cpp
    USES sinew_skinning sinew_planted_faults sinew_datasets sinew_test_support nlohmann_json::nlohmann_json)
