find_package(TBB REQUIRED)

sinew_layer(sinew_kernels SOURCES parallel.cpp PRIVATE TBB::tbb)
