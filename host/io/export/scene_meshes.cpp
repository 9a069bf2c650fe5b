// The primitives of one placement, as one mesh of polygons.
#include <cmath>
#include <set>
#include <span>
#include <unordered_map>

#include "io/export/losses.hpp"
#include "io/export/scene_builder.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/lenient_json.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {
namespace {

/// What decides whether two vertices are one point, for each vertex.
struct UnweldedVertices {
    std::vector<Vec3> positions;
    std::vector<std::vector<Vec3>> offsets;  ///< For each morph target.
    std::vector<std::int32_t> joints;
    std::vector<float> weights;
};

template <typename Change>
void append_vectors(const Document& document, const Json& holder, const char* name, std::size_t count,
                    std::vector<Vec3>& vectors, const Change& change) {
    const std::vector<float> values = attribute_values(document, index_member(holder, name), count, 3);
    for (std::size_t k = 0; k < count; ++k) {
        vectors.push_back(change(k, Vec3{values[3 * k], values[3 * k + 1], values[3 * k + 2]}));
    }
}

void append_influences(const SceneBuilder& builder, const Influences& stored, int skin, std::size_t count,
                       std::size_t slots, UnweldedVertices& unwelded) {
    std::vector<std::int32_t> nodes;
    for (const Json& node : list(list(builder.scene.document.json, "skins")[skin], "joints")) {
        nodes.push_back(builder.node_indices[node.get<int>()]);
    }
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        const std::size_t row = unwelded.weights.size();
        unwelded.joints.resize(row + slots, nodes[0]);
        unwelded.weights.resize(row + slots);
        if (stored.slots == 0) unwelded.weights[row] = 1;
        for (std::size_t at = vertex * stored.slots; at < (vertex + 1) * stored.slots; ++at) {
            if (stored.weights[at] == 0) continue;
            std::size_t slot = row;
            while (unwelded.weights[slot] > 0 && unwelded.joints[slot] != nodes[stored.joints[at]]) ++slot;
            unwelded.joints[slot] = nodes[stored.joints[at]];
            unwelded.weights[slot] += stored.weights[at];
        }
    }
}

/// A primitive that keeps its source's polygons has a quad as two triangles in a row that begin at the same vertex.
void append_faces(const std::vector<Triangle>& triangles, bool has_quads, std::int32_t slot, ExportMesh& mesh) {
    for (std::size_t k = 0; k < triangles.size(); ++k) {
        const Triangle own = triangles[k];
        std::array corners{own.a, own.b, own.c, own.c};
        int size = 3;
        if (has_quads && k + 1 < triangles.size() && triangles[k + 1].a == own.a) {
            const Triangle next = triangles[k + 1];
            if (next.b == own.c && next.c != own.b) corners = {own.a, own.b, own.c, next.c};
            if (next.c == own.b && next.b != own.c) corners = {own.a, next.b, own.b, own.c};
            if (corners[3] != corners[2]) size = 4;
            k += size - 3;
        }
        mesh.corner_vertices.insert(mesh.corner_vertices.end(), corners.begin(), corners.begin() + size);
        mesh.face_sizes.push_back(size);
        mesh.face_slots.push_back(slot);
    }
}

/// For each vertex, the first that is at the same place, and moves alike.
std::vector<std::int32_t> first_duplicates(const UnweldedVertices& unwelded, std::size_t slots) {
    std::unordered_map<std::string, std::int32_t> first;
    std::vector<std::int32_t> duplicates(unwelded.positions.size());
    std::string key;
    const auto add = [&](const auto* values, std::size_t count) {
        key.append(reinterpret_cast<const char*>(values), count * sizeof *values);
    };
    for (std::size_t vertex = 0; vertex < duplicates.size(); ++vertex) {
        key.clear();
        add(&unwelded.positions[vertex], 1);
        for (const std::vector<Vec3>& offsets : unwelded.offsets) add(&offsets[vertex], 1);
        add(unwelded.joints.data() + vertex * slots, slots);
        add(unwelded.weights.data() + vertex * slots, slots);
        duplicates[vertex] = first.try_emplace(key, static_cast<std::int32_t>(vertex)).first->second;
    }
    return duplicates;
}

