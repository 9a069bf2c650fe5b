#include "bench/fitting/sample.hpp"

#include <cmath>
#include <random>

#include "core/rotation.hpp"
#include "io/gltf/clips/clips.hpp"
#include "kernels/backend.hpp"
#include "skinning/binding.hpp"

namespace sinew::fitting {
namespace {

constexpr std::size_t poses_per_sample = 10;
constexpr int fitted_influences = 4;

/// Weights at least this far from those of `heat`, as a mean L1 distance, count as painted.
constexpr float painted_distance = 0.28F;

std::vector<Affine> random_poses(const Skeleton& skeleton) {
    std::mt19937 dice(1);
    const auto roll = [&] { return static_cast<float>(dice()) / static_cast<float>(std::mt19937::max()) * 2 - 1; };
    const std::size_t count = skeleton.joints.size();
    std::vector<Affine> poses(poses_per_sample * count);
    for (std::size_t index = 0; index < poses.size(); ++index) {
        const Joint& joint = skeleton.joints[index % count];
        const Vec3 turn = Vec3{roll(), roll(), roll()} * radians(20);
        poses[index] = rigid_transform(rotation_about(normalized(turn), length(turn)), joint.position) *
                       rigid_transform({}, -joint.position);
        if (joint.parent >= 0) poses[index] = poses[index - index % count + joint.parent] * poses[index];
    }
    return poses;
}

/// The rows of `weights` that `row_of` names, as rows × bones. Weight on a joint with no bone goes to the one above.
std::vector<float> on_bones(const Weights& weights, std::span<const std::uint32_t> row_of, const Skeleton& skeleton,
                            std::span<const Bone> bones) {
    std::vector<std::size_t> bone_of(skeleton.joints.size());
    for (std::size_t joint = 0, next = 0; joint < bone_of.size(); ++joint) {
        const int parent = skeleton.joints[joint].parent;
        bone_of[joint] =
            next < bones.size() && bones[next].joint == joint ? next++ : (parent < 0 ? 0 : bone_of[parent]);
    }
    const std::size_t width = weights.influences;
    std::vector<float> values(row_of.size() * bones.size());
    for (std::size_t row = 0; row < row_of.size(); ++row) {
        for (std::size_t slot = row_of[row] * width; slot < (row_of[row] + 1) * width; ++slot) {
            values[row * bones.size() + bone_of[weights.joints[slot]]] += weights.values[slot];
        }
    }
    return values;
}

}  // namespace

Sample load_sample(Backend& backend, const std::filesystem::path& file) {
    Context context{file.string(), &backend};
    const Asset asset = read_asset(context, file, {});
    const Mesh mesh = flatten(context, asset);
    const Weights stored = stored_weights(context, asset, mesh);
    const Skeleton in_world = stored_skeleton(context, asset).value();
    const Surface surface = weld(context, mesh);
    const Volume volume = voxelize(context, surface);
    const Skeleton skeleton = surface.frame.to_body(in_world);

    Sample sample{file.parent_path().filename().string(), file.stem().string()};
    sample.measured = compute_features(backend, surface, volume, skeleton, default_node_count, sample.artist);
    const SkinGraph& graph = sample.artist.graph;
    const std::vector<Bone>& bones = sample.artist.bones;
    std::vector<std::uint32_t> vertex_of(surface.points.size()), vertices;
    for (std::uint32_t vertex = 0; vertex < surface.welded.size(); ++vertex) vertex_of[surface.welded[vertex]] = vertex;
    for (std::size_t node = 0; node < graph.size(); ++node) {
        vertices.push_back(vertex_of[graph.points[node]]);
        sample.shares.push_back(graph.areas[node] / surface.area);
    }
    sample.artist.values = on_bones(stored, vertices, skeleton, bones);

    const std::vector<Clip> clips = read_clips(context, asset);
    const std::vector<Affine> poses =
        clips.empty() ? random_poses(in_world)
                      : sample_clip(context, asset, clips[0], even_times(clips[0], poses_per_sample));
    const float unit = surface.frame.length;
    const Affine to_world = rigid_transform(surface.frame.orientation, surface.frame.origin) *
                            Affine{{unit, 0, 0}, {0, unit, 0}, {0, 0, unit}, {}};
    for (std::size_t pose = 0; pose < poses_per_sample; ++pose) {
        for (const Bone& bone : bones) {
            sample.poses.push_back(inverse(to_world) * poses[pose * skeleton.joints.size() + bone.joint] * to_world);
        }
    }

    const std::vector<float> heat = on_bones(
        bind_surface(context, surface, volume, skeleton, fitted_influences, "heat"), graph.points, skeleton, bones);
    sample.heat_error = deformation_error(backend, sample, heat);
    float apart = 0;
    for (std::size_t index = 0; index < heat.size(); ++index) {
        apart += sample.shares[index / bones.size()] * std::abs(heat[index] - sample.artist.values[index]);
    }
    sample.painted = apart >= painted_distance;
    return sample;
}

float deformation_error(Backend& backend, const Sample& sample, std::span<const float> values) {
    const SkinGraph& graph = sample.artist.graph;
    const auto count = static_cast<std::uint32_t>(sample.artist.bones.size());
    std::vector<Blend> nodes(graph.size());
    for (std::uint32_t node = 0; node < graph.size(); ++node) nodes[node] = {{node, node, node}, {1, 0, 0}};
    const auto mesh = backend.stage(graph.positions, graph.triangles);
    const auto posed = [&](std::span<const float> rows, int influences) {
        return backend.skin(*mesh, backend.strongest(*backend.adopt(rows, count), nodes, influences), sample.poses,
                            count);
    };
    const std::vector<Vec3> ours = posed(values, fitted_influences),
                            theirs = posed(sample.artist.values, max_influences);
    float sum = 0;
    for (std::size_t index = 0; index < ours.size(); ++index) {
        sum += sample.shares[index % graph.size()] * distance(ours[index], theirs[index]);
    }
    return 100 * sum / static_cast<float>(sample.pose_count());
}

}  // namespace sinew::fitting
