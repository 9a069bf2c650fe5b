#include "io/gltf/skin/rig_additions.hpp"

#include <numeric>
#include <set>

#include "io/export/losses.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/clips/clip_channels.hpp"
#include "io/gltf/clips/clip_storage.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/gltf/pruning.hpp"
#include "io/gltf/scene/scene.hpp"
#include "io/gltf/skin/skin_data.hpp"
#include "io/naming_file.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {
namespace {

/// A new joint does to the mesh what its parent does, so the mesh stays as it is even in a skin that is posed.
void extend_skin(const Scene& scene, std::size_t index, std::span<const int> parents, int first_node,
                 std::span<const NodeMatrix> worlds, Document& document) {
    Json& json = document.json;
    std::vector<int> nodes = list(json["skins"][index], "joints").get<std::vector<int>>();
    std::vector<NodeMatrix> inverse_binds = read_inverse_binds(document, json["skins"][index]);
    for (std::size_t k = 0; k < parents.size(); ++k) {
        const auto slot = static_cast<std::size_t>(std::ranges::find(nodes, parents[k]) - nodes.begin());
        if (slot == nodes.size()) continue;
        inverse_binds.push_back(inverse(worlds[k]) * scene.hierarchy.world[parents[k]] * inverse_binds[slot]);
        nodes.push_back(first_node + static_cast<int>(k));
    }
    json["skins"][index]["joints"] = nodes;
    set_inverse_binds(document, index, inverse_binds);
}

/// Each key of the node's morph channels keeps the `kept` of its `before` weights, and then has zeros up to `after`.
void refit_morph_channels(Document& document, int node, std::size_t before, std::span<const std::size_t> kept,
                          std::size_t after) {
    visit(document.json, "animations/*", [&](Json& clip) {
        const auto morphs = [&](const Json& channel) {
            const Json& target = member(channel, "target");
            return index_member(target, "node") == node && text_member(target, "path") == "weights";
        };
        if (after == 0) remove_items(clip, "channels", morphs);
        for (std::size_t k = 0; k < list(clip, "channels").size(); ++k) {
            if (!morphs(clip["channels"][k])) continue;
            Json sampler = clip["samplers"].at(index_member(clip["channels"][k], "sampler"));
            const std::vector<float> old = read_floats(document, index_member(sampler, "output"));
            std::vector<float> wide(old.size() / before * after);
            for (std::size_t key = 0; key < old.size() / before; ++key) {
                for (std::size_t slot = 0; slot < kept.size(); ++slot)
                    wide[key * after + slot] = old[key * before + kept[slot]];
            }
            sampler["output"] = add_accessor(document, bytes_of(std::move(wide)), Component::f32, 1, ViewTarget::none);
            clip["channels"][k]["sampler"] = append(clip, "samplers", std::move(sampler));
        }
        remove_idle_samplers(clip);
    });
}

void add_shapes(const Scene& scene, const Placement& placement, std::span<const Piece> pieces,
                std::span<const MorphShape> added, Document& document) {
    Json mesh = scene.mesh(placement);
    std::vector<std::string> names = target_names(mesh);
    const std::size_t before = names.size();
    for (const MorphShape& shape : added) {
        const auto moved = std::span(shape.offsets)
                               .subspan(pieces.front().first_point,
                                        pieces.back().first_point + pieces.back().point_count - pieces[0].first_point);
        const auto slot = static_cast<std::size_t>(std::ranges::find(names, shape.name) - names.begin());
        if (slot == names.size() && std::ranges::all_of(moved, [](Vec3 v) { return v == Vec3{}; })) continue;
        if (slot == names.size()) names.push_back(shape.name);
        for (const Piece& piece : pieces) {
            const VertexMaps maps = scene.maps(placement, piece.primitive);
            std::vector<float> offsets(3 * std::size_t{piece.point_count});
            for (std::size_t k = 0; k < piece.point_count; ++k) {
                if (shape.offsets[piece.first_point + k] == Vec3{}) continue;
                const Vec3 v = inverse(maps.at(k)).vector(shape.offsets[piece.first_point + k]);
                std::ranges::copy(std::array{v.x, v.y, v.z}, &offsets[3 * k]);
            }
            mesh["primitives"][piece.primitive]["targets"][slot] = {
                {"POSITION", add_morph_offsets(document, std::move(offsets))}};
        }
    }
    if (names.empty()) return;
    // A primitive with no positions shows nothing, and could not have as many targets as the rest.
    remove_items(mesh, "primitives", [&](const Json& primitive) { return vertex_count(document, primitive) == 0; });
    if (!mesh["extras"].is_object()) mesh["extras"] = Json::object();
    for (std::size_t k = 0; k < names.size(); ++k) {
        mesh["extras"]["targetNames"][k] = names[k].empty() ? "target_" + std::to_string(k) : names[k];
    }
    Json& node = document.json["nodes"][placement.node];
    while (list(mesh, "weights").size() < names.size()) append(mesh, "weights", 0.0);
    while (node.contains("weights") && node["weights"].size() < names.size()) append(node, "weights", 0.0);
    const auto shows_it = [&](const Json& other) { return index_member(other, "mesh") == placement.mesh; };
    if (std::ranges::count_if(list(document.json, "nodes"), shows_it) > 1) {
        node["mesh"] = append(document.json, "meshes", std::move(mesh));
    } else {
        document.json["meshes"][placement.mesh] = std::move(mesh);
    }
    if (before == 0 || names.size() == before) return;
    std::vector<std::size_t> kept(before);
    std::iota(kept.begin(), kept.end(), 0);
    refit_morph_channels(document, placement.node, before, kept, names.size());
}

void remove_shapes(Document& document, int index, const std::set<std::string>& unwanted) {
    Json& mesh = document.json["meshes"][index];
    const std::vector<std::string> names = target_names(mesh);
    std::vector<std::size_t> kept;
    for (std::size_t slot = 0; slot < names.size(); ++slot) {
        if (!unwanted.contains(names[slot])) kept.push_back(slot);
    }
    if (kept.size() == names.size()) return;
    const auto thin = [&](Json& holder, const char* key) {
        const Json old = list(holder, key);
        holder.erase(key);
        for (const std::size_t slot : kept) {
            if (slot < old.size()) append(holder, key, old[slot]);
        }
    };
    visit(mesh, "primitives/*", [&](Json& primitive) { thin(primitive, "targets"); });
    thin(mesh, "weights");
    thin(mesh["extras"], "targetNames");
    for (int node = 0; node < std::ssize(list(document.json, "nodes")); ++node) {
        if (index_member(document.json["nodes"][node], "mesh") != index) continue;
        thin(document.json["nodes"][node], "weights");
        refit_morph_channels(document, node, names.size(), kept, kept.size());
    }
}

}  // namespace

