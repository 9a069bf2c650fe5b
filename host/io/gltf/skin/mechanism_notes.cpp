#include "io/gltf/skin/mechanism_notes.hpp"

#include <map>

#include "core/box.hpp"
#include "core/rotation.hpp"
#include "io/gltf/clips/clip_channels.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/gltf/pruning.hpp"
#include "io/gltf/scene/geometry_edit.hpp"
#include "io/gltf/scene/scene.hpp"
#include "io/gltf/skin/skin_data.hpp"
#include "io/naming_file.hpp"

namespace sinew {
namespace {

constexpr int articulation_format = 1;

const Json& articulation_notes(const Json& node) {
    return member(sinew_extras(node), "joint");
}

Articulation read_articulation(const Json& notes, const Skeleton& skeleton, float size) {
    const auto number = [&](const char* key, float otherwise) {
        const Json& value = member(notes, key);
        if (!value.is_null() && !value.is_number()) refuse_damaged(std::string("a joint's ") + key + " is no number");
        return value.is_null() ? otherwise : value.get<float>();
    };
    const auto joint = [&](const char* key) {
        if (!notes.contains(key)) return -1;
        const auto found = std::ranges::find(skeleton.joints, text_member(notes, key), &Joint::name);
        if (found == skeleton.joints.end()) refuse_damaged(std::string("a joint's ") + key + " names no joint");
        return static_cast<int>(found - skeleton.joints.begin());
    };
    if (number("format", articulation_format) > articulation_format) {
        refuse_model("a later version of sinew made its joints", "Update sinew, or rig the model again.");
    }
    const float unit = size / number("model_size", size);
    return {text_member(notes, "type"),
            {},
            number("least", 0) * unit,
            number("most", 0) * unit,
            joint("driver"),
            number("ratio", 1),
            joint("target")};
}

/// The triangles of a piece that one joint carries, on their own vertices.
PieceEdit triangles_of_joint(const Mesh& mesh, const Piece& piece, const Machine& machine, int joint) {
    PieceEdit edit;
    std::vector<std::uint32_t> new_indices(piece.point_count, piece.point_count);
    const auto vertex = [&](std::uint32_t point) {
        const std::uint32_t old = point - piece.first_point;
        if (new_indices[old] == piece.point_count) {
            new_indices[old] = static_cast<std::uint32_t>(edit.vertices.size());
            edit.vertices.push_back({{old, old, old}});
        }
        return new_indices[old];
    };
    for (const Triangle& t : mesh.triangles_of(piece)) {
        if (machine.joint_of[t.a] == joint) edit.triangles.push_back({vertex(t.a), vertex(t.b), vertex(t.c)});
    }
    return edit;
}

}  // namespace

std::vector<SceneObject> scene_objects(const Asset& asset, const Mesh& mesh) {
    const Json& nodes = list(asset.document->json, "nodes");
    const Hierarchy tree = hierarchy_of(asset.document->json);
    std::vector<SceneObject> objects;
    for (const Piece& piece : mesh.pieces) {
        // Converters wrap each of an object's meshes in a child that has no transform and is named after it.
        int node = piece.node;
        if (const int above = tree.parent[node]; above >= 0 && tree.world[above] == tree.world[node]) {
            const std::string name = text_member(nodes[above], "name");
            const bool wraps = list(nodes[above], "children").size() == 1 || piece.node_name.starts_with(name + '_');
            if (wraps && tree.parent[above] >= 0 && !nodes[above].contains("mesh")) node = above;
        }
        const Vec3 origin = tree.world[node].point({});
        const bool moved = !(origin == (tree.parent[node] < 0 ? Vec3{} : tree.world[tree.parent[node]].point({})));
        const std::string name = text_member(nodes[node], "name");
        objects.push_back({node, name.empty() ? piece.mesh_name : name, moved ? std::optional(origin) : std::nullopt});
    }
    return objects;
}

std::string machine_fault(const Machine& machine) {
    constexpr std::array types = {"fixed", "hinge", "wheel", "slider", "ball", "piston"};
    for (std::size_t k = 0; k < machine.motions.size(); ++k) {
        const Articulation& articulation = machine.motions[k];
        const std::string joint = "the joint \"" + machine.skeleton.joints[k].name + "\" ";
        const float farthest = articulation.type == "hinge" ? 3600 : (articulation.type == "ball" ? 180 : 1e18F);
        if (std::ranges::count(types, articulation.type) == 0) return joint + "has a type that does not exist";
        if (!(articulation.least <= 0 && articulation.most >= 0))
            return joint + "has a range that leaves out its rest, 0";
        if (std::max(-articulation.least, articulation.most) > farthest) return joint + "has a range that is too great";
        if (articulation.type == "piston" && (articulation.target < 0 || articulation.target == static_cast<int>(k))) {
            return joint + "is a piston with no other joint as its target";
        }
        std::size_t steps = 0;
        float ratio = 1;
        for (const Articulation* at = &articulation; at->driver >= 0; at = &machine.motions[at->driver]) {
            ratio *= at->ratio;
            if (++steps > machine.motions.size()) return joint + "is driven by joints that drive each other";
            if (!(std::abs(ratio) < 1e4F)) return joint + "has a ratio that is too great";
            if (machine.motions[at->driver].type == "wheel" && articulation.type != "wheel") {
                return joint + "has limits, but is driven by a wheel, which has none";
            }
        }
    }
    return "";
}

bool is_mechanism(const Asset& asset) {
    return std::ranges::any_of(list(asset.document->json, "nodes"),
                               [](const Json& node) { return articulation_notes(node).is_object(); });
}

Asset with_temporary_skin(const Asset& asset) {
    if (!list(asset.document->json, "skins").empty()) return asset;
    Document document = *asset.document;
    Json skin;
    for (const int node : scene_nodes(document.json)) {
        if (articulation_notes(document.json["nodes"][node]).is_object()) append(skin, "joints", node);
    }
    append(document.json, "skins", std::move(skin));
    return {std::make_shared<const Document>(std::move(document))};
}

Machine stored_machine(Context& context, const Asset& asset, const Mesh& mesh) {
    return naming_file(context.file, [&] {
        const Asset skinned = with_temporary_skin(asset);
        const std::vector<int> nodes = joint_nodes(context, skinned);
        if (!is_mechanism(asset) || nodes.empty()) {
            refuse_model("it is not rigged as a mechanism", "Rig it with --plan mechanical first.");
        }
        Machine machine{*stored_skeleton(context, skinned)};
        const float size = bounding_box(mesh.points).longest_side();
        for (std::size_t k = 0; k < nodes.size(); ++k) {
            const Json& notes = articulation_notes(list(asset.document->json, "nodes")[nodes[k]]);
            machine.motions.push_back(notes.is_object() ? read_articulation(notes, machine.skeleton, size)
                                                        : Articulation{});
            machine.motions[k].axis = rotate(machine.skeleton.joints[k].orientation, {1, 0, 0});
        }
        if (const std::string fault = machine_fault(machine); !fault.empty()) refuse_damaged(fault);
        const Weights weights = stored_weights(context, skinned, mesh);
        for (std::size_t k = 0; k < mesh.points.size(); ++k) {
            machine.joint_of.push_back(weights.joints[k * weights.influences]);
        }
        return machine;
    });
}

Asset with_articulations(const Asset& asset, const Mesh& mesh, const Machine& machine) {
    Document document = *with_temporary_skin(asset).document;
    const std::vector<int> nodes = skin_joints(document.json, hierarchy_of(document.json));
    if (!asset.document->json.contains("skins")) document.json.erase("skins");
    for (std::size_t k = 0; k < nodes.size(); ++k) {
        const Articulation& articulation = machine.motions[k];
        Json notes;
        notes["format"] = articulation_format;
        notes["type"] = articulation.type;
        if (articulation.type != "fixed" && articulation.type != "wheel") {
            notes["least"] = articulation.least;
            notes["most"] = articulation.most;
        }
        if (articulation.type == "slider" || articulation.type == "piston")
            notes["model_size"] = bounding_box(mesh.points).longest_side();
        if (articulation.driver >= 0) notes["driver"] = machine.skeleton.joints[articulation.driver].name;
        if (articulation.driver >= 0) notes["ratio"] = articulation.ratio;
        if (articulation.target >= 0) notes["target"] = machine.skeleton.joints[articulation.target].name;
        Json& extras = document.json["nodes"][nodes[k]]["extras"];
        if (!member(extras, "sinew").is_object()) extras = Json::object();
        extras["sinew"]["joint"] = std::move(notes);
    }
    return {std::make_shared<const Document>(std::move(document))};
}

Asset with_rigid_parts(Context& context, const Asset& asset, const Mesh& mesh, const Machine& machine) {
    if (list(asset.document->json, "skins").empty()) return asset;
    const Scene scene(*asset.document);
    Document document = scene.document;
    Json& json = document.json;
    for (const Placement& placement : scene.placements) {
        if (placement.skin < 0) continue;
        for (const char* key : {"mesh", "skin"}) json["nodes"][placement.node].erase(key);
    }
    // Auxiliary meshes stay whole, and so keep their skin.
    json["meshes"] = Json::array();
    visit(json, "nodes/*/mesh",
          [&](Json& index) { index = append(json, "meshes", list(scene.document.json, "meshes")[index.get<int>()]); });
    remove_unused_skins(json);
    // Each joint first gets whole copies of the primitives that it influences, which are then cut down and moved.
    std::vector<int> parents = scene.hierarchy.parent;
    std::map<std::pair<int, int>, PieceEdit> edits_of;
    for (const Placement& placement : scene.placements) {
        bool reused = scene.node(placement.node).contains("children") || json["nodes"][placement.node].contains("mesh");
        for (int joint = 0; placement.skin >= 0 && joint < std::ssize(scene.joints); ++joint) {
            Json part = scene.mesh(placement);
            part.erase("primitives");
            const int node = reused ? static_cast<int>(parents.size()) : placement.node;
            for (const Piece& shown : placement.pieces_in(mesh)) {
                PieceEdit edit = triangles_of_joint(mesh, shown, machine, joint);
                const bool whole = shown.triangle_count == 0 && machine.joint_of[shown.first_point] == joint;
                if (edit.triangles.empty() && !whole) continue;
                const NodeMatrix move =
                    scene.maps(placement, shown.primitive).at(0) * inverse(scene.hierarchy.world[scene.joints[joint]]);
                edit.moves.assign(whole ? shown.point_count : edit.vertices.size(), affine_of(move));
                Json primitive = scene.primitive(placement, shown.primitive);
                remove_skin_attributes(primitive);
                edits_of[{node, append(part, "primitives", std::move(primitive))}] = std::move(edit);
            }
            if (!part.contains("primitives")) continue;
            if (std::exchange(reused, true)) {
                append(json, "nodes", Json::object());
                json["nodes"][node]["name"] = machine.skeleton.joints[joint].name + "_part";
                share_morph_channels(json, placement.node, node);
                parents.emplace_back();
            }
            parents[node] = scene.joints[joint];
            set_pose(json["nodes"][node], {});
            json["nodes"][node]["mesh"] = append(json, "meshes", std::move(part));
        }
    }
    set_parents(json, scene.hierarchy, parents);
    const Asset copied{std::make_shared<const Document>(std::move(document))};
    const Mesh copies = flatten(context, copied);
    std::vector<PieceEdit> edits;
    for (std::size_t k = 0; k < copies.pieces.size(); ++k) {
        if (auto edit = edits_of.extract({copies.pieces[k].node, copies.pieces[k].primitive}))
            edits.emplace_back(std::move(edit.mapped())).piece = k;
    }
    return with_geometry(context, copied, copies, edits);
}

}  // namespace sinew
