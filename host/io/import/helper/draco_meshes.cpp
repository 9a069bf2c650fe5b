#include "io/import/helper/draco_meshes.hpp"

#include <draco/compression/decode.h>
#include <fmt/core.h>

#include "io/gltf/accessors.hpp"
#include "io/gltf/file/gltf_file.hpp"
#include "io/gltf/pruning.hpp"
#include "io/io_limits.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

/// Each element is padded to four bytes, as glTF wants of vertex data.
template <typename Number>
Bytes draco_elements(const draco::PointAttribute& attribute, const Layout& layout) {
    std::vector<Number> values(layout.count * layout.stride / sizeof(Number));
    for (std::uint32_t point = 0; point < layout.count; ++point) {
        const draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(point));
        Number* element = &values[point * layout.stride / sizeof(Number)];
        if (value.value() >= attribute.size() ||
            !attribute.ConvertValue(value, static_cast<std::int8_t>(layout.width), element)) {
            refuse_damaged("its Draco data does not fit the type that it declares");
        }
    }
    return bytes_of(std::move(values));
}

/// Returns a new accessor like `declared`.
int add_draco_attribute(Document& document, const draco::Mesh& mesh, std::size_t id, int declared) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id);
    Layout layout = layout_of(document, declared);
    if (!attribute || layout.width > 4) refuse_damaged("its Draco data lacks an attribute that it declares");
    layout.count = mesh.num_points();
    layout.stride = (layout.element_size + 3) / 4 * 4;
    Json accessor = document.json["accessors"][declared];
    accessor.erase("byteOffset");
    accessor["count"] = layout.count;
    const auto elements = [&](auto number) { return draco_elements<decltype(number)>(*attribute, layout); };
    accessor["bufferView"] = add_view(document, visit_component(layout.component, elements));
    document.json["bufferViews"].back() = {{"byteStride", layout.stride}, {"target", ViewTarget::vertices}};
    const bool bounded = accessor.erase("min") + accessor.erase("max") > 0;
    const int index = append(document.json, "accessors", std::move(accessor));
    // Quantization moves values past the bounds that the exporter measured.
    if (bounded) measure_bounds(document, index);
    return index;
}

std::unique_ptr<draco::Mesh> draco_mesh(const Document& document, const Json& compression) {
    const int view = index_member(compression, "bufferView");
    if (view < 0) refuse_damaged("a Draco mesh in it has no data");
    draco::DecoderBuffer buffer;
    buffer.Init(document.views[view].data.data(), document.views[view].data.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok() || decoded.value()->num_faces() == 0) {
        refuse_damaged(fmt::format("the Draco data in buffer view {} cannot be decoded", view));
    }
    return std::move(decoded).value();
}

}  // namespace

void decode_draco_meshes(Document& document) {
    std::size_t vertices = 0, faces = 0;
    visit(document.json, "meshes/*/primitives/*", [&](Json& primitive) {
        if (!member(primitive, "extensions").contains(draco_extension)) return;
        const Json& compression = primitive["extensions"][draco_extension];
        const std::unique_ptr<draco::Mesh> mesh = draco_mesh(document, compression);
        check_limit(vertices += mesh->num_points(), limit::vertices, "vertices");
        check_limit(faces += mesh->num_faces(), limit::triangles, "triangles");
        const Json& ids = member(compression, "attributes");
        for (const auto& [name, accessor] : primitive["attributes"].items()) {
            if (!ids.contains(name)) continue;
            accessor = add_draco_attribute(document, *mesh, size_member(ids, name), accessor.get<int>());
        }
        std::vector<Triangle> triangles(mesh->num_faces());
        for (std::uint32_t k = 0; k < triangles.size(); ++k) {
            const draco::Mesh::Face& face = mesh->face(draco::FaceIndex(k));
            triangles[k] = {face[0].value(), face[1].value(), face[2].value()};
        }
        primitive["indices"] = add_triangles(document, std::move(triangles), mesh->num_points());
        primitive.erase("mode");
        remove_extension(primitive, draco_extension);
    });
    undeclare_extension(document.json, draco_extension);
    validate_document(document);
    remove_unused_data(document);
}

}  // namespace sinew