/// Fills `corner_points`, and returns a vertex for each point. Importers delete a face that repeats a point or
/// another face's points, as the back of a leaf would, so such a face gets points of its own.
std::vector<std::int32_t> share_points(const std::vector<std::int32_t>& duplicates, ExportMesh& mesh) {
    std::vector<std::int32_t> sources, point_of(duplicates.size(), -1);
    for (const std::int32_t vertex : mesh.corner_vertices) point_of[duplicates[vertex]] = 0;
    for (std::int32_t vertex = 0; vertex < std::ssize(duplicates); ++vertex) {
        if (point_of[vertex] < 0) continue;
        point_of[vertex] = static_cast<std::int32_t>(sources.size());
        sources.push_back(vertex);
    }
    std::set<std::array<std::int32_t, 4>> faces;
    for (const std::int32_t size : mesh.face_sizes) {
        const auto corners = std::span(mesh.corner_vertices).subspan(mesh.corner_points.size(), size);
        std::array face{-1, -1, -1, -1};
        std::ranges::transform(corners, face.begin(), [&](std::int32_t vertex) { return duplicates[vertex]; });
        std::ranges::sort(face);
        const bool distinct = std::ranges::adjacent_find(face) == face.end() && faces.insert(face).second;
        for (const std::int32_t vertex : corners) {
            mesh.corner_points.push_back(distinct ? point_of[duplicates[vertex]]
                                                  : static_cast<std::int32_t>(sources.size()));
            if (!distinct) sources.push_back(vertex);
        }
    }
    return sources;
}

void make_points(const UnweldedVertices& unwelded, ExportMesh& mesh) {
    const std::size_t slots = mesh.slots;
    for (const std::size_t vertex : share_points(first_duplicates(unwelded, slots), mesh)) {
        for (std::size_t target = 0; target < mesh.shapes.size(); ++target) {
            if (unwelded.offsets[target][vertex] == Vec3{} && !mesh.points.empty()) continue;
            mesh.shapes[target].points.push_back(static_cast<std::int32_t>(mesh.points.size()));
            mesh.shapes[target].offsets.push_back(unwelded.offsets[target][vertex]);
        }
        mesh.points.push_back(unwelded.positions[vertex]);
        std::copy_n(unwelded.joints.data() + vertex * slots, slots, std::back_inserter(mesh.joints));
        std::copy_n(unwelded.weights.data() + vertex * slots, slots, std::back_inserter(mesh.weights));
    }
}

std::vector<ExportShape> named_shapes(const Scene& scene, const Placement& placement) {
    const Json& weights = scene.morph_weights(placement);
    std::vector<ExportShape> shapes;
    UniqueNames unique;
    for (std::size_t k = 0; const std::string& name : target_names(scene.mesh(placement), placement.primitives[0])) {
        shapes.push_back({unique.claim(name_or(name, "shape" + std::to_string(k))),
                          k < weights.size() ? weights[k].get<float>() : 0});
        ++k;
    }
    return shapes;
}

void append_uvs_and_colours(const Document& document, const Json& primitive, bool coloured, std::size_t count,
                            ExportMesh& mesh) {
    const Json& attributes = member(primitive, "attributes");
    for (std::size_t set = 0; set < mesh.uv_sets.size(); ++set) {
        const int accessor = index_member(attributes, "TEXCOORD_" + std::to_string(set));
        std::vector<float> values = attribute_values(document, accessor, count, 2);
        bake_texture_transform(document.json, index_member(primitive, "material"), set, values);
        for (std::size_t at = 1; at < values.size(); at += 2) values[at] = 1 - values[at];
        mesh.uv_sets[set].insert(mesh.uv_sets[set].end(), values.begin(), values.end());
    }
    if (!coloured) return;
    const int accessor = index_member(attributes, mesh.shows_colours ? "COLOR_0" : "_COLOR");
    const std::vector<float> values = attribute_values(document, accessor, count, 4, 1);
    mesh.colours.insert(mesh.colours.end(), values.begin(), values.end());
}

}  // namespace

