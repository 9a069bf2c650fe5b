#include "io/gltf/skin/attachments.hpp"

#include <fmt/core.h>

#include <optional>
#include <set>

#include "core/bvh.hpp"
#include "io/gltf/item_copier.hpp"
#include "io/gltf/skin/skin_data.hpp"

namespace sinew {
namespace {

/// How the target's surface lies on the source's.
struct SurfaceOverlap {
    bool covers_body = true;
    std::set<int> shown_props;  ///< The nodes of those that are nearer to the target than to the source's skinned body.
};

SurfaceOverlap surface_overlap(const Scene& source, const Scene& target) {
    constexpr std::uint32_t samples = 512;
    constexpr float near = 0.03F;  // Of the source's longest side.
    const Mesh mesh = flatten(source), other = flatten(target);
    const Box box = bounding_box(mesh.points);
    std::vector<Triangle> body;
    for (const Piece& piece : mesh.pieces) {
        if (source.node(piece.node).contains("skin"))
            std::ranges::copy(mesh.triangles_of(piece), std::back_inserter(body));
    }
    const Bvh on_target(other.points, other.triangles), on_body(mesh.points, body);
    const auto gap = [&](const Bvh& surface, Vec3 point) {
        const std::optional<ClosestPoint> closest = surface.nearest(point, box.longest_side());
        return closest ? distance(point, closest->position) : box.longest_side();
    };
    int votes = 0;
    for (std::size_t k = 0; k < body.size(); k += body.size() / samples + 1) {
        const Vec3 centre = (mesh.points[body[k].a] + mesh.points[body[k].b] + mesh.points[body[k].c]) / 3;
        votes += gap(on_target, centre) < near * box.longest_side() ? 1 : -1;
    }
    SurfaceOverlap overlap{votes >= 0};
    for (const Piece& piece : mesh.pieces) {
        if (source.node(piece.node).contains("skin")) continue;
        float balance = 0;
        for (std::uint32_t k = 0; k < piece.point_count; k += piece.point_count / samples + 1) {
            const Vec3 point = mesh.points[piece.first_point + k];
            balance += gap(on_body, point) - 2 * gap(on_target, point);
        }
        if (balance > 0) overlap.shown_props.insert(piece.node);
    }
    return overlap;
}

}  // namespace

void copy_attachments(const Scene& source, const Scene& target, Document& document, std::vector<int>& counterparts,
                      std::vector<std::string>& dropped) {
    std::set<std::string> own_names;
    for (const Json& node : list(target.document.json, "nodes")) own_names.insert(text_member(node, "name"));
    own_names.erase("");
    std::optional<SurfaceOverlap> overlap;
    ItemCopier copier(source.document, document);
    for (const int index : source.hierarchy.order) {
        if (source.holders[index] < 0) continue;
        Json node = source.node(index);
        const std::string name = text_member(node, "name");
        bool is_prop = node.contains("mesh") && !node.contains("skin");
        if (is_prop) {
            if (!overlap) overlap = surface_overlap(source, target);
            if (!overlap->covers_body)
                dropped.push_back(fmt::format("the rig's prop \"{}\", since the new mesh is not a whole body", name));
            is_prop = overlap->covers_body && !overlap->shown_props.contains(index);
        }
        const bool redundant = !is_prop && !node.contains("children") &&
                               (own_names.contains(name) || is_tip_marker(node) || node.contains("skin"));
        if (counterparts[index] < 0 && redundant) continue;

        const Json extensions = member(node, "extensions");
        for (const char* key : {"children", "skin", "extensions"}) node.erase(key);
        for (const char* key : {"KHR_lights_punctual", "KHR_node_visibility"}) {
            if (extensions.contains(key)) node["extensions"][key] = extensions[key];
        }
        if (is_prop) {
            node["mesh"] = copier.copy("/meshes", index_member(node, "mesh"));
            visit(document.json["meshes"][index_member(node, "mesh")], "primitives/*", remove_skin_attributes);
        } else {
            for (const char* key : {"mesh", "weights"}) node.erase(key);
        }
        visit(node, "camera", [&](Json& camera) { camera = copier.copy("/cameras", camera.get<int>()); });
        visit(node, "extensions/KHR_lights_punctual/light",
              [&](Json& light) { light = copier.copy("/extensions/KHR_lights_punctual/lights", light.get<int>()); });
        copier.declare_extensions(node);
        if (counterparts[index] < 0) counterparts[index] = append(document.json, "nodes", Json::object());
        Json& copy = document.json["nodes"][counterparts[index]];
        node.merge_patch(copy);
        copy = std::move(node);
    }
}

}  // namespace sinew
