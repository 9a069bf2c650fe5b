sinew_layer(sinew_print USES sinew_io sinew_surface)
