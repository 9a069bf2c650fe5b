sinew_layer(sinew_anatomy SOURCES centre_lines.cpp cross_section.cpp free_skeleton.cpp path.cpp path_tree.cpp USES sinew_surface)
