sinew_layer(sinew_rig USES sinew_core)
