// A pass over triangles first gathers their corners, a batch at a time. The loads then overlap, since nothing waits
// for them, and the compiler vectorises the arithmetic that follows.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "sinew/geometry.hpp"

namespace sinew {

inline constexpr std::size_t batch_size = 64;

/// One value for each item of a batch.
template <typename Value>
using Batch = std::array<Value, batch_size>;

struct VectorBatch {
    Batch<float> x, y, z;

    void set(std::size_t k, const Vec3& v) {
        x[k] = v.x;
        y[k] = v.y;
        z[k] = v.z;
    }
    Vec3 operator[](std::size_t k) const { return {x[k], y[k], z[k]}; }

    /// From `k` on. Three stores do for twelve, which are what bounds a gather.
    void set_four(std::size_t k, const Vec3& p, const Vec3& q, const Vec3& r, const Vec3& s) {
        const Four early = pairs(p, q, 0), late = pairs(r, s, 0);
        const Four xs = __builtin_shufflevector(early, late, 0, 2, 4, 6);
        const Four ys = __builtin_shufflevector(early, late, 1, 3, 5, 7);
        const Four zs = __builtin_shufflevector(pairs(p, q, 1), pairs(r, s, 1), 1, 3, 5, 7);
        std::memcpy(&x[k], &xs, sizeof xs);
        std::memcpy(&y[k], &ys, sizeof ys);
        std::memcpy(&z[k], &zs, sizeof zs);
    }

private:
    using Four [[gnu::vector_size(16)]] = float;
    using TwoPairs [[gnu::vector_size(16)]] = double;

    /// Two coordinates of each, from `axis` on.
    static Four pairs(const Vec3& p, const Vec3& q, std::size_t axis) {
        const auto pair = [axis](const Vec3& v) {
            double bytes = 0;
            std::memcpy(&bytes, reinterpret_cast<const char*>(&v) + axis * sizeof(float), sizeof bytes);
            return bytes;
        };
        return std::bit_cast<Four>(TwoPairs{pair(p), pair(q)});
    }
};

struct CornerBatch {
    VectorBatch a, b, c;
    std::size_t size;

    /// Of the first `batch_size` triangles, or of as many as there are.
    CornerBatch(const Vec3* points, std::span<const Triangle> triangles)
        : size(std::min(batch_size, triangles.size())) {
        const std::size_t count = size;
        std::size_t k = 0;
        for (; k + 4 <= count; k += 4) {
            const Triangle* const t = &triangles[k];
            a.set_four(k, points[t[0].a], points[t[1].a], points[t[2].a], points[t[3].a]);
            b.set_four(k, points[t[0].b], points[t[1].b], points[t[2].b], points[t[3].b]);
            c.set_four(k, points[t[0].c], points[t[1].c], points[t[2].c], points[t[3].c]);
        }
        for (; k < count; ++k) {
            a.set(k, points[triangles[k].a]);
            b.set(k, points[triangles[k].b]);
            c.set(k, points[triangles[k].c]);
        }
    }
};

/// Calls `visit(first, corners)` for each batch of the triangles from `begin` to `end`, in order.
template <typename Visit>
void each_corner_batch(const Vec3* points, std::span<const Triangle> triangles, std::size_t begin, std::size_t end,
                       const Visit& visit) {
    for (std::size_t first = begin; first < end; first += batch_size) {
        visit(first, CornerBatch(points, triangles.subspan(first, end - first)));
    }
}

}  // namespace sinew
