sinew_layer(sinew_mechanism
    SOURCES assembly.cpp clearance.cpp find_machine.cpp joint_guess.cpp kinematics.cpp lump.cpp part_names.cpp
            pistons.cpp stated_parts.cpp wheels.cpp workshop.cpp
    USES sinew_io sinew_binding)
target_compile_options(sinew_mechanism PRIVATE -O1)
