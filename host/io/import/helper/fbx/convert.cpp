#include "io/import/helper/fbx/convert.hpp"

#include <algorithm>
#include <cmath>

#include "io/gltf/clips/clip_storage.hpp"
#include "io/gltf/hierarchy.hpp"
#include "io/import/helper/fbx/sampling.hpp"
#include "io/import/helper/fbx/takes.hpp"

namespace sinew::fbx {
namespace {

/// From the axes and unit that the file declares, to glTF's: metres, +Y up and +Z forward.
NodeMatrix convention(const Object& settings) {
    const double metres = settings.number("UnitScaleFactor", 1) / 100;
    NodeMatrix matrix;
    matrix.columns = {};
    for (int row = 0; const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const auto axis = static_cast<int>(std::clamp(settings.number(name, row), 0.0, 2.0));
        matrix.columns[axis][row++] = settings.number(name + "Sign", 1) < 0 ? -metres : metres;
    }
    return is_invertible(matrix) ? matrix : matrix_of(NodePose{.scale = {0.01, 0.01, 0.01}});
}

double frame_rate(const Object& settings) {
    constexpr double ntsc = 1000.0 / 1001, usual = 30;
    // By FbxTime::EMode.
    const std::array<double, 19> rates{usual, 120, 100,       60,        50,
                                       48,    30,  30,        30 * ntsc, 30 * ntsc,
                                       25,    24,  1000,      24 * ntsc, settings.number("CustomFrameRate"),
                                       96,    72,  60 * ntsc, 120 * ntsc};
    const double rate = rates[static_cast<std::size_t>(std::clamp(settings.number("TimeMode"), 0.0, 18.0))];
    return rate >= 1 ? rate : usual;
}

template <std::size_t Size>
std::vector<double> as_numbers(const std::array<double, Size>& array) {
    return {array.begin(), array.end()};
}

/// The nodes' transforms at rest and in each take. A node has the same index in the document as in the tree.
class TransformConverter {
public:
    TransformConverter(const File& file, const NodeTree& tree) : file_(file), tree_(tree) {
        for (const Object& object : file.all) {
            if (object.kind != "AnimationStack") continue;
            Take take(file, tree, object);
            if (take.end >= take.start) takes_.push_back(std::move(take));
        }
        for (int node = 1; node < count(); ++node) rest_[node] = saved_.pose(node, 0);
        find_scale_helpers();
        return_to_bind_pose();
    }

    void add_nodes(Json& json, const std::string& root_name) const {
        for (int node = 0; node < count(); ++node) {
            append(json, "nodes", {{"name", node == 0 ? root_name : tree_.nodes[node].object->name()}});
        }
        set_pose(json["nodes"][0], pose_of(convention(file_.all[0])));
        for (int node = 1; node < count(); ++node) {
            int parent = tree_.nodes[node].parent;
            if (helpers_[node] > 0) {
                append(json["nodes"][parent], "children", helpers_[node]);
                parent = append(json, "nodes", {{"name", tree_.nodes[node].object->name() + "_scale_compensation"}});
                set_pose(json["nodes"][parent], {.scale = rest_[node].compensation});
            }
            append(json["nodes"][parent], "children", node);
            set_pose(json["nodes"][node], own_pose(node, rest_[node]));
        }
    }

    /// With the default weights of the morph targets. Needs the nodes and their meshes.
    void add_clips(Document& document) const {
        std::map<int, std::vector<double>> rest_weights;  // By node.
        for (int node = 1; node < count(); ++node) {
            const int mesh = index_member(document.json["nodes"][node], "mesh");
            if (mesh < 0) continue;
            const std::vector<double>& weights = rest_weights[node] =
                weights_at_rest(tree_.meshes[tree_.nodes[node].mesh]);
            if (weights != std::vector<double>(weights.size())) document.json["meshes"][mesh]["weights"] = weights;
        }
        for (const Take& take : takes_) {
            ClipSampler sampler{{take.name}, take.start, take.end, frame_rate(file_.all[0])};
            for (int node = 1; node < count(); ++node) add_motion(sampler, take, node);
            for (const auto& [node, weights] : rest_weights) add_morphing(sampler, take, node, weights);
            add_clip(document, sampler.clip);
        }
    }

private:
    [[nodiscard]] int count() const { return static_cast<int>(tree_.nodes.size()); }

    [[nodiscard]] NodePose own_pose(int node, const CompensatedPose& pose) const {
        return helpers_[node] > 0 ? pose.pose : pose.merged();
    }

    [[nodiscard]] NodeMatrix local_matrix(int node) const {
        return matrix_of(NodePose{.scale = rest_[node].compensation}) * matrix_of(rest_[node].pose);
    }

    /// Undoing a parent's uneven scale takes a shear, which a glTF node cannot hold. So a helper node does it.
    void find_scale_helpers() {
        constexpr double even = 1.0001, same_size = 1.1;  // Ratios.
        std::vector<bool> uneven(count());
        for (int node = 1, next_helper = count(); node < count(); ++node) {
            const Node& own = tree_.nodes[node];
            double least = HUGE_VAL, most = 0;
            const auto look = [&](const Vector& scale) {
                const auto [low, high] = std::minmax({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)});
                uneven[node] = uneven[node] || high > low * even;
                least = std::min(least, low + high);
                most = std::max(most, low + high);
            };
            look(saved_.passed_scale(node, 0));
            const std::array<double, 4>& rotation = rest_[node].pose.rotation;
            bool rotated = rotation[0] != 0 || rotation[1] != 0 || rotation[2] != 0;
            for (const Take& take : takes_) {
                std::vector<double> times{take.start, take.end};
                take.add_scale_breaks(node, times);
                for (const double time : times) look(take.passed_scale(node, time));
                rotated = rotated || take.animates(own.object, lcl_rotation);
            }
            resized_[node] = resized_[own.parent] || most > least * same_size;
            const bool shears = uneven[own.parent] && rotated && own.inheritance != ScaleInheritance::plain;
            if (shears) helpers_[node] = next_helper++;
        }
    }

