#include "print/components.hpp"

#include "kernels/disjoint_sets.hpp"

namespace sinew::print {
namespace {

/// Cells of one kind along a row.
struct Run {
    std::uint32_t first, past;
    int kind;
};

DisjointSets link_runs(const Grid& grid, std::span<const Run> runs) {
    DisjointSets sets(runs.size());
    for (const std::uint32_t step : {grid.nx, grid.nx * grid.ny, grid.nx + grid.nx * grid.ny}) {
        // In each of these rows, a cell is linked to the one beside it and to the next. See `linked_cells`.
        for (std::uint32_t run = 0, start = 0; run < runs.size(); ++run) {
            const std::uint32_t first = runs[run].first + step, last = runs[run].past + step;
            while (start < runs.size() && runs[start].past <= first) ++start;
            for (std::uint32_t other = start; other < runs.size() && runs[other].first <= last; ++other) {
                if (runs[other].kind == runs[run].kind) sets.join(run, other);
            }
        }
    }
    return sets;
}

template <typename KindOf>
std::vector<Component> components_by(const Grid& grid, const KindOf& kind_of) {
    std::vector<Run> runs;
    // A run goes off one face of the grid and comes in at the other, where all is air too.
    for (std::uint32_t cell = 0, count = cell_count(grid); cell < count;) {
        const std::uint32_t first = cell;
        const int kind = kind_of(cell);
        while (cell < count && kind_of(cell) == kind) ++cell;
        if (kind >= 0) runs.push_back({first, cell, kind});
    }
    std::uint32_t count = 0;
    const std::vector<std::uint32_t> labels = link_runs(grid, runs).labels(count);
    std::vector<Component> components(count);
    for (std::uint32_t run = 0; run < runs.size(); ++run) {
        Component& component = components[labels[run]];
        component.kind = runs[run].kind;
        component.runs.emplace_back(runs[run].first, runs[run].past);
        component.size += runs[run].past - runs[run].first;
    }
    std::ranges::sort(components, [](const Component& a, const Component& b) {
        return a.size != b.size ? a.size > b.size : a.runs[0] < b.runs[0];
    });
    return components;
}

Vec3 nearest_cell(const DistanceGrid& block, const Component& component, Vec3 point) {
    std::pair<float, Vec3> best{Box::far, point};
    for (const auto& [first, past] : component.runs) {
        Vec3 at = block.centre(first);
        at.x = std::clamp(point.x, at.x, at.x + static_cast<float>(past - first - 1) * block.grid.spacing);
        if (squared_length(at - point) < best.first) best = {squared_length(at - point), at};
    }
    return best.second;
}

void add_strut(DistanceGrid& block, const Component& component, const Component& largest, float radius) {
    // Each end in turn moves to the cell that is nearest to the other.
    Vec3 from = block.centre(component.runs[component.runs.size() / 2].first), to;
    for (int round = 0; round < 2; ++round) {
        to = nearest_cell(block, largest, from);
        from = nearest_cell(block, component, to);
    }
    const Box box = bounding_box(std::array{from, to}).expanded(radius + block.grid.spacing);
    for_cells_in(block.grid, box, [&](std::uint32_t cell, Cell coordinates) {
        const Vec3 at = cell_centre(block.grid, coordinates);
        block.values[cell] = std::min(block.values[cell], distance(at, nearest_on_segment(at, from, to)) - radius);
    });
}

}  // namespace

std::vector<Component> connected_components(const Grid& grid, std::span<const int> kinds) {
    return components_by(grid, [&](std::uint32_t cell) { return kinds[cell]; });
}

SolidRepair make_single_solid(DistanceGrid& block, float radius) {
    constexpr std::size_t speck = 30, most_struts = 100;  // Cells, and struts.
    const float cell_size = block.grid.spacing;
    const auto components = [&](bool solid) {
        return components_by(block.grid,
                             [&](std::uint32_t cell) { return (block.values[cell] < 0) == solid ? 0 : -1; });
    };
    SolidRepair repair;
    std::vector<Component> solids = components(true);
    for (std::size_t k = 1; k < std::min(solids.size(), most_struts) && radius > 0; ++k) {
        if (solids[k].size <= speck) break;
        add_strut(block, solids[k], solids[0], radius);
        solids[0].runs.insert(solids[0].runs.end(), solids[k].runs.begin(), solids[k].runs.end());
        ++repair.struts;
    }
    if (repair.struts > 0) solids = components(true);
    for (std::size_t k = 1; k < solids.size(); ++k, ++repair.specks) {
        solids[k].for_cells([&](std::uint32_t cell) {
            block.values[cell] = cell_size;
            if (k == 1) repair.largest.add(block.centre(cell));
        });
        repair.lost += static_cast<float>(solids[k].size) * cell_size * cell_size * cell_size;
    }
    for (const Component& air : components(false)) {
        if (air.runs[0].first != 0) air.for_cells([&](std::uint32_t cell) { block.values[cell] = -cell_size; });
    }
    return repair;
}

}  // namespace sinew::print
