#include <atomic>
#include <optional>

#include "kernels/corner_batch.hpp"
#include "kernels/cpu_kernels.hpp"
#include "kernels/parallel.hpp"
#include "kernels/voxelize/cell_windows.hpp"

namespace sinew::cpu {
namespace {

constexpr std::size_t points_per_task = 16384, triangles_per_turn = 16 * batch_size, slices_per_task = 8;

void mark_large(const Grid& grid, Snapped a, Snapped b, Snapped c, CellWindows& windows) {
    const auto mark = [&](Cell cell) { windows.add(cell); };
    const CellBox box = cell_box(grid, a, b, c);
    if (box.empty()) return;
    if (box.filled) return visit_box(box, mark);
    Footprint(box, a, b, c).mark_all(mark);
}

/// Adds the cells of one slice to `bits`.
void add_slice(const Grid& grid, const CellWindows& windows, int z, Word* bits) {
    const Word* window = &windows.words[static_cast<std::size_t>(z) * windows.per_slice];
    const int row = row_words(grid);
    for (int y = 0; y < grid.ny; y += CellWindows::pitch) {
        const int rows = std::min(8, grid.ny - y);
        for (int x = 0; x < windows.across * CellWindows::pitch; x += CellWindows::pitch) {
            const Word cells = *window++;
            if (cells == 0) continue;
            Word* const first = bits + word_holding(grid, {x, y, z});
            for (int k = 0; k < rows; ++k) first[k * row] |= (cells >> 8 * k & 0xFF) << x % 64;
            if (x % 64 + 8 <= 64 || x + CellWindows::pitch >= grid.nx) continue;
            for (int k = 0; k < rows; ++k) first[k * row + 1] |= (cells >> 8 * k & 0xFF) >> CellWindows::pitch;
        }
    }
}

/// Each thread marks windows of its own, so that it needs no atomic stores.
void mark_surface(const SimdLoops& loops, std::span<const Vec3> points, std::span<const Triangle> triangles,
                  const Grid& grid, Word* bits) {
    const auto packed = std::make_unique_for_overwrite<PackedPoint[]>(points.size());
    parallel_ranges(points.size(), points_per_task, [&](std::size_t begin, std::size_t end) {
        loops.pack_points(grid, points.subspan(begin, end - begin), &packed[begin]);
    });

    std::atomic<std::size_t> next = 0;
    std::vector<std::optional<CellWindows>> parts(
        std::min<std::size_t>(thread_count(), triangles.size() / (4 * triangles_per_turn) + 1));
    parallel_each(parts.size(), 1, [&](std::size_t part) {
        for (std::size_t begin = 0; (begin = next.fetch_add(triangles_per_turn)) < triangles.size();) {
            CellWindows& windows = parts[part] ? *parts[part] : parts[part].emplace(grid);
            const std::size_t end = std::min(begin + triangles_per_turn, triangles.size());
            for (std::size_t first = begin; first < end; first += batch_size) {
                const std::span batch = triangles.subspan(first, std::min(batch_size, end - first));
                for (Word left = loops.mark_small(grid, packed.get(), batch, windows); left != 0; left &= left - 1) {
                    const auto [a, b, c] = batch[lowest_bit(left)];
                    mark_large(grid, snap(grid, points[a]), snap(grid, points[b]), snap(grid, points[c]), windows);
                }
            }
        }
    });
    parallel_each(grid.nz, slices_per_task, [&](std::size_t z) {
        for (const std::optional<CellWindows>& windows : parts) {
            if (windows) add_slice(grid, *windows, static_cast<int>(z), bits);
        }
    });
}

}  // namespace

Voxels voxelize(const SimdLoops& loops, std::span<const Vec3> points, std::span<const Triangle> triangles,
                const Grid& grid, std::span<const std::uint32_t> extra_cells) {
    std::vector<Word> bits(word_count(grid));
    mark_surface(loops, points, triangles, grid, bits.data());
    loops.fill(grid, bits.data());
    return solid_of(grid, std::move(bits), extra_cells);
}

Voxels solid_of(const Grid& grid, std::vector<Word> bits, std::span<const std::uint32_t> extra_cells) {
    const int words = word_count(grid);
    Voxels solid;
    solid.grid = grid;
    solid.bits = std::move(bits);
    solid.ranks.resize(words + 1);
    for (const std::uint32_t index : extra_cells) {
        const Cell cell = cell_at(grid, index);
        if (is_inner(grid, cell)) solid.bits[word_holding(grid, cell)] |= bit_holding(cell);
    }

    for (int word = 0; word < words; ++word) solid.ranks[word + 1] = solid.ranks[word] + count_bits(solid.bits[word]);
    solid.cells.resize(solid.ranks.back());
    const SolidView view = solid.view();
    for (int word = 0; word < words; ++word) list_cells(view, word, solid.cells.data());
    return solid;
}

}  // namespace sinew::cpu
