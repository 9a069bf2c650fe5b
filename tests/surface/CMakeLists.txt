sinew_test(surface_test
    SOURCES ../skinning/scene.cpp
    USES sinew_skinning sinew_test_support sinew_datasets)