ExportMesh export_mesh(SceneBuilder& builder, const Placement& placement, int skin, const NodeMatrix& after) {
    const Scene& scene = builder.scene;
    const Document& document = scene.document;
    const auto primitives_with = [&](const std::string& name) {
        return std::ranges::count_if(placement.primitives, [&](int index) {
            return member(scene.primitive(placement, index), "attributes").contains(name);
        });
    };
    ExportMesh mesh{.name = text_member(scene.mesh(placement), "name"),
                    .shows_colours = primitives_with("COLOR_0") > 0};
    const bool coloured = mesh.shows_colours || primitives_with("_COLOR") > 0,
               has_normals = primitives_with("NORMAL") > 0;
    while (primitives_with("TEXCOORD_" + std::to_string(mesh.uv_sets.size())) > 0) mesh.uv_sets.emplace_back();
    while (skin >= 0 && primitives_with("WEIGHTS_" + std::to_string(mesh.slots / 4)) > 0) mesh.slots += 4;
    mesh.shapes = named_shapes(scene, placement);

    UnweldedVertices unwelded{.offsets = std::vector<std::vector<Vec3>>(mesh.shapes.size())};
    for (const int index : placement.primitives) {
        const Json &primitive = scene.primitive(placement, index), &attributes = member(primitive, "attributes");
        if (triangle_count(document, primitive) == 0) {
            note_dropped(builder.dropped, "the points and lines");
            continue;
        }
        const std::size_t count = vertex_count(document, primitive);
        const VertexMaps maps = scene.maps(placement, index);
        std::vector<Triangle> triangles;
        append_triangles(document, primitive, unwelded.positions.size(), maps.mirrors(), triangles);
        const int material = use_material(builder, index_member(primitive, "material"));
        const auto slot = std::ranges::find(mesh.materials, material) - mesh.materials.begin();
        if (slot == std::ssize(mesh.materials)) mesh.materials.push_back(material);
        const bool has_quads = member(sinew_extras(primitive), "quads") == Json(true) ||
                               member(primitive, "extensions").contains("FB_ngon_encoding");
        append_faces(triangles, has_quads, static_cast<std::int32_t>(slot), mesh);

        append_vectors(document, attributes, "POSITION", count, unwelded.positions,
                       [&](std::size_t k, Vec3 point) { return after.point(maps.at(k).point(point)); });
        const Json& targets = list(primitive, "targets");
        for (std::size_t target = 0; target < mesh.shapes.size(); ++target) {
            append_vectors(document, target < targets.size() ? targets[target] : Json(), "POSITION", count,
                           unwelded.offsets[target],
                           [&](std::size_t k, Vec3 offset) { return after.vector(maps.at(k).vector(offset)); });
        }
        if (has_normals) {
            append_vectors(document, attributes, "NORMAL", count, mesh.normals, [&](std::size_t k, Vec3 normal) {
                return normalized(normal_matrix(maps.at(k)).vector(normal));
            });
        }
        if (has_normals && !attributes.contains("NORMAL")) {
            for (const Triangle t : triangles)
                mesh.normals[t.a] = mesh.normals[t.b] = mesh.normals[t.c] =
                    normalized(area_normal(unwelded.positions, t));
        }
        append_uvs_and_colours(document, primitive, coloured, count, mesh);
        if (skin >= 0)
            append_influences(builder, influences_of(document, primitive, skin), skin, count, mesh.slots, unwelded);
    }
    make_points(unwelded, mesh);
    return mesh;
}

}  // namespace sinew