Asset with_joints(Context& context, const Asset& asset, std::span<const Joint> added, std::vector<int>& new_indices) {
    return naming_file(context.file, [&] {
        const Scene scene(*asset.document);
        Document document = scene.document;
        Json& json = document.json;
        std::vector<int> nodes = scene.joints, parents;
        std::vector<NodeMatrix> worlds;
        const auto first_node = static_cast<int>(list(json, "nodes").size());
        for (const Joint& joint : added) {
            const int parent = parents.emplace_back(scene.joints.at(joint.parent));
            // It takes its parent's axes and scale, whatever those are.
            const Vec3 offset = inverse(scene.hierarchy.world[parent]).point(joint.position);
            const NodePose pose{.translation = {offset.x, offset.y, offset.z}};
            worlds.push_back(scene.hierarchy.world[parent] * matrix_of(pose));
            Json node{{"name", joint.name}};
            set_pose(node, pose);
            nodes.push_back(append(json, "nodes", std::move(node)));
            append(json["nodes"][parent], "children", nodes.back());
        }
        for (std::size_t skin = 0; skin < scene.poses.size(); ++skin) {
            extend_skin(scene, skin, parents, first_node, worlds, document);
        }
        const std::vector<int> order = skin_joints(json, hierarchy_of(json));
        new_indices.clear();
        for (const int node : nodes)
            new_indices.push_back(static_cast<int>(std::ranges::find(order, node) - order.begin()));
        return Asset{std::make_shared<const Document>(std::move(document))};
    });
}

