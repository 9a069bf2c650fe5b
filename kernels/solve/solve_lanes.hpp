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

/// Ranks a blend's columns. `likely` names `ranking.places` of them, the strongest of its dominant row; these set a
/// threshold, and one pass of vectors over all the columns finds the few others, if any, that reach it.
template <int places>
HWY_INLINE void rank_blend(const float* values, std::uint32_t columns, const Blend& blend, const std::uint16_t* likely,
                           Ranking<places>& ranking) {
    const hn::CappedTag<float, 16> tag;
    constexpr std::uint32_t lanes = hn::MaxLanes(tag);
    const BlendRows rows(values, columns, blend);
    for (int k = 0; k < places; ++k) ranking.append(k, likely[k], rows.mix(likely[k]));
    if (!(ranking.values[0] > 0)) {
        ranking = rank_columns<places>(rows, columns);
        return;
    }
    // Once some column is positive, those that are not can change nothing.
    const float bar = std::max(ranking.values[places - 1], std::numeric_limits<float>::denorm_min());
    const auto reaching = [&](std::uint32_t first) HWY_ATTR {
        const auto part = [&](const float* row, float share)
                              HWY_ATTR { return hn::Mul(hn::LoadU(tag, row + first), hn::Set(tag, share)); };
        const auto mixed =
            hn::Add(hn::Add(part(rows.a, rows.weight_a), part(rows.b, rows.weight_b)), part(rows.c, rows.weight_c));
        std::uint8_t bytes[8] = {};
        hn::StoreMaskBits(tag, hn::Ge(mixed, hn::Set(tag, bar)), bytes);
        return Word{bytes[0]} | Word{bytes[1]} << 8;
    };
    for (std::uint32_t first = 0; first < columns; first += 64) {
        const std::uint32_t count = std::min(columns - first, 64U);
        Word found = 0;
        for (std::uint32_t k = 0; k < count; k += lanes) found |= reaching(first + k) << k;
        found &= ~Word{0} >> (64 - count);
        for (int k = 0; k < places; ++k) found &= ~(Word{likely[k] - first < 64} << (likely[k] & 63));
        for (; found != 0; found &= found - 1) {
            const std::uint32_t column = first + lowest_bit(found);
            ranking.offer(column, rows.mix(column));
        }
    }
}

template <int places>
void cut_blends_to(const float* values, std::uint32_t columns, const std::uint16_t* top_columns,
                   std::span<const Blend> blends, int influences, std::uint16_t* joints, float* weights) {
    for (const Blend& blend : blends) {
        Ranking<places> ranking;
        if (columns < places) {
            ranking = rank_columns<places>(BlendRows(values, columns, blend), columns);
        } else {
            const float* barycentric = blend.barycentric;
            const int dominant = barycentric[1] > barycentric[0] ? 1 + (barycentric[2] > barycentric[1])
                                                                 : 2 * (barycentric[2] > barycentric[0]);
            rank_blend(values, columns, blend, top_columns + std::size_t{blend.rows[dominant]} * places, ranking);
        }
        ranking.cut(influences, joints, weights);
        joints += influences;
        weights += influences;
    }
}

void cut_blends(const float* values, std::uint32_t columns, const std::uint16_t* top_columns,
                std::span<const Blend> blends, int influences, std::uint16_t* joints, float* weights) {
    const auto cut = influences < common_slots ? cut_blends_to<common_slots> : cut_blends_to<max_places>;
    cut(values, columns, top_columns, blends, influences, joints, weights);
}
