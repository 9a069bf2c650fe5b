// The products are too small for cuBLAS to gain on the cost of its launches, and it would round them differently.
#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/gpu/launch.hpp"
#include "kernels/network/layers.hpp"

namespace sinew::gpu {
namespace {

template <typename Step>
__global__ void take_step(std::size_t count, Step step) {
    for (std::size_t item = first_item(); item < count; item += item_stride()) step(item);
}

struct StreamDevice {
    Session& session;

    template <typename Step>
    void each(std::size_t count, const Step& step) {
        launch_each(session, take_step<Step>, count, step);
    }
    void multiply(const network::Product& product) { each(product.rows * product.columns, product); }
};

}  // namespace

std::vector<float> infer(Session& session, const PointNetwork& net, std::span<const SurfacePatches> inputs) {
    const std::size_t result_floats = PointNetwork::tokens * net.outputs();
    const DeviceArray<float> values(session, net.values), scratch(session, network::scratch_floats);
    const DeviceArray<float> results(session, inputs.size() * result_floats);
    StreamDevice device{session};
    for (std::size_t k = 0; k < inputs.size(); ++k) {
        const DeviceArray<float> centres(session, inputs[k].centres), features(session, inputs[k].features);
        network::forward(device, net, values.data(), centres.data(), features.data(), scratch.data(),
                         results.data() + k * result_floats);
    }
    return results.download();
}

}  // namespace sinew::gpu
