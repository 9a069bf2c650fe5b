#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "core/weight_rows.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/skin/skin_data.hpp"
#include "io/import/helper/conversion.hpp"
#include "io/import/helper/pixels.hpp"

namespace sinew {
namespace {

/// Up to eight influences a vertex. A vertex that the file leaves without any follows the skin's first joint.
Weights mesh_weights(const Conversion& conversion, const aiMesh& mesh, const MeshSkin& skin) {
    WeightRows rows(mesh.mNumVertices);
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        const auto node = conversion.nodes.find(bone->mName.C_Str());
        if (node == conversion.nodes.end()) continue;
        const auto joint =
            static_cast<std::uint32_t>(std::ranges::find(skin.joints, node->second) - skin.joints.begin());
        for (const aiVertexWeight& influence : std::span(bone->mWeights, bone->mWeights ? bone->mNumWeights : 0)) {
            if (influence.mVertexId >= mesh.mNumVertices || !std::isnormal(influence.mWeight)) continue;
            rows[influence.mVertexId].push_back({joint, influence.mWeight});
        }
    }
    Weights weights = zero_weights(rows.size(), max_influences);
    for (std::size_t vertex = 0; vertex < rows.size(); ++vertex) {
        WeightRow& row = rows[vertex];
        // A joint that is listed twice keeps its larger weight.
        std::ranges::sort(row, {}, [](JointWeight entry) { return std::pair(entry.joint, -entry.weight); });
        row.erase(std::ranges::unique(row, {}, &JointWeight::joint).begin(), row.end());
        limit_influences(row, max_influences);
        write_row(row.empty() ? WeightRow{{0, 1}} : std::move(row), weights, vertex);
    }
    return weights;
}

/// One attribute of every vertex.
struct VertexColumn {
    const char* data;
    std::size_t size;  ///< Bytes a vertex.
};

struct VertexRemap {
    std::vector<std::uint32_t> kept;   ///< The first vertex of each kind, in order.
    std::vector<std::uint32_t> remap;  ///< Where in `kept` each vertex's kind stands.
};

/// Assimp gives each corner of each face a vertex of its own. Its step for joining them ignores skin weights.
VertexRemap merge_equal_vertices(const std::vector<VertexColumn>& columns, std::uint32_t count) {
    constexpr std::uint32_t vacant = ~0U;
    const auto equal = [&](std::size_t a, std::size_t b) {
        return std::ranges::all_of(columns, [&](const VertexColumn& column) {
            return std::memcmp(column.data + a * column.size, column.data + b * column.size, column.size) == 0;
        });
    };
    VertexRemap merged{.remap = std::vector<std::uint32_t>(count)};
    std::vector<std::uint32_t> table(std::bit_ceil(std::size_t{count} * 3 / 2 + 1), vacant);
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        std::size_t slot = 0;
        for (const VertexColumn& column : columns) {
            slot = slot * 31 + std::hash<std::string_view>()({column.data + vertex * column.size, column.size});
        }
        while (table[slot &= table.size() - 1] != vacant && !equal(table[slot], vertex)) ++slot;
        if (table[slot] == vacant) {
            table[slot] = vertex;
            merged.remap[vertex] = merged.kept.size();
            merged.kept.push_back(vertex);
        }
        merged.remap[vertex] = merged.remap[table[slot]];
    }
    return merged;
}

std::vector<VertexColumn> vertex_columns(const aiMesh& mesh, bool with_normals, const Weights& weights) {
    std::vector<VertexColumn> columns;
    const auto add = [&](const auto* values, std::size_t each = 1) {
        if (values) columns.push_back({reinterpret_cast<const char*>(values), each * sizeof *values});
    };
    add(mesh.mVertices);
    if (with_normals) add(mesh.mNormals);
    for (const aiVector3D* coordinates : mesh.mTextureCoords) add(coordinates);
    add(mesh.mColors[0]);
    add(weights.joints.data(), weights.influences);
    add(weights.values.data(), weights.influences);
    for (const aiAnimMesh* target : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
        if (target->mNumVertices == mesh.mNumVertices) add(target->mVertices);
    }
    return columns;
}

