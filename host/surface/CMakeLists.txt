sinew_layer(sinew_surface USES sinew_core PRIVATE Eigen3::Eigen)