    void return_to_bind_pose() {
        std::vector<NodeMatrix> world(count());
        for (int node = 1; node < count(); ++node) world[node] = world[tree_.nodes[node].parent] * local_matrix(node);
        const std::vector<std::optional<NodeMatrix>> bound = bind_pose(file_, tree_, world, resized_);
        for (int node = 1; node < count(); ++node) {
            const int parent = tree_.nodes[node].parent;
            if (bound[node] && is_invertible(world[parent])) {
                NodePose helper;
                if (helpers_[node] > 0) helper.scale = own_pose(parent, rest_[parent]).scale;
                for (double& factor : helper.scale) factor = 1 / factor;
                rest_[node] = {pose_of(inverse(world[parent] * matrix_of(helper)) * *bound[node]), helper.scale};
                keep_mirror(rest_[node].pose, own_pose(node, saved_.pose(node, 0)));
            }
            world[node] = world[parent] * local_matrix(node);
        }
    }

    /// A matrix does not say which of its axes are mirrored. Those of the saved pose keep clips near the rest pose.
    static void keep_mirror(NodePose& pose, const NodePose& saved) {
        NodePose signs;
        for (int axis = 0; axis < 3; ++axis) signs.scale[axis] = std::copysign(1, saved.scale[axis]);
        pose = pose_of(matrix_of(pose) * matrix_of(signs));
        for (int axis = 0; axis < 3; ++axis) pose.scale[axis] *= signs.scale[axis];
    }

    /// A joint that the take leaves alone holds the pose that it was saved in.
    void add_motion(ClipSampler& sampler, const Take& take, int node) const {
        const Node& own = tree_.nodes[node];
        const NodePose rest = own_pose(node, rest_[node]);
        std::vector<SampledChannel> channels{
            {node, Animated::translation, as_numbers(rest.translation), take.animates(own.object, lcl_translation)},
            {node, Animated::rotation, as_numbers(rest.rotation), take.animates(own.object, lcl_rotation)},
            {node, Animated::scale, as_numbers(rest.scale), take.animates(own.object, lcl_scaling)}};
        if (helpers_[node] > 0)
            channels.push_back({helpers_[node], Animated::scale, as_numbers(rest_[node].compensation), false});
        std::vector<double> breaks;
        take.add_breaks(own.object, lcl_translation, breaks);
        take.add_breaks(own.object, lcl_rotation, breaks);
        take.add_scale_breaks(node, breaks);
        sampler.add(channels, std::move(breaks), [&](double time) {
            const CompensatedPose whole = take.pose(node, time);
            const NodePose pose = own_pose(node, whole);
            std::vector<double> numbers = as_numbers(pose.translation);
            numbers.insert(numbers.end(), pose.rotation.begin(), pose.rotation.end());
            numbers.insert(numbers.end(), pose.scale.begin(), pose.scale.end());
            numbers.insert(numbers.end(), whole.compensation.begin(), whole.compensation.end());
            return numbers;
        });
    }

    /// On a skin, a weight that a take changes is a part of the saved pose, and so is zero in the bind pose.
    [[nodiscard]] std::vector<double> weights_at_rest(const NodeMesh& mesh) const {
        std::vector<double> weights;
        for (const BlendChannel& channel : mesh.channels) {
            const auto changes = [&](const Take& take) { return take.changes(channel.object, deform_percent); };
            const bool posed = !mesh.clusters.empty() && std::ranges::any_of(takes_, changes);
            channel.add_weights(posed ? 0 : channel.percent, weights);
        }
        return weights;
    }

    void add_morphing(ClipSampler& sampler, const Take& take, int node, const std::vector<double>& rest) const {
        const NodeMesh& mesh = tree_.meshes[tree_.nodes[node].mesh];
        std::vector<double> breaks;
        bool keyed = false;
        for (const BlendChannel& channel : mesh.channels) {
            take.add_breaks(channel.object, deform_percent, breaks);
            keyed = keyed || take.animates(channel.object, deform_percent);
        }
        if (rest.empty()) return;
        sampler.add({{node, Animated::morph_weights, rest, keyed}}, std::move(breaks),
                    [&](double time) { return take.shape_weights(mesh, time); });
    }

    const File& file_;
    const NodeTree& tree_;
    Take saved_{tree_};
    std::vector<Take> takes_;
    std::vector<CompensatedPose> rest_ = std::vector<CompensatedPose>(count());
    std::vector<int> helpers_ = std::vector<int>(count());    ///< Each node's helper in the document, or 0.
    std::vector<bool> resized_ = std::vector<bool>(count());  ///< Whether a take changes its size in the world.
};

}  // namespace

void convert_scene(Conversion& conversion, const File& file, const NodeTree& tree) {
    const TransformConverter transforms(file, tree);
    transforms.add_nodes(conversion.document.json, as_utf8(conversion.resolver.model().stem().string()));
    convert_meshes(conversion, tree);
    transforms.add_clips(conversion.document);
}

}  // namespace sinew::fbx
