#include <atomic>

#include "kernels/corner_prefetch.hpp"
#include "kernels/cpu_kernels.hpp"
#include "kernels/parallel.hpp"
#include "kernels/voxelize/overlap.hpp"

namespace sinew::cpu {
namespace {

constexpr std::size_t points_per_task = 16384, triangles_per_task = 2048;

/// Whether a box is small and all its cells are marked. So it is for most triangles of a dense mesh, and this finds it
/// out with no branch that depends on the box's shape.
bool is_small_and_marked(const Grid& grid, Word* bits, const CellBox& box) {
    const int more_y = box.high.y - box.low.y, more_z = box.high.z - box.low.z;
    if (((more_y | more_z) >> 1 | (box.low.x ^ box.high.x) >> 6) != 0) return false;
    Word* const first = bits + word_holding(grid, {box.low.x, box.low.y, box.low.z});
    const int next_y = more_y * row_words(grid), next_z = more_z * row_words(grid) * grid.ny;
    const auto row = [&](int offset) { return std::atomic_ref(first[offset]).load(std::memory_order_relaxed); };
    const Word wanted = (Word{2} << (box.high.x & 63)) - (Word{1} << (box.low.x & 63));
    return (wanted & ~(row(0) & row(next_y) & row(next_z) & row(next_y + next_z))) == 0;
}

void mark_surface(std::span<const Vec3> points, std::span<const Triangle> triangles, const Grid& grid, Word* bits) {
    const auto snapped = std::make_unique_for_overwrite<Snapped[]>(points.size());
    parallel_each(points.size(), points_per_task, [&](std::size_t i) { snapped[i] = snap(grid, points[i]); });

    parallel_ranges(triangles.size(), triangles_per_task, [&, grid, bits](std::size_t begin, std::size_t end) {
        const auto marked = [&](Cell cell) {
            const std::atomic_ref word(bits[word_holding(grid, cell)]);
            return (word.load(std::memory_order_relaxed) & bit_holding(cell)) != 0;
        };
        const auto mark = [&](Cell cell) {
            if (marked(cell)) return;
            std::atomic_ref(bits[word_holding(grid, cell)]).fetch_or(bit_holding(cell), std::memory_order_relaxed);
        };
        for (const Triangle& triangle : triangles.subspan(begin, end - begin)) {
            prefetch_corners(snapped.get(), triangles, triangle);
            const Snapped a = snapped[triangle.a], b = snapped[triangle.b], c = snapped[triangle.c];
            const CellBox box = cell_box(grid, a, b, c);
            if (box.empty() || is_small_and_marked(grid, bits, box)) continue;
            if (box.filled) {
                visit_box(box, mark);
            } else {
                Footprint(box, a, b, c).mark_all(mark);
            }
        }
    });
}

}  // namespace

Voxels voxelize(const SimdLoops& loops, std::span<const Vec3> points, std::span<const Triangle> triangles,
                const Grid& grid, std::span<const std::uint32_t> extra_cells) {
    std::vector<Word> bits(word_count(grid));
    mark_surface(points, triangles, grid, bits.data());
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