/// `element(vertex)` returns an array of floats.
template <typename Element>
std::vector<float> gathered(const std::vector<std::uint32_t>& vertices, const Element& element) {
    std::vector<float> values;
    values.reserve(vertices.size() * element(0).size());
    for (const std::uint32_t vertex : vertices) {
        for (const float value : element(vertex)) values.push_back(value);
    }
    return values;
}

std::array<float, 3> triple(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}

float finite_or_zero(float value) {
    return std::isfinite(value) ? value : 0;
}

bool has_direction(const aiVector3D& normal) {
    return std::isnormal(normal.SquareLength());
}

aiVector3D unit_normal(const aiVector3D& normal) {
    return has_direction(normal) ? normal / normal.Length() : aiVector3D(0, 1, 0);
}

/// How many sets of texture coordinates the material reads.
unsigned needed_coordinates(const Json& material) {
    unsigned needed = material.contains("index") ? size_member(material, "texCoord") + 1 : 0;
    if (!material.is_object()) return needed;
    for (const Json& part : material) needed = std::max(needed, needed_coordinates(part));
    return needed;
}

Json convert_attributes(Document& document, const aiMesh& mesh, const Json& material, bool with_normals,
                        const std::vector<std::uint32_t>& kept) {
    Json attributes;
    const auto add = [&](const std::string& name, const auto& element) {
        attributes[name] = add_accessor(document, bytes_of(gathered(kept, element)), Component::f32, element(0).size(),
                                        ViewTarget::vertices);
    };
    attributes["POSITION"] = add_bounded_floats(
        document, gathered(kept, [&](std::uint32_t k) { return triple(mesh.mVertices[k]); }), 3, ViewTarget::vertices);
    if (with_normals) add("NORMAL", [&](std::uint32_t k) { return triple(unit_normal(mesh.mNormals[k])); });
    const unsigned needed = needed_coordinates(material);
    for (unsigned set = 0; set < needed || mesh.HasTextureCoords(set); ++set) {
        const aiVector3D* stored = mesh.mTextureCoords[mesh.HasTextureCoords(set) ? set : 0];
        add(fmt::format("TEXCOORD_{}", set), [&](std::uint32_t k) {
            const aiVector3D at = stored ? stored[k] : aiVector3D();
            return std::array{finite_or_zero(at.x), 1 - finite_or_zero(at.y)};  // glTF's V runs down the image.
        });
    }
    if (mesh.mColors[0]) {
        // glTF multiplies a texture by COLOR_0. These formats do not, and keep masks and leftovers there.
        const bool textured = member(material, "pbrMetallicRoughness").contains("baseColorTexture");
        add(textured ? "_COLOR" : "COLOR_0", [&](std::uint32_t k) {
            const aiColor4D& colour = mesh.mColors[0][k];
            return std::array{linear_from_srgb(colour.r), linear_from_srgb(colour.g), linear_from_srgb(colour.b),
                              std::clamp(finite_or_zero(colour.a), 0.0F, 1.0F)};
        });
    }
    return attributes;
}

Json convert_target(Document& document, const aiMesh& mesh, std::size_t index, bool with_normals,
                    const std::vector<std::uint32_t>& kept) {
    const aiAnimMesh* shape = index < mesh.mNumAnimMeshes ? mesh.mAnimMeshes[index] : nullptr;
    if (shape && (shape->mNumVertices != mesh.mNumVertices || !shape->mVertices)) shape = nullptr;
    const auto add = [&](const auto& offset) {
        std::vector<float> offsets = gathered(kept, [&](std::uint32_t k) { return triple(offset(k)); });
        std::ranges::transform(offsets, offsets.begin(), finite_or_zero);
        return add_morph_offsets(document, std::move(offsets));
    };
    Json target;
    target["POSITION"] =
        add([&](std::uint32_t k) { return shape ? shape->mVertices[k] - mesh.mVertices[k] : aiVector3D(); });
    if (with_normals && shape && shape->mNormals) {
        target["NORMAL"] = add([&](std::uint32_t k) {
            const bool known = has_direction(shape->mNormals[k]);
            return known ? unit_normal(shape->mNormals[k]) - unit_normal(mesh.mNormals[k]) : aiVector3D();
        });
    }
    return target;
}

