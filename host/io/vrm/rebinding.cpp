#include "io/vrm/rebinding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/export/losses.hpp"
#include "io/vrm/humanoid.hpp"
#include "io/vrm/vrm_vector.hpp"
#include "kernels/vec_math.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

/// Applies `map` to a collider, or to VRM 0's viewpoint.
void map_vrm_shape(Json& shape, const NodeMatrix& map, int version) {
    if (!shape.is_object()) return;
    if (shape.contains("radius"))
        shape["radius"] = number_or(shape["radius"], 0) * std::cbrt(std::abs(determinant(map)));
    for (const char* key : {"offset", "tail"}) {
        if (shape.contains(key)) shape[key] = vrm_vector_json(map.point(vrm_vector(shape[key])), version);
    }
    if (shape.contains("normal"))
        shape["normal"] = vrm_vector_json(normalized(map.vector(vrm_vector(shape["normal"]))));
}

/// Likewise for each shape of a VRM 1.0 collider, with the defaults that it leaves out written first.
void map_vrm_collider(Json& collider, const NodeMatrix& map) {
    for (const char* path : {"shape", "extensions/VRMC_springBone_extended_collider/shape"}) {
        for (const std::string kind : {"sphere", "capsule", "plane"}) {
            visit(collider, path + ('/' + kind), [&](Json& shape) {
                shape.emplace("offset", vrm_vector_json({}));
                if (kind == "capsule") shape.emplace("tail", vrm_vector_json({}));
                if (kind == "plane") shape.emplace("normal", vrm_vector_json({0, 0, 1}));
                map_vrm_shape(shape, map, 1);
            });
        }
    }
}

void map_vrm_point(Json& json, std::string_view path, const NodeMatrix& map, int version) {
    visit(json, path, [&](Json& point) { point = vrm_vector_json(map.point(vrm_vector(point)), version); });
}

class VrmRebinder {
public:
    VrmRebinder(const Scene& scene, const NodeReplacement& nodes, Json& json, std::vector<std::string>& dropped)
        : scene_(scene),
          nodes_(nodes),
          json_(json),
          dropped_(dropped),
          equivalents_(nodes.replacements.begin(), nodes.replacements.end()) {
        for (int node = 0; node < std::ssize(equivalents_); ++node) {
            if (!nodes.removed[node]) equivalents_[node] = node;
        }
    }

    /// A bone keeps its node if that has a replacement, and otherwise takes the new joint with its role.
    void rebind_humanoid() {
        const std::vector<int> old = humanoid_nodes(json_);
        std::vector<int> fresh(old.size());
        std::ranges::transform(old, fresh.begin(), [&](int node) { return equivalent(node); });
        std::string missing;
        for (std::size_t k = 0; k < old.size(); ++k) {
            const StandardBone& bone = vrm_bones()[k];
            const int joint = joint_with_role(nodes_.skeleton, bone.role);
            if (fresh[k] < 0 && joint >= 0 && std::ranges::count(fresh, nodes_.joint_nodes[joint]) == 0)
                fresh[k] = nodes_.joint_nodes[joint];
            if (old[k] >= 0) equivalents_[old[k]] = fresh[k];
            if (fresh[k] < 0 && bone.required && missing.empty()) missing = bone.name;
            if (bone.name == "head" && old[k] >= 0) {
                Json head = old[k];
                map_vrm_point(json_, "extensions/VRMC_vrm/lookAt/offsetFromHeadBone", move_to_carrier(head), 1);
            }
        }
        if (!extension_of(json_, "VRM").is_null()) set_humanoid_nodes(json_, 0, fresh);
        if (!extension_of(json_, "VRMC_vrm").is_null()) set_humanoid_nodes(json_, 1, fresh);
        if (missing.empty()) return;
        if (const std::string notice = copyright_of(json_); !notice.empty()) json_["asset"]["copyright"] = notice;
        for (const char* name : {"VRM", "VRMC_vrm"}) {
            if (extension_of(json_, name).is_null()) continue;
            json_["asset"]["extras"]["vrm_meta"] = member(extension_of(json_, name), "meta");
            remove_extension(json_, name);
            undeclare_extension(json_, name);
            dropped_.push_back(fmt::format("the VRM extension {}, which requires the bone \"{}\"", name, missing));
        }
    }

    void rebind_springs() {
        std::size_t lost = 0;
        const auto rebind = [&](Json& node) { node = equivalent(old_node(node)); };
        visit(json_, "extensions/VRM/secondaryAnimation/boneGroups/*", [&](Json& group) {
            visit(group, "bones/*", rebind);
            lost += remove_items(group, "bones", [](const Json& node) { return node < 0; });
            visit(group, "center", [&](Json& node) { move_to_carrier(node); });
        });
        visit(json_, "extensions/VRMC_springBone", [&](Json& springs) {
            visit(springs, "springs/*", [&](Json& spring) {
                visit(spring, "joints/*/node", rebind);
                lost += remove_items(spring, "joints", [](const Json& joint) { return member(joint, "node") < 0; });
                visit(spring, "center", [&](Json& node) { move_to_carrier(node); });
            });
            remove_items(springs, "springs", [](const Json& spring) { return !spring.contains("joints"); });
        });
        if (lost > 0) dropped_.push_back(fmt::format("{} VRM spring joint{}", lost, lost == 1 ? "" : "s"));
    }

