// The network with one column of a product in each lane. simd_loops.cpp includes this once for each instruction set.

struct LaneDevice {
    using Tag = hn::CappedTag<float, PointNetwork::column_tile / 2>;

    /// A tile of six rows and two vectors fills twelve of the sixteen registers that AVX2 has.
    static void multiply(const network::Product& product) {
        constexpr std::size_t height = 6, lanes = hn::MaxLanes(Tag());
        const Tag tag;
        for (std::size_t column = 0; column < product.columns; column += 2 * lanes) {
            for (std::size_t top = 0; top < product.rows; top += height) {
                hn::Vec<Tag> sums[2 * height];
#pragma GCC unroll 12
                for (std::size_t k = 0; k < 2 * height; ++k) {
                    sums[k] = product.start.data == nullptr
                                  ? hn::Zero(tag)
                                  : hn::LoadU(tag, product.start[top + k / 2] + column + k % 2 * lanes);
                }
                for (std::size_t k = 0; k < product.inner; ++k) {
                    const auto low = hn::LoadU(tag, product.right[k] + column);
                    const auto high = hn::LoadU(tag, product.right[k] + column + lanes);
#pragma GCC unroll 6
                    for (std::size_t row = 0; row < height; ++row) {
                        const auto factor = hn::Set(tag, product.left[top + row][k]);
                        sums[2 * row] = hn::Add(sums[2 * row], hn::Mul(factor, low));
                        sums[2 * row + 1] = hn::Add(sums[2 * row + 1], hn::Mul(factor, high));
                    }
                }
#pragma GCC unroll 12
                for (std::size_t k = 0; k < 2 * height; ++k) {
                    const auto sum =
                        product.rectified ? hn::IfThenZeroElse(hn::Lt(sums[k], hn::Zero(tag)), sums[k]) : sums[k];
                    hn::StoreU(sum, tag, product.out[top + k / 2] + column + k % 2 * lanes);
                }
            }
        }
    }

    template <typename Step>
    [[gnu::flatten]] static void each(std::size_t count, const Step step) {
        for (std::size_t item = 0; item < count; ++item) step(item);
    }
};

void infer(const PointNetwork& net, const SurfacePatches& input, float* out) {
    const WorkingArray<float> scratch(network::scratch_floats);
    LaneDevice device;
    network::forward(device, {net.layers.data(), net.layers.size(), net.values.data()}, input.centres.data(),
                     input.features.data(), scratch.data(), out);
}
