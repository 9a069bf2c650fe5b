#include "skeleton/separation/limb_field.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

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

/// `misfit` for one rod, with one division and no branch, so that a loop over points is vectorised.
struct RodGauge {
    Vec3 head, run, per_run;
    float head_radius, taper;

    explicit RodGauge(const Rod& rod)
        : head(rod.head),
          run(rod.tail - rod.head),
          per_run(squared_length(run) > 1e-12F ? run / squared_length(run) : Vec3{}),
          head_radius(rod.head_radius),
          taper(rod.tail_radius - rod.head_radius) {}

    [[nodiscard, gnu::always_inline]] float misfit(Vec3 point, Vec3 normal) const {
        const float along = dot(point - head, per_run), share = (std::abs(along) - std::abs(along - 1) + 1) / 2;
        const Vec3 away = point - head - run * share;
        const float radius = head_radius + taper * share, gap = length(away) + 1e-9F;
        return (gap + radius) * gap / (2 * radius * (0.55F * gap + 0.45F * dot(away, normal)));
    }
};

/// Some points and their normals, as a structure of arrays.
struct SkinBatch {
    static constexpr std::size_t size = 256;
    using Lanes = std::array<float, size>;

    Lanes x{}, y{}, z{}, normal_x{}, normal_y{}, normal_z{};
    std::array<Lanes, std::tuple_size_v<Misfits>> least{};

    void measure(const Rod& rod) {
        const RodGauge gauge(rod);
        Lanes lowered = least[rod.limb + 1];
        for (std::size_t k = 0; k < size; ++k) {
            const float found = gauge.misfit({x[k], y[k], z[k]}, {normal_x[k], normal_y[k], normal_z[k]});
            lowered[k] = found < lowered[k] ? found : lowered[k];
        }
        least[rod.limb + 1] = lowered;
    }
};

}  // namespace

FacedSkin faced_skin(const Surface& surface, const Volume& volume) {
    FacedSkin skin{surface};
    parallel_both([&] { skin.fans = vertex_triangles(surface.points.size(), surface.triangles); },
                  [&] { skin.signs = outward_signs(surface, volume); });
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
    return RodGauge(rod).misfit(point, normal);
}

std::vector<Misfits> misfits_of(const FacedSkin& skin, const LimbLines& lines) {
    std::vector<Misfits> misfits(skin.normals.size());
    parallel_ranges(misfits.size(), SkinBatch::size, [&](std::size_t begin, std::size_t end) {
        SkinBatch batch;
        for (std::size_t k = 0; k < end - begin; ++k) {
            const Vec3 point = skin.surface.points[begin + k], normal = skin.normals[begin + k];
            std::tie(batch.x[k], batch.y[k], batch.z[k]) = std::tuple(point.x, point.y, point.z);
            std::tie(batch.normal_x[k], batch.normal_y[k], batch.normal_z[k]) =
                std::tuple(normal.x, normal.y, normal.z);
        }
        for (SkinBatch::Lanes& least : batch.least) least.fill(1e9F);
        for (const Rod& rod : lines.rods) batch.measure(rod);
        for (std::size_t part = 0; part < batch.least.size(); ++part) {
            for (std::size_t k = 0; k < end - begin; ++k) misfits[begin + k][part] = batch.least[part][k];
        }
    });
    return misfits;
}

std::vector<float> limb_field(const FacedSkin& skin, std::span<const Misfits> misfits, int limb) {
    constexpr float blur_reach = 0.012F;  // Body lengths. Longer edges are the modeller's own, and not noise.
    std::vector<float> field(misfits.size());
    std::vector<std::uint32_t> doubtful;
    for (std::uint32_t point = 0; point < field.size(); ++point) {
        float other = 1e9F;
        for (int part = 0; part < std::ssize(misfits[point]); ++part) {
            if (part != limb + 1) other = std::min(other, misfits[point][part]);
        }
        const float ratio = other / misfits[point][limb + 1];
        field[point] = ratio < 0.3F ? -sure_field : std::clamp(std::log(ratio), -sure_field, sure_field);
        if (std::abs(field[point]) < sure_field) doubtful.push_back(point);
    }
    std::vector<float> blurred(doubtful.size());
    for (int round = 0; round < 2; ++round) {
        parallel_each(doubtful.size(), 4096, [&](std::size_t k) {
            const Vec3 here = skin.surface.points[doubtful[k]];
            float sum = 4 * field[doubtful[k]], total = 4;
            skin.each_neighbour(doubtful[k], [&](std::uint32_t other) {
                if (squared_length(skin.surface.points[other] - here) > blur_reach * blur_reach) return;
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
