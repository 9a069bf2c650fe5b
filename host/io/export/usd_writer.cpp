// One layer: /Model holds the materials, one skeleton with its animation, the meshes on it, and the rigid hierarchy.
#include <cmath>

#include "io/export/losses.hpp"
#include "io/export/unique_names.hpp"
#include "io/export/usd_parts.hpp"
#include "io/export/writers.hpp"
#include "io/refusal.hpp"
#include "io/zip_archive.hpp"

namespace sinew {
namespace {

/// The nodes that the skeleton must hold. No prim can hang on a joint, so whatever does is either a joint itself or
/// a mesh that is skinned to one. Above the joints, it holds the nodes that make a difference.
std::vector<bool> skeleton_members(const std::vector<ExportNode>& nodes) {
    std::vector<bool> members(nodes.size()), above_joint(nodes.size()), is_parent(nodes.size());
    for (std::size_t k = nodes.size(); k-- > 0;) {
        if (nodes[k].parent < 0) continue;
        is_parent[nodes[k].parent] = true;
        if (nodes[k].joint || above_joint[k]) above_joint[nodes[k].parent] = true;
    }
    for (std::size_t k = 0; k < nodes.size(); ++k) {
        const ExportNode& node = nodes[k];
        const bool under_member = node.parent >= 0 && members[node.parent];
        const bool matters = node.animated || matrix_of(node.rest) != NodeMatrix{};
        const bool mesh_only = node.end_marker || (node.mesh >= 0 && !is_parent[k] && !node.animated);
        members[k] = node.joint || (above_joint[k] && matters) || (under_member && !mesh_only);
    }
    return members;
}

/// The nearest number with the 11 significant bits of a half.
double as_half(double value) {
    int exponent = 0;
    const double fraction = std::frexp(value, &exponent);
    return std::ldexp(std::nearbyint(fraction * 2048) / 2048, exponent);
}

class UsdLayer {
public:
    explicit UsdLayer(const ExportScene& scene) : scene_(scene), timeline_(scene), joint_of_(scene.nodes.size(), -1) {
        const std::vector<bool> members = skeleton_members(scene.nodes);
        for (int k = 0; k < std::ssize(members); ++k) {
            if (!members[k]) continue;
            joint_of_[k] = static_cast<int>(joints_.size());
            joints_.push_back(k);
        }
        UniqueNames names;
        for (const ExportMesh& mesh : scene.meshes) {
            std::vector<std::string>& own = shape_names_.emplace_back();
            for (const ExportShape& shape : mesh.shapes)
                all_shapes_.push_back(own.emplace_back(names.claim(identifier_for(shape.name))));
        }
    }

    std::string write(const std::string& prefix) && {
        usd_.line("#usda 1.0");
        usd_.open("(");
        for (const char* setting : {"defaultPrim = \"Model\"", "metersPerUnit = 1", "upAxis = \"Y\""})
            usd_.line(setting);
        timeline_.write_metadata(usd_);
        usd_.close(")");
        const bool deforms = !joints_.empty() || !all_shapes_.empty();
        usd_.open(std::string("def ") + (deforms ? "SkelRoot" : "Xform") + R"( "Model" (kind = "component") {)");
        materials_ = write_usd_materials(usd_, scene_, prefix);
        if (deforms) write_skeleton();
        write_prims();
        usd_.close();
        return std::move(usd_.text);
    }

    void note_losses(std::vector<std::string>& dropped) const {
        for (int k = 0; k < std::ssize(scene_.nodes); ++k) {
            const ExportNode& node = scene_.nodes[k];
            const auto users = [](const auto& property) { return property.first != "sinew"; };
            if ((parent_joint(k) >= 0 || (node.mesh >= 0 && scene_.meshes[node.mesh].slots > 0)) &&
                std::ranges::any_of(node.properties, users))
                note_dropped(dropped, "the extras of joints and skinned nodes");
        }
        // USD's validators allow an 8-bit normal map only one scale.
        for (const ExportMaterial& material : scene_.materials) {
            if (material.normal_scale != 1) note_dropped(dropped, "the strength of normal maps");
        }
        for (const ExportMesh& mesh : scene_.meshes) {
            for (std::size_t at = 3; mesh.shows_colours && at < mesh.colours.size(); at += 4) {
                if (mesh.colours[at] < 1) note_dropped(dropped, "the alpha of vertex colours");
            }
        }
    }

private:
    [[nodiscard]] const NodePose& pose(int node, const SampledClip* clip, std::size_t key) const {
        return clip == nullptr || clip->poses[node].empty() ? scene_.nodes[node].rest : clip->poses[node][key];
    }

