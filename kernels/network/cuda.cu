// A block takes one view from the samples to the outputs. The products are too small for cuBLAS: a pass would be some
// ninety launches that no other asset could share, and they would be rounded otherwise than on the CPU.
#include "kernels/gpu/gpu_surface.hpp"
#include "kernels/gpu/tables.hpp"
#include "kernels/network/layers.hpp"
#include "kernels/network/patches.hpp"

namespace sinew::gpu {
namespace {

constexpr unsigned network_threads = 512;

struct BlockDevice {
    template <typename Step>
    __device__ void each(std::size_t count, const Step& step) const {
        for (std::size_t item = threadIdx.x; item < count; item += network_threads) step(item);
        __syncthreads();
    }

    /// A thread takes six rows of a column, so that each weight is loaded once for six products.
    __device__ void multiply(const network::Product& product) const {
        constexpr std::uint32_t height = 6;
        const auto columns = static_cast<std::uint32_t>(product.columns);
        each(product.rows / height * columns, [&](std::uint32_t item) {
            const std::uint32_t top = item / columns * height, column = item % columns;
            float sums[height];
            SINEW_UNROLL
            for (std::uint32_t row = 0; row < height; ++row) {
                sums[row] = product.start.data != nullptr ? product.start[top + row][column] : 0;
            }
            for (std::uint32_t k = 0; k < product.inner; ++k) {
                const float weight = product.right[k][column];
                SINEW_UNROLL
                for (std::uint32_t row = 0; row < height; ++row) sums[row] += product.left[top + row][k] * weight;
            }
            SINEW_UNROLL
            for (std::uint32_t row = 0; row < height; ++row) {
                product.out[top + row][column] = product.finished(sums[row]);
            }
        });
    }
};

/// One view's memory.
struct ViewSpace {
    static constexpr std::uint32_t bucket_bits = 8;

