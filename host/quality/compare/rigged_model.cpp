#include "quality/compare/rigged_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <set>

#include "core/rotation.hpp"
#include "io/encodings.hpp"
#include "io/gltf/clips/clips.hpp"
#include "io/model.hpp"
#include "quality/compare/rignet.hpp"

namespace sinew {
namespace {

/// Each joint turns about a random axis by 20° (root mean square). The numbers are the same on every platform.
std::vector<Affine> seeded_poses(const Skeleton& skeleton, std::size_t count) {
    constexpr float spread = radians(20);
    std::mt19937 bits(1);
    // Even over ±spread on each of three axes, whose squares then average spread².
    const auto draw = [&] { return spread * (static_cast<float>(bits() >> 8U) / 0x800000 - 1); };
    std::vector<Affine> poses;
    for (std::size_t pose = 0; pose < count; ++pose) {
        const std::size_t first = poses.size();
        for (const Joint& joint : skeleton.joints) {
            const Vec3 turn{draw(), draw(), draw()};
            const Quat rotation = rotation_about(normalized(turn), length(turn));
            const Affine local = rotation_about_point(rotation, joint.position);
            poses.push_back(joint.parent < 0 ? local : poses[first + joint.parent] * local);
        }
    }
    return poses;
}

/// The clip's own keys, if there are few enough, since those are the poses that the artist made.
std::vector<float> measured_times(const Clip& clip, std::size_t most) {
    std::set<float> keys;
    for (const Channel& channel : clip.channels) keys.insert(channel.times.begin(), channel.times.end());
    return keys.size() <= most ? std::vector(keys.begin(), keys.end()) : even_times(clip, most);
}

/// Whether the joints ever move apart. If they move as one, all weights give the same skin.
bool bends_skeleton(std::span<const Affine> poses, std::size_t joints, float size) {
    constexpr float still = 1e-3F;  // Radians, and sizes.
    for (std::size_t k = 0; k < poses.size(); ++k) {
        const Affine &a = poses[k], &b = poses[k - k % joints];
        if (distance(a.x, b.x) + distance(a.y, b.y) + distance(a.z, b.z) > still) return true;
        if (distance(a.origin, b.origin) > still * size) return true;
    }
    return false;
}

}  // namespace

std::optional<MeasuredModel> read_rigged_model(Context& context) {
    const std::filesystem::path file = context.file;
    if (lower_case(file.extension().string()) == ".txt") return read_rignet_model(file);
    const Asset asset = read_asset(context, file, {});
    std::optional<Skeleton> skeleton = stored_skeleton(context, asset);
    if (!skeleton) return std::nullopt;
    MeasuredModel model{model_of(context, asset), std::move(*skeleton), {}, source_files(asset)};
    model.weights = unpack_rows(stored_weights(context, asset, model.mesh));
    return model;
}

MeasuredModel read_skinned_model(Context& context) {
    std::optional<MeasuredModel> model = read_rigged_model(context);
    if (!model) context.refuse("it has no skin", "Give a rigged model, or rig this one with \"sinew rig\".");
    return std::move(*model);
}

void normalise_rows(const std::filesystem::path& file, const Mesh& mesh, WeightRows& rows) {
    constexpr float solver_noise = 1e-3F;  // A weight no further below zero than this counts as zero.
    const auto refuse = [&](std::size_t vertex, const char* fault) {
        throw Error(ErrorKind::bad_input, file.string(), fmt::format("vertex {} has {}", vertex, fault),
                    "Give every vertex weights that are finite and not negative.");
    };
    for (std::size_t vertex = 0; vertex < rows.size(); ++vertex) {
        double sum = 0;
        for (const JointWeight& entry : rows[vertex]) {
            if (!std::isfinite(entry.weight)) refuse(vertex, "a weight that is NaN or infinite");
            if (entry.weight < -solver_noise) refuse(vertex, "a negative weight");
            sum += std::max(entry.weight, 0.0F);
        }
        std::erase_if(rows[vertex], [](JointWeight entry) { return entry.weight <= 0; });
        for (JointWeight& entry : rows[vertex]) entry.weight = static_cast<float>(entry.weight / sum);
    }
    for (const auto& [a, b, c] : mesh.triangles) {
        for (const std::uint32_t corner : {a, b, c}) {
            if (rows[corner].empty()) refuse(corner, "no weight");
        }
    }
}

MeasuredPoses measured_poses(Context& context, const MeasuredModel& model, const PoseOptions& options) {
    float size = 0;
    for (const Vec3 point : model.mesh.points) size = std::max(size, length(point));
    MeasuredPoses poses;
    std::vector<std::string> names;
    for (const Clip& clip : model.asset.document ? read_clips(context, model.asset) : std::vector<Clip>()) {
        names.push_back(clip.name);
        if (!options.clip.empty() && clip.name != options.clip) continue;
        const std::vector<Affine> sampled =
            sample_clip(context, model.asset, clip, measured_times(clip, options.count));
        if (!bends_skeleton(sampled, model.skeleton.joints.size(), size)) continue;
        poses.joints.insert(poses.joints.end(), sampled.begin(), sampled.end());
    }
    if (poses.joints.empty() && !options.clip.empty()) {
        context.refuse(fmt::format("it has no clip \"{}\" that bends its skeleton", options.clip),
                       names.empty() ? "Leave out --clip." : fmt::format("Its clips are: {}.", fmt::join(names, ", ")));
    }
    poses.random = poses.joints.empty();
    if (poses.random) poses.joints = seeded_poses(model.skeleton, options.count);
    poses.count = poses.joints.size() / model.skeleton.joints.size();
    return poses;
}

}  // namespace sinew
