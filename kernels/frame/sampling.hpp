// Samples of equal area, which describe a shape independently of its tessellation. Each is a function of its number.
#pragma once

#include "kernels/fixed_point.hpp"
#include "kernels/keys.hpp"
#include "kernels/search.hpp"
#include "kernels/surface_sample.hpp"

namespace sinew {

/// Of a triangle's share of the whole area.
inline constexpr int share_bits = 55;

/// One over twice the whole area turns the length of a triangle's cross product into its share.
SINEW_HD inline float area_share(Vec3 a, Vec3 b, Vec3 c, float per_twice_area) {
    return length(cross(b - a, c - a)) * per_twice_area;
}

struct Sampler {
    static constexpr std::uint32_t run = 32;

    const Vec3* points;
    const Triangle* triangles;
    const Fixed* shares_to;  ///< For each triangle, the sum of the shares up to and with its own.
    std::uint32_t count;     ///< Of samples.
    bool any_winding;        ///< Puts each triangle's corners in order first, so that its winding does not matter.
    SurfaceSample* samples;

    [[nodiscard]] SINEW_HD std::uint32_t runs() const { return (count + run - 1) / run; }

    /// Writes one run of samples, in triangle order. There is at least one triangle.
    SINEW_HD void draw(std::uint32_t triangle_count, std::uint32_t index) const {
        const double stride = static_cast<double>(shares_to[triangle_count - 1]) / count;
        std::uint64_t random = random_number(index * run);
        std::uint32_t triangle = 0, step = triangle_count;
        for (std::uint32_t k = index * run; k < (index + 1) * run && k < count; ++k) {
            // Jitter the stride, or the regular pattern of a subdivided mesh would alias into clumps.
            const double jitter = k == 0 ? 0.5 : static_cast<double>(random) / (modulus - 1);
            const auto passed = static_cast<Fixed>(static_cast<long long>((k + jitter) * stride));
            random = random * multiplier % modulus;
            while (triangle + step < triangle_count && shares_to[triangle + step - 1] <= passed) {
                triangle += step;
                step *= 2;
            }
            const std::uint32_t rest = triangle_count - 1 - triangle;
            triangle += count_below(shares_to + triangle, step - 1 < rest ? step - 1 : rest, passed + 1);
            step = 1;
            samples[k] = sample_on(triangles[triangle], k);
        }
    }

private:
    static constexpr std::uint64_t multiplier = 48271, modulus = 2147483647;  // Park and Miller's generator.

    SINEW_HD static std::uint64_t random_number(std::uint32_t index) {
        std::uint64_t number = 1;
        for (std::uint64_t power = multiplier; index != 0; index /= 2, power = power * power % modulus) {
            if (index % 2 != 0) number = number * power % modulus;
        }
        return number;
    }

    [[nodiscard]] SINEW_HD SurfaceSample sample_on(Triangle t, std::uint32_t k) const {
        // The R2 sequence (Roberts), which covers a square evenly from any starting index.
        const auto coordinate = [k](double step) {
            const double turns = 0.5 + (k + 1) * step;
            return turns - static_cast<double>(static_cast<long long>(turns));
        };
        const double u = coordinate(0.7548776662466927), v = coordinate(0.5698402909980532);
        const auto s = static_cast<float>(u + v > 1 ? 1 - u : u), r = static_cast<float>(u + v > 1 ? 1 - v : v);
        if (any_winding) t = {sorted_corners(t).a, sorted_corners(t).b, sorted_corners(t).c};
        const Vec3 corner = points[t.a], first = points[t.b] - corner, second = points[t.c] - corner;
        return {corner + first * s + second * r, normalized(cross(first, second))};
    }
};

}  // namespace sinew
