#include "io/gltf/skin/skin_data.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/gltf/accessors.hpp"
#include "io/gltf/hierarchy.hpp"
#include "kernels/parallel.hpp"
#include "sinew/error.hpp"

namespace sinew {
namespace {

constexpr std::size_t set_size = 4;  // Influences in one JOINTS_n attribute.

[[noreturn]] void reject_weights(const char* cause) {
    throw Error(ErrorKind::internal, "", fmt::format("the weights that were computed {}", cause),
                "This is a fault in sinew or in the weighting method. Please report it.");
}

/// What the row must be divided by. A row that is within glTF's tolerance is left exactly as it is.
float row_divisor(const float* row, std::size_t size) {
    constexpr float tolerance = 1.5e-7F;
    float sum = 0;
    for (std::size_t k = 0; k < size; ++k) sum += std::max(row[k], 0.0F);
    if (!std::isnormal(sum)) reject_weights("leave a vertex with none");
    return std::abs(sum - 1) <= tolerance ? 1 : sum;
}

template <typename Index>
void add_influence_set(Document& document, Json& attributes, const Weights& weights, std::size_t first,
                       std::size_t count, std::span<const int> slots, std::size_t set) {
    const std::size_t stride = weights.influences, used = std::min(set_size, stride - set * set_size);
    std::vector<Index> joints(count * set_size);
    std::vector<float> values(count * set_size);
    parallel_ranges(count, 8192, [&](std::size_t begin, std::size_t end) {
        // Copies, since a store of a byte might change anything that is reached through a reference.
        const float* const given = weights.values.data() + first * stride;
        const std::uint16_t* const named = weights.joints.data() + first * stride;
        const std::span<const int> slot_of = slots;
        const std::size_t width = stride, skipped = set * set_size, kept = used;
        Index* const joints_out = joints.data();
        float* const values_out = values.data();
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            const float divisor = row_divisor(given + vertex * width, width);
            for (std::size_t k = 0, from = vertex * width + skipped; k < kept; ++k, ++from) {
                // Without a branch, since it cannot be predicted how many influences a vertex has.
                const float value = std::max(0.0F, given[from] / divisor);
                const unsigned present = value > 0 ? 1 : 0, joint = named[from] * present;
                if (joint >= slot_of.size()) reject_weights("name a joint that does not exist");
                joints_out[vertex * set_size + k] = static_cast<Index>(slot_of[joint] * present);
                values_out[vertex * set_size + k] = value;
            }
        }
    });
    const Component index = sizeof(Index) == 1 ? Component::u8 : Component::u16;
    attributes[fmt::format("JOINTS_{}", set)] =
        add_accessor(document, bytes_of(std::move(joints)), index, set_size, ViewTarget::vertices);
    attributes[fmt::format("WEIGHTS_{}", set)] =
        add_accessor(document, bytes_of(std::move(values)), Component::f32, set_size, ViewTarget::vertices);
}

}  // namespace

void remove_skin_attributes(Json& primitive) {
    visit(primitive, "attributes", [](Json& attributes) {
        std::erase_if(attributes.get_ref<Json::object_t&>(), [](const auto& attribute) {
            return attribute.first.starts_with("JOINTS_") || attribute.first.starts_with("WEIGHTS_");
        });
    });
}

void set_skin_attributes(Document& document, Json& primitive, const Weights& weights, std::size_t first,
                         std::size_t count, std::span<const int> slots) {
    const std::size_t stride = std::max(weights.influences, 0), end = (first + count) * stride;
    if (stride == 0 || weights.values.size() < end || weights.joints.size() < end) reject_weights("miss some vertices");
    remove_skin_attributes(primitive);
    const auto add = slots.size() <= 256 ? add_influence_set<std::uint8_t> : add_influence_set<std::uint16_t>;
    for (std::size_t set = 0; set * set_size < stride; ++set) {
        add(document, primitive["attributes"], weights, first, count, slots, set);
    }
}

std::vector<NodeMatrix> read_inverse_binds(const Document& document, const Json& skin) {
    std::vector<NodeMatrix> matrices(list(skin, "joints").size());
    if (const int accessor = index_member(skin, "inverseBindMatrices"); accessor >= 0) {
        const std::vector<float> numbers = read_floats(document, accessor);
        for (std::size_t k = 0; k < matrices.size(); ++k) matrices[k] = matrix_of(&numbers[16 * k]);
    }
    return matrices;
}

void set_inverse_binds(Document& document, std::size_t skin, std::span<const NodeMatrix> matrices) {
    std::vector<float> numbers;
    for (const NodeMatrix& matrix : matrices) {
        for (int c = 0; c < 4; ++c) {
            numbers.insert(numbers.end(), matrix.columns[c].begin(), matrix.columns[c].end());
            numbers.push_back(c == 3 ? 1 : 0);
        }
    }
    const int accessor = add_accessor(document, bytes_of(std::move(numbers)), Component::f32, 16, ViewTarget::none);
    document.json["skins"][skin]["inverseBindMatrices"] = accessor;
}

int add_skin(Document& document, std::span<const int> joints, std::span<const NodeMatrix> inverse_binds) {
    const int skin = append(document.json, "skins", {{"joints", std::vector(joints.begin(), joints.end())}});
    set_inverse_binds(document, skin, inverse_binds);
    return skin;
}

void map_inverse_binds(Document& document, int skin, const NodeMatrix& after, const NodeMatrix& before) {
    std::vector<NodeMatrix> inverse_binds = read_inverse_binds(document, document.json["skins"][skin]);
    for (NodeMatrix& matrix : inverse_binds) matrix = after * matrix * before;
    set_inverse_binds(document, skin, inverse_binds);
}

void show_joints_with_skin(Json& json, int skin, int root) {
    const auto on_skin = [&](int node) { return index_member(json["nodes"][node], "skin") == skin; };
    for (int scene = 0; scene < static_cast<int>(json["scenes"].size()); ++scene) {
        const std::vector<int> nodes = scene_nodes(json, scene);
        if (std::ranges::count(nodes, root) == 0 && std::ranges::any_of(nodes, on_skin)) {
            append(json["scenes"][scene], "nodes", root);
        }
    }
}

}  // namespace sinew
