#include "skeleton/fit/manufacture.hpp"

#include <algorithm>

#include "core/rotation.hpp"
#include "surface/surface_samples.hpp"

namespace sinew::shape {
namespace {

/// The greatest share of the samples that a turn of a third to a fifth, about the upright through the middle of what
/// the thing stands on, puts back on the surface.
template <typename HasImage>
float roundness_about(Vec3 up, const std::vector<SurfaceSample>& samples, const HasImage& has_image) {
    constexpr float foot_height = 0.04F;
    constexpr std::size_t tried = 300, most_misses = tried * 4 / 10;
    float floor = Box::far;
    for (const SurfaceSample& sample : samples) floor = std::min(floor, dot(sample.point, up));
    Box foot;
    Vec3 centroid;
    for (const SurfaceSample& sample : samples) {
        if (dot(sample.point, up) < floor + foot_height) foot.add(sample.point);
        centroid += sample.point / static_cast<float>(samples.size());
    }
    std::size_t fewest = most_misses;
    for (const Vec3 middle : {foot.centre(), centroid}) {
        for (const float folds : {3.0F, 4.0F, 5.0F, 3.5F}) {  // Two sevenths, since one is too small a turn to tell.
            const Quat turn = rotation_about(up, 2 * pi / folds);
            std::size_t misses = 0;
            for (std::size_t k = 0; k < tried && misses < fewest; ++k) {
                const Vec3 point = samples[k * samples.size() / tried].point;
                if (!has_image(middle + rotate(turn, point - middle))) ++misses;
            }
            fewest = std::min(fewest, misses);
        }
    }
    return 1 - static_cast<float>(fewest) / tried;
}

}  // namespace

Manufacture signs_of_manufacture(const Surface& surface) {
    constexpr float square_cosine = 0.997F;  // About 4 degrees.
    constexpr float image_reach = 0.012F;    // In body lengths.
    const std::vector<SurfaceSample> samples =
        sample_surface(surface.points, std::span(surface.triangles).first(surface.body_triangles), surface.area, 3000);
    const SampleGrid grid(samples, 0.04F);
    const auto has_image = [&](Vec3 image) {
        const SurfaceSample* near = grid.nearest(image);
        return near != nullptr && std::abs(dot(image - near->point, near->normal)) < image_reach &&
               distance(image, near->point) < 0.04F;
    };
    const Vec3 twice = surface.box.centre() * 2;
    Manufacture signs;
    float in_y = 0, in_z = 0;
    Vec3 facing;
    const float share = 1 / static_cast<float>(std::max<std::size_t>(samples.size(), 1));
    for (std::size_t k = 0; k < samples.size(); ++k) {
        const auto [point, normal] = samples[k];
        facing += Vec3{std::abs(normal.x) > square_cosine ? share : 0, std::abs(normal.y) > square_cosine ? share : 0,
                       std::abs(normal.z) > square_cosine ? share : 0};
        if (k % 4 != 0) continue;
        if (has_image({point.x, twice.y - point.y, point.z})) in_y += 4 * share;
        if (has_image({point.x, point.y, twice.z - point.z})) in_z += 4 * share;
    }
    // A wing is flat too, but only a box is flat in more ways than one.
    const float flat = facing.x + facing.y + facing.z;
    signs.squareness = std::min(flat, 3 * (flat - std::max({facing.x, facing.y, facing.z})));
    signs.sameness = std::min(std::max(in_y, in_z), 1.0F);
    if (!samples.empty())
        signs.roundness = roundness_about(rotate(inverse(surface.frame.orientation), {0, 1, 0}), samples, has_image);
    return signs;
}

}  // namespace sinew::shape
