#include <algorithm>
#include <cmath>

#include "io/export/euler_keys.hpp"
#include "io/export/fbx_parts.hpp"
#include "io/export/writers.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {
namespace {

FbxRecord& add_fbx_settings(FbxFile& file) {
    file.settings.add("Version", {1000});
    FbxRecord& settings = file.settings.add("Properties70");
    // glTF's axes: +Y is up, and the front faces +Z.
    for (const auto& [name, axis] :
         {std::pair{"UpAxis", 1}, {"FrontAxis", 2}, {"CoordAxis", 0}, {"OriginalUpAxis", 1}}) {
        settings.property(name, "int", "Integer", "", {axis});
        settings.property(std::string(name) + "Sign", "int", "Integer", "", {1});
    }
    settings.property("UnitScaleFactor", "double", "Number", "", {1.0});
    settings.property("OriginalUnitScaleFactor", "double", "Number", "", {1.0});
    return settings;
}

FbxFile::Id add_fbx_node(FbxScene& fbx, const ExportNode& node) {
    constexpr int scale_with_parent = 1;  // "RSrs": plain products of matrices, as in glTF.
    const char* kind = node.bone ? "LimbNode" : (node.mesh >= 0 ? "Mesh" : "Null");
    const auto [id, model] = fbx.file.object("Model", node.name, "Model", kind);
    model.add("Version", {232});
    FbxRecord& properties = model.add("Properties70");
    const auto triple = [&](const char* name, const std::array<double, 3>& value) {
        properties.property(name, name, "", "A", {value[0], value[1], value[2]});
    };
    // The rest orientation goes before the animated one, which then starts from zero, far from gimbal lock.
    const EulerAngles orientation = euler_angles(node.rest.rotation, {});
    properties.property("RotationActive", "bool", "", "", {1});
    properties.property("PreRotation", "Vector3D", "Vector", "", {orientation[0], orientation[1], orientation[2]});
    properties.property("InheritType", "enum", "", "", {scale_with_parent});
    properties.property("DefaultAttributeIndex", "int", "Integer", "", {0});
    triple("Lcl Translation", node.rest.translation);
    triple("Lcl Rotation", {});
    triple("Lcl Scaling", node.rest.scale);
    if (node.hidden) properties.property("Visibility", "Visibility", "", "A", {0.0});
    for (const auto& [key, value] : node.properties) {
        // Readers find a property by its name alone, and FBX's own all begin with a capital.
        properties.property(key[0] >= 'A' && key[0] <= 'Z' ? '_' + key : key, "KString", "", "U", {value});
    }
    model.add("Shading", {true});
    model.add("Culling", {"CullingOff"});
    fbx.file.connect(id, node.parent < 0 ? FbxFile::root : fbx.nodes[node.parent]);
    if (node.mesh < 0) {
        const FbxFile::Object attribute = fbx.file.object("NodeAttribute", node.name, "NodeAttribute", kind);
        attribute.record.add("TypeFlags", {node.bone ? "Skeleton" : "Null"});
        fbx.file.connect(attribute.id, id);
    }
    return id;
}

/// Unreal takes whatever is above the top bone for the root bone, unless Blender wrote the file. So a still "Armature"
/// hands its children to the scene, and is marked to be left out. One that holds several trees of bones is their root.
std::vector<bool> dissolve_armatures(ExportScene& scene) {
    std::vector<bool> dissolved(scene.nodes.size());
    for (int k = 0; k < std::ssize(scene.nodes); ++k) {
        const ExportNode& top = scene.nodes[k];
        if (top.parent >= 0 || top.bone || top.animated || top.mesh >= 0 || !top.name.starts_with("Armature") ||
            !top.properties.empty() || top.rest.scale != NodePose{}.scale)
            continue;
        const auto is_top_bone = [&](const ExportNode& node) { return node.parent == k && node.bone; };
        if (std::ranges::count_if(scene.nodes, is_top_bone) != 1) continue;
        dissolved[k] = true;
        const auto lift = [above = matrix_of(top.rest)](NodePose& pose) {
            if (above == NodeMatrix{}) return;
            const NodePose placed = pose_of(above * matrix_of(NodePose{pose.translation, pose.rotation}));
            pose = {placed.translation, placed.rotation, pose.scale};
        };
        for (std::size_t child = k + 1; child < scene.nodes.size(); ++child) {
            if (scene.nodes[child].parent != k) continue;
            scene.nodes[child].parent = -1;
            lift(scene.nodes[child].rest);
            for (SampledClip& clip : scene.clips) std::ranges::for_each(clip.poses[child], lift);
        }
    }
    return dissolved;
}

/// Blender connects a bone that lies exactly on its parent's Y axis, and then ignores its translation keys. So a bone
/// with translation keys is bound slightly off that axis.
void offset_translating_bones(ExportScene& scene) {
    constexpr float epsilon = 4e-6F;  // Of its distance from the origin. Blender's tolerance is 1e-6.
    for (std::size_t k = 0; k < scene.nodes.size(); ++k) {
        ExportNode& node = scene.nodes[k];
        if (!node.bone || node.parent < 0 || !scene.nodes[node.parent].bone) continue;
        const NodeMatrix& above = scene.nodes[node.parent].bind;
        const Vec3 head = node.bind.point({}), offset = inverse(above).point(head);
        const float step = epsilon * std::max(length(head), length(offset));
        const auto is_translated = [&](const NodePose& pose) {
            return distance(matrix_of(pose).point({}), offset) > 4 * step;
        };
        const auto translates = [&](const SampledClip& clip) {
            return std::ranges::any_of(clip.poses[k], is_translated);
        };
        if (std::hypot(offset.x, offset.z) > step ||
            (!is_translated(node.rest) && std::ranges::none_of(scene.clips, translates)))
            continue;
        for (int axis = 0; axis < 3; ++axis)
            node.bind.columns[3][axis] += std::copysign(step, offset.x) * above.columns[0][axis];
    }
}

/// It lists every skinned mesh, every bone, and all that is above a bone.
void add_bind_pose(FbxScene& fbx) {
    const std::vector<ExportNode>& nodes = fbx.scene.nodes;
    std::vector<bool> listed(nodes.size());
    for (const ExportMesh& mesh : fbx.scene.meshes) listed[mesh.node] = mesh.slots > 0;
    for (std::size_t k = nodes.size(); k-- > 0;) {
        if (nodes[k].bone && fbx.nodes[k] != FbxFile::root) listed[k] = true;
        if (listed[k] && nodes[k].parent >= 0) listed[nodes[k].parent] = true;
    }
    const auto count = static_cast<std::int32_t>(std::ranges::count(listed, true));
    if (count == 0) return;
    FbxRecord& pose = fbx.file.object("Pose", "BindPose", "Pose", "BindPose").record;
    pose.add("Type", {"BindPose"});
    pose.add("Version", {100});
    pose.add("NbPoseNodes", {count});
    for (std::size_t k = 0; k < nodes.size(); ++k) {
        if (!listed[k]) continue;
        FbxRecord& entry = pose.add("PoseNode");
        entry.add("Node", {fbx.nodes[k]});
        entry.add("Matrix", {nodes[k].bind});
    }
}

}  // namespace

Bytes encode_fbx(Context& context, const Asset& asset, bool end_markers, std::vector<std::string>& dropped) {
    constexpr double centimetres = 100;
    ExportScene scene = export_scene(context, asset, centimetres, dropped);
    split_packed_maps(scene, dropped);
    offset_translating_bones(scene);
    const std::vector<bool> dissolved = dissolve_armatures(scene);
    FbxScene fbx{scene};
    fbx.file.copyright = scene.copyright;
    FbxRecord& settings = add_fbx_settings(fbx.file);
    for (const ExportNode& node : scene.nodes) {
        const bool left_out = dissolved[fbx.nodes.size()] || (node.end_marker && !end_markers);
        fbx.nodes.push_back(left_out ? FbxFile::root : add_fbx_node(fbx, node));
    }
    add_fbx_materials(fbx, dropped);
    for (const ExportMesh& mesh : scene.meshes) add_fbx_mesh(fbx, mesh);
    add_bind_pose(fbx);
    add_fbx_clips(fbx, settings);
    return std::move(fbx.file).encode();
}

}  // namespace sinew
