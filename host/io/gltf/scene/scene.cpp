#include "io/gltf/scene/scene.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <numeric>

#include "io/gltf/accessors.hpp"
#include "io/gltf/file/gltf_file.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/gltf/skin/skin_data.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

constexpr std::size_t list_mode = 4, strip_mode = 5, fan_mode = 6;

/// One identity if the node has no GPU instances.
std::vector<NodePose> instances_of(const Document& document, const Json& node) {
    const Json& attributes = instance_attributes(node);
    std::vector<NodePose> poses(1);
    const auto load = [&](const char* name, auto field) {
        const int accessor = index_member(attributes, name);
        if (accessor < 0) return;
        const Layout layout = layout_of(document, accessor);
        poses.resize(layout.count);
        const std::vector<float> values = read_floats(document, accessor);
        for (std::size_t k = 0; k < poses.size(); ++k) {
            std::copy_n(&values[k * layout.width], layout.width, (poses[k].*field).begin());
        }
    };
    load("TRANSLATION", &NodePose::translation);
    load("ROTATION", &NodePose::rotation);
    load("SCALE", &NodePose::scale);
    return poses;
}

void normalise_slots(std::uint32_t* joints, float* weights, std::size_t slots, std::size_t joint_count) {
    float sum = 0;
    for (std::size_t k = 0; k < slots; ++k) {
        if (!(weights[k] > 0 && std::isfinite(weights[k]))) weights[k] = 0;
        if (weights[k] > 0 && joints[k] >= joint_count) {
            refuse_damaged(fmt::format("a vertex follows joint {} of a skin that has {}", joints[k], joint_count));
        }
        if (joints[k] >= joint_count) joints[k] = 0;
        sum += weights[k];
    }
    if (sum == 0) sum = weights[0] = 1;  // As viewers do.
    for (std::size_t k = 0; k < slots; ++k) weights[k] /= sum;
}

}  // namespace

const Json& instance_attributes(const Json& node) {
    return member(extension_of(node, "EXT_mesh_gpu_instancing"), "attributes");
}

const Json& primitive_of(const Json& json, int mesh, int primitive) {
    return list(list(json, "meshes")[mesh], "primitives")[primitive];
}

std::vector<std::string> target_names(const Json& mesh, int primitive) {
    const Json& shown = list(mesh, "primitives")[primitive];
    std::vector<std::string> names;
    // VRM 0 exporters put them on each primitive.
    const Json& holder = member(mesh, "extras").contains("targetNames") ? mesh : shown;
    for (const Json& name : list(member(holder, "extras"), "targetNames")) {
        names.push_back(name.is_string() ? name.get<std::string>() : "");
    }
    names.resize(list(shown, "targets").size());
    return names;
}

bool has_skin_data(const Json& primitive) {
    const Json& attributes = member(primitive, "attributes");
    return attributes.contains("JOINTS_0") && attributes.contains("WEIGHTS_0");
}

std::size_t vertex_count(const Document& document, const Json& primitive) {
    const int positions = index_member(member(primitive, "attributes"), "POSITION");
    return positions < 0 ? 0 : layout_of(document, positions).count;
}

std::size_t triangle_count(const Document& document, const Json& primitive) {
    const int indices = index_member(primitive, "indices");
    const std::size_t corners = indices < 0 ? vertex_count(document, primitive) : layout_of(document, indices).count;
    const std::size_t mode = size_member(primitive, "mode", list_mode);
    if (mode < list_mode || corners < 3) return 0;
    return mode == list_mode ? corners / 3 : corners - 2;
}

std::vector<Placement> node_placements(const Document& document, const Hierarchy& hierarchy, int index) {
    const Json& node = list(document.json, "nodes")[index];
    Placement placement{.node = index, .mesh = index_member(node, "mesh"), .skin = index_member(node, "skin")};
    if (placement.mesh < 0) return {};
    const Json& primitives = list(list(document.json, "meshes")[placement.mesh], "primitives");
    for (std::size_t k = 0; k < primitives.size(); ++k) {
        if (vertex_count(document, primitives[k]) > 0) placement.primitives.push_back(static_cast<int>(k));
    }
    if (placement.primitives.empty()) return {};
    std::vector<Placement> placements;
    for (const NodePose& instance : instances_of(document, node)) {
        placement.matrix = hierarchy.world[index] * matrix_of(instance);
        placements.push_back(placement);
    }
    return placements;
}

std::vector<Placement> placements_of(const Document& document, const Hierarchy& hierarchy) {
    check_shown_sizes(document);
    std::vector<Placement> placements;
    for (const int node : scene_nodes(document.json)) {
        std::ranges::move(node_placements(document, hierarchy, node), std::back_inserter(placements));
    }
    return placements;
}

Scene::Scene(const Document& source)
    : document(source),
      hierarchy(hierarchy_of(source.json)),
      placements(placements_of(source, hierarchy)),
      poses(skin_poses(source, hierarchy)),
      joints(skin_joints(source.json, hierarchy)),
      holders(nearest_marked(hierarchy, joints)),
      leads_to_joint(holders.size()),
      in_scene(holders.size()) {
    for (const int node : joints) leads_to_joint[node] = true;
    leads_to_joint = with_ancestors(hierarchy, std::move(leads_to_joint));
    for (const int node : scene_nodes(source.json)) in_scene[node] = true;
    separate_auxiliary_meshes(*this);
    for (std::size_t piece = 0; Placement & placement : placements)
        placement.first_piece = std::exchange(piece, piece + placement.primitives.size());
}

