sinew_layer(sinew_skeleton USES sinew_rig sinew_io sinew_surface)
