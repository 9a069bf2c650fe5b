#include "io/import/helper/fbx/scene.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "io/io_limits.hpp"
#include "io/refusal.hpp"

namespace sinew::fbx {
namespace {

using NodeIndices = std::map<const Object*, int>;

Node read_node(const Object& model, int parent, bool parent_hidden) {
    const bool visibility_keyed = std::ranges::any_of(model.inputs, [](const Connection& input) {
        return input.property == "Visibility" && !input.source->inputs.empty();
    });
    Node node{.object = &model,
              .parent = parent,
              .inheritance = static_cast<ScaleInheritance>(std::clamp(model.number("InheritType", 1), 0.0, 2.0)),
              .hidden = (!visibility_keyed && model.number("Visibility", 1) == 0) ||
                        (parent_hidden && model.number("Visibility Inheritance", 1) != 0),
              .translation = model.vector("Lcl Translation"),
              .angles = model.vector("Lcl Rotation"),
              .scale = model.vector("Lcl Scaling", 1),
              .rotation_offset = model.vector("RotationOffset"),
              .rotation_pivot = model.vector("RotationPivot"),
              .scaling_offset = model.vector("ScalingOffset"),
              .scaling_pivot = model.vector("ScalingPivot")};
    if (model.number("RotationActive", 1) != 0 && model.number("RotationSpaceForLimitOnly") == 0) {
        node.rotation_order = static_cast<int>(std::clamp(model.number("RotationOrder"), 0.0, 6.0));
        node.pre_rotation = euler_rotation(model.vector("PreRotation"));
        node.post_rotation = euler_rotation(model.vector("PostRotation"));
    }
    return node;
}

std::vector<Cluster> read_clusters(const Object& geometry, const NodeIndices& indices) {
    std::vector<Cluster> clusters;
    for (const Object* skin : geometry.sources("Skin")) {
        for (const Object* cluster : skin->sources("Cluster")) {
            const std::vector<const Object*> bones = cluster->sources("Model");
            const std::optional<NodeMatrix> inverse_bind = stored_matrix(cluster->record->child("Transform"));
            if (bones.empty() || !indices.contains(bones[0]) || !inverse_bind) continue;
            clusters.push_back(
                {cluster, indices.at(bones[0]), !cluster->record->child("Weights").array().empty(), *inverse_bind});
        }
    }
    std::ranges::stable_sort(clusters, {}, &Cluster::joint);
    return clusters;
}

std::vector<BlendChannel> read_channels(const Object& geometry) {
    std::vector<BlendChannel> channels;
    for (const Object* deformer : geometry.sources("BlendShape")) {
        for (const Object* object : deformer->sources("BlendShapeChannel")) {
            const Record& record = *object->record;
            BlendChannel channel{object, object->number("DeformPercent", record.child("DeformPercent").number()),
                                 object->sources("Shape"), record.child("FullWeights").array()};
            std::vector<double>& full = channel.full_percents;
            if (full.size() != channel.shapes.size() || full == std::vector{0.0} || !std::ranges::is_sorted(full)) {
                full.resize(channel.shapes.size());
                for (std::size_t k = 0; k < full.size(); ++k) full[k] = 100.0 * (k + 1) / full.size();
            }
            if (!full.empty()) channels.push_back(std::move(channel));
        }
    }
    return channels;
}

}  // namespace

Quaternion euler_rotation(const Vector& angles, int order) {
    constexpr std::array<std::string_view, 7> orders{"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX", "XYZ"};
    Quaternion rotation;
    for (const char letter : orders[order]) {
        Vector axis;
        axis[letter - 'X'] = 1;
        rotation = Quaternion(axis, angles[letter - 'X'] * std::numbers::pi / 180) * rotation;
    }
    return rotation;
}

// The FBX SDK's product: T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹.
NodePose Node::pose(const Vector& offset, const Quaternion& rotation, const Vector& scaling) const {
    Quaternion whole = pre_rotation * rotation * Quaternion(post_rotation).Conjugate();
    const Vector inner = scaling_offset + scaling_pivot - Vector(scaling).SymMul(scaling_pivot) - rotation_pivot;
    const Vector origin = offset + rotation_offset + rotation_pivot + whole.Normalize().Rotate(inner);
    return {{origin.x, origin.y, origin.z}, {whole.x, whole.y, whole.z, whole.w}, {scaling.x, scaling.y, scaling.z}};
}

void BlendChannel::add_weights(double at_percent, std::vector<double>& weights) const {
    // The mesh itself is a stop at 0. Beyond the first or last stop, the nearest stretch goes on.
    std::vector<double> stops = full_percents;
    const auto base = std::ranges::lower_bound(stops, 0.0) - stops.begin();
    stops.insert(stops.begin() + base, 0);
    const auto high = std::lower_bound(stops.begin() + 1, stops.end() - 1, at_percent) - stops.begin();
    const double span = stops[high] - stops[high - 1];
    std::vector<double> blend(stops.size());
    blend[high] = span > 0 ? (at_percent - stops[high - 1]) / span : 1;
    blend[high - 1] = 1 - blend[high];
    blend.erase(blend.begin() + base);
    weights.insert(weights.end(), blend.begin(), blend.end());
}

std::optional<NodeMatrix> stored_matrix(const Record& record) {
    const std::vector<double> numbers = record.array();
    if (numbers.size() != 16 || !std::ranges::all_of(numbers, [](double x) { return std::isfinite(x); })) return {};
    return matrix_of(numbers.data());
}

NodeTree node_tree(const File& file) {
    NodeTree tree{{{.object = file.all.data()}}};
    NodeIndices indices;
    std::vector<std::size_t> depths{0};
    for (int parent = 0; parent < std::ssize(tree.nodes); ++parent) {
        for (const Object* model : tree.nodes[parent].object->sources("Model")) {
            if (!indices.emplace(model, tree.nodes.size()).second) continue;
            tree.nodes.push_back(read_node(*model, parent, tree.nodes[parent].hidden));
            depths.push_back(depths[parent] + 1);
            check_limit(tree.nodes.size(), limit::nodes, "nodes");
            check_limit(depths.back(), limit::node_depth, "levels of nodes");
        }
    }
    std::map<std::pair<std::vector<const Object*>, decltype(NodeMatrix::columns)>, int> shared;
    for (Node& node : tree.nodes) {
        const Object& model = *node.object;
        std::vector<const Object*> parts = model.sources("Geometry");
        std::erase_if(parts, [](const Object* geometry) { return geometry->subclass != "Mesh"; });
        if (parts.empty()) continue;
        NodeMesh mesh{parts[0], model.sources("Material"),
                      matrix_of(Node().pose(model.vector("GeometricTranslation"),
                                            euler_rotation(model.vector("GeometricRotation")),
                                            model.vector("GeometricScaling", 1)))};
        parts.insert(parts.end(), mesh.materials.begin(), mesh.materials.end());
        node.mesh = shared.try_emplace({parts, mesh.offset.columns}, tree.meshes.size()).first->second;
        if (node.mesh < std::ssize(tree.meshes)) continue;
        mesh.clusters = read_clusters(*mesh.geometry, indices);
        mesh.channels = read_channels(*mesh.geometry);
        tree.meshes.push_back(std::move(mesh));
    }
    return tree;
}

}  // namespace sinew::fbx
