sinew_layer(sinew_mechanism USES sinew_quality)
