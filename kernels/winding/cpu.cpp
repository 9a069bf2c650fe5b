#include <algorithm>
#include <atomic>
#include <numeric>

#include "kernels/corner_batch.hpp"
#include "kernels/corner_prefetch.hpp"
#include "kernels/csr.hpp"
#include "kernels/parallel.hpp"
#include "kernels/winding/orientation.hpp"

namespace sinew::cpu {
namespace {

std::vector<ShellRings> shell_rings(const SurfaceView& surface, std::size_t shell_count) {
    std::vector<OneRing> rings(surface.points.size());
    const auto add_corner = [&](std::uint32_t point, std::uint32_t next, std::uint32_t last) {
        rings[point].unpaired ^= next ^ last;
        rings[point].unbalanced += next - last;
    };
    for (const Triangle& t : surface.triangles) {
        prefetch_corners(rings.data(), surface.triangles, t);
        const std::uint32_t a = OneRing::mark(t.a), b = OneRing::mark(t.b), c = OneRing::mark(t.c);
        add_corner(t.a, b, c);
        add_corner(t.b, c, a);
        add_corner(t.c, a, b);
    }
    std::vector<ShellRings> shells(shell_count);
    for (std::size_t point = 0; point < rings.size(); ++point) {
        if (rings[point].unpaired == 0 && rings[point].unbalanced == 0) continue;
        ShellRings& shell = shells[surface.shell_of[point]];
        ++(rings[point].unpaired != 0 ? shell.boundary_points : shell.flips);
    }
    return shells;
}

/// For each half-edge of the chosen triangles: twice the place among them of its only neighbour, plus 1 if their
/// windings disagree. Or else `no_index`.
std::vector<std::uint32_t> edge_neighbours(const SurfaceView& surface, std::span<const std::uint32_t> chosen) {
    // Each is listed at its lower end, as its higher end, its own number, and whether it runs upward.
    Csr<std::uint64_t> half_edges(surface.points.size(), [&](const auto& add) {
        const auto add_edge = [&](std::uint32_t from, std::uint32_t to, std::uint64_t number) {
            add(std::min(from, to), std::uint64_t{std::max(from, to)} << 33 | number << 1 | (from < to ? 1 : 0));
        };
        for (std::size_t k = 0; k < chosen.size(); ++k) {
            const auto [a, b, c] = surface.triangles[chosen[k]];
            add_edge(a, b, 3 * k);
            add_edge(b, c, 3 * k + 1);
            add_edge(c, a, 3 * k + 2);
        }
    });
    // At each higher end: the last lower end that led there, how often, and by which half-edges.
    struct Meeting {
        std::uint32_t lower = no_index, count = 0, sum = 0, upward = 0;
    };
    std::vector<Meeting> meetings(surface.points.size());
    std::vector<std::uint32_t> neighbours(3 * chosen.size());
    for (std::uint32_t point = 0; point < half_edges.size(); ++point) {
        for (const std::uint64_t edge : half_edges[point]) meetings[edge >> 33] = {point};
        for (const std::uint64_t edge : half_edges[point]) {
            Meeting& meeting = meetings[edge >> 33];
            ++meeting.count;
            meeting.sum += static_cast<std::uint32_t>(edge >> 1);
            meeting.upward += edge & 1;
        }
        for (const std::uint64_t edge : half_edges[point]) {
            const Meeting& meeting = meetings[edge >> 33];
            const auto own = static_cast<std::uint32_t>(edge >> 1);
            neighbours[own] =
                meeting.count == 2 ? (meeting.sum - own) / 3 * 2 + (meeting.upward != 1 ? 1 : 0) : no_index;
        }
    }
    return neighbours;
}

struct Patches {
    std::vector<WindingPatch> all;
    std::vector<Vec3> origins;
    std::vector<std::uint32_t> of;   ///< For each triangle.
    std::vector<std::int8_t> signs;  ///< For each triangle, which wind it as its patch's first.

