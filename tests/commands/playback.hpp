#pragma once

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"
#include "io/gltf/clips/clips.hpp"
#include "io/model.hpp"
#include "kernels/backend.hpp"
#include "rig/rig.hpp"

namespace sinew::test {

/// One clip of a file, as a player shows it at even times from its start to its end.
struct Playback {
    Playback(const std::string& file, const std::string& name, std::size_t count = 31) : frames(count) {
        Context context;
        const Asset asset = read_asset(context, file, {});
        mesh = flatten(context, asset);
        weights = stored_weights(context, asset, mesh);
        rig = read_rig(context, {asset, mesh});
        const std::vector<Clip> clips = read_clips(context, asset);
        const Clip& clip = clips.at(std::ranges::find(clips, name, &Clip::name) - clips.begin());
        seconds = clip_duration(clip);
        loops = clip.loops;
        motions = sample_clip(context, asset, clip, even_times(clip, frames));
    }

    [[nodiscard]] const Affine& motion(std::size_t frame, const std::string& role) const {
        if (rig.find(parse_role(role)) < 0) throw std::out_of_range(role);
        return motions.at(frame * rig.size() + rig.find(parse_role(role)));
    }
    [[nodiscard]] Vec3 at(std::size_t frame, const std::string& role) const {
        const Affine& moved = motion(frame, role);
        return map_point(moved, rig.position(rig.find(parse_role(role))));
    }
    [[nodiscard]] Vec3 bone(std::size_t frame, const std::string& role) const {
        const Affine& moved = motion(frame, role);
        return map_vector(moved, rig.axes[rig.find(parse_role(role))].along);
    }

    /// Frames × points.
    [[nodiscard]] std::vector<Vec3> skin() const {
        const auto backend = make_cpu_backend();
        return backend->skin(*backend->stage(mesh.points, mesh.triangles), weights, motions, rig.size());
    }

    std::size_t frames;
    Mesh mesh;
    Weights weights;
    Rig rig;
    float seconds = 0;
    std::optional<bool> loops;
    std::vector<Affine> motions;
};

inline float degrees_apart(Vec3 a, Vec3 b) {
    return std::atan2(length(cross(a, b)), dot(a, b)) / radians(1);
}

}  // namespace sinew::test
