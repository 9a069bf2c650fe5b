sinew_layer(sinew_retarget
    SOURCES bind_pose.cpp bvh_file.cpp joint_matches.cpp motion_source.cpp planting.cpp retarget.cpp
    USES sinew_motion
    PRIVATE sinew_evaluation sinew_standards)
set_target_properties(sinew_retarget PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(sinew_retarget PRIVATE -O1)
