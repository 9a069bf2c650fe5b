// The network with one column of a product in each lane. simd_loops.cpp includes this once for each instruction set.

struct LaneDevice {
    using Tag = hn::CappedTag<float, PointNetwork::column_tile / 2>;

    static void multiply(const network::Product& product) {
        product.short_factors ? multiply_tiles<true>(product) : multiply_tiles<false>(product);
    }

    static HWY_INLINE hn::Vec<Tag> finished(const network::Product& product, hn::Vec<Tag> sum) {
        const hn::RebindToUnsigned<Tag> bits;
        const auto negative = hn::Lt(sum, hn::Zero(Tag()));
        if (product.short_result) {
            const auto raised = hn::Add(hn::BitCast(bits, sum), hn::Set(bits, network::dropped_bits / 2));
            sum = hn::BitCast(Tag(), hn::And(raised, hn::Set(bits, ~network::dropped_bits)));
        }
        return product.rectified ? hn::IfThenZeroElse(negative, sum) : sum;
    }

    /// A tile of six rows and two vectors fills twelve of the sixteen registers that AVX2 has.
    template <bool fused>
    static void multiply_tiles(const network::Product product) {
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
                        hn::Vec<Tag>&first = sums[2 * row], &second = sums[2 * row + 1];
                        first = fused ? hn::MulAdd(factor, low, first) : hn::Add(first, hn::Mul(factor, low));
                        second = fused ? hn::MulAdd(factor, high, second) : hn::Add(second, hn::Mul(factor, high));
                    }
                }
#pragma GCC unroll 12
                for (std::size_t k = 0; k < 2 * height; ++k) {
                    hn::StoreU(finished(product, sums[k]), tag, product.out[top + k / 2] + column + k % 2 * lanes);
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
