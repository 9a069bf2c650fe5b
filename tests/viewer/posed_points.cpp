// Prints "x y z" for each vertex of a skinned model at a moment of a clip, by sinew's own skinning.
#include <algorithm>
#include <array>
#include <cstdio>

#include "io/gltf/clips/clips.hpp"
#include "kernels/backend.hpp"

int main(int argc, char** argv) try {
    using namespace sinew;
    if (argc != 4) throw std::invalid_argument("Usage: posed_points MODEL CLIP SECONDS");
    Context context{.file = argv[1]};
    const Asset asset = read_asset(context, argv[1], {});
    const Mesh mesh = flatten(context, asset);
    const std::vector<Clip> clips = read_clips(context, asset);
    const auto clip = std::ranges::find(clips, argv[2], &Clip::name);
    if (clip == clips.end()) throw std::invalid_argument("It has no such clip.");
    const std::vector<Affine> pose = sample_clip(context, asset, *clip, std::array{std::stof(argv[3])});
    const auto backend = make_cpu_backend();
    const Weights weights = stored_weights(context, asset, mesh);
    for (const Vec3 point : backend->skin(*backend->stage(mesh.points, mesh.triangles), weights, pose, pose.size())) {
        std::printf("%.8g %.8g %.8g\n", point.x, point.y, point.z);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
