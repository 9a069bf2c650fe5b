// The matrix is assembled where its graph and its heats already are, and the host learns nothing of it.
#include "kernels/diffusion/rows.hpp"
#include "kernels/features/sources.hpp"
#include "kernels/gpu/gpu_surface.hpp"
#include "kernels/gpu/tables.hpp"

namespace sinew::gpu {
namespace {

struct SpringEnd {
    std::uint32_t row;
    Link link;
};

struct AssemblyJob {
    const NodeSources* sources;
    const std::uint32_t* link_starts;
    const Link* links;
    std::uint32_t nodes;
    DeviceRows<SpringEnd> springs;  ///< Null where there can be none.
    Link* sorted_springs;
    DeviceRows<std::uint32_t> matrix;  ///< Its items are the columns.
    double* matrix_values;
    std::uint32_t *side_starts, *side_bones;
    double* side_values;

    template <typename Add>
    __device__ void each_spring_end(std::uint32_t node, const Add& add) const {
        const NodeSources& own = sources[node];
        if (own.stiffness > 0) each_spring_link(node, own.anchor, own.stiffness, add);
    }

    __device__ RowLinks row(std::uint32_t node) const {
        const Link *own = links + link_starts[node], *own_end = links + link_starts[node + 1];
        if (springs.starts == nullptr) return {own, own_end, nullptr, nullptr};
        return {own, own_end, sorted_springs + springs.starts[node], sorted_springs + springs.starts[node + 1]};
    }
};

__device__ void count_spring(const AssemblyJob& job, std::uint32_t node) {
    job.each_spring_end(node, [&](std::uint32_t row, Link /*link*/) { job.springs.count(row); });
}

__device__ void add_spring(const AssemblyJob& job, std::uint32_t node) {
    job.each_spring_end(node, [&](std::uint32_t row, Link link) { job.springs.add(row, {row, link}); });
}

/// Links that tie are the same, so it does not matter which was added first.
__device__ void sort_spring_end(const AssemblyJob& job, std::uint32_t item) {
    if (item >= job.springs.starts[job.nodes]) return;
    const SpringEnd own = job.springs.items[item];
    std::uint32_t place = job.springs.starts[own.row];
    for (std::uint32_t k = place; k < job.springs.starts[own.row + 1]; ++k) {
        const Fixed other = link_order(job.springs.items[k].link);
        place += other < link_order(own.link) || (other == link_order(own.link) && k < item) ? 1 : 0;
    }
    job.sorted_springs[place] = own.link;
}

__device__ void size_matrix_row(const AssemblyJob& job, std::uint32_t node) {
    std::uint32_t entries = 0;
    assemble_row(node, job.row(node), 0, [&](std::uint32_t /*column*/, double /*value*/) { ++entries; });
    job.matrix.counts[node] = entries;
}

__device__ void write_matrix_row(const AssemblyJob& job, std::uint32_t node) {
    const NodeSources& own = job.sources[node];
    double source_sum = 0;
    for (std::uint32_t k = 0; k < own.count; ++k) source_sum += own.heats[k];
    std::uint32_t at = job.matrix.starts[node];
    const double raised = assemble_row(node, job.row(node), source_sum, [&](std::uint32_t column, double value) {
        job.matrix.items[at] = column;
        job.matrix_values[at++] = value;
    });
    const std::uint32_t first = node * max_candidates;
    for (std::uint32_t k = 0; k < max_candidates; ++k) {
        job.side_bones[first + k] = k < own.count ? own.bones[k] : no_bone;
        job.side_values[first + k] = k < own.count ? raised * own.heats[k] : 0;
    }
    if (node == 0) job.side_starts[0] = 0;
    job.side_starts[node + 1] = first + max_candidates;
}

}  // namespace

DeviceSystem diffusion_system(Session& session, const DeviceGraph& graph, const NodeSources* sources,
                              std::uint32_t bone_count, bool has_springs) {
    const std::size_t nodes = graph.points.size(), spring_ends = has_springs ? nodes * links_per_spring : 0;
    const std::uint32_t rows = as_count(nodes);
    DeviceSparse matrix(session, rows, as_count(nodes + graph.links.size() + spring_ends));
    DeviceSparse sides(session, rows, as_count(nodes * max_candidates));
    Scratch scratch(session);
    const AssemblyJob job{
        sources,
        graph.link_starts.data(),
        graph.links.data(),
        rows,
        has_springs ? DeviceRows<SpringEnd>::empty(scratch, nodes, spring_ends) : DeviceRows<SpringEnd>{},
        scratch.unwritten<Link>(spring_ends),
        {scratch.unwritten<std::uint32_t>(nodes), matrix.starts.data(), matrix.indices.data()},
        matrix.values.data(),
        sides.starts.data(),
        sides.indices.data(),
        sides.values.data()};
    if (has_springs) {
        for_each<count_spring>(session, nodes, job);
        place(session, job.springs, nodes);
        for_each<add_spring>(session, nodes, job);
        for_each<sort_spring_end>(session, spring_ends, job);
    }
    for_each<size_matrix_row>(session, nodes, job);
    place(session, job.matrix, nodes);
    for_each<write_matrix_row>(session, nodes, job);
    return {std::move(matrix), std::move(sides), bone_count};
}

}  // namespace sinew::gpu
