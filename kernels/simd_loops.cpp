// Highway compiles the middle of this file once for each instruction set. Only its headers are used, and the choice
// is made here: Debian 12's libhwy calibrates a timer when it is loaded, which would delay the start of every run.
#include "kernels/simd_loops.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>

#include "kernels/corner_batch.hpp"
#include "kernels/network/layers.hpp"
#include "kernels/paths/padded_solid.hpp"
#include "kernels/paths/steps.hpp"
#include "kernels/solve/descent.hpp"
#include "kernels/solve/ranking.hpp"
#include "kernels/voxelize/cell_windows.hpp"
#include "kernels/voxelize/votes.hpp"
#include "kernels/working_array.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd_loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sinew::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#include "kernels/geodesic/sweep_lanes.hpp"
#include "kernels/network/network_lanes.hpp"
#include "kernels/paths/path_lanes.hpp"
#include "kernels/skin/pose_lanes.hpp"
#include "kernels/skin/trial_lanes.hpp"
#include "kernels/solve/ranking_lanes.hpp"
#include "kernels/solve/solve_lanes.hpp"
#include "kernels/voxelize/fill_lanes.hpp"
#include "kernels/voxelize/mark_lanes.hpp"
// After solve_lanes.hpp, whose vector types it uses.
#include "kernels/solve/descent_lanes.hpp"

constexpr const char* name = HWY_TARGET == HWY_AVX3 ? "AVX-512" : (HWY_TARGET == HWY_AVX2 ? "AVX2" : "baseline");
constexpr SimdLoops loops{name,       cost_lanes,   pack_points,  mark_small, fill,
                          spread,     search_paths, find_parents, substitute, descend,
                          cut_blends, measure,      try_region,   infer,      LaneDevice::multiply};

}  // namespace
}  // namespace sinew::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::cpu {

std::span<const SimdLoops* const> runnable_loops() {
    static const std::vector<const SimdLoops*> runnable = [] {
        std::vector<const SimdLoops*> sets;
#if HWY_TARGETS & HWY_AVX3
        if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
            __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) {
            sets.push_back(&N_AVX3::loops);
        }
#endif
#if HWY_TARGETS & HWY_AVX2
        if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma")) {
            sets.push_back(&N_AVX2::loops);
        }
#endif
        sets.push_back(&HWY_STATIC_DISPATCH(loops));
        return sets;
    }();
    return runnable;
}

}  // namespace sinew::cpu
#endif
