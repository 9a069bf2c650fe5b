sinew_layer(sinew_binding
    SOURCES auto.cpp biharmonic.cpp envelope.cpp geodesic.cpp heat.cpp
            back_gear.cpp binding.cpp bones.cpp clusters.cpp coarse_weights.cpp contacts.cpp controls.cpp cues.cpp diffusion.cpp
            eyes.cpp methods.cpp mirror.cpp outward.cpp overrides.cpp skin_bones.cpp skin_graph.cpp tails.cpp
            node_blends.cpp triangle_tree.cpp
    USES sinew_surface)