void append_triangles(const Document& document, const Json& primitive, std::uint32_t base, bool reversed,
                      std::vector<Triangle>& triangles) {
    const std::size_t vertices = vertex_count(document, primitive), count = triangle_count(document, primitive);
    const int accessor = index_member(primitive, "indices");
    std::vector<std::uint32_t> corners = accessor < 0 ? std::vector<std::uint32_t>(vertices)  //
                                                      : read_integers(document, accessor);
    if (accessor < 0) std::iota(corners.begin(), corners.end(), 0U);
    if (const std::uint32_t highest = std::ranges::max(corners); highest >= vertices) {
        refuse_damaged(fmt::format("an index is out of range: accessor {} names vertex {} of a mesh that has {}",
                                   accessor, highest, vertices));
    }
    const std::size_t mode = size_member(primitive, "mode", list_mode);
    const std::size_t first = triangles.size();
    triangles.resize(first + count);
    if (mode == list_mode && !reversed) {
        for (std::uint32_t& corner : corners) corner += base;
        std::memcpy(static_cast<void*>(triangles.data() + first), corners.data(), count * sizeof(Triangle));
        return;
    }
    for (std::size_t k = 0; k < count; ++k) {
        std::array at{3 * k, 3 * k + 1, 3 * k + 2};
        if (mode == strip_mode) at = {k, k + 1 + k % 2, k + 2 - k % 2};
        if (mode == fan_mode) at = {k + 1, k + 2, 0};
        if (reversed) std::swap(at[1], at[2]);
        triangles[first + k] = {base + corners[at[0]], base + corners[at[1]], base + corners[at[2]]};
    }
}

Influences raw_influences(const Document& document, const Json& primitive) {
    constexpr std::size_t most_sets = 8;  // Of four joints each. No exporter writes more.
    const Json& attributes = member(primitive, "attributes");
    std::vector<std::pair<int, int>> sets;
    while (sets.size() < most_sets) {
        const int joints = index_member(attributes, fmt::format("JOINTS_{}", sets.size()));
        const int weights = index_member(attributes, fmt::format("WEIGHTS_{}", sets.size()));
        if (joints < 0 || weights < 0) break;
        sets.emplace_back(joints, weights);
    }
    const std::size_t count = vertex_count(document, primitive), slots = 4 * sets.size();
    Influences result{slots, std::vector<std::uint32_t>(count * slots), std::vector<float>(count * slots)};
    for (std::size_t set = 0; set < sets.size(); ++set) {
        const std::vector<std::uint32_t> joints = read_integers(document, sets[set].first);
        const std::vector<float> weights = read_floats(document, sets[set].second);
        for (std::size_t vertex = 0; vertex < count; ++vertex) {
            std::copy_n(&joints[4 * vertex], 4, &result.joints[vertex * slots + 4 * set]);
            std::copy_n(&weights[4 * vertex], 4, &result.weights[vertex * slots + 4 * set]);
        }
    }
    return result;
}

Influences influences_of(const Document& document, const Json& primitive, int skin) {
    if (skin < 0) return {};
    Influences result = raw_influences(document, primitive);
    const std::size_t joint_count = list(list(document.json, "skins")[skin], "joints").size();
    for (std::size_t at = 0; at < result.weights.size(); at += result.slots) {
        normalise_slots(&result.joints[at], &result.weights[at], result.slots, joint_count);
    }
    return result;
}

std::vector<SkinPose> skin_poses(const Document& document, const Hierarchy& hierarchy) {
    std::vector<SkinPose> poses;
    for (const Json& skin : list(document.json, "skins")) {
        const std::vector<NodeMatrix> inverse_binds = read_inverse_binds(document, skin);
        SkinPose& pose = poses.emplace_back();
        for (const Json& node : list(skin, "joints")) {
            const NodeMatrix& world = hierarchy.world[node.get<int>()];
            pose.joints.push_back(world * inverse_binds[pose.joints.size()]);
            for (const double coordinate : world.columns[3]) pose.size = std::max(pose.size, std::abs(coordinate));
        }
        const auto all_do = [&](const NodeMatrix& same) {
            return std::ranges::all_of(pose.joints,
                                       [&](const auto& joint) { return nearly_equal(same, joint, pose.size); });
        };
        if (all_do({})) std::ranges::fill(pose.joints, NodeMatrix{});
        pose.bound = all_do(pose.joints.front());
    }
    return poses;
}

VertexMaps::VertexMaps(const Document& document, const std::vector<SkinPose>& poses, const Placement& placement,
                       int primitive)
    : matrix_(placement.matrix) {
    const Json& json = primitive_of(document.json, placement.mesh, primitive);
    if (placement.skin < 0 || !has_skin_data(json)) return;
    pose_ = &poses[placement.skin];
    if (!pose_->bound) influences_ = influences_of(document, json, placement.skin);
    matrix_ = pose_->bound ? pose_->joints.front() : blend(0);
}

NodeMatrix VertexMaps::blend(std::size_t vertex) const {
    if (!each_.empty()) return each_[vertex];
    NodeMatrix sum;
    sum.columns = {};
    for (std::size_t at = vertex * influences_.slots; at < (vertex + 1) * influences_.slots; ++at) {
        const double weight = influences_.weights[at];
        if (weight == 0) continue;
        const NodeMatrix& joint = pose_->joints[influences_.joints[at]];
        for (int k = 0; k < 12; ++k) sum.columns[k / 3][k % 3] += weight * joint.columns[k / 3][k % 3];
    }
    return sum;
}

}  // namespace sinew
