// The test of overlap.hpp with one small triangle in each lane. Measured from the corner of a box of up to 4 × 4 × 4
// cells, its sums fit 32 bits. simd_loops.cpp includes this once for each instruction set.

using IntTag = hn::CappedTag<std::int32_t, 8>;
using Ints = hn::Vec<IntTag>;
constexpr std::size_t int_lanes = hn::MaxLanes(IntTag());

HWY_INLINE Ints ints(int value) {
    return hn::Set(IntTag(), value);
}

void pack_points(const Grid& grid, std::span<const Vec3> points, PackedPoint* HWY_RESTRICT packed) {
    for (std::size_t k = 0; k < points.size(); ++k) packed[k] = PackedPoint::of(snap(grid, points[k]));
}

struct IntPoints {
    Ints x, y, z;
};

HWY_INLINE IntPoints unpacked(const PackedPoint* points) {
    constexpr int bits = PackedPoint::bits;
    Ints first, second;
    hn::LoadInterleaved2(IntTag(), reinterpret_cast<const std::int32_t*>(points), first, second);
    const Ints mask = ints((1 << bits) - 1);
    const Ints high_z = hn::ShiftLeft<PackedPoint::half_bits>(hn::ShiftRight<bits>(second));
    return {hn::And(first, mask), hn::And(second, mask), hn::Or(hn::ShiftRight<bits>(first), high_z)};
}

/// One axis of the triangles and their boxes.
struct AxisLanes {
    Ints low, last;  ///< The first cell, and how many follow it.
    Ints a, b, c;    ///< From the first cell's corner.

    HWY_INLINE AxisLanes(Ints p, Ints q, Ints r)
        : low(hn::ShiftRight<snap_bits>(hn::Sub(hn::Min(hn::Min(p, q), r), ints(1)))),
          last(hn::Sub(hn::ShiftRight<snap_bits>(hn::Max(hn::Max(p, q), r)), low)),
          a(hn::Sub(p, hn::ShiftLeft<snap_bits>(low))),
          b(hn::Sub(q, hn::ShiftLeft<snap_bits>(low))),
          c(hn::Sub(r, hn::ShiftLeft<snap_bits>(low))) {}

    /// Negative where the box is too long, or reaches the outermost of these cells.
    [[nodiscard]] HWY_INLINE Ints unfit(int cells) const {
        return hn::Or(hn::Or(hn::Sub(low, ints(1)), hn::Sub(ints(cells - 2), hn::Add(low, last))),
                      hn::Sub(ints(CellWindows::pitch - 1), last));
    }
};

/// The triangles' projections on the plane of two axes.
template <int side>
struct ProjectionLanes {
    Ints turn;                ///< The component of the normal that the plane drops.
    Ints misses[side][side];  ///< Negative where a projection misses the cell, or the box ends before it along `u`.

    HWY_INLINE ProjectionLanes(const AxisLanes& u, const AxisLanes& v)
        : turn(hn::Sub(hn::Mul(hn::Sub(u.b, u.a), hn::Sub(v.c, v.a)), hn::Mul(hn::Sub(v.b, v.a), hn::Sub(u.c, u.a)))) {
        for (int i = 0; i < side; ++i) {
            for (int j = 0; j < side; ++j) misses[i][j] = hn::Sub(u.last, ints(i));
        }
        add_side(u.a, v.a, u.b, v.b);
        add_side(u.b, v.b, u.c, v.c);
        add_side(u.c, v.c, u.a, v.a);
    }

    HWY_INLINE void add_side(Ints pu, Ints pv, Ints qu, Ints qv) {
        const Ints flip = hn::BroadcastSignBit(turn);
        const Ints along_u = hn::Sub(hn::Xor(hn::Sub(pv, qv), flip), flip);
        const Ints along_v = hn::Sub(hn::Xor(hn::Sub(qu, pu), flip), flip);
        const Ints innermost_corner = hn::Add(hn::Max(along_u, ints(0)), hn::Max(along_v, ints(0)));
        // In whole cells. Rounding down keeps the sign.
        const Ints origin = hn::Neg(hn::Add(hn::Mul(along_u, pu), hn::Mul(along_v, pv)));
        Ints row = hn::Add(innermost_corner, hn::ShiftRight<snap_bits>(origin));
        for (int i = 0; i < side; ++i, row = hn::Add(row, along_u)) {
            Ints at = row;
            for (int j = 0; j < side; ++j, at = hn::Add(at, along_v)) misses[i][j] = hn::Or(misses[i][j], at);
        }
    }
};

