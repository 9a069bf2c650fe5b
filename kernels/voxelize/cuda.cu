#include "kernels/gpu/collectives.hpp"
#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/search.hpp"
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
    std::uint64_t* first_patch;  ///< For each triangle, and then the total.
    std::uint32_t* ranks;

    /// Marks a cell. Most are marked many times over, and a read is far cheaper than a contended atomic; a stale read
    /// only costs an atomic that was not needed.
    __device__ void operator()(Cell cell) const {
        Word* const word = bits + word_holding(grid, cell);
        if ((*static_cast<volatile Word*>(word) & bit_holding(cell)) == 0) atomicOr(word, bit_holding(cell));
    }

    __device__ Snapped corner(std::uint32_t point) const { return snap(grid, points[point]); }
};

/// Marks a small triangle, and counts the patches of a large one.
__device__ void mark_small_triangle(const SurfaceJob& job, std::uint32_t t) {
    const Triangle triangle = job.triangles[t];
    const Snapped a = job.corner(triangle.a), b = job.corner(triangle.b), c = job.corner(triangle.c);
    const CellBox box = cell_box(job.grid, a, b, c);
    job.first_patch[t] = 0;
    if (box.empty()) return;
    if (box.filled) return visit_box(box, job);
    const Footprint footprint(box, a, b, c);
    const int columns = footprint.width() * footprint.height();
    if (columns <= small_projection) return footprint.mark_all(job);
    job.first_patch[t] = (columns + patch_columns - 1) / patch_columns;
}

__device__ std::uint64_t patch_count(const SurfaceJob& job, std::uint32_t t) {
    return job.first_patch[t];
}
__device__ void place_patches(const SurfaceJob& job, std::uint32_t t, std::uint64_t before, std::uint64_t /*own*/) {
    job.first_patch[t] = before;
}

__device__ void mark_patches(std::size_t triangles, const SurfaceJob& job) {
    const std::uint64_t* const first_patch = job.first_patch;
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
__device__ void vote(std::size_t words, Grid grid, Round round, const Word* bits, Word* filled) {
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

__device__ void mark_cells(std::size_t count, SurfaceJob job, const std::uint32_t* cells) {
    for (std::size_t k = first_item(); k < count; k += item_stride()) {
        const Cell cell = cell_at(job.grid, cells[k]);
        if (is_inner(job.grid, cell)) job(cell);
    }
}

__device__ std::uint32_t voxels_in_word(const SurfaceJob& job, std::uint32_t word) {
    return count_bits(job.bits[word]);
}
__device__ void rank_word(const SurfaceJob& job, std::uint32_t word, std::uint32_t before, std::uint32_t /*own*/) {
    job.ranks[word] = before;
}

__device__ void list_voxels(std::size_t words, const SolidView& solid, std::size_t room, std::uint32_t* cells) {
    for (std::size_t word = first_item(); word < words && solid.ranks[words] <= room; word += item_stride()) {
        list_cells(solid, static_cast<int>(word), cells);
    }
}

/// Only the device knows the number of voxels. Room is made for as many as a rig has at most, so that one wait brings
/// the number, the cells and the depths; a larger solid takes a second.
void list_and_measure(Session& session, DeviceSolid& solid) {
    constexpr std::uint32_t usual_voxels = 300'000;
    std::uint32_t room = 0, voxels = std::min(cell_count(solid.grid), usual_voxels);
    while (voxels > room) {
        room = voxels;
        DeviceArray<std::uint32_t>(session, room).swap(solid.cells);
        launch_each<list_voxels>(session, solid.bits.size(), solid.view(), room, solid.cells.data());
        measure_depths(session, solid);
        solid.cells.fetch(solid.fetched_cells);
        solid.squared_depths.fetch(solid.fetched_depths);
        session.fetch(&voxels, solid.ranks.data() + solid.bits.size(), sizeof voxels);
        session.wait();
    }
    solid.cells.truncate(voxels);
    solid.squared_depths.truncate(voxels);
    solid.fetched_cells.resize(voxels);
    solid.fetched_depths.resize(voxels);
}

void complete_solid(Session& session, DeviceSolid& solid, std::span<const std::uint32_t> extra_cells) {
    const SurfaceJob job{solid.grid, nullptr, nullptr, solid.bits.data(), nullptr, solid.ranks.data()};
    const DeviceArray<std::uint32_t> extra(session, extra_cells);
    launch_each<mark_cells>(session, extra.size(), job, extra.data());
    scan<voxels_in_word, rank_word>(session, solid.bits.size(), job, job.ranks + solid.bits.size());
    list_and_measure(session, solid);
}

__device__ void copy_words(std::size_t count, const Word* from, Word* to) {
    for (std::size_t word = first_item(); word < count; word += item_stride()) to[word] = from[word];
}

}  // namespace

std::unique_ptr<DeviceSolid> voxelize(Session& session, const DeviceMesh& mesh, const Grid& grid,
                                      std::span<const std::uint32_t> extra_cells) {
    auto solid = std::make_unique<DeviceSolid>(session, grid);
    const std::size_t words = solid->bits.size(), triangles = mesh.body_triangles;
    const DeviceArray<std::uint64_t> first_patch(session, triangles + 1);
    const SurfaceJob job{
        grid, mesh.points.data(), mesh.triangles.data(), solid->bits.data(), first_patch.data(), solid->ranks.data()};
    solid->bits.fill_bytes(0);
    for_each<mark_small_triangle>(session, triangles, job);
    scan<patch_count, place_patches>(session, triangles, job, job.first_patch + triangles);
    launch_blocks<mark_patches>(session, max_resident_blocks, triangles, job);

    const DeviceArray<Word> first_fill(session, words);
    launch_each<vote>(session, words, grid, Round::surface, job.bits, first_fill.data());
    launch_each<vote>(session, words, grid, Round::bubbles, first_fill.data(), job.bits);
    complete_solid(session, *solid, extra_cells);
    return solid;
}

std::unique_ptr<DeviceSolid> add_cells(Session& session, const DeviceSolid& solid,
                                       std::span<const std::uint32_t> extra_cells) {
    auto larger = std::make_unique<DeviceSolid>(session, solid.grid);
    launch_each<copy_words>(session, solid.bits.size(), solid.bits.data(), larger->bits.data());
    complete_solid(session, *larger, extra_cells);
    return larger;
}

}  // namespace sinew::gpu
