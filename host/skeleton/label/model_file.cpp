#include "skeleton/label/model_file.hpp"

#include <cmath>
#include <cstring>
#include <string_view>
#include <utility>

#include "io/resolver.hpp"
#include "kernels/network/short_floats.hpp"
#include "sinew/error.hpp"
#include "skeleton/label/labels.hpp"

extern "C" const char sinew_model_bytes[];
extern "C" const std::uint32_t sinew_model_size;

namespace sinew {
namespace {

class ModelParser {
public:
    ModelParser(std::string_view bytes, std::string file) : rest_(bytes), file_(std::move(file)) {}

    PointNetwork parse() {
        constexpr std::string_view magic = "sinew-anatomy 1\n";
        constexpr std::size_t patch = PointNetwork::patch_width, width = PointNetwork::width;
        require(rest_.starts_with(magic), "this is not an anatomy model");
        take(magic.size());
        const auto layers = number<std::uint32_t>(take(4), 0);
        require(layers >= 6 && layers % 4 == 2, unexpected_layers);
        network_.values.reserve(rest_.size() + rest_.size() / 16);
        add_layer(PointNetwork::point_features, patch);
        add_layer(3, patch);
        add_layer(2 * patch, width);
        while (network_.layers.size() + 3 < layers) {
            add_layer(width, 3 * width);
            add_layer(width, width);
            add_layer(width, 2 * width);
            add_layer(2 * width, width);
        }
        add_layer(width, skeleton::token_outputs);
        add_layer(width, width);
        add_layer(width, skeleton::whole_outputs);
        require(rest_.empty(), unexpected_layers);
        return std::move(network_);
    }

private:
    static constexpr const char* unexpected_layers = "the model's layers are not those that this version of sinew runs";

    void require(bool holds, const char* cause) const {
        if (!holds) throw Error(ErrorKind::bad_input, file_, cause, "Give --model a file that tools/train wrote.");
    }

    const char* take(std::size_t size) {
        require(size <= rest_.size(), "the model is cut short");
        return std::exchange(rest_, rest_.substr(size)).data();
    }

    template <typename Number>
    static Number number(const char* array, std::size_t index) {
        Number value;
        std::memcpy(&value, array + index * sizeof value, sizeof value);
        return value;
    }

    void add_layer(std::size_t inputs, std::size_t outputs) {
        constexpr float largest = 100;  // Far above any trained value, and too small for a sum to overflow.
        const char* size = take(8);
        require(number<std::uint32_t>(size, 0) == outputs && number<std::uint32_t>(size, 1) == inputs,
                unexpected_layers);
        const char *scales = take(4 * outputs), *biases = take(4 * outputs), *weights = take(inputs * outputs);
        constexpr std::size_t tile = PointNetwork::column_tile;
        const DenseLayer layer{inputs, (outputs + tile - 1) / tile * tile, network_.values.size()};
        network_.layers.push_back(layer);
        network_.values.resize(layer.offset + (inputs + 1) * layer.outputs);
        float* const values = &network_.values[layer.offset];
        for (std::size_t output = 0; output < outputs; ++output) {
            const auto scale = number<float>(scales, output), bias = number<float>(biases, output);
            require(std::abs(scale) * 127 < largest && std::abs(bias) < largest, "the model's weights are damaged");
            values[inputs * layer.outputs + output] = bias;
        }
        for (std::size_t k = 0; k < inputs; ++k) {
            for (std::size_t output = 0; output < outputs; ++output) {
                const auto weight = static_cast<float>(number<std::int8_t>(weights, output * inputs + k));
                values[k * layer.outputs + output] = network::shortened(number<float>(scales, output) * weight);
            }
        }
    }

    std::string_view rest_;
    std::string file_;
    PointNetwork network_;
};

}  // namespace

const PointNetwork& built_in_model() {
    static const PointNetwork model = ModelParser({sinew_model_bytes, sinew_model_size}, "the built-in model").parse();
    return model;
}

PointNetwork read_model_file(const std::filesystem::path& file) {
    return ModelParser(read_file(file).data, file.string()).parse();
}

}  // namespace sinew
