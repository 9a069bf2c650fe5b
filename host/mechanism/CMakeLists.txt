sinew_layer(sinew_mechanism USES sinew_io sinew_surface)
