sinew_layer(sinew_audit
    SOURCES audit.cpp estimate.cpp file_findings.cpp limb_findings.cpp mesh_findings.cpp posture_findings.cpp
    USES sinew_control)
set_target_properties(sinew_audit PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(sinew_audit PRIVATE -O2)
