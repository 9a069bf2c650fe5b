#include <algorithm>
#include <map>
#include <set>

#include "core/box.hpp"
#include "core/name_words.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/gltf/scene/scene.hpp"

namespace sinew {
namespace {

/// How surely a mesh is marked as a collision mesh.
enum class ColliderMark {
    none,
    hint,    ///< Visible meshes have it too: a short word, or a reference from a physics extension.
    word,    ///< Such as "Collider".
    engine,  ///< A prefix or suffix that makes an engine's importer hide it.
};

struct MeshMarks {
    ColliderMark collider = ColliderMark::none;
    bool hidden = false;
    int level = -1;  ///< Of detail, by name.
};

MeshMarks marks_in_name(const std::string& name) {
    static const std::set<std::string> godot{"colonly", "convcolonly", "navmesh", "occonly"},
        plain{"collider", "colliders", "collision", "collisions", "hitbox", "hitboxes"},
        brief{"col", "coll", "phys", "physics", "proxy", "usp"};  // USP_ is Unreal's sphere, and a pistol.
    MeshMarks marks;
    const auto mark = [&](ColliderMark found) { marks.collider = std::max(marks.collider, found); };
    for (const char* unreal : {"UCX_", "UBX_", "UCP_", "MCDCX_"}) {
        if (name.starts_with(unreal)) mark(ColliderMark::engine);
    }
    const std::vector<std::string> words = name_words(name);
    for (std::size_t k = 0; k < words.size(); ++k) {
        if (godot.contains(words[k])) mark(ColliderMark::engine);
        if (plain.contains(words[k])) mark(ColliderMark::word);
        // In Godot, "-col" asks for a collider besides the visible mesh.
        if (brief.contains(words[k]) && !name.ends_with("-col")) mark(ColliderMark::hint);
        if (k > 0 && words[k - 1] == "lod" && words[k].size() < 3 && words[k][0] <= '9')
            marks.level = std::stoi(words[k]);
    }
    return marks;
}

bool is_physics_extension(const std::string& name) {
    return std::ranges::any_of(name_words(name), [](const std::string& word) {
        return word == "physics" || word == "collider" || word == "collision" || word == "rigid" || word == "shapes";
    });
}

/// The "node" and "mesh" indices at any depth in the physics extensions. Their drafts agree on little else.
using PhysicsReferences = std::set<std::pair<std::string, double>>;

void find_physics_references(const Json& json, PhysicsReferences& found) {
    if (!json.is_structured()) return;
    for (const char* key : {"node", "mesh"}) {
        if (member(json, key).is_number()) found.emplace(key, member(json, key).get<double>());
    }
    for (const Json& item : json) find_physics_references(item, found);
}

PhysicsReferences physics_references(const Json& json) {
    PhysicsReferences found;
    const auto search = [&](const Json& holder, int node) {
        for (const auto& extension : member(holder, "extensions").items()) {
            if (!is_physics_extension(extension.key())) continue;
            find_physics_references(extension.value(), found);
            found.emplace("node", node);
        }
    };
    search(json, -1);
    for (int node = 0; const Json& holder : list(json, "nodes")) search(holder, node++);
    return found;
}

/// Each node's marks, with those that it inherits. Also finds the display groups.
std::vector<MeshMarks> node_marks(Scene& scene, const std::map<int, int>& lod_owners) {
    const Hierarchy& tree = scene.hierarchy;
    std::vector<MeshMarks> marks(tree.parent.size());
    std::vector<bool> group(marks.size());
    scene.display_group.assign(marks.size(), -1);
    for (const int index : tree.order) {
        const Json &node = scene.node(index), &extensions = member(node, "extensions");
        MeshMarks& own = marks[index];
        if (!scene.is_joint(index)) {
            own = marks_in_name(text_member(node, "name"));
            own.hidden = is_hidden(node);
            group[index] = own.hidden || own.level >= 0 || extensions.contains("KHR_node_visibility") ||
                           extensions.contains("MSFT_lod") || lod_owners.contains(index);
        }
        const int parent = tree.parent[index];
        if (parent < 0) continue;
        scene.display_group[index] = group[parent] ? parent : scene.display_group[parent];
        own.hidden = own.hidden || marks[parent].hidden;
        if (own.level < 0) own.level = marks[parent].level;
        // A collider often carries the visible model, and a group of colliders has no mesh.
        if (!scene.node(parent).contains("mesh")) own.collider = std::max(own.collider, marks[parent].collider);
    }
    return marks;
}

struct MeshCandidate : MeshMarks {
    enum class Use { body, follower, fixed } use = Use::body;
    bool has_material = false;
    std::size_t triangles = 0;
    Box box;
};

MeshCandidate mesh_candidate(const Scene& scene, const Placement& placement, const MeshMarks& inherited,
                             const PhysicsReferences& physics) {
    const Json& json = scene.document.json;
    MeshCandidate found{inherited};
    const MeshMarks own = marks_in_name(text_member(list(json, "meshes")[placement.mesh], "name"));
    const bool physical = physics.contains({"node", placement.node}) || physics.contains({"mesh", placement.mesh});
    found.collider = std::max({found.collider, own.collider, physical ? ColliderMark::hint : ColliderMark::none});
    if (found.level < 0) found.level = own.level;
    bool transparent = true;
    for (const int index : placement.primitives) {
        const Json& primitive = scene.primitive(placement, index);
        found.triangles += triangle_count(scene.document, primitive);
        const int slot = index_member(primitive, "material");
        if (slot < 0) {
            transparent = false;
            continue;
        }
        const Json& material = list(json, "materials")[slot];
        const Json& colour = list(member(material, "pbrMetallicRoughness"), "baseColorFactor");
        const bool blended = text_member(material, "alphaMode") == "BLEND" && !material.contains("extensions");
        transparent = transparent && blended && colour.size() == 4 && colour[3] == Json(0);
        if (marks_in_name(text_member(material, "name")).collider < ColliderMark::word) found.has_material = true;
    }
    found.hidden = found.hidden || transparent || (placement.skin < 0 && !is_invertible(placement.matrix));
    return found;
}

Box sampled_box(const Scene& scene, const Placement& placement) {
    constexpr std::size_t samples = 4096;  // Of each primitive.
    Box box;
    for (const int index : placement.primitives) {
        const Json& attributes = member(scene.primitive(placement, index), "attributes");
        const std::vector<Vec3> points = read_vectors(scene.document, index_member(attributes, "POSITION"));
        const VertexMaps maps = scene.maps(placement, index);
        for (std::size_t k = 0; k < points.size(); k += points.size() / samples + 1)
            box.add(maps.at(k).point(points[k]));
    }
    return box;
}

bool roughly_contains(const Box& outer, const Box& inner) {
    constexpr float margin = 0.15F;  // Of the longest side: what simplifying or clothing a mesh may add.
    if (outer.empty()) return false;
    Box both = outer;
    both.add(inner);
    const Vec3 growth = both.size() - outer.size();
    return std::max({growth.x, growth.y, growth.z}) <= margin * outer.longest_side();
}

/// A name alone may mislead, so the shapes must agree with it.
void decide_uses(const Scene& scene, std::vector<MeshCandidate>& meshes) {
    using enum MeshCandidate::Use;
    Box visible;
    std::size_t triangles = 0;
    const bool materials = std::ranges::any_of(meshes, &MeshCandidate::has_material);
    for (const MeshCandidate& mesh : meshes) {
        if (mesh.use != body || mesh.hidden || mesh.collider >= ColliderMark::word) continue;
        if (mesh.collider == ColliderMark::hint && !mesh.has_material) continue;
        visible.add(mesh.box);
        triangles += mesh.triangles;
    }
    std::map<int, Box> levels;
    for (MeshCandidate& mesh : meshes) {
        if (mesh.use != body) continue;
        const bool leaves_a_body =
            !visible.empty() && mesh.triangles <= triangles && 2 * visible.longest_side() >= mesh.box.longest_side();
        const bool bare = !mesh.has_material && mesh.triangles < triangles;
        const ColliderMark needed =
            !leaves_a_body ? ColliderMark::engine : (bare ? ColliderMark::hint : ColliderMark::word);
        // Where nothing has a material, a hint is too weak to leave a mesh without skin.
        if (mesh.collider >= needed) mesh.use = mesh.collider == ColliderMark::hint && !materials ? follower : fixed;
        if (mesh.use == body && !mesh.hidden) levels[std::max(mesh.level, 0)].add(mesh.box);
    }
    // Levels that stand side by side are figures of their own.
    Box shape;
    std::set<int> lower;
    for (const auto& [level, box] : levels) {
        if (roughly_contains(shape, box))
            lower.insert(level);
        else
            shape.add(box);
    }
    for (std::size_t k = 0; k < meshes.size(); ++k) {
        MeshCandidate& mesh = meshes[k];
        const Placement& placement = scene.placements[k];
        if (mesh.use == body && mesh.hidden) {
            const bool worn =
                scene.holders[placement.node] >= 0 || roughly_contains(shape, {mesh.box.centre(), mesh.box.centre()});
            mesh.use = worn && is_invertible(placement.matrix) ? follower : fixed;
        }
        if (mesh.use == body ? lower.contains(mesh.level) : placement.skin >= 0) mesh.use = follower;
    }
}

}  // namespace

bool is_hidden(const Json& node) {
    const Json& extras = member(node, "extras");
    return member(extension_of(node, "KHR_node_visibility"), "visible") == Json(false) ||
           member(extras, "visible") == Json(false) || member(extras, "hidden") == Json(true);
}

void separate_auxiliary_meshes(Scene& scene) {
    using enum MeshCandidate::Use;
    const Hierarchy& tree = scene.hierarchy;
    const std::map<int, int> lod_owners = lower_lod_nodes(scene.document.json);
    const std::vector<MeshMarks> marks = node_marks(scene, lod_owners);
    const PhysicsReferences physics = physics_references(scene.document.json);
    std::vector<MeshCandidate> meshes;
    for (const Placement& placement : scene.placements) {
        meshes.push_back(mesh_candidate(scene, placement, marks[placement.node], physics));
        if (lod_owners.contains(placement.node)) meshes.back().use = follower;
    }
    for (const auto& [node, owner] : lod_owners) {
        for (Placement& placement :
             scene.in_scene[node] ? std::vector<Placement>() : node_placements(scene.document, tree, node)) {
            // It stands in for its owner, under the owner's parent.
            if (tree.parent[owner] >= 0) placement.matrix = tree.world[tree.parent[owner]] * placement.matrix;
            scene.followers.push_back(std::move(placement));
        }
    }
    const auto is_marked = [](const MeshCandidate& mesh) {
        return mesh.use != body || mesh.hidden || mesh.level > 0 || mesh.collider != ColliderMark::none;
    };
    if (std::ranges::none_of(meshes, is_marked)) return;
    for (std::size_t k = 0; k < meshes.size(); ++k) {
        // A node's instances share one decision.
        const bool repeat = k > 0 && scene.placements[k - 1].node == scene.placements[k].node;
        meshes[k].box = repeat ? meshes[k - 1].box : sampled_box(scene, scene.placements[k]);
        if (repeat) meshes[k].hidden = meshes[k - 1].hidden;
    }
    decide_uses(scene, meshes);
    if (std::ranges::none_of(meshes, [](const auto& mesh) { return mesh.use == body && mesh.triangles > 0; })) return;
    std::vector<Placement> all = std::exchange(scene.placements, {});
    for (std::size_t k = 0, first = 0; k < all.size(); ++k) {
        if (all[k].node != all[first].node) first = k;
        if (meshes[first].use != fixed)
            (meshes[first].use == body ? scene.placements : scene.followers).push_back(all[k]);
    }
}

}  // namespace sinew
