#include <algorithm>
#include <map>

#include "io/gltf/clips/clips.hpp"
#include "io/gltf/hierarchy.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/model.hpp"
#include "io/vrm/avatar.hpp"
#include "io/vrm/vrm_vector.hpp"
#include "rig/spring_rig.hpp"

namespace sinew {
namespace {

std::vector<OwnedPoint> owned_points(const Mesh& mesh, const Weights& weights) {
    std::vector<OwnedPoint> points;
    points.reserve(mesh.points.size());
    for (std::size_t k = 0; k < mesh.points.size(); ++k)
        points.push_back({mesh.points[k], weights.joints[k * weights.influences]});
    return points;
}

/// A player pushes a spring out of a collider even at rest, so each capsule is made thin enough to clear them all.
float clear_radius(const Rig& rig, const Capsule& capsule, std::span<const SpringChain> chains, float hit_radius) {
    float radius = capsule.radius;
    for (const SpringChain& chain : chains) {
        if (!collides(chain, capsule)) continue;
        for (const int joint : chain.joints) {
            const Vec3 end = rig.axes[joint].end;
            radius = std::min(radius, distance(end, nearest_on_segment(end, capsule.head, capsule.tail)) - hit_radius);
        }
    }
    return radius;
}

/// The node at the end of a chain's last bone.
int spring_tail_node(Json& json, int node, Vec3 offset) {
    for (const Json& child : list(json["nodes"][node], "children")) {
        if (is_tip_marker(json["nodes"][child.get<int>()])) return child.get<int>();
    }
    return add_spring_tail(json, node, offset);
}

}  // namespace

bool has_vrm_springs(const Asset& asset) {
    const Json& json = asset.document->json;
    return !list(extension_of(json, "VRMC_springBone"), "springs").empty() ||
           !list(member(extension_of(json, "VRM"), "secondaryAnimation"), "boneGroups").empty();
}

Asset with_vrm_springs(Context& context, const Asset& asset) {
    constexpr float thickness = 0.03F;  // Of a chain's length.
    const std::vector<Joint> joints = stored_skeleton(context, asset).value_or(Skeleton{}).joints;
    if (std::ranges::none_of(joints, [](const Joint& joint) { return role_of(joint).is_spring(); })) return asset;
    const Model model = model_of(context, asset);
    const Rig rig = read_rig(context, model);
    const std::vector<int> nodes = joint_nodes(context, asset);
    Document document = *asset.document;
    Json& json = document.json;
    const Hierarchy tree = hierarchy_of(json);

    std::vector<SpringChain> chains = spring_chains(rig);
    visit(json, "extensions/VRMC_springBone/springs/*/joints/*/node", [&](const Json& node) {
        std::erase_if(chains, [&](const SpringChain& chain) {
            return std::ranges::any_of(chain.joints, [&](int joint) { return node == nodes[joint]; });
        });
    });
    if (chains.empty()) return asset;
    float hit_radius = 0;
    for (const SpringChain& chain : chains) {
        const float span = distance(rig.position(chain.joints.front()), rig.axes[chain.joints.back()].end);
        hit_radius += thickness * span / static_cast<float>(chains.size());
    }

    Json extension =
        extension_of(json, "VRMC_springBone").is_object() ? extension_of(json, "VRMC_springBone") : Json::object();
    extension["specVersion"] = "1.0";
    const std::vector<Capsule> capsules = body_capsules(rig, owned_points(model.mesh, rig.weights));
    std::vector<int> colliders(capsules.size(), -1);
    std::map<Json, int> groups;
    for (const SpringChain& chain : chains) {
        Json members = Json::array();
        for (std::size_t k = 0; k < capsules.size(); ++k) {
            const Capsule& capsule = capsules[k];
            const float radius = clear_radius(rig, capsule, chains, hit_radius);
            if (!collides(chain, capsule) || radius <= 0) continue;
            if (colliders[k] < 0) {
                const NodeMatrix to_node = inverse(tree.world[nodes[capsule.joint]]);
                Json collider{{"node", nodes[capsule.joint]}};
                collider["shape"]["capsule"] = {{"offset", vrm_vector_json(to_node.point(capsule.head))},
                                                {"tail", vrm_vector_json(to_node.point(capsule.tail))},
                                                {"radius", length(to_node.vector({radius, 0, 0}))}};
                colliders[k] = append(extension, "colliders", std::move(collider));
            }
            members.push_back(colliders[k]);
        }
        Json spring{{"name", rig.role(chain.joints.front()).chain().text()}};
        if (!members.empty()) {
            if (!groups.contains(members))
                groups[members] = append(extension, "colliderGroups", {{"colliders", members}});
            append(spring, "colliderGroups", groups.at(members));
        }
        // VRM's stiffness and gravity are pulls toward the rest shape and toward the floor. Gravity stays low, since it
        // would also flatten the shape that was modelled.
        Json settings{{"hitRadius", hit_radius},
                      {"stiffness", 1 + chain.stiffness},
                      {"gravityPower", 0.15F * (1 - chain.stiffness)},
                      {"dragForce", 0.1F + 0.1F * chain.drag}};
        const int last = chain.joints.back();
        const int tail =
            spring_tail_node(json, nodes[last], inverse(tree.world[nodes[last]]).point(rig.axes[last].end));
        for (std::size_t k = 0; k <= chain.joints.size(); ++k) {
            settings["node"] = k < chain.joints.size() ? nodes[chain.joints[k]] : tail;
            append(spring, "joints", settings);
        }
        append(extension, "springs", std::move(spring));
    }
    json["extensions"]["VRMC_springBone"] = std::move(extension);
    declare_extension(json, "VRMC_springBone");
    return {std::make_shared<const Document>(std::move(document))};
}

}  // namespace sinew
