sinew_layer(sinew_bodies
    SOURCES aquatic.cpp avian.cpp biped.cpp hexapod.cpp non_creature.cpp octopod.cpp quadruped.cpp serpentine.cpp
    USES sinew_datasets)

# These only list shapes, once for each body, so optimising them would cost more than it saves.
target_compile_options(sinew_bodies PRIVATE -O0)
