sinew_layer(sinew_core USES sinew_kernels fmt::fmt)