/// Moves the triangles to the merged vertices, and returns whether any two are a quad. Assimp cuts a quad into two
/// that begin at the same vertex, and no others in a row do. Merging vertices must not make them so.
bool renumber_polygons(std::vector<Triangle>& triangles, const std::vector<std::uint32_t>& remap, bool was_cut) {
    std::vector<bool> opens_quad(triangles.size());
    for (std::size_t k = 0; was_cut && k + 1 < triangles.size(); ++k) {
        if (triangles[k].a == triangles[k + 1].a && triangles[k].c == triangles[k + 1].b) opens_quad[k++] = true;
    }
    for (Triangle& corners : triangles) corners = {remap[corners.a], remap[corners.b], remap[corners.c]};
    if (std::ranges::count(opens_quad, true) == 0) return false;
    for (std::size_t k = 1; k < triangles.size(); ++k) {
        const Triangle own = triangles[k];
        if (opens_quad[k - 1] || own.a != triangles[k - 1].a) continue;
        triangles[k] = {own.c, opens_quad[k] ? triangles[k + 1].c : own.a, opens_quad[k] ? own.a : own.b};
        if (opens_quad[k]) triangles[k + 1] = {own.c, own.a, own.b};
    }
    return true;
}

/// With four slots a vertex if none needs more.
Weights kept_weights(const Weights& all, const std::vector<std::uint32_t>& kept) {
    const auto has_fifth = [&](std::size_t vertex) { return all.values[vertex * max_influences + 4] > 0; };
    Weights weights{.influences = std::ranges::any_of(kept, has_fifth) ? max_influences : 4};
    for (const std::size_t vertex : kept) {
        std::copy_n(&all.joints[vertex * max_influences], weights.influences, std::back_inserter(weights.joints));
        std::copy_n(&all.values[vertex * max_influences], weights.influences, std::back_inserter(weights.values));
    }
    return weights;
}

}  // namespace

void add_primitive(Conversion& conversion, const aiMesh& mesh, const MeshSkin& skin, std::size_t targets,
                   Json& holder) {
    std::vector<Triangle> triangles;
    triangles.reserve(mesh.mNumFaces);
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices == 3) triangles.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
    }
    if (triangles.empty() || !mesh.mVertices) return;
    // STL has only the normals of faces, which is what a viewer shows when there are none.
    const bool with_normals = conversion.format != "stl" && mesh.mNormals &&
                              std::ranges::any_of(std::span(mesh.mNormals, mesh.mNumVertices), has_direction);
    const Weights weights = skin.joints.empty() ? Weights() : mesh_weights(conversion, mesh, skin);
    const auto [kept, remap] = merge_equal_vertices(vertex_columns(mesh, with_normals, weights), mesh.mNumVertices);
    const bool quads =
        renumber_polygons(triangles, remap, (mesh.mPrimitiveTypes & aiPrimitiveType_NGONEncodingFlag) != 0);

    Document& document = conversion.document;
    Json& primitive = holder["primitives"].emplace_back();
    const int material =
        mesh.mMaterialIndex < conversion.materials.size() ? conversion.materials[mesh.mMaterialIndex] : -1;
    const Json material_json = material < 0 ? Json() : document.json["materials"][material];
    primitive["attributes"] = convert_attributes(document, mesh, material_json, with_normals, kept);
    primitive["indices"] = add_triangles(document, std::move(triangles), kept.size());
    if (material >= 0) primitive["material"] = material;
    if (quads) primitive["extras"]["sinew"]["quads"] = true;
    for (std::size_t target = 0; target < targets; ++target) {
        append(primitive, "targets", convert_target(document, mesh, target, with_normals, kept));
    }
    if (!skin.joints.empty()) {
        std::vector<int> slots(skin.joints.size());
        std::iota(slots.begin(), slots.end(), 0);
        set_skin_attributes(document, primitive, kept_weights(weights, kept), 0, kept.size(), slots);
    }
}

}  // namespace sinew
