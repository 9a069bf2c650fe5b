#pragma once

/// Keeps an array that the next loop indexes in a GPU's registers.
#ifdef __CUDA_ARCH__
#define SINEW_UNROLL _Pragma("unroll")
#else
#define SINEW_UNROLL
#endif
