sinew_layer(sinew_binding
    SOURCES auto.cpp binding.cpp bones.cpp clusters.cpp diffusion.cpp methods.cpp outward.cpp skin_graph.cpp
            triangle_tree.cpp
    USES sinew_surface)