/// Marks the triangles that are not `unfit`, whose boxes have at most `side` cells on a side.
template <int side>
HWY_INLINE void mark_boxes(const AxisLanes& x, const AxisLanes& y, const AxisLanes& z, Ints unfit,
                           CellWindows& windows) {
    const ProjectionLanes<side> xy(x, y), yz(y, z), zx(z, x);
    const IntPoints step{hn::ShiftLeft<snap_bits>(yz.turn), hn::ShiftLeft<snap_bits>(zx.turn),
                         hn::ShiftLeft<snap_bits>(xy.turn)};
    const Ints thickness = hn::Add(hn::Add(hn::Abs(step.x), hn::Abs(step.y)), hn::Abs(step.z));
    const Ints highest_corner =
        hn::Add(hn::Add(hn::Max(step.x, ints(0)), hn::Max(step.y, ints(0))), hn::Max(step.z, ints(0)));
    Ints slice =
        hn::Sub(highest_corner, hn::Add(hn::Add(hn::Mul(yz.turn, x.a), hn::Mul(zx.turn, y.a)), hn::Mul(xy.turn, z.a)));

    const Ints skipped = hn::BroadcastSignBit(unfit);
    alignas(32) std::int32_t squares[side][int_lanes], places[int_lanes], shifts[int_lanes];
    for (int k = 0; k < side; ++k, slice = hn::Add(slice, step.z)) {
        Ints square = ints(0), row = slice;
        for (int j = 0; j < side; ++j, row = hn::Add(row, step.y)) {
            Ints at = row;
            for (int i = 0; i < side; ++i, at = hn::Add(at, step.x)) {
                const Ints off_plane = hn::Or(at, hn::Sub(thickness, at));
                const Ints miss = hn::Or(hn::Or(off_plane, xy.misses[i][j]), hn::Or(yz.misses[j][k], zx.misses[k][i]));
                square = hn::Or(square, hn::AndNot(hn::BroadcastSignBit(miss), ints(1 << (i + 8 * j))));
            }
        }
        hn::Store(hn::AndNot(skipped, square), IntTag(), squares[k]);
    }

    static_assert(CellWindows::pitch == 4);
    const Ints in_slice = hn::Add(hn::ShiftRight<2>(x.low), hn::Mul(hn::ShiftRight<2>(y.low), ints(windows.across)));
    hn::Store(hn::AndNot(skipped, hn::Add(in_slice, hn::Mul(z.low, ints(windows.per_slice)))), IntTag(), places);
    hn::Store(hn::Or(hn::And(x.low, ints(3)), hn::ShiftLeft<3>(hn::And(y.low, ints(3)))), IntTag(), shifts);
    Word* const words = windows.words.data();
    const std::ptrdiff_t per_slice = windows.per_slice;
    for (std::size_t lane = 0; lane < int_lanes; ++lane) {
        for (int k = 0; k < side; ++k) {
            words[places[lane] + k * per_slice] |= static_cast<Word>(squares[k][lane]) << shifts[lane];
        }
    }
}

Word mark_small(const Grid& grid, const PackedPoint* points, std::span<const Triangle> triangles,
                CellWindows& windows) {
    Batch<PackedPoint> as, bs, cs;
    for (std::size_t k = 0; k < batch_size; ++k) {
        const Triangle t = triangles[std::min(k, triangles.size() - 1)];
        as[k] = points[t.a];
        bs[k] = points[t.b];
        cs[k] = points[t.c];
    }
    Word left = 0;
    for (std::size_t first = 0; first < triangles.size(); first += int_lanes) {
        const IntPoints a = unpacked(&as[first]), b = unpacked(&bs[first]), c = unpacked(&cs[first]);
        const AxisLanes x(a.x, b.x, c.x), y(a.y, b.y, c.y), z(a.z, b.z, c.z);
        const Ints unfit = hn::Or(hn::Or(x.unfit(grid.nx), y.unfit(grid.ny)), z.unfit(grid.nz));
        std::uint8_t bytes[8];
        hn::StoreMaskBits(IntTag(), hn::Lt(unfit, ints(0)), bytes);
        left |= Word{bytes[0]} << first;
        const Ints longest = hn::Or(hn::Max(hn::Max(x.last, y.last), z.last), hn::BroadcastSignBit(unfit));
        if (hn::AllTrue(IntTag(), hn::Lt(longest, ints(2)))) {
            mark_boxes<2>(x, y, z, unfit, windows);
        } else if (hn::AllTrue(IntTag(), hn::Lt(longest, ints(3)))) {
            mark_boxes<3>(x, y, z, unfit, windows);
        } else {
            mark_boxes<4>(x, y, z, unfit, windows);
        }
    }
    return left & ~Word{0} >> (batch_size - triangles.size());
}
