#include "rig/roles/skin_bounds.hpp"

#include <numeric>

#include "rig/figure_joints.hpp"

namespace sinew {

std::vector<float> point_areas(std::span<const Vec3> points, std::span<const Triangle> triangles) {
    std::vector<float> areas(points.size());
    for (const Triangle& t : triangles) {
        const float third = length(cross(points[t.b] - points[t.a], points[t.c] - points[t.a])) / 6;
        for (const std::uint32_t corner : {t.a, t.b, t.c}) areas[corner] += third;
    }
    return areas;
}

void SkinPatch::add(const SkinPatch& other) {
    if (!(other.share > 0)) return;
    share += other.share;
    centre = lerp(centre, other.centre, other.share / share);
}

SkinBounds skin_bounds_of(const Skeleton& skeleton, const SkinView& skin) {
    const std::size_t count = skeleton.joints.size();
    SkinBounds bounds{.own = std::vector<SkinPatch>(count)};
    std::vector<float> areas = point_areas(skin.points, skin.triangles);
    const std::vector<Owner> owners =
        skin.weights == nullptr ? std::vector<Owner>{} : point_owners(skeleton, *skin.weights);
    for (std::size_t point = 0; point < owners.size(); ++point) {
        if (owners[point] == scenery_owner) areas[point] = 0;
    }
    const double total = std::accumulate(areas.begin(), areas.end(), 0.0);
    if (skin.weights == nullptr || !(total > 0 && std::isfinite(total))) {
        for (std::size_t joint = 0; joint < count; ++joint) {
            bounds.own[joint] = {1.0F / static_cast<float>(count), skeleton.joints[joint].position};
            bounds.box.add(bounds.own[joint].centre);
        }
        bounds.samples = bounds.own;
        return bounds;
    }
    const std::size_t width = skin.weights->influences;
    for (std::size_t point = 0; point < areas.size(); ++point) {
        if (areas[point] == 0) continue;
        const SkinPatch sample{static_cast<float>(areas[point] / total), skin.points[point]};
        bounds.samples.push_back(sample);
        bounds.box.add(sample.centre);
        for (std::size_t slot = point * width; slot < (point + 1) * width; ++slot) {
            bounds.own[skin.weights->joints[slot]].add({sample.share * skin.weights->values[slot], sample.centre});
        }
    }
    return bounds;
}

void gather_skin_bounds(const Rig& rig, SkinBounds& bounds) {
    bounds.carried = bounds.own;
    for (std::size_t k = rig.order.size(); k-- > 0;) {
        const int joint = rig.order[k], carrier = rig.axes[joint].carrier;
        if (carrier >= 0) bounds.carried[carrier].add(bounds.carried[joint]);
    }
}

}  // namespace sinew
