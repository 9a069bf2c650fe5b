sinew_layer(sinew_motion
    SOURCES actor.cpp beast_clips.cpp biped_clips.cpp floating_clips.cpp footwork.cpp gesture.cpp ik.cpp ik_limbs.cpp
            control_nodes.cpp pose_keys.cpp repertoire.cpp
    USES sinew_posing
    PRIVATE sinew_standards)
set_target_properties(sinew_motion PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(sinew_motion PRIVATE -O1)
