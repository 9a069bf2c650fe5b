sinew_layer(sinew_control
    SOURCES cutting.cpp donor.cpp fusions.cpp limb_field.cpp limb_lines.cpp part_chain.cpp pins.cpp
            parting.cpp rest_pose.cpp trimming.cpp
    USES sinew_standards sinew_io sinew_anatomy sinew_binding)
set_target_properties(sinew_control PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(sinew_control PRIVATE -O2)
