// The part of NVTX that the backend uses.
#pragma once

#pragma GCC visibility push(default)
int nvtxRangePushA(const char* name);
int nvtxRangePop();
#pragma GCC visibility pop
