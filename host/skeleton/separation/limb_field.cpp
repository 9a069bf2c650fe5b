#include "skeleton/separation/limb_field.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/parallel.hpp"

namespace sinew {
namespace {

constexpr float sure_field = 1.2F;  ///< The logarithm of a ratio of misfits that leaves no doubt.

/// A patch that leads to no sure skin of its own kind is noise, and cutting round it would set it loose.
void remove_islands(const FacedSkin& skin, std::span<const std::uint32_t> doubtful, std::vector<float>& field) {
    std::vector<bool> reached(field.size(), true);
    for (const std::uint32_t point : doubtful) reached[point] = false;
    std::vector<std::uint32_t> front;
    for (const std::uint32_t point : doubtful) {
        skin.each_neighbour(point, [&](std::uint32_t other) {
            if (reached[other]) front.push_back(other);
        });
    }
    while (!front.empty()) {
        const std::uint32_t point = front.back();
        front.pop_back();
        skin.each_neighbour(point, [&](std::uint32_t other) {
            if (reached[other] || (field[other] > 0) != (field[point] > 0)) return;
            reached[other] = true;
            front.push_back(other);
        });
    }
    for (const std::uint32_t point : doubtful) {
        if (!reached[point]) field[point] = -field[point];
    }
}

}  // namespace

FacedSkin faced_skin(const Surface& surface, const Volume& volume) {
    FacedSkin skin{surface, vertex_triangles(surface.points.size(), surface.triangles)};
    skin.signs = outward_signs(surface, volume);
    skin.normals.resize(surface.points.size());
    for (std::size_t k = 0; k < surface.triangles.size(); ++k) {
        const Triangle& t = surface.triangles[k];
        const Vec3 a = surface.points[t.a];
        const Vec3 normal = cross(surface.points[t.b] - a, surface.points[t.c] - a) * static_cast<float>(skin.signs[k]);
        for (const std::uint32_t corner : {t.a, t.b, t.c}) skin.normals[corner] += normal;
    }
    for (Vec3& normal : skin.normals) normal = normalized(normal);
    return skin;
}

float misfit(const Rod& rod, Vec3 point, Vec3 normal) {
    const float share = segment_parameter(point, rod.head, rod.tail);
    const Vec3 away = point - lerp(rod.head, rod.tail, share);
    const float radius = rod.head_radius + (rod.tail_radius - rod.head_radius) * share, gap = length(away);
    return (gap + radius) / (2 * radius) / (0.55F + 0.45F * dot(away, normal) / (gap + 1e-9F));
}

std::vector<Misfits> misfits_of(const FacedSkin& skin, const LimbLines& lines) {
    std::vector<Misfits> misfits(skin.normals.size());
    parallel_each(misfits.size(), 4096, [&](std::size_t point) {
        misfits[point].fill(1e9F);
        for (const Rod& rod : lines.rods) {
            float& least = misfits[point][rod.limb + 1];
            least = std::min(least, misfit(rod, skin.surface.points[point], skin.normals[point]));
        }
    });
    return misfits;
}

std::vector<float> limb_field(const FacedSkin& skin, std::span<const Misfits> misfits, int limb) {
    constexpr float blur_reach = 0.012F;  // Body lengths. Longer edges are the modeller's own, and not noise.
    std::vector<float> field(misfits.size());
    std::vector<std::uint32_t> doubtful;
    for (std::uint32_t point = 0; point < field.size(); ++point) {
        Misfits others = misfits[point];
        const float own = std::exchange(others[limb + 1], 1e9F), ratio = std::ranges::min(others) / own;
        field[point] = ratio < 0.3F ? -sure_field : std::clamp(std::log(ratio), -sure_field, sure_field);
        if (std::abs(field[point]) < sure_field) doubtful.push_back(point);
    }
    std::vector<float> blurred(doubtful.size());
    for (int round = 0; round < 2; ++round) {
        parallel_each(doubtful.size(), 4096, [&](std::size_t k) {
            float sum = 4 * field[doubtful[k]], total = 4;
            skin.each_neighbour(doubtful[k], [&](std::uint32_t other) {
                if (distance(skin.surface.points[other], skin.surface.points[doubtful[k]]) > blur_reach) return;
                sum += field[other];
                ++total;
            });
            blurred[k] = sum / total;
        });
        for (std::size_t k = 0; k < doubtful.size(); ++k) field[doubtful[k]] = blurred[k];
    }
    // A limb that is sunk deep in the body has no skin that leaves no doubt.
    const float sure_enough = 0.7F * std::ranges::max(field);
    std::erase_if(doubtful, [&](std::uint32_t point) { return field[point] > std::max(sure_enough, 0.0F); });
    remove_islands(skin, doubtful, field);
    return field;
}

}  // namespace sinew
