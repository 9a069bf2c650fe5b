sinew_layer(sinew_core SOURCES context.cpp rotation.cpp USES sinew_kernels fmt::fmt)