Asset with_channels(Context& context, const Asset& asset, std::vector<Clip> changes) {
    return naming_file(context.file, [&] {
        Document document = *asset.document;
        for (std::size_t index = 0; index < changes.size(); ++index) {
            if (changes[index].channels.empty()) continue;
            Json& clip = document.json["animations"][index];
            remove_items(clip, "channels", [&](const Json& old) {
                return std::ranges::any_of(changes[index].channels, [&](const Channel& channel) {
                    return member(old, "target") == channel_target(channel);
                });
            });
            add_channels(document, clip, changes[index].channels);
            remove_idle_samplers(clip);
        }
        remove_unused_data(document);
        return Asset{std::make_shared<const Document>(std::move(document))};
    });
}

Asset with_morph_shapes(Context& context, const Asset& asset, const Mesh& mesh, std::span<const MorphShape> added,
                        bool unskinned) {
    return naming_file(context.file, [&] {
        const Scene scene(*asset.document);
        Document document = scene.document;
        std::set<int> done;
        for (const Placement& placement : scene.placements) {
            if ((unskinned || placement.skin >= 0) && done.insert(placement.node).second) {
                add_shapes(scene, placement, placement.pieces_in(mesh), added, document);
            }
        }
        remove_unused_data(document);
        return Asset{std::make_shared<const Document>(std::move(document))};
    });
}

Asset without_correctives(Context& context, const Asset& asset, std::vector<std::string>& dropped) {
    return naming_file(context.file, [&] {
        std::set<std::string> names;
        for (const Json& node : list(asset.document->json, "nodes")) {
            for (const Json& rule : member(sinew_extras(node), "correctives"))
                names.insert(text_member(rule, "target"));
        }
        names.erase("");
        if (names.empty()) return asset;
        Document document = *asset.document;
        for (int mesh = 0; mesh < std::ssize(list(document.json, "meshes")); ++mesh)
            remove_shapes(document, mesh, names);
        remove_items(document.json, "animations", [](const Json& clip) { return list(clip, "channels").empty(); });
        remove_unused_data(document);
        note_dropped(dropped, "the old skin's " + std::to_string(names.size()) + " corrective shapes");
        return Asset{std::make_shared<const Document>(std::move(document))};
    });
}

MorphShape stored_morph_shape(Context& context, const Asset& asset, const Mesh& mesh, const std::string& name) {
    return naming_file(context.file, [&] {
        const Scene scene(*asset.document);
        MorphShape shape{name, std::vector<Vec3>(mesh.points.size())};
        for (const Placement& placement : scene.placements) {
            const std::vector<std::string> names = target_names(scene.mesh(placement));
            const auto slot = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
            for (const Piece& piece : placement.pieces_in(mesh)) {
                const Json& targets = list(scene.primitive(placement, piece.primitive), "targets");
                const int accessor =
                    slot < std::min(names.size(), targets.size()) ? index_member(targets[slot], "POSITION") : -1;
                if (accessor < 0) continue;
                const std::vector<Vec3> offsets = read_vectors(scene.document, accessor);
                const VertexMaps maps = scene.maps(placement, piece.primitive);
                for (std::size_t k = 0; k < piece.point_count; ++k) {
                    const float squared = squared_length(offsets[k]);
                    if (squared > 0 && std::isfinite(squared))
                        shape.offsets[piece.first_point + k] = maps.at(k).vector(offsets[k]);
                }
            }
        }
        return shape;
    });
}

std::vector<NodeMorphs> stored_morphs(Context& context, const Asset& asset) {
    return naming_file(context.file, [&] {
        const Scene scene(*asset.document);
        std::vector<NodeMorphs> found;
        for (const Placement& placement : scene.placements) {
            NodeMorphs morphs{placement.node, target_names(scene.mesh(placement)), scene.morph_weights(placement)};
            morphs.weights.resize(morphs.names.size());
            if (!morphs.names.empty() && (found.empty() || found.back().node != morphs.node)) found.push_back(morphs);
        }
        return found;
    });
}

}  // namespace sinew
