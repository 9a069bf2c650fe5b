sinew_layer(sinew_mechanism USES sinew_quality PRIVATE Eigen3::Eigen)
