// The limits that a glTF file's JSON alone can show it to be past.
#include "io/gltf/accessors.hpp"
#include "io/gltf/file/gltf_file.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/gltf/scene/scene.hpp"
#include "io/io_limits.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

std::size_t elements_in(const Json& json, const Json& accessor) {
    return accessor.is_null() ? 0 : size_member(list(json, "accessors")[accessor.get<int>()], "count");
}

std::size_t instance_count(const Json& json, const Json& node) {
    std::size_t count = 1;
    for (const Json& accessor : instance_attributes(node)) count = std::max(count, elements_in(json, accessor));
    return count;
}

/// Adds `times` × `each` to `total`. The product may be too large for an integer.
void count_toward(std::size_t& total, std::size_t times, std::size_t each, std::size_t most, const char* what) {
    check_limit(total += each > 0 && times > most / each ? most + 1 : times * each, most, what);
}

/// Long text counts as several values, by the memory that it takes.
std::size_t values_in(const Json& json) {
    constexpr std::size_t value_size = 64;  // Bytes.
    if (json.is_string()) return 1 + json.get_ref<const std::string&>().size() / value_size;
    std::size_t values = 1;
    for (auto item = json.begin(); json.is_structured() && item != json.end(); ++item) {
        values += values_in(*item) + (json.is_object() ? item.key().size() / value_size : 0);
    }
    return values;
}

/// Rigging gives each instance a copy of its node and its mesh.
void check_copied_json(const Json& json) {
    std::vector<std::size_t> in_mesh;
    for (const Json& mesh : list(json, "meshes")) in_mesh.push_back(values_in(mesh));
    std::size_t values = 0;
    for (const int index : scene_nodes(json)) {
        const Json& node = list(json, "nodes")[index];
        if (!node.contains("mesh")) continue;
        count_toward(values, instance_count(json, node), values_in(node) + in_mesh[index_member(node, "mesh")],
                     limit::json_values, "JSON values, counting each instance");
    }
}

/// Many channels or skins may name one accessor, and each gets a copy when it is read.
void check_shared_accessors(const Document& document) {
    const Json& json = document.json;
    std::size_t numbers = 0, matrices = 0;
    for (const Json& clip : list(json, "animations")) {
        for (const Json& channel : list(clip, "channels")) {
            const Json& sampler = list(clip, "samplers")[index_member(channel, "sampler")];
            for (const int accessor : {index_member(sampler, "input"), index_member(sampler, "output")}) {
                if (accessor < 0) continue;
                const Layout layout = layout_of(document, accessor);
                count_toward(numbers, layout.count, layout.width, limit::clip_numbers, "numbers in its clips");
            }
        }
    }
    for (const Json& skin : list(json, "skins")) {
        count_toward(matrices, 1, elements_in(json, member(skin, "inverseBindMatrices")), limit::bind_matrices,
                     "bind matrices");
    }
}

std::size_t unpacked_size(const Json& view) {
    constexpr std::size_t widest = 256;  // Bytes in an element, by the extension.
    const Json& compression = extension_of(view, meshopt_extension);
    if (compression.is_null()) return size_member(view, "byteLength");
    const std::size_t stride = size_member(compression, "byteStride");
    if (stride == 0 || stride > widest) refuse_damaged("its meshopt data has an impossible stride");
    return stride * size_member(compression, "count");
}

}  // namespace

void check_shown_sizes(const Document& document) {
    const Json& json = document.json;
    std::size_t pieces = 0, vertices = 0, triangles = 0, offsets = 0;
    std::vector<int> nodes = scene_nodes(json);
    for (const auto& lower : lower_lod_nodes(json)) nodes.push_back(lower.first);
    for (const int index : nodes) {
        const Json& node = list(json, "nodes")[index];
        if (!node.contains("mesh")) continue;
        const std::size_t instances = instance_count(json, node);
        check_limit(instances, limit::pieces, "instances");
        for (const Json& primitive : list(list(json, "meshes")[index_member(node, "mesh")], "primitives")) {
            count_toward(pieces, instances, 1, limit::pieces, "mesh pieces");
            const std::size_t count = vertex_count(document, primitive);
            if (count == 0) continue;
            count_toward(vertices, instances, count, limit::vertices, "vertices");
            count_toward(triangles, instances, triangle_count(document, primitive), limit::triangles, "triangles");
            count_toward(offsets, instances * count, list(primitive, "targets").size(), limit::morph_offsets,
                         "morph target offsets");
        }
    }
}

void check_declared_sizes(const Document& document) {
    skin_joints(document.json, hierarchy_of(document.json));
    check_shown_sizes(document);
    check_copied_json(document.json);
    check_shared_accessors(document);
    std::size_t in_files = 0, in_views = 0;
    const auto count = [](std::size_t& total, std::size_t size) {
        count_toward(total, 1, size, limit::data_bytes, "bytes of decompressed data");
    };
    for (const Json& buffer : list(document.json, "buffers")) {
        if (buffer.contains("uri")) count(in_files, size_member(buffer, "byteLength"));
    }
    for (const Json& view : list(document.json, "bufferViews")) count(in_views, unpacked_size(view));
}

}  // namespace sinew
