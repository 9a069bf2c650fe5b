// The vote of votes.hpp as sweeps: a ray is stopped if the next cell is solid, or that cell's ray is stopped.
// simd_loops.cpp includes this once for each instruction set, and the compiler vectorises the loops over a slice.

/// Word `at` of a row whose cells have each taken the value of the one `dx` further along x.
template <int dx>
HWY_INLINE Word shifted(const Word* at) {
    if constexpr (dx > 0) return (at[0] >> 1) | (at[1] << 63);
    if constexpr (dx < 0) return (at[0] << 1) | (at[-1] >> 63);
    return at[0];
}

/// The votes of one z slice, with the fields of `Escapes` in separate arrays.
struct SliceVotes {
    Word* ones;
    Word* twos;
    Word* many;
};

/// Counts the three rays that differ only in dx, for `count` words. `ahead` holds, for the cells that they enter next,
/// which are solid or stop the ray; `here` receives the same for these cells. Each has three planes, `plane` apart.
HWY_INLINE void count_rays(int count, int plane, const Word* HWY_RESTRICT ahead, Word* HWY_RESTRICT here,
                           const Word* HWY_RESTRICT solid, const Word* HWY_RESTRICT inner, Word* HWY_RESTRICT ones,
                           Word* HWY_RESTRICT twos, Word* HWY_RESTRICT many) {
    for (int i = 0; i < count; ++i) {
        // The mask keeps the end of one row from shifting into the start of the next.
        const Word left = shifted<-1>(ahead + i) & inner[i];
        const Word straight = ahead[plane + i];
        const Word right = shifted<1>(ahead + 2 * plane + i) & inner[i];
        here[i] = left | solid[i];
        here[plane + i] = straight | solid[i];
        here[2 * plane + i] = right | solid[i];
        Escapes escapes{ones[i], twos[i], many[i]};
        escapes.add(~left);
        escapes.add(~straight);
        escapes.add(~right);
        ones[i] = escapes.ones;
        twos[i] = escapes.twos;
        many[i] = escapes.many;
    }
}

class Ballot {
public:
    Ballot(const Grid& grid, Word* bits)
        : grid_(grid),
          bits_(bits),
          row_(row_words(grid)),
          slice_(row_ * grid.ny),
          inner_(slice_),
          votes_(3 * std::size_t{1} * word_count(grid)),
          stopped_(18 * slice_ + 2) {
        for (int i = 0; i < slice_; ++i) inner_[i] = inner_bits(grid, i % row_ * 64);
    }

    void hold(Round round) {
        if (round != Round::surface) std::fill(votes_.begin(), votes_.end(), 0);
        sweep_slices(1);
        sweep_slices(-1);
        for (int z = 1; z < grid_.nz - 1; ++z) {
            // Above and below all that a slice holds, five rays leave within the slice itself.
            int first = row_, last = slice_ - row_ - 1;
            const Word* solid = bits_ + z * slice_;
            while (first <= last && solid[first] == 0) ++first;
            while (first <= last && solid[last] == 0) --last;
            if (first > last) continue;
            sweep_rows(z, first / row_, last / row_, 1);
            sweep_rows(z, last / row_, first / row_, -1);
            for (int y = first / row_; y <= last / row_; ++y) decide_row(z, y, round);
        }
    }

private:
    SliceVotes votes_at(int z, int y) {
        Word* ones = votes_.data() + 3 * z * slice_ + y * row_;
        return {ones, ones + slice_, ones + 2 * slice_};
    }

    /// The nine rays that point back to the slices which a sweep along z has passed.
    void sweep_slices(int step) {
        std::fill(stopped_.begin(), stopped_.end(), 0);
        Word* ahead = stopped_.data() + 1;
        Word* here = ahead + 9 * slice_;
        for (int z = step > 0 ? 1 : grid_.nz - 2; z > 0 && z < grid_.nz - 1; z += step) {
            const SliceVotes votes = votes_at(z, 1);
            for (int dy = -1; dy <= 1; ++dy) {
                const int start = 3 * (dy + 1) * slice_ + row_;
                count_rays(slice_ - 2 * row_, slice_, ahead + start + dy * row_, here + start,
                           bits_ + z * slice_ + row_, inner_.data(), votes.ones, votes.twos, votes.many);
            }
            std::swap(ahead, here);
        }
    }

    /// The three rays, within a slice, that point back to the rows which a sweep along y has passed.
    void sweep_rows(int z, int from, int to, int step) {
        constexpr int plane = max_grid_side / 64 + 1;
        Word rows[2][3 * plane + 1] = {};
        for (int y = from; y != to + step; y += step) {
            const SliceVotes votes = votes_at(z, y);
            count_rays(row_, plane, rows[y & 1] + 1, rows[~y & 1] + 1, bits_ + z * slice_ + y * row_, inner_.data(),
                       votes.ones, votes.twos, votes.many);
        }
    }

    /// Adds the two rays along the row, and fills what the vote has found inside.
    void decide_row(int z, int y, Round round) {
        Word* solid = bits_ + z * slice_ + y * row_;
        const SliceVotes votes = votes_at(z, y);
        int first = 0, last = row_ - 1;
        while (first < row_ && solid[first] == 0) ++first;
        while (last >= 0 && solid[last] == 0) --last;
        for (int i = 0; i < row_; ++i) {
            Escapes escapes{votes.ones[i], votes.twos[i], votes.many[i]};
            escapes.add(i > first ? 0 : ~(solid[i] | (0 - solid[i])));
            escapes.add(i < last ? 0 : (i > last ? ~Word{0} : ~(~Word{0} >> std::countl_zero(solid[i]))));
            solid[i] |= ~escapes.outside(round) & inner_[i];
        }
    }

    Grid grid_;
    Word* bits_;
    int row_, slice_;  // In words.
    std::vector<Word> inner_, votes_, stopped_;
};

void fill(const Grid& grid, Word* bits) {
    Ballot ballot(grid, bits);
    ballot.hold(Round::surface);
    ballot.hold(Round::bubbles);
}
