// Measures an artist's rig as the default weighting method would, for weight_samples.py, which names the arrays. Each
// is written to stdout as its size in 64 bits and then its bytes.
#include <cmath>
#include <iostream>
#include <random>

#include "core/rotation.hpp"
#include "io/gltf/clips/clips.hpp"
#include "io/model.hpp"
#include "kernels/backend.hpp"
#include "kernels/diffusion/system.hpp"
#include "kernels/parallel.hpp"
#include "skinning/deform_bones.hpp"
#include "skinning/methods/source_query.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew::training {
namespace {

constexpr std::size_t clip_poses = 10, random_poses = 6;

template <typename Value>
void write_array(const std::vector<Value>& values) {
    const std::uint64_t bytes = values.size() * sizeof(Value);
    std::cout.write(reinterpret_cast<const char*>(&bytes), sizeof bytes);
    std::cout.write(reinterpret_cast<const char*>(values.data()), static_cast<std::streamsize>(bytes));
}

/// From −1 to 1 on each axis.
Vec3 random_vector(std::mt19937& generator) {
    const auto roll = [&] { return static_cast<float>(generator()) / static_cast<float>(std::mt19937::max()) * 2 - 1; };
    return {roll(), roll(), roll()};
}

/// Poses × joints, from rest to posed in the world: those of the first clip, and then random ones.
std::vector<Affine> poses_of(Context& context, const Asset& asset, const Skeleton& skeleton, std::mt19937& generator) {
    const std::vector<Clip> clips = read_clips(context, asset);
    std::vector<Affine> poses;
    if (!clips.empty()) poses = sample_clip(context, asset, clips[0], even_times(clips[0], clip_poses));
    const std::size_t count = skeleton.joints.size();
    for (std::size_t index = poses.size(); index < (clip_poses + random_poses) * count; ++index) {
        const Joint& joint = skeleton.joints[index % count];
        const Vec3 turn = random_vector(generator) * radians(20);
        const Affine own = rotation_about_point(rotation_about(normalized(turn), length(turn)), joint.position);
        poses.push_back(joint.parent < 0 ? own : poses[index - index % count + joint.parent] * own);
    }
    return poses;
}

/// Gives the model other proportions, and a third of the time no tips to its bones. Returns the map of its points.
Affine vary(Mesh& mesh, Skeleton& skeleton, std::mt19937& generator) {
    constexpr float max_log_stretch = 0.2F;
    const Vec3 logs = random_vector(generator) * max_log_stretch;
    const Affine stretch{{std::exp(logs.x), 0, 0}, {0, std::exp(logs.y), 0}, {0, 0, std::exp(logs.z)}, {}};
    const bool tips = generator() % 3 != 0;
    for (Vec3& point : mesh.points) point = map_point(stretch, point);
    for (Joint& joint : skeleton.joints) {
        joint.position = map_point(stretch, joint.position);
        joint.tip = joint.tip && tips ? std::optional(map_point(stretch, *joint.tip)) : std::nullopt;
    }
    return stretch;
}

/// The artist's weights as nodes × bones. Weight on a joint with no bone goes to the bone above.
std::vector<float> artist_weights(const Rig& rig, const Surface& surface, const CoarseWeights& coarse) {
    const std::vector<Bone>& bones = coarse.bones;
    std::vector<std::size_t> bone_of(rig.size()), vertex_of(surface.points.size());
    for (std::size_t joint = 0, next = 0; joint < rig.size(); ++joint) {
        const int parent = rig.skeleton.joints[joint].parent;
        if (parent >= 0) bone_of[joint] = bone_of[parent];
        if (next < bones.size() && bones[next].joint == joint) bone_of[joint] = next++;
    }
    for (std::size_t vertex = 0; vertex < surface.welded.size(); ++vertex) vertex_of[surface.welded[vertex]] = vertex;
    const std::size_t width = rig.weights.influences;
    std::vector<float> values(coarse.graph.size() * bones.size());
    for (std::size_t node = 0; node < coarse.graph.size(); ++node) {
        const std::size_t first = vertex_of[coarse.graph.points[node]] * width;
        for (std::size_t slot = first; slot < first + width; ++slot)
            values[node * bones.size() + bone_of[rig.weights.joints[slot]]] += rig.weights.values[slot];
    }
    return values;
}

void write_sample(const std::string& file, std::size_t node_count, std::uint32_t seed) {
    const auto backend = make_cpu_backend();
    Context context{file, backend.get()};
    Model model = model_of(context, read_asset(context, file, {}));
    const Rig rig = read_rig(context, model);
    Skeleton skeleton = stored_skeleton(context, model.asset).value_or(rig.skeleton);
    for (Joint& joint : skeleton.joints) joint.name.clear();
    std::mt19937 generator(seed);
    const std::vector<Affine> joint_poses = poses_of(context, model.asset, skeleton, generator);
    const Affine stretch = seed == 0 ? Affine{} : vary(model.mesh, skeleton, generator);

    const auto [surface, volume] = weld_and_voxelize(context, model.mesh);
    CoarseWeights coarse{deform_bones(*backend, surface.frame.to_body(skeleton), surface, volume)};
    coarse.graph = make_skin_graph(*backend, surface, volume, coarse.bones, node_count);
    SourceQuery query = source_query(surface, volume, rig.skeleton, coarse);
    query.keep_features = true;
    WeightSources sources = backend->weight_sources(*coarse.graph.mesh, *volume.solid, query);
    std::vector<std::uint32_t> candidates;
    for (NodeSources& node : sources.nodes) {
        for (std::size_t k = 0; k < max_candidates; ++k) candidates.push_back(k < node.count ? node.bones[k] : no_bone);
        node.count = 0;  // The trainer adds its own heat to the matrix.
    }
    const SparseRows matrix = diffusion_system(coarse.graph.links, sources.nodes, coarse.bones.size()).matrix;

    const float unit = surface.frame.length;
    const Affine to_file = inverse(stretch) * rigid_transform(surface.frame.orientation, surface.frame.origin) *
                           Affine{{unit, 0, 0}, {0, unit, 0}, {0, 0, unit}, {}};
    std::vector<Affine> poses;
    for (std::size_t first = 0; first < joint_poses.size(); first += rig.size()) {
        for (const Bone& bone : coarse.bones)
            poses.push_back(inverse(to_file) * joint_poses[first + bone.joint] * to_file);
    }
    write_array(coarse.graph.positions);
    write_array(coarse.graph.areas);
    write_array(query.shell_of);
    write_array(candidates);
    write_array(sources.features);
    write_array(artist_weights(rig, surface, coarse));
    write_array(poses);
    write_array(matrix.starts);
    write_array(matrix.indices);
    write_array(matrix.values);
}

}  // namespace
}  // namespace sinew::training

int main(int argc, char** argv) try {
    if (argc != 4) {
        std::cerr << "Usage: sinew-weight-sample RIG NODES SEED\nAny SEED but 0 varies the rig's proportions.\n";
        return 2;
    }
    sinew::with_threads(1, [&] {
        sinew::training::write_sample(argv[1], std::stoul(argv[2]), static_cast<std::uint32_t>(std::stoul(argv[3])));
    });
    return std::cout.flush() ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << "sinew-weight-sample: " << error.what() << '\n';
    return 2;
}
