#include "commands/profiles/placing.hpp"

#include <fmt/core.h>

#include <set>

#include "core/box.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/baking.hpp"
#include "io/gltf/clip_channels.hpp"
#include "io/gltf/pruning.hpp"
#include "io/gltf/rig_notes.hpp"
#include "io/gltf/skin_data.hpp"
#include "io/vrm/rebinding.hpp"
#include "rig/role.hpp"
#include "rig/t_pose.hpp"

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
int moved_vectors(Document& document, int accessor, const NodeMatrix& map, bool cubic) {
    std::vector<float> values = read_floats(document, accessor);
    for (std::size_t at = 0; at + 3 <= values.size(); at += 3) {
        const Vec3 old{values[at], values[at + 1], values[at + 2]};
        const Vec3 moved = cubic && at % 9 != 3 ? map.vector(old) : map.point(old);
        std::ranges::copy(std::array{moved.x, moved.y, moved.z}, &values[at]);
    }
    return add_accessor(document, bytes_of(std::move(values)), Component::f32, 3, ViewTarget::none);
}

int turned_rotations(Document& document, int accessor, Quat turn) {
    std::vector<float> values = read_floats(document, accessor);
    for (std::size_t at = 0; at + 4 <= values.size(); at += 4) {
        const Quat turned = turn * Quat{values[at], values[at + 1], values[at + 2], values[at + 3]};
        std::ranges::copy(std::array{turned.x, turned.y, turned.z, turned.w}, &values[at]);
    }
    return add_accessor(document, bytes_of(std::move(values)), Component::f32, 4, ViewTarget::none);
}

/// A sampler may serve several channels, so each gets its own.
void move_keys(Document& document, Json& animation, const Hierarchy& tree, const NodeMatrix& whole,
               const NodeMatrix& size, Quat turn) {
    Json samplers = Json::array();
    for (Json& channel : animation["channels"]) {
        Json sampler = list(animation, "samplers").at(index_member(channel, "sampler"));
        const Json& target = member(channel, "target");
        const std::string path = text_member(target, "path") +
                                 text_member(member(member(target, "extensions"), "KHR_animation_pointer"), "pointer");
        const int node = channel_node(channel), output = index_member(sampler, "output");
        if (node >= 0 && node < std::ssize(tree.parent) && moves_node(channel)) {
            const bool top = tree.parent[node] < 0, cubic = text_member(sampler, "interpolation") == "CUBICSPLINE";
            if (path.ends_with("translation"))
                sampler["output"] = moved_vectors(document, output, top ? whole : size, cubic);
            if (path.ends_with("rotation") && top) sampler["output"] = turned_rotations(document, output, turn);
        }
        channel["sampler"] = samplers.size();
        samplers.push_back(std::move(sampler));
    }
    animation["samplers"] = std::move(samplers);
}

/// Each node's world matrix becomes whole × world ÷ size. A skinned mesh takes `whole`, and any other `size`.
Document placed_document(const Document& source, const Placing& placing) {
    const auto [scale, turn, shift] = placing;
    const NodeMatrix size = matrix_of(NodePose{.scale = {scale, scale, scale}});
    const NodeMatrix whole = matrix_of(NodePose{{shift.x, shift.y, shift.z}, {turn.x, turn.y, turn.z, turn.w}}) * size;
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
              [&](Json& accessor) { accessor = moved_vectors(document, accessor.get<int>(), size, false); });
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
    visit(json, "animations/*", [&](Json& animation) { move_keys(document, animation, tree, whole, size, turn); });
    transform_vrm(json, scale, turn);
    for (const std::string_view path : other_lengths) {
        visit(json, path, [&](Json& length) {
            if (length.is_number()) length = length.get<double>() * placing.scale;
        });
    }
    remove_unused_data(document);
    return document;
}

}  // namespace

Asset placed(Context& context, const Asset& asset, const Placing& placing, Report& report) {
    const auto move = [&](Vec3 point) { return rotate(placing.turn, point * placing.scale) + placing.shift; };
    for (Joint& joint : report.skeleton.joints) {
        joint.position = move(joint.position);
        joint.orientation = placing.turn * joint.orientation;
        if (joint.tip) joint.tip = move(*joint.tip);
    }
    Asset moved{std::make_shared<const Document>(placed_document(*asset.document, placing))};
    RigNotes notes = stored_notes(context, asset);
    if (!notes.up || !notes.forward) return moved;
    notes.up = rotate(placing.turn, *notes.up);
    notes.forward = rotate(placing.turn, *notes.forward);
    return with_notes(context, moved, notes);
}

Asset sized_and_grounded(Context& context, const Asset& asset, const DeliveryOptions& options, Report& report) {
    if (options.height == 0 && !options.ground) return asset;
    const RigNotes notes = stored_notes(context, asset);
    const Stance stance = squared_stance(notes.up.value_or(Vec3{0, 1, 0}), notes.forward.value_or(Vec3{0, 0, 1}));
    const Quat upright = rotation_between(stance.up, {0, 1, 0});
    const Mesh mesh = flatten(context, asset);
    Box box;
    for (const auto [a, b, c] : mesh.triangles) {
        for (const std::uint32_t corner : {a, b, c}) box.add(rotate(upright, mesh.points[corner]));
    }
    Placing placing;
    if (options.height > 0) {
        const float height = box.high.y - box.low.y;
        if (!(height > 1e-5F * box.longest_side()))
            context.refuse("it is flat, so it has no height to set", "Leave out --height.");
        placing.scale = static_cast<float>(options.height / height);
        report.changes.push_back(fmt::format("Its height went from {:.4g} m to {:.4g} m.", height, options.height));
    }
    if (options.ground) {
        Vec3 middle = (box.low + box.high) / 2;
        // A sword or a tail should not push a biped off its own feet.
        const int hips = notes.plan == Plan::biped ? find_joint(report.skeleton, BodyPart::hips) : -1;
        if (hips >= 0) middle = rotate(upright, report.skeleton.joints[hips].position);
        placing.turn = upright;
        placing.shift = Vec3{middle.x, box.low.y, middle.z} * -placing.scale;
        report.changes.emplace_back(stance.up == Vec3{0, 1, 0}
                                        ? "It was stood on the origin."
                                        : "It was turned to have +Y up, and stood on the origin.");
    }
    return placed(context, asset, placing, report);
}

}  // namespace sinew
