#include "io/gltf/accessors.hpp"
#include "io/gltf/scene/scene.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {
namespace {

/// Replaces the first three numbers of each element by `change(element's index, those three)`.
template <typename Change>
std::vector<float> changed_vectors(const Document& document, const Json& accessor, const Change& change) {
    const std::size_t width = layout_of(document, accessor.get<int>()).width;
    std::vector<float> values = read_floats(document, accessor.get<int>());
    for (std::size_t vertex = 0, at = 0; at < values.size(); ++vertex, at += width) {
        const Vec3 changed = change(vertex, Vec3{values[at], values[at + 1], values[at + 2]});
        values[at] = changed.x;
        values[at + 1] = changed.y;
        values[at + 2] = changed.z;
    }
    return values;
}

template <typename Change>
void bake_morphs(Document& document, Json& primitive, const std::string& name, const Change& change) {
    visit(primitive, "targets/*/" + name,
          [&](Json& accessor) { accessor = add_morph_offsets(document, changed_vectors(document, accessor, change)); });
}

/// Normals or tangents. `transform(vertex, direction)` may change their length: morph offsets shrink by the same
/// factor.
template <typename Transform>
void bake_directions(Document& document, Json& primitive, const std::string& name, bool mirrors,
                     const Transform& transform) {
    if (!primitive["attributes"].contains(name)) return;
    Json& accessor = primitive["attributes"][name];
    const Layout layout = layout_of(document, accessor.get<int>());
    std::vector<float> factors(layout.count);
    std::vector<float> values = changed_vectors(document, accessor, [&](std::size_t vertex, Vec3 direction) {
        const Vec3 transformed = transform(vertex, direction);
        const float squared = squared_length(transformed);
        if (!std::isnormal(squared)) return Vec3{0, 1, 0};  // glTF allows only unit vectors.
        factors[vertex] = 1 / std::sqrt(squared);
        return transformed * factors[vertex];
    });
    if (layout.width == 4) {
        for (std::size_t at = 3; at < values.size(); at += 4) values[at] = (values[at] < 0) != mirrors ? -1 : 1;
    }
    accessor = add_accessor(document, bytes_of(std::move(values)), Component::f32, layout.width, ViewTarget::vertices);
    bake_morphs(document, primitive, name,
                [&](std::size_t vertex, Vec3 offset) { return transform(vertex, offset) * factors[vertex]; });
}

void reverse_triangles(Document& document, Json& primitive) {
    std::vector<Triangle> triangles;
    append_triangles(document, primitive, 0, true, triangles);
    if (triangles.empty()) return;
    primitive["indices"] = add_triangles(document, std::move(triangles), vertex_count(document, primitive));
    primitive.erase("mode");
}

}  // namespace

void bake_primitive(Document& document, Json& primitive, const VertexMaps& maps) {
    if (maps.identity()) return;
    const auto point = [&](std::size_t vertex, Vec3 position) { return maps.at(vertex).point(position); };
    const auto along = [&](std::size_t vertex, Vec3 vector) { return maps.at(vertex).vector(vector); };
    const NodeMatrix shared = normal_matrix(maps.at(0));
    const auto across = [&](std::size_t vertex, Vec3 normal) {
        return maps.uniform() ? shared.vector(normal) : normal_matrix(maps.at(vertex)).vector(normal);
    };
    Json& positions = primitive["attributes"]["POSITION"];
    positions = add_bounded_floats(document, changed_vectors(document, positions, point), 3, ViewTarget::vertices);
    bake_morphs(document, primitive, "POSITION", along);
    bake_directions(document, primitive, "NORMAL", maps.mirrors(), across);
    bake_directions(document, primitive, "TANGENT", maps.mirrors(), along);
    if (maps.mirrors()) reverse_triangles(document, primitive);
}

}  // namespace sinew
