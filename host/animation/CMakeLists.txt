sinew_layer(sinew_animation USES sinew_io)