    /// The skeleton's pose, with scales that UsdSkel's 16 bits can hold. Each joint's translation and scale make up for
    /// what its parent's lost, so that the loss does not grow along a limb.
    [[nodiscard]] std::vector<NodePose> joint_poses(const SampledClip* clip, std::size_t key) const {
        std::vector<NodePose> poses(std::max<std::size_t>(joints_.size(), 1));
        std::vector<NodeMatrix> lost(joints_.size());  // From a joint's true frame to its frame as written.
        for (std::size_t k = 0; k < joints_.size(); ++k) {
            NodePose& own = poses[k] = pose(joints_[k], clip, key);
            const int above = scene_.nodes[joints_[k]].parent, parent = above < 0 ? -1 : joint_of_[above];
            const bool exact = parent < 0 || lost[parent] == NodeMatrix{};
            if (exact && own.scale == NodePose{}.scale) continue;
            const NodeMatrix local = matrix_of(own), wanted = exact ? local : lost[parent] * local;
            own.translation = wanted.columns[3];
            for (int axis = 0; axis < 3; ++axis) {
                const auto [x, y, z] = wanted.columns[axis];
                own.scale[axis] = as_half(std::copysign(std::hypot(x, y, z), own.scale[axis]));
            }
            if (is_invertible(matrix_of(own))) lost[k] = inverse(matrix_of(own)) * wanted;
        }
        return poses;
    }

    /// The joint that a mesh's node is, or hangs on; or -1.
    [[nodiscard]] int parent_joint(int node) const {
        const int parent = scene_.nodes[node].parent;
        return joint_of_[node] >= 0 || parent < 0 ? joint_of_[node] : joint_of_[parent];
    }

    void write_skeleton() {
        std::vector<std::string> paths, names;
        std::vector<NodeMatrix> binds, rests;
        UniqueNames unique;
        for (const int index : joints_) {
            const ExportNode& node = scene_.nodes[index];
            const int parent = node.parent < 0 ? -1 : joint_of_[node.parent];
            paths.push_back((parent < 0 ? "" : paths[parent] + '/') + unique.claim(identifier_for(node.name)));
            names.push_back(node.name);
            binds.push_back(node.bind);
            rests.push_back(matrix_of(node.rest));
        }
        if (joints_.empty()) {  // Blend shapes need a skeleton to play on.
            paths = names = {"root"};
            binds = rests = {NodeMatrix{}};
        }
        usd_.define("Skeleton", "Skeleton", R"("SkelBindingAPI")");
        usd_.line("uniform token[] joints = " + usd_list(paths));
        usd_.line("uniform token[] jointNames = " + usd_list(names));
        usd_.line("uniform matrix4d[] bindTransforms = " + usd_list(binds));
        usd_.line("uniform matrix4d[] restTransforms = " + usd_list(rests));
        if (!scene_.clips.empty() || !all_shapes_.empty()) write_animation(paths);
        usd_.close();
    }

    void write_animation(const std::vector<std::string>& paths) {
        usd_.line("rel skel:animationSource = </Model/Skeleton/Animation>");
        usd_.define("SkelAnimation", "Animation");
        const auto each_joint = [&](const char* attribute, std::string (*format_pose)(const NodePose&)) {
            timeline_.write(usd_, attribute, [&](const SampledClip* clip, std::size_t key) {
                const std::vector<NodePose> poses = joint_poses(clip, key);
                return usd_list(poses.size(), [&](std::size_t k) { return format_pose(poses[k]); });
            });
        };
        usd_.line("uniform token[] joints = " + usd_list(paths));
        each_joint("float3[] translations", [](const NodePose& own) { return usd_triple(own.translation); });
        each_joint("quatf[] rotations", [](const NodePose& own) { return usd_quaternion(own.rotation); });
        each_joint("half3[] scales", [](const NodePose& own) { return usd_triple(own.scale); });
        if (!all_shapes_.empty()) {
            usd_.line("uniform token[] blendShapes = " + usd_list(all_shapes_));
            timeline_.write(usd_, "float[] blendShapeWeights", [&](const SampledClip* clip, std::size_t key) {
                std::vector<float> weights;
                for (std::size_t mesh = 0; mesh < scene_.meshes.size(); ++mesh) {
                    const std::vector<ExportShape>& shapes = scene_.meshes[mesh].shapes;
                    const bool rests = clip == nullptr || clip->shapes[mesh].empty();
                    for (std::size_t k = 0; k < shapes.size(); ++k) {
                        weights.push_back(rests ? shapes[k].weight : clip->shapes[mesh][key * shapes.size() + k]);
                    }
                }
                return usd_list(weights);
            });
        }
        usd_.close();
    }

    void write_prims() {
        const std::vector<ExportNode>& nodes = scene_.nodes;
        UniqueNames names;
        for (const char* taken : {"Materials", "Skeleton"}) names.claim(taken);
        children_.resize(nodes.size() + 1);
        for (int k = 0; k < std::ssize(nodes); ++k) {
            const int mesh = nodes[k].mesh;
            if (mesh >= 0 && (scene_.meshes[mesh].slots > 0 || parent_joint(k) >= 0)) {
                write_mesh(mesh, names.claim(identifier_for(nodes[k].name)));
            } else if (parent_joint(k) < 0) {
                children_[nodes[k].parent + 1].push_back(k);
            }
        }
        write_children(-1, names);
    }

