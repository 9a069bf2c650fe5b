// ranking.hpp with one blend in each lane. Only columns that are positive in some lane are ranked, and neighbouring
// vertices have few of those between them. simd_loops.cpp includes this once for each instruction set.

using ShareTag = hn::CappedTag<float, 8>;
using ColumnTag = hn::RebindToSigned<ShareTag>;
using Shares = hn::Vec<ShareTag>;
constexpr std::size_t share_lanes = hn::MaxLanes(ShareTag());

/// The strongest positive columns so far. They are offered in order, so ties go to the lower.
template <int places>
struct LaneRanking {
    Shares values[places], columns[places];

    HWY_INLINE LaneRanking() {
        for (int k = 0; k < places; ++k) values[k] = columns[k] = hn::Zero(ShareTag());
    }

    HWY_INLINE void offer(std::size_t index, Shares value) {
        const Shares column = hn::Set(ShareTag(), static_cast<float>(index));
        auto beats = hn::Gt(value, values[places - 1]);
        for (int k = places - 1; k > 0; --k) {
            const auto beats_earlier = hn::Gt(value, values[k - 1]);
            values[k] = hn::IfThenElse(beats_earlier, values[k - 1], hn::IfThenElse(beats, value, values[k]));
            columns[k] = hn::IfThenElse(beats_earlier, columns[k - 1], hn::IfThenElse(beats, column, columns[k]));
            beats = beats_earlier;
        }
        values[0] = hn::IfThenElse(beats, value, values[0]);
        columns[0] = hn::IfThenElse(beats, column, columns[0]);
    }

    /// As `Ranking::cut`, for the first `count` lanes. Returns a bit for each that has no weight left to share out.
    HWY_INLINE unsigned cut(std::size_t count, int influences, std::uint16_t* joints, float* weights) const {
        const ShareTag tag;
        Shares bar = hn::Zero(tag), total = bar, above[places - 1];
        for (int k = 1; k < places; ++k) bar = k == influences ? values[k] : bar;
        for (int k = 0; k < places - 1; ++k) {
            above[k] = hn::IfThenElseZero(hn::Gt(values[k], bar), hn::Sub(values[k], bar));
            total = hn::Add(total, above[k]);
        }
        for (int k = 0; k < places - 1 && k < influences; ++k) {
            alignas(32) float shares[share_lanes];
            alignas(32) std::int32_t kept[share_lanes];
            const Shares share = hn::Div(above[k], total);
            hn::Store(share, tag, shares);
            hn::Store(hn::ConvertTo(ColumnTag(), hn::IfThenElseZero(hn::Gt(share, hn::Zero(tag)), columns[k])),
                      ColumnTag(), kept);
            for (std::size_t lane = 0; lane < count; ++lane) {
                weights[lane * influences + k] = shares[lane];
                joints[lane * influences + k] = static_cast<std::uint16_t>(kept[lane]);
            }
        }
        std::uint8_t bytes[8];
        hn::StoreMaskBits(tag, hn::And(hn::Gt(total, hn::Zero(tag)), hn::Le(total, hn::Set(tag, FLT_MAX))), bytes);
        return ~unsigned{bytes[0]} & ((1U << count) - 1);
    }
};

/// Writes a blend's row, and raises `greatest` to it. Positive floats are positive as integers too.
HWY_INLINE void mix_row(const BlendRows rows, std::size_t width, float* mixed, std::int32_t* greatest) {
    const ShareTag tag;
    const Shares a = hn::Set(tag, rows.weight_a), b = hn::Set(tag, rows.weight_b), c = hn::Set(tag, rows.weight_c);
    for (std::size_t k = 0; k < width; k += share_lanes) {
        const Shares sum =
            hn::Add(hn::Add(hn::Mul(hn::LoadU(tag, rows.a + k), a), hn::Mul(hn::LoadU(tag, rows.b + k), b)),
                    hn::Mul(hn::LoadU(tag, rows.c + k), c));
        hn::Store(sum, tag, mixed + k);
        hn::Store(hn::Max(hn::BitCast(ColumnTag(), sum), hn::Load(ColumnTag(), greatest + k)), ColumnTag(),
                  greatest + k);
    }
}

template <int places>
void cut_blends_to(const float* values, std::uint32_t columns, std::span<const Blend> blends, int influences,
                   std::uint16_t* joints, float* weights) {
    const ColumnTag tag;
    const std::size_t width = (columns + share_lanes - 1) / share_lanes * share_lanes;
    const WorkingArray<float> mixed(share_lanes * width);
    const WorkingArray<std::int32_t> greatest(width);
    std::fill_n(mixed.data(), share_lanes * width, 0.0F);
    std::fill_n(greatest.data(), width, 0);
    const auto row_starts = hn::Mul(hn::Iota(tag, 0), hn::Set(tag, static_cast<std::int32_t>(width)));
    for (std::size_t first = 0; first < blends.size(); first += share_lanes) {
        const std::size_t count = std::min(share_lanes, blends.size() - first);
        for (std::size_t lane = 0; lane < count; ++lane) {
            mix_row(BlendRows(values, columns, blends[first + lane]), width, mixed.data() + lane * width,
                    greatest.data());
        }
        LaneRanking<places> ranking;
        for (std::size_t group = 0; group < columns; group += 64) {
            Word positive = 0;
            for (std::size_t k = group; k < std::min(group + 64, width); k += share_lanes) {
                std::uint8_t bytes[8];
                hn::StoreMaskBits(tag, hn::Gt(hn::Load(tag, greatest.data() + k), hn::Zero(tag)), bytes);
                hn::Store(hn::Zero(tag), tag, greatest.data() + k);
                positive |= Word{bytes[0]} << (k - group);
            }
            positive &= ~Word{0} >> (64 - std::min<std::size_t>(columns - group, 64));
            for (; positive != 0; positive &= positive - 1) {
                const std::size_t column = group + lowest_bit(positive);
                ranking.offer(column, hn::GatherIndex(ShareTag(), mixed.data() + column, row_starts));
            }
        }
        unsigned spent = ranking.cut(count, influences, joints + first * influences, weights + first * influences);
        for (; spent != 0; spent &= spent - 1) {
            const std::size_t vertex = first + lowest_bit(spent);
            rank_columns<places>(BlendRows(values, columns, blends[vertex]), columns)
                .cut(influences, joints + vertex * influences, weights + vertex * influences);
        }
    }
}

void cut_blends(const float* values, std::uint32_t columns, std::span<const Blend> blends, int influences,
                std::uint16_t* joints, float* weights) {
    const auto cut = influences < common_slots ? cut_blends_to<common_slots> : cut_blends_to<max_places>;
    cut(values, columns, blends, influences, joints, weights);
}
