add_subdirectory(bodies)

sinew_layer(sinew_datasets
    SOURCES creature.cpp damage.cpp trait_sampler.cpp field.cpp figure_builder.cpp glb.cpp mechanisms.cpp shading.cpp surface_nets.cpp
    USES sinew_core
    PRIVATE sinew_bodies)

add_executable(sinew-creature main.cpp)
target_link_libraries(sinew-creature PRIVATE sinew_datasets)
