#include "io/export/model_transform.hpp"

#include <set>

#include "core/rotation.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/clips/clip_channels.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/gltf/pruning.hpp"
#include "io/gltf/scene/scene.hpp"
#include "io/gltf/skin/rig_notes.hpp"
#include "io/gltf/skin/skin_data.hpp"
#include "io/vrm/rebinding.hpp"

namespace sinew {
namespace {

/// The lengths that a document holds outside its nodes, its accessors and VRM's extensions.
constexpr std::string_view other_lengths[] = {
    "cameras/*/*/xmag",
    "cameras/*/*/ymag",
    "cameras/*/*/zfar",
    "cameras/*/*/znear",
    "extensions/KHR_lights_punctual/lights/*/range",
    "materials/*/extensions/KHR_materials_volume/attenuationDistance",
    "materials/*/extensions/KHR_materials_volume/thicknessFactor",
};

/// With `cubic`, only the middle one of each three vectors is a point. The others are tangents.
int transformed_vectors(Document& document, int accessor, const NodeMatrix& map, bool cubic) {
    std::vector<float> values = read_floats(document, accessor);
    for (std::size_t at = 0; at + 3 <= values.size(); at += 3) {
        const Vec3 old{values[at], values[at + 1], values[at + 2]};
        const Vec3 moved = cubic && at % 9 != 3 ? map.vector(old) : map.point(old);
        std::ranges::copy(std::array{moved.x, moved.y, moved.z}, &values[at]);
    }
    return add_accessor(document, bytes_of(std::move(values)), Component::f32, 3, ViewTarget::none);
}

int rotated_quaternions(Document& document, int accessor, Quat rotation) {
    std::vector<float> values = read_floats(document, accessor);
    for (std::size_t at = 0; at + 4 <= values.size(); at += 4) {
        const Quat rotated = rotation * Quat{values[at], values[at + 1], values[at + 2], values[at + 3]};
        std::ranges::copy(std::array{rotated.x, rotated.y, rotated.z, rotated.w}, &values[at]);
    }
    return add_accessor(document, bytes_of(std::move(values)), Component::f32, 4, ViewTarget::none);
}

/// A sampler may serve several channels, so each gets its own.
void transform_keys(Document& document, Json& animation, const Hierarchy& tree, const NodeMatrix& whole,
                    const NodeMatrix& size, Quat rotation) {
    Json samplers = Json::array();
    for (Json& channel : animation["channels"]) {
        Json sampler = list(animation, "samplers").at(index_member(channel, "sampler"));
        const Json& target = member(channel, "target");
        const std::string path =
            text_member(target, "path") + text_member(extension_of(target, "KHR_animation_pointer"), "pointer");
        const int node = channel_node(channel), output = index_member(sampler, "output");
        if (node >= 0 && node < std::ssize(tree.parent) && moves_node(channel)) {
            const bool top = tree.parent[node] < 0, cubic = text_member(sampler, "interpolation") == "CUBICSPLINE";
            if (path.ends_with("translation"))
                sampler["output"] = transformed_vectors(document, output, top ? whole : size, cubic);
            if (path.ends_with("rotation") && top) sampler["output"] = rotated_quaternions(document, output, rotation);
        }
        channel["sampler"] = samplers.size();
        samplers.push_back(std::move(sampler));
    }
    animation["samplers"] = std::move(samplers);
}

/// Each node's world matrix becomes whole × world ÷ size. A skinned mesh takes `whole`, and any other `size`.
Document transformed_document(const Document& source, const Similarity& similarity) {
    const auto [scale, rotation, translation] = similarity;
    const NodeMatrix size = matrix_of(NodePose{.scale = {scale, scale, scale}});
    const NodeMatrix whole = frame_at(translation, rotation) * size;
    const Hierarchy tree = hierarchy_of(source.json);
    Document document = source;
    Json& json = document.json;

    std::set<int> skinned;
    for (const int index : tree.order) {
        Json& node = json["nodes"][index];
        if (node.contains("skin")) skinned.insert(index_member(node, "mesh"));
        const bool top = tree.parent[index] < 0;
        if (top && node.contains("skin") && !node.contains("children")) continue;
        NodePose pose = stored_pose(node);
        const NodeMatrix frame = (top ? whole : size) * matrix_of(NodePose{pose.translation, pose.rotation});
        pose.translation = frame.columns[3];
        if (top) pose.rotation = pose_of(frame).rotation;
        set_pose(node, pose);
        visit(node, "extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION",
              [&](Json& accessor) { accessor = transformed_vectors(document, accessor.get<int>(), size, false); });
    }
    for (int mesh = 0; mesh < std::ssize(list(json, "meshes")); ++mesh) {
        for (int index = 0; index < std::ssize(list(json["meshes"][mesh], "primitives")); ++index) {
            Json& primitive = json["meshes"][mesh]["primitives"][index];
            if (vertex_count(document, primitive) == 0) continue;
            const bool in_world = skinned.contains(mesh) && has_skin_data(primitive);
            bake_primitive(document, primitive,
                           VertexMaps(document, {}, {.mesh = mesh, .matrix = in_world ? whole : size}, index));
        }
    }
    for (std::size_t skin = 0; skin < list(json, "skins").size(); ++skin) {
        map_inverse_binds(document, static_cast<int>(skin), size, inverse(whole));
    }
    visit(json, "animations/*",
          [&](Json& animation) { transform_keys(document, animation, tree, whole, size, rotation); });
    transform_vrm(json, scale, rotation);
    for (const std::string_view path : other_lengths) {
        visit(json, path, [&](Json& length) {
            if (length.is_number()) length = length.get<double>() * similarity.scale;
        });
    }
    remove_unused_data(document);
    return document;
}

}  // namespace

Asset transformed(Context& context, const Asset& asset, const Similarity& similarity) {
    Asset moved{std::make_shared<const Document>(transformed_document(*asset.document, similarity))};
    Rig notes = stored_notes(context, asset);
    if (!notes.oriented) return moved;
    notes.up = rotate(similarity.rotation, notes.up);
    notes.forward = rotate(similarity.rotation, notes.forward);
    return with_notes(context, moved, notes);
}

Skeleton transformed(Skeleton skeleton, const Similarity& similarity) {
    const auto map = [&](Vec3 point) {
        return rotate(similarity.rotation, point * similarity.scale) + similarity.translation;
    };
    for (Joint& joint : skeleton.joints) {
        joint.position = map(joint.position);
        joint.orientation = similarity.rotation * joint.orientation;
        if (joint.tip) joint.tip = map(*joint.tip);
    }
    return skeleton;
}

}  // namespace sinew
