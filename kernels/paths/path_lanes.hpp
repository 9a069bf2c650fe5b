// Dijkstra's algorithm, with a row of three neighbours in one vector. simd_loops.cpp includes this once for each
// instruction set.

/// A queue that is in order only to about one part in a hundred, by the leading bits of a positive float. An entry that
/// comes out early is put back when its cost falls, so the costs end up exact.
class CostBuckets {
public:
    explicit CostBuckets(std::size_t entries) : waiting_in_(entries, idle), links_(entries + 27) { heads_.fill(0); }

    /// At most 26 calls may follow each `take`.
    HWY_INLINE void put(std::uint32_t entry, float cost) {
        const auto rank = static_cast<int>(bits_of(cost) >> 17) - first_rank;
        const auto bucket = static_cast<std::uint16_t>(std::clamp(rank, current_, bucket_count - 1));
        // Without a branch, since it cannot be predicted whether the entry waits there already.
        const bool moved = std::exchange(waiting_in_[entry], bucket) != bucket;
        links_[used_] = {entry, heads_[bucket]};
        heads_[bucket] = moved ? used_ : heads_[bucket];
        used_ += moved ? 1 : 0;
    }

    /// The next entry, or `no_index`.
    HWY_INLINE std::uint32_t take() {
        if (used_ + 27 > links_.size()) links_.resize(2 * links_.size());
        while (true) {
            while (next_ != 0) {
                const std::uint32_t entry = links_[next_].entry;
                next_ = links_[next_].earlier;
                if (waiting_in_[entry] != current_) continue;
                waiting_in_[entry] = idle;
                return entry;
            }
            // What was put in this bucket meanwhile comes as a new round, so that the search in it is breadth first.
            while (heads_[current_] == 0) {
                if (++current_ == bucket_count) return no_index;
            }
            next_ = std::exchange(heads_[current_], 0);
        }
    }

private:
    static constexpr int first_rank = (127 - 12) << 6, bucket_count = 28 << 6;  // Costs from 2^-12 to 2^16.
    static constexpr std::uint16_t idle = 0xFFFF;
    struct Link {
        std::uint32_t entry, earlier;
    };

    std::vector<std::uint16_t> waiting_in_;
    std::vector<Link> links_;
    std::array<std::uint32_t, bucket_count> heads_;
    std::uint32_t used_ = 1, next_ = 0;
    int current_ = 0;
};

using RowTag = hn::CappedTag<float, 4>;
constexpr int row_lanes = static_cast<int>(hn::MaxLanes(RowTag()));

/// The steps to a row's three cells, for each row. The fourth lane, and the voxel itself, are out of reach.
constexpr auto row_steps = [] {
    std::array<float, 36> steps{};
    for (int k = 0; k < 36; ++k) {
        const int axes = (k % 4 != 1) + (k / 4 % 3 != 1) + (k / 12 != 1);
        steps[k] = k % 4 == 3 || axes == 0 ? INFINITY : (axes == 1 ? face_step : (axes == 2 ? edge_step : corner_step));
    }
    return steps;
}();

/// Bit 4 × row + x for each neighbour that passes `test(its cost, the step's own cost)`.
template <typename Test>
HWY_INLINE Word neighbours_where(const PaddedSolid& solid, std::uint32_t entry, const Test& test) {
    const RowTag tag;
    const std::array<int, 9>& offsets = solid.row_offsets[solid.run_of[entry]];
    const float *costs = solid.costs.data() + entry, *shallowness = solid.shallowness.data() + entry;
    const auto own = hn::Set(tag, *shallowness);
    Word found = 0;
#pragma GCC unroll 9
    for (int k = 0; k < 36; k += row_lanes) {
        const int at = offsets[k / 4] + k % 4;
        const auto step = hn::Mul(hn::LoadU(tag, &row_steps[k]), hn::Add(own, hn::LoadU(tag, shallowness + at)));
        std::uint8_t bytes[8];
        hn::StoreMaskBits(tag, test(hn::LoadU(tag, costs + at), step), bytes);
        found |= Word{bytes[0]} << k;
    }
    return found;
}

/// Lowers the costs of the entries that paths from `root` reach.
void search_paths(PaddedSolid& solid, std::uint32_t root) {
    CostBuckets queue(solid.costs.size());
    solid.costs[root] = 0;
    for (std::uint32_t entry = root; entry != no_index; entry = queue.take()) {
        const float cost = solid.costs[entry], own = solid.shallowness[entry];
        const auto here = hn::Set(RowTag(), cost), least = hn::Set(RowTag(), cost * least_growth);
        const std::array<int, 9>& offsets = solid.row_offsets[solid.run_of[entry]];
        const auto improves = [&](auto there, auto step)
                                  HWY_ATTR { return hn::Lt(hn::Max(hn::Add(here, step), least), there); };
        for (Word improved = neighbours_where(solid, entry, improves); improved != 0; improved &= improved - 1) {
            const int k = lowest_bit(improved);
            const std::uint32_t next = entry + offsets[k / 4] + k % 4;
            queue.put(next, solid.costs[next] = cost_after(cost, row_steps[k], own + solid.shallowness[next]));
        }
    }
}

/// For each voxel, its parent's entry or `no_index`, and the cost in grid.hpp of the step to it.
void find_parents(const PaddedSolid& solid, std::uint32_t* parents, std::uint32_t* steps) {
    for (const std::uint32_t entry : solid.entry_of) {
        const auto here = hn::Set(RowTag(), solid.costs[entry]), growth = hn::Set(RowTag(), least_growth);
        const std::array<int, 9>& offsets = solid.row_offsets[solid.run_of[entry]];
        const auto leads_here = [&](auto there, auto step) HWY_ATTR {
            return hn::Eq(hn::Max(hn::Add(there, step), hn::Mul(there, growth)), here);
        };
        Fixed best = ~Fixed{0};
        for (Word tied = neighbours_where(solid, entry, leads_here); tied != 0; tied &= tied - 1) {
            const int k = lowest_bit(tied);
            best = std::min(best, nearness_key(solid.costs[entry + offsets[k / 4] + k % 4], k));
        }
        const auto k = static_cast<std::uint32_t>(best);
        *parents++ = k == no_index ? no_index : entry + offsets[k / 4] + k % 4;
        *steps++ = k == no_index ? 0 : static_cast<std::uint32_t>(row_steps[k]);
    }
}