    std::uint32_t add(const SurfaceView& surface, std::uint32_t first_triangle, bool open) {
        all.push_back({0, open ? 1U : 0U, 0});
        origins.push_back(surface.points[surface.triangles[first_triangle].a]);
        return static_cast<std::uint32_t>(all.size() - 1);
    }
};

void traverse_patches(const SurfaceView& surface, std::span<const std::uint32_t> chosen, Patches& patches) {
    const std::vector<std::uint32_t> neighbours = edge_neighbours(surface, chosen);
    std::vector<std::int8_t> signs(chosen.size());
    std::vector<std::uint32_t> queue;
    for (std::uint32_t first = 0; first < chosen.size(); ++first) {
        if (signs[first] != 0) continue;
        signs[first] = 1;
        queue.assign(1, first);
        bool open = false, one_sided = false;
        for (std::size_t done = 0; done < queue.size(); ++done) {
            const std::int8_t sign = signs[queue[done]];
            for (const std::uint32_t neighbour : std::span(neighbours).subspan(std::size_t{3} * queue[done], 3)) {
                open |= neighbour == no_index;
                if (neighbour == no_index) continue;
                const auto wanted = static_cast<std::int8_t>(neighbour % 2 != 0 ? -sign : sign);
                one_sided |= signs[neighbour / 2] == -wanted;
                if (signs[neighbour / 2] != 0) continue;
                signs[neighbour / 2] = wanted;
                queue.push_back(neighbour / 2);
            }
        }
        const std::uint32_t patch = patches.add(surface, chosen[first], open);
        patches.all[patch].size = static_cast<std::uint32_t>(queue.size());
        for (const std::uint32_t member : queue) {
            patches.of[chosen[member]] = patch;
            if (!one_sided) patches.signs[chosen[member]] = signs[member];
        }
    }
}

Patches find_patches(const SurfaceView& surface, std::span<const std::uint32_t> shell_sizes) {
    const std::vector<ShellRings> rings = shell_rings(surface, shell_sizes.size());
    const auto count = static_cast<std::uint32_t>(surface.triangles.size());
    Patches patches;
    patches.of.resize(count);
    patches.signs.assign(count, 1);
    std::vector<std::uint32_t> patch_of_shell(rings.size(), no_index), others;
    const auto shell_of = [&](std::uint32_t t) {
        return rings.size() == 1 ? 0 : surface.shell_of[surface.triangles[t].a];
    };
    for (std::uint32_t begin = 0, end = 0; begin < count; begin = end) {
        const std::uint32_t shell = shell_of(begin);
        while (end < count && shell_of(end) == shell) ++end;
        if (!rings[shell].is_one_patch(shell_sizes[shell])) {
            for (std::uint32_t t = begin; t < end; ++t) others.push_back(t);
            continue;
        }
        std::uint32_t& patch = patch_of_shell[shell];
        if (patch == no_index) patch = patches.add(surface, begin, rings[shell].boundary_points > 0);
        patches.all[patch].size += end - begin;
        std::fill(patches.of.begin() + begin, patches.of.begin() + end, patch);
    }
    if (!others.empty()) traverse_patches(surface, others, patches);
    return patches;
}

/// What some consecutive triangles of one patch add to it.
Fixed outwardness_of(const SurfaceView& surface, const Patches& patches, std::size_t begin, std::size_t end,
                     const DepthField& depths) {
    const Vec3 *const points = surface.points.data(), origin = patches.origins[patches.of[begin]];
    const WindingPatch patch{patches.all[patches.of[begin]].size, patches.all[patches.of[begin]].open, 0};
    Fixed sum = 0;
    if (patch.open != 0) {
        for (auto index = static_cast<std::uint32_t>(begin); index < end; ++index) {
            if (!patch.counts(index)) continue;
            const auto [a, b, c] = surface.triangles[index];
            sum +=
                patch.term(points[a], points[b], points[c], origin, depths) * static_cast<Fixed>(patches.signs[index]);
        }
        return sum;
    }
    each_corner_batch(points, surface.triangles, begin, end, [&](std::size_t first, const CornerBatch& corners) {
        Batch<float> terms;
        for (std::size_t k = 0; k < corners.size; ++k) {
            terms[k] = in_fixed_units<WindingPatch::outwardness_bits>(
                WindingPatch::volume_term(corners.a[k], corners.b[k], corners.c[k], origin));
        }
        for (std::size_t k = 0; k < corners.size; ++k)
            sum += truncated(terms[k]) * static_cast<Fixed>(patches.signs[first + k]);
    });
    return sum;
}

}  // namespace

std::vector<std::int8_t> outward_signs(const SurfaceView& surface, std::span<const std::uint32_t> shell_sizes,
                                       const DepthField& depths) {
    constexpr std::size_t triangles_per_task = 8192;
    Patches patches = find_patches(surface, shell_sizes);
    parallel_ranges(patches.of.size(), triangles_per_task, [&](std::size_t begin, std::size_t end) {
        for (std::size_t past = begin; begin < end; begin = past) {
            while (past < end && patches.of[past] == patches.of[begin]) ++past;
            std::atomic_ref(patches.all[patches.of[begin]].outwardness)
                .fetch_add(outwardness_of(surface, patches, begin, past, depths), std::memory_order_relaxed);
        }
    });
    if (std::ranges::any_of(patches.all, &WindingPatch::faces_inward)) {
        for (std::size_t t = 0; t < patches.of.size(); ++t) {
            if (patches.all[patches.of[t]].faces_inward())
                patches.signs[t] = static_cast<std::int8_t>(-patches.signs[t]);
        }
    }
    return std::move(patches.signs);
}

}  // namespace sinew::cpu
