sinew_layer(sinew_repairs
    SOURCES coarse_tests.cpp correctives.cpp edge_loops.cpp helper_joints.cpp refinement.cpp repairs.cpp reweighing.cpp
    USES sinew_diagnosis)
set_target_properties(sinew_repairs PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(sinew_repairs PRIVATE -O2)
