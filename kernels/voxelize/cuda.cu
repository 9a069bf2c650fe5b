#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/gpu/launch.hpp"
#include "kernels/gpu/primitives.hpp"
#include "kernels/voxelize/overlap.hpp"
#include "kernels/voxelize/votes.hpp"

namespace sinew::gpu {
namespace {

/// A triangle whose projection covers at most this many cells is marked by one thread. A larger one is cut into patches
/// of columns, and warps share the patches of all triangles evenly.
constexpr int small_projection = 16, patch_columns = 8 * warp_threads;

struct SurfaceJob {
    Grid grid;
    const Vec3* points;
    const Triangle* triangles;
    Word* bits;

    /// Marks a cell. Most are marked many times over, and a read is far cheaper than a contended atomic; a stale read
    /// only costs an atomic that was not needed.
    __device__ void operator()(Cell cell) const {
        Word* const word = bits + word_holding(grid, cell);
        if ((*static_cast<volatile Word*>(word) & bit_holding(cell)) == 0) atomicOr(word, bit_holding(cell));
    }

    __device__ Snapped corner(std::uint32_t point) const { return snap(grid, points[point]); }
};

__global__ void mark_small_triangles(std::size_t count, SurfaceJob job, std::uint64_t* patches) {
    for (std::size_t t = first_item(); t < count; t += item_stride()) {
        const Triangle triangle = job.triangles[t];
        const Snapped a = job.corner(triangle.a), b = job.corner(triangle.b), c = job.corner(triangle.c);
        const CellBox box = cell_box(job.grid, a, b, c);
        if (box.empty()) continue;
        if (box.filled) {
            visit_box(box, job);
            continue;
        }
        const Footprint footprint(box, a, b, c);
        const int columns = footprint.width() * footprint.height();
        if (columns <= small_projection) {
            footprint.mark_all(job);
        } else {
            patches[t] = (columns + patch_columns - 1) / patch_columns;
        }
    }
}

/// `first_patch` has an entry for each triangle, and then the total.
__global__ void mark_patches(std::size_t triangles, SurfaceJob job, const std::uint64_t* first_patch) {
    const std::uint64_t warps = item_stride() / warp_threads;
    for (std::uint64_t patch = first_item() / warp_threads; patch < first_patch[triangles]; patch += warps) {
        const std::size_t t = count_below(first_patch, triangles, patch + 1) - 1;
        const Triangle triangle = job.triangles[t];
        const Snapped a = job.corner(triangle.a), b = job.corner(triangle.b), c = job.corner(triangle.c);
        const Footprint footprint(cell_box(job.grid, a, b, c), a, b, c);
        const int first = static_cast<int>(patch - first_patch[t]) * patch_columns, width = footprint.width();
        const int end = least(first + patch_columns, width * footprint.height());
        for (int column = first + static_cast<int>(threadIdx.x % warp_threads); column < end; column += warp_threads) {
            footprint.mark_column(column % width, column / width, job);
        }
    }
}

/// The 64 cells of a row that begin at any x. Those beyond the row are empty.
__device__ Word cells_from(const Word* row, int words, int x) {
    const int word = x >> 6, shift = x & 63;
    const Word low = word >= 0 && word < words ? row[word] >> shift : 0;
    const Word high = shift != 0 && word + 1 >= 0 && word + 1 < words ? row[word + 1] << (64 - shift) : 0;
    return low | high;
}

/// Which of the `open` cells of the word at `at` see out of the grid along `step`.
__device__ Word escaping(const Grid& grid, const Word* bits, Cell at, Cell step, Word open) {
    while (open != 0) {
        at = {at.x + step.x, at.y + step.y, at.z + step.z};
        if (at.x <= -64 || at.x >= grid.nx || !contains(grid, {0, at.y, at.z})) break;
        open &= ~cells_from(bits + word_holding(grid, {0, at.y, at.z}), row_words(grid), at.x);
    }
    return open;
}

/// The CPU shares rays between cells by sweeping. Here each word casts its own, so that no thread waits for another.
__global__ void vote(std::size_t words, Grid grid, Round round, const Word* bits, Word* filled) {
    for (std::size_t word = first_item(); word < words; word += item_stride()) {
        const Cell first = first_cell(grid, static_cast<int>(word));
        Word hidden = is_inner(grid, {1, first.y, first.z}) ? inner_bits(grid, first.x) & ~bits[word] : 0;
        Escapes escapes;
        for (int ray = 0; ray < 27 && hidden != 0; ++ray) {
            if (ray == 13) continue;
            escapes.add(escaping(grid, bits, first, {ray % 3 - 1, ray / 3 % 3 - 1, ray / 9 - 1}, hidden));
            hidden &= ~escapes.outside(round);
        }
        filled[word] = bits[word] | hidden;
    }
}

__global__ void mark_cells(std::size_t count, SurfaceJob job, const std::uint32_t* cells) {
    for (std::size_t k = first_item(); k < count; k += item_stride()) {
        const Cell cell = cell_at(job.grid, cells[k]);
        if (is_inner(job.grid, cell)) job(cell);
    }
}

/// Writes one count more than there are words, which the scan turns into the total.
__global__ void count_voxels(std::size_t counts, const Word* bits, std::uint32_t* ranks) {
    for (std::size_t word = first_item(); word < counts; word += item_stride()) {
        ranks[word] = word + 1 < counts ? count_bits(bits[word]) : 0;
    }
}

__global__ void list_voxels(std::size_t words, SolidView solid, std::uint32_t* cells) {
    for (std::size_t word = first_item(); word < words; word += item_stride()) {
        list_cells(solid, static_cast<int>(word), cells);
    }
}

void mark_surface(Session& session, const SurfaceJob& job, std::size_t triangles) {
    if (triangles == 0) return;
    auto patches = zeros<std::uint64_t>(session, triangles + 1);
    launch_each(session, mark_small_triangles, triangles, job, patches.data());
    sum_before(session, patches);
    launch_blocks(session, mark_patches, max_resident_blocks, default_block, triangles, job, patches.data());
}

}  // namespace

std::unique_ptr<DeviceSolid> voxelize(Session& session, const DeviceMesh& mesh, const Grid& grid,
                                      std::span<const std::uint32_t> extra_cells) {
    auto solid = std::make_unique<DeviceSolid>(session, grid);
    const std::size_t words = solid->bits.size();
    const SurfaceJob job{grid, mesh.points.data(), mesh.triangles.data(), solid->bits.data()};
    solid->bits.fill_bytes(0);
    mark_surface(session, job, mesh.triangles.size());

    const DeviceArray<Word> first_fill(session, words);
    launch_each(session, vote, words, grid, Round::surface, job.bits, first_fill.data());
    launch_each(session, vote, words, grid, Round::bubbles, first_fill.data(), job.bits);
    const DeviceArray<std::uint32_t> extra(session, extra_cells);
    launch_each(session, mark_cells, extra.size(), job, extra.data());

    launch_each(session, count_voxels, words + 1, job.bits, solid->ranks.data());
    sum_before(session, solid->ranks);
    DeviceArray<std::uint32_t>(session, solid->ranks.download_last()).swap(solid->cells);
    launch_each(session, list_voxels, words, solid->view(), solid->cells.data());
    return solid;
}

}  // namespace sinew::gpu