    void rebind_colliders() {
        visit(json_, "extensions/VRMC_springBone/colliders/*", [&](Json& collider) {
            if (collider.contains("node")) map_vrm_collider(collider, move_to_carrier(collider["node"]));
        });
        visit(json_, "extensions/VRM/secondaryAnimation/colliderGroups/*", [&](Json& group) {
            if (!group.contains("node")) return;
            const NodeMatrix map = move_to_carrier(group["node"]);
            visit(group, "colliders/*", [&](Json& shape) { map_vrm_shape(shape, map, 0); });
        });
        visit(json_, "extensions/VRM/firstPerson", [&](Json& view) {
            if (view.contains("firstPersonBone"))
                map_vrm_point(view, "firstPersonBoneOffset", move_to_carrier(view["firstPersonBone"]), 0);
        });
        const auto on_bone = [&](const Json& user) {
            return user.contains("node") && nodes_.removed[index_member(user, "node")];
        };
        visit(json_, "extensions/VRMC_vrm/firstPerson",
              [&](Json& view) { remove_items(view, "meshAnnotations", on_bone); });
        visit(json_, "extensions/VRMC_vrm/expressions/*/*",
              [&](Json& face) { remove_items(face, "morphTargetBinds", on_bone); });
    }

    void rebind_constraints() {
        constexpr std::string_view name = "VRMC_node_constraint";
        int lost = 0;
        for (int node = 0; node < std::ssize(equivalents_); ++node) {
            Json constraint = extension_of(scene_.node(node), name);
            if (constraint.is_null()) continue;
            remove_extension(json_["nodes"][node], name);
            const int holder = nodes_.removed[node] ? nodes_.replacements[node] : node;
            bool holds = holder >= 0;
            // A rotation is copied in the source's own axes.
            visit(constraint, "constraint/rotation/source",
                  [&](const Json& source) { holds = holds && keeps_axes(old_node(source)); });
            visit(constraint, "constraint/*/source", [&](Json& source) {
                source = equivalent(old_node(source));
                holds = holds && source >= 0;
            });
            if (holds) json_["nodes"][holder]["extensions"][name] = std::move(constraint);
            lost += holds ? 0 : 1;
        }
        if (lost > 0) dropped_.push_back(fmt::format("{} VRM node constraint{}", lost, lost == 1 ? "" : "s"));
        undeclare_unused_node_extension(json_, name);
    }

private:
    [[nodiscard]] int old_node(const Json& index) const { return checked_index(scene_.document.json, "nodes", index); }
    [[nodiscard]] int equivalent(int node) const { return node < 0 ? -1 : equivalents_[node]; }

    [[nodiscard]] bool keeps_axes(int node) const {
        constexpr double least_cosine = 0.966;  // Of half of 30°, by which a fitted bone may differ from the artist's.
        if (equivalent(node) < 0) return false;
        return std::abs(pose_of(inverse(nodes_.world[equivalent(node)]) * scene_.hierarchy.world[node]).rotation[3]) >
               least_cosine;
    }

    /// Replaces an old node by its equivalent, or its nearest ancestor's. Returns the map between their spaces.
    NodeMatrix move_to_carrier(Json& index) const {
        const int node = old_node(index);
        if (node < 0) return {};
        int above = node;
        while (above >= 0 && equivalents_[above] < 0) above = scene_.hierarchy.parent[above];
        const int carrier = above < 0 ? nodes_.joint_nodes[0] : equivalents_[above];
        index = carrier;
        return inverse(nodes_.world[carrier]) * scene_.hierarchy.world[node];
    }

    const Scene& scene_;
    const NodeReplacement& nodes_;
    Json& json_;
    std::vector<std::string>& dropped_;
    std::vector<int> equivalents_;  ///< For each old node: itself, its replacement, the new joint with its role, or -1.
};

}  // namespace

void rebind_vrm(const Scene& scene, const NodeReplacement& nodes, Json& json, std::vector<std::string>& dropped) {
    VrmRebinder rebinder(scene, nodes, json, dropped);
    if (vrm_version(json) >= 0) rebinder.rebind_humanoid();
    rebinder.rebind_springs();
    rebinder.rebind_colliders();
    rebinder.rebind_constraints();
}

void transform_vrm(Json& json, float scale, Quat rotation) {
    const NodeMatrix size = matrix_of(NodePose{.scale = {scale, scale, scale}});
    const auto resize = [&](Json& length) { length = number_or(length, 0) * scale; };
    map_vrm_point(json, "extensions/VRMC_vrm/lookAt/offsetFromHeadBone", size, 1);
    map_vrm_point(json, "extensions/VRM/firstPerson/firstPersonBoneOffset", size, 0);
    visit(json, "extensions/VRMC_springBone/colliders/*", [&](Json& collider) { map_vrm_collider(collider, size); });
    visit(json, "extensions/VRM/secondaryAnimation/colliderGroups/*/colliders/*",
          [&](Json& shape) { map_vrm_shape(shape, size, 0); });
    for (const int version : {0, 1}) {
        const char* path = version == 0 ? "extensions/VRM/secondaryAnimation/boneGroups/*"
                                        : "extensions/VRMC_springBone/springs/*/joints/*";
        visit(json, path, [&](Json& spring) {
            visit(spring, "hitRadius", resize);
            visit(spring, "gravityDir",
                  [&](Json& down) { down = vrm_vector_json(rotate(rotation, vrm_vector(down)), version); });
        });
    }
    // An outline's width may also be a fraction of the screen.
    visit(json, "materials/*/extensions/VRMC_materials_mtoon", [&](Json& toon) {
        if (text_member(toon, "outlineWidthMode") == "worldCoordinates") visit(toon, "outlineWidthFactor", resize);
    });
    visit(json, "extensions/VRM/materialProperties/*/floatProperties", [&](Json& toon) {
        if (member(toon, "_OutlineWidthMode") == Json(1)) visit(toon, "_OutlineWidth", resize);
    });
}

}  // namespace sinew
