sinew_layer(sinew_diagnosis
    SOURCES bone_lines.cpp checkup.cpp crossings.cpp examination.cpp judgement.cpp preview.cpp reach.cpp
            structure_checks.cpp subject.cpp symptoms.cpp turn_trials.cpp zones.cpp
    USES sinew_posing sinew_binding
    PRIVATE sinew_drawing)
set_target_properties(sinew_diagnosis PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(sinew_diagnosis PRIVATE -O2)
