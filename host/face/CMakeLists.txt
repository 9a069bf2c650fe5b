sinew_layer(sinew_face USES sinew_io sinew_surface)