    Fixed best_in_cell[thinning_cells];
    std::uint32_t bucket_sizes[1 << bucket_bits], last_bucket, listed;
    SharedExtent box;
    std::uint32_t chosen[network_points], nearest[network_points];
    SurfaceSample points[network_points];
    float centres[3 * network::tokens],
        features[network::tokens * PointNetwork::neighbours * PointNetwork::point_features];
    float scratch[network::scratch_floats];
};

struct InferenceJob {
    const SurfaceSample* samples;
    const NetworkView* views;
    network::LayerList layers;
    std::uint32_t sample_count, view_count, slots, outputs_each;
    ViewSpace* spaces;
    Fixed* lists;  ///< For each slot, room for every sample's rank and index.
    float* outputs;
    Vec3* centres;
    Extent* boxes;
};

/// Lists the samples of the cells that may be among the first, with their ranks, and returns their number.
__device__ std::uint32_t list_first_cells(const InferenceJob& job, const NetworkView& view, ViewSpace& space,
                                          Fixed* list) {
    const BlockDevice block;
    const auto place_of = [&](std::uint32_t k) { return ThinningPlace(view, job.samples[k].point); };
    const auto is_best = [&](std::uint32_t k) {
        return static_cast<std::uint32_t>(latest(space.best_in_cell[place_of(k).cell()])) == k;
    };
    const auto bucket_of = [&](std::uint32_t k) { return place_of(k).rank() >> (32 - ViewSpace::bucket_bits); };
    block.each(1 << ViewSpace::bucket_bits, [&](std::size_t bucket) { space.bucket_sizes[bucket] = 0; });
    block.each(job.sample_count, [&](std::uint32_t k) { space.best_in_cell[place_of(k).cell()] = ~Fixed{0}; });
    block.each(job.sample_count,
               [&](std::uint32_t k) { atomicMin(space.best_in_cell + place_of(k).cell(), place_of(k).key(k)); });
    block.each(job.sample_count, [&](std::uint32_t k) {
        if (is_best(k)) atomicAdd(space.bucket_sizes + bucket_of(k), 1U);
    });
    block.each(1, [&](std::size_t) {
        std::uint32_t bucket = 0, cells = latest(space.bucket_sizes[0]);
        while (cells < network_points && bucket + 1 < 1 << ViewSpace::bucket_bits)
            cells += latest(space.bucket_sizes[++bucket]);
        space.last_bucket = bucket;
        space.listed = 0;
        space.box = {};
    });
    block.each(job.sample_count, [&](std::uint32_t k) {
        if (bucket_of(k) <= space.last_bucket && is_best(k))
            list[atomicAdd(&space.listed, 1U)] = Fixed{place_of(k).rank()} << 32 | k;
    });
    return latest(space.listed);
}

__device__ void thin_samples(const InferenceJob& job, const NetworkView& view, ViewSpace& space) {
    const BlockDevice block;
    Fixed* const list = job.lists + std::size_t{job.sample_count} * blockIdx.x;
    const std::uint32_t count = list_first_cells(job, view, space, list);
    block.each(count, [&](std::uint32_t k) {
        std::uint32_t below = 0;
        for (std::uint32_t other = 0; other < count; ++other) below += list[other] < list[k] ? 1 : 0;
        if (below >= network_points) return;
        const Vec3 point =
            map_vector(view.to_view, job.samples[space.chosen[below] = static_cast<std::uint32_t>(list[k])].point);
        space.box.add({point, point});
    });
    block.each(network_points, [&](std::uint32_t k) {
        space.points[k] = in_network_box(view, space.box.read(), job.samples[space.chosen[k % count]]);
        space.nearest[k] = no_index;
    });
}

__device__ void cut_patches(ViewSpace& space, Vec3* centres) {
    for (std::uint32_t token = 0, chosen = 0; token < network::tokens; ++token) {
        const Vec3 centre = space.points[chosen].point;
        if (threadIdx.x == 0) centres[token] = centre;
        Fixed farthest = 0;
        for (std::uint32_t k = threadIdx.x; k < network_points; k += network_threads) {
            space.nearest[k] = Least{}(space.nearest[k], bits_of(squared_length(space.points[k].point - centre)));
            farthest = Greatest{}(farthest, Fixed{space.nearest[k]} << 32 | ~k);
        }
        chosen = ~static_cast<std::uint32_t>(across_block<network_threads, Greatest>(farthest));
    }
    BlockDevice{}.each(network::tokens, [&](std::uint32_t token) {
        const Vec3 centre = centres[token];
        space.centres[3 * token] = centre.x;
        space.centres[3 * token + 1] = centre.y;
        space.centres[3 * token + 2] = centre.z;
        for (std::uint32_t taken = 0, from = 0; taken < PointNetwork::neighbours; ++taken) {
            std::uint32_t least = no_index;
            for (std::uint32_t k = 0; k < network_points; ++k) {
                const std::uint32_t key = neighbour_key(squared_length(space.points[k].point - centre), k);
                if (key >= from && key < least) least = key;
            }
            from = least + 1;
            write_neighbour(centre, space.points[(least & neighbour_index_bits) % network_points],
                            space.features + (token * PointNetwork::neighbours + taken) * PointNetwork::point_features);
        }
    });
}

__device__ void infer_views(const InferenceJob& job) {
    each_task(job.view_count, job.slots, [&](std::uint32_t view) {
        ViewSpace& space = job.spaces[blockIdx.x];
        thin_samples(job, job.views[view], space);
        if (threadIdx.x == 0) job.boxes[view] = space.box.read();
        cut_patches(space, job.centres + view * network::tokens);
        BlockDevice block;
        network::forward(block, job.layers, space.centres, space.features, space.scratch,
                         job.outputs + std::size_t{view} * job.outputs_each);
    });
}

}  // namespace

Inference infer(Session& session, const PointNetwork& net, const DeviceMesh& mesh, std::span<const NetworkView> views) {
    const std::uint32_t outputs_each = as_count(network::tokens * net.outputs()), count = as_count(views.size());
    const std::uint32_t slots = slot_count(session, count, sizeof(ViewSpace)), samples = as_count(mesh.samples.size());
    const DeviceArray<float> outputs(session, std::size_t{count} * outputs_each);
    const DeviceArray<Vec3> centres(session, count * network::tokens);
    const DeviceArray<Extent> boxes(session, count);
    Scratch scratch(session);
    launch_blocks<infer_views, network_threads>(
        session, slots,
        InferenceJob{mesh.samples.data(),
                     scratch.copy(views),
                     {scratch.copy<DenseLayer>(net.layers), net.layers.size(), constant<float>(session, net.values)},
                     samples,
                     count,
                     slots,
                     outputs_each,
                     scratch.unwritten<ViewSpace>(slots),
                     scratch.unwritten<Fixed>(std::size_t{samples} * slots),
                     outputs.data(),
                     centres.data(),
                     boxes.data()});
    Inference result;
    centres.fetch(result.centres);
    boxes.fetch(result.boxes);
    result.outputs = outputs.download();
    return result;
}

}  // namespace sinew::gpu
