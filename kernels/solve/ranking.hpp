// Cutting one vertex's weights to its strongest joints.
#pragma once

#include <cfloat>
#include <cstddef>
#include <cstdint>

#include "kernels/backend.hpp"

namespace sinew {

/// A cut needs one place more than it keeps. Two fixed sizes let the lists live in registers.
inline constexpr int common_slots = 5, max_places = max_influences + 1;

/// The three rows that a blend mixes.
struct BlendRows {
    const float *a, *b, *c;
    float weight_a, weight_b, weight_c;

    SINEW_HD BlendRows(const float* values, std::size_t columns, const Blend& blend)
        : a(values + blend.rows[0] * columns),
          b(values + blend.rows[1] * columns),
          c(values + blend.rows[2] * columns),
          weight_a(blend.barycentric[0]),
          weight_b(blend.barycentric[1]),
          weight_c(blend.barycentric[2]) {}

    /// What is not a number ranks last.
    [[nodiscard]] SINEW_HD float mix(std::uint32_t column) const {
        const float value = a[column] * weight_a + b[column] * weight_b + c[column] * weight_c;
        return value > -FLT_MAX ? value : -FLT_MAX;
    }
};

/// The strongest columns seen so far, in order. Ties go to the lower column, so the order of offers does not matter.
template <int places>
struct Ranking {
    float values[places];
    std::uint32_t columns[places];

    /// Puts a column in `place`, and lets it rise among those before it.
    SINEW_HD void append(int place, std::uint32_t column, float value) {
        values[place] = value;
        columns[place] = column;
        for (int k = place; k > 0; --k) {
            if (!beats(column, value, k - 1)) break;
            values[k] = values[k - 1];
            columns[k] = columns[k - 1];
            values[k - 1] = value;
            columns[k - 1] = column;
        }
    }

    SINEW_HD void offer(std::uint32_t column, float value) {
        if (beats(column, value, places - 1)) append(places - 1, column, value);
    }

    /// Writes `influences` slots, fewer than `places`, as `Backend::strongest` describes.
    SINEW_HD void cut(int influences, std::uint16_t* joints, float* weights) const {
        float bar = 0;
        for (int k = 1; k < places; ++k) bar = k == influences && values[k] > 0 ? values[k] : bar;
        float total = 0;
        for (int k = 0; k < places - 1; ++k) total += k < influences && values[k] > bar ? values[k] - bar : 0;
        const bool spent = !(total > 0 && total <= FLT_MAX);
        for (int k = 0; k < places - 1; ++k) {
            if (k >= influences) break;
            const float share = values[k] > bar ? (values[k] - bar) / total : 0;
            weights[k] = spent ? static_cast<float>(k == 0) : share;
            joints[k] = weights[k] > 0 ? static_cast<std::uint16_t>(columns[k]) : std::uint16_t{0};
        }
    }

private:
    [[nodiscard]] SINEW_HD bool beats(std::uint32_t column, float value, int place) const {
        return value > values[place] || (value == values[place] && column < columns[place]);
    }
};

/// Ranks every column of a blend.
template <int places>
SINEW_HD Ranking<places> rank_columns(const BlendRows& rows, std::uint32_t columns) {
    Ranking<places> ranking;
    for (int k = 0; k < places; ++k) {
        ranking.values[k] = -FLT_MAX;
        ranking.columns[k] = ~std::uint32_t{0};
    }
    for (std::uint32_t column = 0; column < columns; ++column) ranking.offer(column, rows.mix(column));
    return ranking;
}

}  // namespace sinew
