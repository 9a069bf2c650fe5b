// Which cells a triangle touches: the conservative test of Schwarz and Seidel, "Fast parallel surface and solid
// voxelization on GPUs" (2010), in integers, so that every backend marks the same cells and mirror images match.
#pragma once

#include <cstdint>

#include "kernels/bit_grid.hpp"

namespace sinew {

/// Points snap to 1/256 of a cell. Products of three coordinates then fit 64 bits on the largest grid.
inline constexpr int snap_bits = 8, snap_steps = 1 << snap_bits;

/// Three integers, one an axis. Indexing by selection keeps them in a GPU's registers.
template <typename Integer>
struct Triple {
    Integer x, y, z;

    SINEW_HD Integer operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }

    /// The same values with the axes permuted cyclically, so that `axis` comes last.
    [[nodiscard]] SINEW_HD Triple ending_with(int axis) const {
        return axis == 0 ? Triple{y, z, x} : (axis == 1 ? Triple{z, x, y} : *this);
    }
};
using Snapped = Triple<int>;

SINEW_HD inline int least(int a, int b) {
    return a < b ? a : b;
}
SINEW_HD inline int greatest(int a, int b) {
    return a > b ? a : b;
}
SINEW_HD inline std::int64_t magnitude(std::int64_t a) {
    return a < 0 ? -a : a;
}

/// Measured from the grid's middle and rounded away from it, so that mirror images snap to mirror images.
SINEW_HD inline int snap(float coordinate, float origin, float spacing, int cells) {
    constexpr float limit = 1 << 28;  // A million cells away, which keeps products of two coordinates in 64 bits.
    const float steps = (coordinate - (origin + spacing * (0.5F * static_cast<float>(cells)))) / spacing * snap_steps;
    const float bounded = steps > -limit ? (steps < limit ? steps : limit) : -limit;
    return static_cast<int>(bounded + copysignf(0.5F, bounded)) + cells * (snap_steps / 2);
}

SINEW_HD inline Snapped snap(const Grid& grid, Vec3 point) {
    return {snap(point.x, grid.origin.x, grid.spacing, grid.nx), snap(point.y, grid.origin.y, grid.spacing, grid.ny),
            snap(point.z, grid.origin.z, grid.spacing, grid.nz)};
}

/// The cells, both ends included, that a triangle's bounding box touches within the grid's outermost layer.
struct CellBox {
    Triple<int> low, high;
    bool filled;  ///< The triangle is known to touch them all.

    [[nodiscard]] SINEW_HD bool empty() const { return low.x > high.x || low.y > high.y || low.z > high.z; }
};

SINEW_HD inline CellBox cell_box(const Grid& grid, Snapped a, Snapped b, Snapped c) {
    // Cells are closed: a point on the face between two touches both.
    const auto first = [](int p, int q, int r) { return (least(least(p, q), r) - 1) >> snap_bits; };
    const auto last = [](int p, int q, int r) { return greatest(greatest(p, q), r) >> snap_bits; };
    const Triple<int> low{first(a.x, b.x, c.x), first(a.y, b.y, c.y), first(a.z, b.z, c.z)};
    const Triple<int> high{last(a.x, b.x, c.x), last(a.y, b.y, c.y), last(a.z, b.z, c.z)};
    const int long_sides = (low.x != high.x) + (low.y != high.y) + (low.z != high.z);
    return {{greatest(low.x, 1), greatest(low.y, 1), greatest(low.z, 1)},
            {least(high.x, grid.nx - 2), least(high.y, grid.ny - 2), least(high.z, grid.nz - 2)},
            long_sides <= 1};
}

/// Calls `visit(cell)` for every cell of a box.
template <typename Visit>
SINEW_HD void visit_box(const CellBox& box, const Visit& visit) {
    for (int z = box.low.z; z <= box.high.z; ++z) {
        for (int y = box.low.y; y <= box.high.y; ++y) {
            for (int x = box.low.x; x <= box.high.x; ++x) visit(Cell{x, y, z});
        }
    }
}

/// A triangle's projection on a coordinate plane, as three half-planes widened by a cell.
class Projection {
public:
    Projection() = default;

    /// `turn` is the component of the normal that this plane drops. A projection with no area needs no special care:
    /// its edges run both ways along one line, and so bound it on both sides.
    SINEW_HD Projection(int au, int av, int bu, int bv, int cu, int cv, std::int64_t turn)
        : ab_(side(au, av, bu, bv, turn)), bc_(side(bu, bv, cu, cv, turn)), ca_(side(cu, cv, au, av, turn)) {}

    [[nodiscard]] SINEW_HD bool touches(int u, int v) const {
        return (ab_.at(u, v) | bc_.at(u, v) | ca_.at(u, v)) >= 0;
    }

private:
    struct Side {
        int along_u, along_v;
        std::int64_t offset;

        [[nodiscard]] SINEW_HD std::int64_t at(int u, int v) const {
            return std::int64_t{along_u} * (u * snap_steps) + std::int64_t{along_v} * (v * snap_steps) + offset;
        }
    };

