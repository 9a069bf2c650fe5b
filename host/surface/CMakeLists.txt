find_package(Boost 1.74 REQUIRED CONFIG)

sinew_layer(sinew_surface USES sinew_core PRIVATE Eigen3::Eigen Boost::headers)
