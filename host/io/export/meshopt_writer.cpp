#include <meshoptimizer.h>

#include <cmath>
#include <limits>
#include <numeric>
#include <set>

#include "core/box.hpp"
#include "io/export/writers.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/file/gltf_file.hpp"
#include "io/gltf/pruning.hpp"
#include "io/gltf/scene/scene.hpp"
#include "io/gltf/skin/skin_data.hpp"

namespace sinew {
namespace {

constexpr float position_steps = 16383;  // Along a box's longest side: an error of 0.003% of it.

/// The lattice that positions are rounded to.
struct PositionGrid {
    Vec3 origin;
    float step = 1;
    bool whole = false;  ///< Positions are stored as steps from `origin`, which the skin's matrices undo.
};

/// Adds `values` as whole numbers, with each element padded to four bytes as vertices must be.
template <typename Whole>
int add_rounded(Document& document, const std::vector<float>& values, std::size_t width, Component component,
                bool normalized, ViewTarget target = ViewTarget::vertices) {
    constexpr float lowest = std::numeric_limits<Whole>::min(), highest = std::numeric_limits<Whole>::max();
    const std::size_t stride = (width * sizeof(Whole) + 3) / 4 * 4, padded = stride / sizeof(Whole);
    std::vector<Whole> numbers(values.size() / width * padded);
    for (std::size_t k = 0; k < values.size(); ++k) {
        const float value = std::isfinite(values[k]) ? values[k] * (normalized ? highest : 1) : 0;
        numbers[k / width * padded + k % width] = static_cast<Whole>(std::lround(std::clamp(value, lowest, highest)));
    }
    const int accessor = add_accessor(document, bytes_of(std::move(numbers)), component, padded, target);
    Json& json = document.json["accessors"][accessor];
    json["type"] = "VEC" + std::to_string(width);
    if (normalized) json["normalized"] = true;
    if (padded != width) document.json["bufferViews"].back()["byteStride"] = stride;
    return accessor;
}

/// Each row of four becomes 255ths that sum to exactly 1.
void round_weight_rows(std::vector<float>& weights) {
    for (auto row = weights.begin(); row != weights.end(); row += 4) {
        const float sum = std::accumulate(row, row + 4, 0.0F);
        float exact = 0, given = 0;
        for (float& weight : std::span(row, 4)) {
            exact += sum > 0 ? 255 * weight / sum : 0;
            weight = (std::round(exact) - given) / 255;
            given = std::round(exact);
        }
    }
}

int add_positions(Document& document, std::vector<float> values, const PositionGrid& grid, bool offsets) {
    const std::array origin =
        offsets ? std::array<float, 3>{} : std::array{grid.origin.x, grid.origin.y, grid.origin.z};
    for (std::size_t k = 0; k < values.size(); ++k) {
        values[k] = std::round((values[k] - origin[k % 3]) / grid.step) * (grid.whole ? 1 : grid.step);
    }
    if (offsets) return add_morph_offsets(document, std::move(values));
    if (!grid.whole) return add_bounded_floats(document, std::move(values), 3, ViewTarget::vertices);
    const int accessor = add_rounded<std::uint16_t>(document, values, 3, Component::u16, false);
    measure_bounds(document, accessor);
    return accessor;
}

int add_quantized(Document& document, const std::string& name, std::vector<float> values, std::size_t width,
                  bool four_slots) {
    const bool fractions =
        width > 1 && std::ranges::all_of(values, [](float value) { return value >= 0 && value <= 1; });
    if (name == "NORMAL" || name == "TANGENT")
        return add_rounded<std::int8_t>(document, values, width, Component::i8, true);
    if (name.starts_with("JOINTS_")) {
        return std::ranges::max(values) < 256
                   ? add_rounded<std::uint8_t>(document, values, width, Component::u8, false)
                   : add_rounded<std::uint16_t>(document, values, width, Component::u16, false);
    }
    if (name == "WEIGHTS_0" && four_slots) {
        round_weight_rows(values);
        return add_rounded<std::uint8_t>(document, values, width, Component::u8, true);
    }
    if ((name.starts_with("TEXCOORD_") || name.starts_with("COLOR_")) && fractions) {
        return add_rounded<std::uint16_t>(document, values, width, Component::u16, true);
    }
    return add_accessor(document, bytes_of(std::move(values)), Component::f32, width, ViewTarget::vertices);
}

/// Returns the old vertex for each new one.
std::vector<std::uint32_t> reorder_vertices(Document& document, Json& primitive) {
    std::vector<std::uint32_t> order(vertex_count(document, primitive));
    std::iota(order.begin(), order.end(), 0U);
    if (triangle_count(document, primitive) == 0 ||
        member(primitive, "extensions").contains("CESIUM_primitive_outline"))
        return order;
    std::vector<Triangle> triangles;
    append_triangles(document, primitive, 0, false, triangles);
    auto* corners = reinterpret_cast<std::uint32_t*>(triangles.data());
    meshopt_optimizeVertexCacheStrip(corners, corners, 3 * triangles.size(), order.size());
    order.resize(meshopt_optimizeVertexFetch(order.data(), corners, 3 * triangles.size(), order.data(), order.size(),
                                             sizeof order[0]));
    primitive["indices"] = add_triangles(document, std::move(triangles), order.size());
    primitive.erase("mode");
    remove_extension(primitive, "FB_ngon_encoding");
    visit(primitive, "extras/sinew/quads", [](Json& quads) { quads = false; });
    return order;
}

void quantize_primitive(Document& document, Json& primitive, const PositionGrid& grid) {
    const std::vector<std::uint32_t> order = reorder_vertices(document, primitive);
    const bool four_slots = !member(primitive, "attributes").contains("WEIGHTS_1");
    const auto quantize = [&](Json& attributes, bool offsets) {
        for (auto& [name, accessor] : attributes.get_ref<Json::object_t&>()) {
            const std::size_t width = layout_of(document, accessor.get<int>()).width;
            const std::vector<float> stored = read_floats(document, accessor.get<int>());
            std::vector<float> values(order.size() * width);
            for (std::size_t k = 0; k < values.size(); ++k) values[k] = stored.at(order[k / width] * width + k % width);
            accessor = name == "POSITION" ? add_positions(document, std::move(values), grid, offsets)
                       : offsets && width == 3
                           ? add_morph_offsets(document, std::move(values))
                           : add_quantized(document, offsets ? "" : name, std::move(values), width, four_slots);
        }
    };
    quantize(primitive["attributes"], false);
    visit(primitive, "targets/*", [&](Json& target) { quantize(target, true); });
}

void add_to_box(const Document& document, const Json& mesh, Box& box) {
    for (const Json& primitive : list(mesh, "primitives")) {
        if (vertex_count(document, primitive) == 0) continue;
        box.add(bounding_box(read_vectors(document, index_member(member(primitive, "attributes"), "POSITION"))));
    }
}

/// The meshes whose positions one skin's matrices can scale back; none unless that holds for all that it moves.
std::set<int> meshes_of_only_skin(const Json& json) {
    std::set<int> skinned, plain;
    for (const Json& node : list(json, "nodes")) {
        if (node.contains("mesh")) (node.contains("skin") ? skinned : plain).insert(index_member(node, "mesh"));
    }
    const auto mixed = [&](int mesh) {
        return plain.contains(mesh) ||
               !std::ranges::all_of(list(list(json, "meshes")[mesh], "primitives"), has_skin_data);
    };
    return list(json, "skins").size() != 1 || std::ranges::any_of(skinned, mixed) ? std::set<int>{} : skinned;
}

void quantize_meshes(Document& document) {
    Json& json = document.json;
    const std::set<int> skinned = meshes_of_only_skin(json);
    const auto step_for = [](const Box& box) { return std::max(box.longest_side(), 1e-20F) / position_steps; };
    Box shared;
    for (const int mesh : skinned) add_to_box(document, json["meshes"][mesh], shared);
    for (int mesh = 0; mesh < std::ssize(list(json, "meshes")); ++mesh) {
        PositionGrid grid{shared.low, step_for(shared), true};
        if (!skinned.contains(mesh)) {
            // Floats on a lattice whose step is a power of two end in zeros, and pack almost as well.
            Box own;
            add_to_box(document, json["meshes"][mesh], own);
            grid = {.step = std::exp2(std::floor(std::log2(step_for(own))))};
        }
        visit(json["meshes"][mesh], "primitives/*", [&](Json& primitive) {
            if (vertex_count(document, primitive) > 0) quantize_primitive(document, primitive, grid);
        });
    }
    if (skinned.empty()) return;
    const double step = step_for(shared);
    map_inverse_binds(
        document, 0, {},
        matrix_of(NodePose{.translation = {shared.low.x, shared.low.y, shared.low.z}, .scale = {step, step, step}}));
}

void quantize_rotations(Document& document) {
    visit(document.json, "animations/*", [&](Json& clip) {
        for (const Json& channel : list(clip, "channels")) {
            Json& sampler = clip["samplers"].at(index_member(channel, "sampler"));
            if (text_member(member(channel, "target"), "path") != "rotation" ||
                text_member(sampler, "interpolation") == "CUBICSPLINE")
                continue;
            sampler["output"] =
                add_rounded<std::int16_t>(document, read_floats(document, index_member(sampler, "output")), 4,
                                          Component::i16, true, ViewTarget::none);
        }
    });
}

/// Each accessor has a view of its own.
void compress_view(Document& document, int accessor, bool triangles) {
    const Layout layout = layout_of(document, accessor);
    if (layout.view < 0) return;
    std::string plain(document.views[layout.view].data);
    plain.resize(layout.count * layout.stride);
    std::vector<unsigned char> packed;
    if (triangles && layout.count % 3 == 0 && layout.stride > 1) {
        const std::vector<std::uint32_t> corners = read_integers(document, accessor);
        packed.resize(meshopt_encodeIndexBufferBound(corners.size(), std::size_t{1} + std::ranges::max(corners)));
        packed.resize(meshopt_encodeIndexBuffer(packed.data(), packed.size(), corners.data(), corners.size()));
    } else if (!triangles && layout.stride % 4 == 0) {
        packed.resize(meshopt_encodeVertexBufferBound(layout.count, layout.stride));
        packed.resize(
            meshopt_encodeVertexBuffer(packed.data(), packed.size(), plain.data(), layout.count, layout.stride));
    }
    constexpr std::size_t entry_size = 130;  // Bytes that the extension adds to the JSON.
    if (packed.empty() || packed.size() + entry_size > plain.size()) {
        document.views[layout.view] = bytes_of(std::move(plain));  // three.js reads the last element's padding too.
        return;
    }
    document.views[layout.view] = bytes_of(std::move(packed));
    Json& entry = document.json["bufferViews"][layout.view]["extensions"][meshopt_extension];
    entry["mode"] = triangles ? "TRIANGLES" : "ATTRIBUTES";
    entry["count"] = layout.count;
    entry["byteStride"] = layout.stride;
}

}  // namespace

std::vector<Bytes> encode_packed_glb(const Asset& asset) {
    // These are the stream versions that the extension names. The library keeps them in globals.
    [[maybe_unused]] static const bool versions_are_set = [] {
        meshopt_encodeVertexVersion(0);
        meshopt_encodeIndexVersion(1);
        return true;
    }();
    Document document = *asset.document;
    Json& json = document.json;
    quantize_meshes(document);
    quantize_rotations(document);
    for (int accessor = 0; accessor < std::ssize(list(json, "accessors")); ++accessor)
        isolate_accessor(document, accessor);
    remove_unused_data(document);
    std::set<int> triangle_lists;
    visit(json, "meshes/*/primitives/*", [&](const Json& primitive) {
        if (triangle_count(document, primitive) > 0) triangle_lists.insert(index_member(primitive, "indices"));
    });
    for (int accessor = 0; accessor < std::ssize(list(json, "accessors")); ++accessor) {
        compress_view(document, accessor, triangle_lists.contains(accessor));
    }
    for (const std::string_view name : {std::string_view("KHR_mesh_quantization"), meshopt_extension}) {
        undeclare_extension(json, name);
        for (const char* key : {"extensionsUsed", "extensionsRequired"}) append(json, key, name);
    }
    return encode_glb(document);
}

}  // namespace sinew