    SINEW_HD static Side side(int pu, int pv, int qu, int qv, std::int64_t turn) {
        const int along_u = turn < 0 ? qv - pv : pv - qv, along_v = turn < 0 ? pu - qu : qu - pu;
        const std::int64_t innermost_corner = (std::int64_t{greatest(along_u, 0)} + greatest(along_v, 0)) * snap_steps;
        return {along_u, along_v, innermost_corner - std::int64_t{along_u} * pu - std::int64_t{along_v} * pv};
    }

    Side ab_{}, bc_{}, ca_{};
};

/// A triangle, seen along the axis that it most nearly faces. Each column of cells along that axis meets it in at most
/// four cells, so the cost grows with its projection and not with its bounding box. Columns are independent.
class Footprint {
public:
    SINEW_HD Footprint(const CellBox& box, Snapped a, Snapped b, Snapped c) {
        const Triple<std::int64_t> ab{b.x - a.x, b.y - a.y, b.z - a.z}, ac{c.x - a.x, c.y - a.y, c.z - a.z};
        Triple<std::int64_t> normal{ab.y * ac.z - ab.z * ac.y, ab.z * ac.x - ab.x * ac.z, ab.x * ac.y - ab.y * ac.x};
        axis_ = magnitude(normal.y) > magnitude(normal.x) ? 1 : 0;
        if (magnitude(normal.z) > magnitude(normal[axis_])) axis_ = 2;
        low_ = box.low.ending_with(axis_);
        high_ = box.high.ending_with(axis_);
        normal = normal.ending_with(axis_);
        a = a.ending_with(axis_);
        b = b.ending_with(axis_);
        c = c.ending_with(axis_);
        front_ = Projection(a.x, a.y, b.x, b.y, c.x, c.y, normal.z);
        side_ = Projection(a.y, a.z, b.y, b.z, c.y, c.z, normal.x);
        top_ = Projection(a.z, a.x, b.z, b.x, c.z, c.x, normal.y);
        set_plane(normal, a);
    }

    [[nodiscard]] SINEW_HD int width() const { return high_.x - low_.x + 1; }
    [[nodiscard]] SINEW_HD int height() const { return high_.y - low_.y + 1; }

    /// Calls `mark(cell)` for the touched cells of column (`across` < width, `up` < height).
    template <typename Mark>
    SINEW_HD void mark_column(int across, int up, const Mark& mark) const {
        const int u = low_.x + across, v = low_.y + up;
        if (!front_.touches(u, v)) return;
        // The plane meets cell w where 0 <= height + normal.z × w <= thickness.
        const std::int64_t height = normal_.x * u + normal_.y * v + offset_;
        int w = low_.z;
        if (high_.z - w > short_column && normal_.z != 0) {
            const std::int64_t entry = -height / normal_.z;
            if (entry > high_.z) return;
            if (entry > w) w = static_cast<int>(entry);
        }
        for (std::int64_t at = height + normal_.z * w; w <= high_.z && at <= thickness_; ++w, at += normal_.z) {
            if (at < 0 || !side_.touches(v, w) || !top_.touches(w, u)) continue;
            mark(axis_ == 0 ? Cell{w, u, v} : (axis_ == 1 ? Cell{v, w, u} : Cell{u, v, w}));
        }
    }

    template <typename Mark>
    SINEW_HD void mark_all(const Mark& mark) const {
        for (int up = 0; up < height(); ++up) {
            for (int across = 0; across < width(); ++across) mark_column(across, up, mark);
        }
    }

private:
    /// In cells: stepping through a column this short is cheaper than a division.
    static constexpr int short_column = 4;

    SINEW_HD void set_plane(Triple<std::int64_t> n, Snapped a) {
        if (n.z < 0) n = {-n.x, -n.y, -n.z};
        // A triangle that reaches thousands of cells beyond the grid gives up the last bits of its normal to fit.
        const std::int64_t reach = magnitude(a.x) + magnitude(a.y) + magnitude(a.z) + 4 * max_grid_side * snap_steps;
        if (n.z >> 31 != 0) {
            const std::int64_t divisor = n.z / ((std::int64_t{1} << 61) / reach) + 1;
            n = {n.x / divisor, n.y / divisor, n.z / divisor};
        }
        normal_ = {n.x * snap_steps, n.y * snap_steps, n.z * snap_steps};
        thickness_ = magnitude(normal_.x) + magnitude(normal_.y) + normal_.z;
        const std::int64_t highest_corner =
            (normal_.x > 0 ? normal_.x : 0) + (normal_.y > 0 ? normal_.y : 0) + normal_.z;
        offset_ = highest_corner - (n.x * a.x + n.y * a.y + n.z * a.z);
    }

    int axis_;
    Triple<int> low_{}, high_{};
    Projection front_, side_, top_;
    Triple<std::int64_t> normal_{};
    std::int64_t offset_ = 0, thickness_ = 0;
};

}  // namespace sinew
