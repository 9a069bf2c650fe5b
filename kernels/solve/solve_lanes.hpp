// The solver's inner loops, with one column in each lane. A lane's arithmetic is the same at every vector width.
// simd_loops.cpp includes this once for each instruction set.

using RealTag = hn::CappedTag<double, solve_lanes>;
using Reals = hn::Vec<RealTag>;
constexpr int real_lanes = static_cast<int>(hn::MaxLanes(RealTag())), real_vectors = solve_lanes / real_lanes;

void substitute(const Factor& factor, double* block) {
    const RealTag tag;
    const int size = static_cast<int>(factor.diagonal.size());
    const int *starts = factor.starts.data(), *rows = factor.rows.data();
    const double* values = factor.values.data();
    Reals x[real_vectors];
    for (int j = 0; j < size; ++j) {
        // A joint's right side is sparse, and most rows are still zero when their turn comes.
        bool zero = true;
        for (int v = 0; v < real_vectors; ++v) {
            x[v] = hn::Load(tag, block + j * solve_lanes + v * real_lanes);
            zero &= hn::AllTrue(tag, hn::Eq(x[v], hn::Zero(tag)));
        }
        if (zero) continue;
        for (int k = starts[j], end = starts[j + 1]; k < end; ++k) {
            const Reals entry = hn::Set(tag, values[k]);
            double* row = block + rows[k] * solve_lanes;
            for (int v = 0; v < real_vectors; ++v) {
                double* at = row + v * real_lanes;
                hn::Store(hn::Sub(hn::Load(tag, at), hn::Mul(entry, x[v])), tag, at);
            }
        }
    }
    for (int j = size - 1; j >= 0; --j) {
        const Reals scale = hn::Set(tag, 1 / factor.diagonal[j]);
        for (int v = 0; v < real_vectors; ++v) {
            x[v] = hn::Mul(hn::Load(tag, block + j * solve_lanes + v * real_lanes), scale);
        }
        for (int k = starts[j], end = starts[j + 1]; k < end; ++k) {
            const Reals entry = hn::Set(tag, values[k]);
            const double* row = block + rows[k] * solve_lanes;
            for (int v = 0; v < real_vectors; ++v) {
                x[v] = hn::Sub(x[v], hn::Mul(entry, hn::Load(tag, row + v * real_lanes)));
            }
        }
        for (int v = 0; v < real_vectors; ++v) hn::Store(x[v], tag, block + j * solve_lanes + v * real_lanes);
    }
}