    void write_children(int parent, UniqueNames& names) {
        for (const int index : children_[parent + 1]) {
            const ExportNode& node = scene_.nodes[index];
            usd_.define("Xform", names.claim(identifier_for(node.name)));
            const auto step = [&](const char* attribute, std::string (*format_pose)(const NodePose&)) {
                timeline_.write(usd_, attribute, [&](const SampledClip* clip, std::size_t key) {
                    return format_pose(pose(index, clip, key));
                });
            };
            step("float3 xformOp:translate", [](const NodePose& own) { return usd_triple(own.translation); });
            step("quatf xformOp:orient", [](const NodePose& own) { return usd_quaternion(own.rotation); });
            step("float3 xformOp:scale", [](const NodePose& own) { return usd_triple(own.scale); });
            usd_.line(R"(uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient", "xformOp:scale"])");
            UniqueNames keys, inner;
            for (const auto& [key, value] : node.properties) {
                usd_.line("custom string userProperties:" + keys.claim(identifier_for(key)) + " = " + usd_value(value));
            }
            if (node.mesh >= 0) write_mesh(node.mesh, inner.claim(identifier_for(scene_.meshes[node.mesh].name)));
            write_children(index, inner);
            usd_.close();
        }
    }

    void write_mesh(int index, const std::string& name) {
        const ExportMesh& mesh = scene_.meshes[index];
        const bool bound = mesh.slots > 0 || parent_joint(mesh.node) >= 0 || !mesh.shapes.empty();
        usd_.define("Mesh", name, bound ? R"("MaterialBindingAPI", "SkelBindingAPI")" : R"("MaterialBindingAPI")");
        if (scene_.nodes[mesh.node].hidden) usd_.line(R"(token visibility = "invisible")");
        write_usd_geometry(usd_, scene_, mesh, materials_);
        if (bound) write_binding(mesh, shape_names_[index]);
        usd_.close();
    }

    void write_binding(const ExportMesh& mesh, const std::vector<std::string>& shapes) {
        usd_.line("rel skel:skeleton = </Model/Skeleton>");
        const bool skinned = mesh.slots > 0;
        if (skinned || parent_joint(mesh.node) >= 0) {
            std::vector<int> joints(1, parent_joint(mesh.node));
            if (skinned) joints.clear();
            for (const int node : mesh.joints) joints.push_back(joint_of_[node]);
            const std::string layout = " (elementSize = " + std::to_string(skinned ? mesh.slots : 1) +
                                       "; interpolation = \"" + (skinned ? "vertex" : "constant") + "\")";
            usd_.line("int[] primvars:skel:jointIndices = " + usd_list(joints) + layout);
            usd_.line("float[] primvars:skel:jointWeights = " + (skinned ? usd_list(mesh.weights) : "[1]") + layout);
            usd_.line("matrix4d primvars:skel:geomBindTransform = " + usd_value(scene_.nodes[mesh.node].bind));
        }
        if (shapes.empty()) return;
        usd_.line("uniform token[] skel:blendShapes = " + usd_list(shapes));
        usd_.line("rel skel:blendShapeTargets = " +
                  usd_list(shapes.size(), [&](std::size_t k) { return '<' + shapes[k] + '>'; }));
        for (std::size_t k = 0; k < shapes.size(); ++k) {
            usd_.define("BlendShape", shapes[k]);
            usd_.line("uniform int[] pointIndices = " + usd_list(mesh.shapes[k].points));
            usd_.line("uniform vector3f[] offsets = " + usd_list(mesh.shapes[k].offsets));
            usd_.close();
        }
    }

    const ExportScene& scene_;
    UsdTimeline timeline_;
    UsdText usd_;
    std::vector<int> joints_, joint_of_;      ///< The node of each of the skeleton's joints, and the reverse.
    std::vector<std::vector<int>> children_;  ///< The rigid hierarchy: first of the root, then of each node.
    std::vector<std::string> materials_, all_shapes_;
    std::vector<std::vector<std::string>> shape_names_;
};

}  // namespace

std::vector<NamedBytes> encode_usd(Context& context, const Asset& asset, const std::string& prefix, bool back_faces,
                                   std::vector<std::string>& dropped) {
    ExportScene scene = export_scene(context, asset, 1, dropped);
    if (back_faces) add_back_faces(scene);
    UsdLayer layer(scene);
    layer.note_losses(dropped);
    std::vector<NamedBytes> files{{"", bytes_of(std::move(layer).write(prefix))}};
    for (const ExportImage& image : scene.images) files.push_back({prefix + image.name, image.content});
    return files;
}

std::vector<Bytes> encode_usdz(Context& context, const Asset& asset, bool back_faces,
                               std::vector<std::string>& dropped) {
    std::vector<NamedBytes> files = encode_usd(context, asset, "textures/", back_faces, dropped);
    files[0].name = "model.usda";
    const Bytes archive = encode_zip(files, ZipLayout::aligned);
    check_limit(archive.data.size(), UINT32_MAX, "bytes to write in one USDZ");  // OpenUSD reads no ZIP64.
    return {archive};
}

}  // namespace sinew
