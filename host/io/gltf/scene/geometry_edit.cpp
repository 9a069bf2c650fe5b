#include "io/gltf/scene/geometry_edit.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/rotation.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/clips/clip_channels.hpp"
#include "io/gltf/pruning.hpp"
#include "io/gltf/scene/followers.hpp"
#include "io/gltf/scene/scene.hpp"
#include "io/naming_file.hpp"

namespace sinew {
namespace {

std::uint32_t main_source(const NewVertex& vertex) {
    return vertex.from[std::ranges::max_element(vertex.barycentric) - vertex.barycentric.begin()];
}

/// `name` is the attribute's.
std::vector<float> blended_values(const Document& document, int accessor, const std::string& name,
                                  std::span<const NewVertex> vertices) {
    const Layout layout = layout_of(document, accessor);
    const bool paint = name.starts_with("TEXCOORD_") || name.starts_with("COLOR_");
    const bool labels = name.starts_with("_") && layout.component != Component::f32 && !layout.normalized;
    const bool whole = labels || name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_");
    const std::vector<float> old = read_floats(document, accessor);
    std::vector<float> values(vertices.size() * layout.width);
    for (std::size_t k = 0; k < vertices.size(); ++k) {
        NewVertex vertex = vertices[k];
        if (whole) vertex = {.from = {main_source(vertex)}};
        if (paint && vertex.uv_source) vertex = {.from = {*vertex.uv_source}};
        for (std::size_t source = 0; source < vertex.from.size(); ++source) {
            for (std::size_t part = 0; part < layout.width; ++part) {
                values[k * layout.width + part] +=
                    vertex.barycentric[source] * old[vertex.from[source] * layout.width + part];
            }
        }
    }
    return values;
}

/// Blended directions are no longer of unit length, nor at right angles. `tangents` may be empty.
void renormalize_directions(std::span<const NewVertex> vertices, const VertexMaps& maps, std::vector<float>& normals,
                            std::vector<float>& tangents) {
    const auto store = [](float* to, Vec3 v) { std::ranges::copy(std::array{v.x, v.y, v.z}, to); };
    for (std::size_t k = 0; k < vertices.size(); ++k) {
        if (vertices[k].barycentric[0] == 1 && !vertices[k].normal) continue;
        Vec3 normal{normals[3 * k], normals[3 * k + 1], normals[3 * k + 2]};
        if (vertices[k].normal) {
            normal = normal_matrix(inverse(maps.at(main_source(vertices[k])))).vector(*vertices[k].normal);
        }
        normal = std::isnormal(squared_length(normal)) ? normalized(normal) : Vec3{0, 1, 0};
        store(&normals[3 * k], normal);
        if (tangents.empty()) continue;
        const Vec3 across = cross(normal, {tangents[4 * k], tangents[4 * k + 1], tangents[4 * k + 2]});
        store(&tangents[4 * k],
              squared_length(across) > 1e-8F ? normalized(cross(across, normal)) : perpendicular(normal));
        tangents[4 * k + 3] = tangents[4 * k + 3] < 0 ? -1 : 1;
    }
}

void replace_vertices(Document& document, Json& primitive, const PieceEdit& edit, const VertexMaps& maps) {
    Json& attributes = primitive["attributes"];
    std::map<std::string, std::vector<float>> blends;
    for (const auto& [name, accessor] : attributes.items()) {
        blends[name] = blended_values(document, accessor.get<int>(), name, edit.vertices);
    }
    if (attributes.contains("NORMAL")) renormalize_directions(edit.vertices, maps, blends["NORMAL"], blends["TANGENT"]);
    for (const auto& [name, accessor] : attributes.items()) {
        std::vector<float>& values = blends[name];
        const std::size_t width = values.size() / edit.vertices.size();
        if (name.starts_with("JOINTS_")) {
            accessor = add_accessor(document, bytes_of(std::vector<std::uint16_t>(values.begin(), values.end())),
                                    Component::u16, width, ViewTarget::vertices);
        } else if (name == "POSITION") {
            accessor = add_bounded_floats(document, std::move(values), width, ViewTarget::vertices);
        } else {
            accessor = add_accessor(document, bytes_of(std::move(values)), Component::f32, width, ViewTarget::vertices);
        }
    }
    visit(primitive, "targets/*", [&](Json& target) {
        for (const auto& [name, accessor] : target.items()) {
            std::vector<float> values = blended_values(document, accessor.get<int>(), name, edit.vertices);
            const std::size_t width = values.size() / edit.vertices.size();
            accessor = width == 3 ? add_morph_offsets(document, std::move(values))
                                  : add_bounded_floats(document, std::move(values), width, ViewTarget::vertices);
        }
    });
    std::vector<Triangle> triangles = edit.triangles;
    for (Triangle& triangle : triangles) {
        if (maps.mirrors()) std::swap(triangle.b, triangle.c);
    }
    primitive["indices"] = add_triangles(document, std::move(triangles), edit.vertices.size());
    primitive.erase("mode");
}

/// `home` is where the primitive's own space will lie, if that changes.
void edit_primitive(Document& document, Json& primitive, const PieceEdit& edit, const VertexMaps& maps,
                    const std::optional<NodeMatrix>& home) {
    if (!edit.vertices.empty()) replace_vertices(document, primitive, edit, maps);
    if (edit.moves.empty() && !home) return;
    std::vector<NodeMatrix> local(vertex_count(document, primitive));
    const NodeMatrix shared = inverse(home.value_or(maps.at(0)));
    for (std::size_t k = 0; k < local.size(); ++k) {
        const NodeMatrix to_world = maps.at(edit.vertices.empty() ? k : main_source(edit.vertices[k]));
        const NodeMatrix moved = edit.moves.empty() ? to_world : matrix_of(edit.moves[k]) * to_world;
        local[k] = (maps.uniform() ? shared : inverse(to_world)) * moved;
    }
    bake_primitive(document, primitive, VertexMaps(std::move(local)));
}

/// A GPU instance after the first becomes a child of its node, `position` among the children, so that the order holds.
int add_instance_child(Json& json, int node, int position) {
    Json copy = Json::object();
    for (const char* key : {"name", "weights"}) {
        if (json["nodes"][node].contains(key)) copy[key] = json["nodes"][node][key];
    }
    const int child = append(json, "nodes", std::move(copy));
    share_morph_channels(json, node, child);
    Json children = list(json["nodes"][node], "children");
    children.insert(children.begin() + position, child);
    json["nodes"][node]["children"] = std::move(children);
    return child;
}

Document edited_document(const Scene& scene, const Mesh& mesh, std::span<const PieceEdit> edits) {
    constexpr std::string_view instancing = "EXT_mesh_gpu_instancing";
    Document document = scene.document;
    Json& json = document.json;
    const PieceEdit untouched;
    std::vector<const PieceEdit*> edit_of(mesh.pieces.size(), &untouched);
    std::vector<bool> edited(scene.hierarchy.parent.size());
    for (const PieceEdit& edit : edits) {
        edit_of[edit.piece] = &edit;
        edited[mesh.pieces[edit.piece].node] = true;
    }
    // A mesh keeps its index, which extensions may hold, unless another node needs it as it was.
    std::vector<bool> taken(list(json, "meshes").size());
    for (int node = 0; node < std::ssize(edited); ++node) {
        if (const int shown = index_member(scene.node(node), "mesh"); shown >= 0 && !edited[node]) taken[shown] = true;
    }
    std::vector<int> instances_seen(edited.size());
    for (const Placement& placement : scene.placements) {
        if (!edited[placement.node]) continue;
        const bool instanced = member(scene.node(placement.node), "extensions").contains(instancing);
        Json changed = scene.mesh(placement);
        for (std::size_t k = 0; k < placement.primitives.size(); ++k) {
            const int index = placement.primitives[k];
            edit_primitive(document, changed["primitives"][index], *edit_of[placement.first_piece + k],
                           scene.maps(placement, index),
                           instanced ? std::optional(scene.hierarchy.world[placement.node]) : std::nullopt);
        }
        const int index = taken[placement.mesh] ? append(json, "meshes", {}) : placement.mesh;
        taken[placement.mesh] = true;
        json["meshes"][index] = std::move(changed);
        const int seen = instances_seen[placement.node]++;
        const int holder = seen > 0 ? add_instance_child(json, placement.node, seen - 1) : placement.node;
        json["nodes"][holder]["mesh"] = index;
        remove_extension(json["nodes"][holder], instancing);
    }
    undeclare_unused_node_extension(json, instancing);
    remove_unused_data(document);
    return document;
}

/// `edits`, and one for each follower that blends the moves of the nearest triangle of the body.
std::vector<PieceEdit> with_follower_edits(const Mesh& body, const FollowerMesh& whole,
                                           std::span<const PieceEdit> edits) {
    std::vector<PieceEdit> all(edits.begin(), edits.end());
    std::vector<Affine> moves(body.points.size());
    for (const PieceEdit& edit : edits) {
        if (edit.vertices.empty()) std::ranges::copy(edit.moves, moves.begin() + body.pieces[edit.piece].first_point);
    }
    auto closest = whole.on_body.begin();
    for (std::size_t piece = body.pieces.size(); piece < whole.mesh.pieces.size(); ++piece) {
        PieceEdit& edit = all.emplace_back(PieceEdit{.piece = piece});
        for (std::size_t k = 0; k < whole.mesh.pieces[piece].point_count; ++k) {
            const auto& [index, barycentric, position] = *closest++;
            const Triangle t = body.triangles[index];
            Affine& move = edit.moves.emplace_back();
            for (const auto column : {&Affine::x, &Affine::y, &Affine::z, &Affine::origin}) {
                move.*column = moves[t.a].*column * barycentric.x + moves[t.b].*column * barycentric.y +
                               moves[t.c].*column * barycentric.z;
            }
        }
    }
    return all;
}

}  // namespace

Asset with_geometry(Context& context, const Asset& asset, const Mesh& mesh, std::span<const PieceEdit> edits) {
    return naming_file(context.file, [&] {
        Scene scene(*asset.document);
        const bool deforms = std::ranges::any_of(edits, [&](const PieceEdit& edit) {
            return edit.vertices.empty() && !edit.moves.empty() && mesh.pieces[edit.piece].triangle_count > 0;
        });
        const std::optional<FollowerMesh> whole = deforms ? include_followers(scene, mesh) : std::nullopt;
        return Asset{std::make_shared<const Document>(
            whole ? edited_document(scene, whole->mesh, with_follower_edits(mesh, *whole, edits))
                  : edited_document(scene, mesh, edits))};
    });
}

}  // namespace sinew
