// Chains side by side down a hanging part, like the ribs of an umbrella, and where each point lies among them.
#include <algorithm>
#include <array>
#include <cmath>
#include <queue>

#include "core/smoothstep.hpp"
#include "kernels/csr.hpp"
#include "kernels/parallel.hpp"
#include "skeleton/chains/hanging_parts.hpp"
#include "surface/surface_samples.hpp"

namespace sinew::chains {
namespace {

/// The triangles that have a corner in the part.
std::vector<Triangle> touching_triangles(const DressedFigure& figure, const std::vector<bool>& members) {
    std::vector<Triangle> triangles;
    std::ranges::copy_if(figure.triangles, std::back_inserter(triangles),
                         [&](const Triangle& t) { return members[t.a] || members[t.b] || members[t.c]; });
    return triangles;
}

/// Even samples of the part below its top. Those of a coarse mesh's long triangles count if they lead up out of it.
std::vector<SurfaceSample> part_samples(const DressedFigure& figure, const std::vector<bool>& members, float top) {
    constexpr std::size_t count = 1500;
    std::vector<Triangle> triangles = touching_triangles(figure, members);
    const auto inside = [&](std::uint32_t k) { return members[k] || figure.points[k].y >= top; };
    std::erase_if(triangles, [&](const Triangle& t) { return !inside(t.a) || !inside(t.b) || !inside(t.c); });
    float area = 0;
    for (const Triangle& t : triangles) area += length(area_normal(figure.points, t)) / 2;
    if (!(area > 0)) return {};
    std::vector<SurfaceSample> samples = sample_surface(figure.points, triangles, area, count);
    std::erase_if(samples, [top](const SurfaceSample& sample) { return sample.point.y > top; });
    return samples;
}

/// Takes in each piece of the surface that lies wholly on the part: a pocket, a trim, or a patch that was missed.
void absorb_trims(const DressedFigure& figure, std::span<const SurfaceSample> samples, std::vector<bool>& members) {
    constexpr float reach = 0.02F;  // Body lengths.
    const SampleGrid grid(samples, reach);
    std::vector<bool> others(members.size());
    for (std::size_t k = 0; k < others.size(); ++k) others[k] = !members[k] && !figure.taken[k];
    for (const std::vector<std::uint32_t>& points : connected_sets(figure, others)) {
        const bool lies_on = std::ranges::all_of(points, [&](std::uint32_t k) {
            const SurfaceSample* const sample = grid.nearest(figure.points[k]);
            return sample != nullptr && distance(sample->point, figure.points[k]) < reach;
        });
        for (const std::uint32_t k : points) members[k] = lies_on;
    }
}

/// For each point of the part and of its border.
Csr<std::uint32_t> neighbours_in(const DressedFigure& figure, const std::vector<bool>& members) {
    const std::vector<Triangle> triangles = touching_triangles(figure, members);
    return {members.size(), [&](const auto& add) {
                for (const auto [a, b, c] : triangles) {
                    for (const auto& [from, to] : {std::pair(a, b), {b, c}, {c, a}, {b, a}, {c, b}, {a, c}})
                        add(from, to);
                }
            }};
}

/// The length of the way over the part from the nearest source to each point, or `longest`.
template <typename IsSource>
std::vector<float> ways_from(const DressedFigure& figure, const Csr<std::uint32_t>& neighbours, float longest,
                             const IsSource& is_source) {
    using Entry = std::pair<float, std::uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    std::vector<float> lengths(figure.points.size(), longest);
    for (std::uint32_t k = 0; k < lengths.size(); ++k) {
        if (!neighbours[k].empty() && is_source(k)) queue.emplace(lengths[k] = 0, k);
    }
    while (!queue.empty()) {
        const auto [reached, point] = queue.top();
        queue.pop();
        if (reached > lengths[point]) continue;
        for (const std::uint32_t next : neighbours[point]) {
            const float way = reached + distance(figure.points[point], figure.points[next]);
            if (way < lengths[next]) queue.emplace(lengths[next] = way, next);
        }
    }
    return lengths;
}

/// For each point, how free it is to follow the chains: 0 where the surface joins the part to the body, and 1 away from
/// there. Across the lining it rises evenly from the one to the other. `moved` marks the part and its lining.
std::vector<float> freedoms(const DressedFigure& figure, const HangingPart& part, const std::vector<bool>& members,
                            const std::vector<bool>& moved, const Csr<std::uint32_t>& neighbours) {
    constexpr float fade = 0.035F, widest_lining = 0.25F;  // Body lengths.
    constexpr float core = 0.06F;                          // Body lengths. Near the axis, opposite chains meet.
    const float longest = part.lining.empty() ? fade : widest_lining;
    std::vector<float> freedom = ways_from(figure, neighbours, longest, [&](std::uint32_t k) { return !moved[k]; });
    const std::vector<float> onward =
        ways_from(figure, neighbours, longest, [&](std::uint32_t k) { return members[k] && !part.lining.empty(); });
    for (std::size_t k = 0; k < freedom.size(); ++k) {
        const float way = freedom[k];
        if (members[k] || way == 0) {
            freedom[k] = smoothstep(way, 0, fade);
        } else {
            const float off_axis = smoothstep(level_distance(figure.points[k], part.axis), 0, core);
            freedom[k] = onward[k] < longest ? off_axis * way / std::max(way + onward[k], fade) : 0;
        }
    }
    return freedom;
}

struct Rib {
    float azimuth = 0;  ///< From 0 to 2π.
    float width = 0;    ///< The angle that it stands for.
    float bottom = 0;
    int pair = 0;
};

float wrapped(float angle) {
    return angle - 2 * pi * std::floor(angle / (2 * pi));
}

/// One rib for each stretch of the part's lower half, in each arc that it covers. In order of azimuth.
std::vector<Rib> ribs_of(const HangingPart& part, std::span<const SurfaceSample> samples) {
    constexpr int bins = 32, ring = 8;
    constexpr float bin = 2 * pi / bins;
    const float bottom =
        std::ranges::min(samples, {}, [](const SurfaceSample& sample) { return sample.point.y; }).point.y;
    std::array<bool, bins> covered{};
    float radius = 0, count = 0;
    for (const SurfaceSample& sample : samples) {
        if (sample.point.y > std::lerp(part.axis.y, bottom, 0.4F)) continue;
        covered[static_cast<int>(wrapped(azimuth_of(sample.point, part.axis)) / bin) % bins] = true;
        radius += level_distance(sample.point, part.axis);
        ++count;
    }
    // A skirt's ribs must be close enough to go round a knee. Hair and capes only have to bend.
    const float spacing =
        part.part == BodyPart::skirt ? 2 * pi / ring : std::max(radians(55), 0.07F * count / std::max(radius, 1e-6F));
    const std::array<bool, bins> met = covered;
    for (int k = 0; k < bins; ++k) covered[k] = met[k] || (met[(k + 1) % bins] && met[(k + bins - 1) % bins]);
    const bool closed = std::ranges::count(covered, false) == 0;
    std::vector<Rib> ribs;
    for (int first = 0; first < bins; ++first) {
        if (closed ? first > 0 : !covered[first] || covered[(first + bins - 1) % bins]) continue;
        int span = 1;
        while (span < bins && covered[(first + span) % bins]) ++span;
        const float arc = bin * static_cast<float>(span);
        const long number = part.part == BodyPart::belt ? 1 : std::max(std::lround(arc / spacing), 1L);
        const float width = arc / static_cast<float>(number);
        for (long k = 0; k < number; ++k)
            ribs.push_back({wrapped(bin * static_cast<float>(first) + width * (static_cast<float>(k) + 0.5F)), width});
    }
    std::ranges::sort(ribs, {}, &Rib::azimuth);
    return ribs;
}

/// From 1 on the rib to 0 at its neighbours.
float nearness_to(const Rib& rib, Vec3 point, Vec3 axis) {
    return std::max(0.0F, 1 - std::abs(wrapped(azimuth_of(point, axis) - rib.azimuth + pi) - pi) / rib.width);
}

/// Where the rib is at this height. Outer layers count for more, so that the underside of a solid skirt has little say.
Vec3 rib_point(const Rib& rib, std::span<const SurfaceSample> samples, Vec3 axis, float height) {
    const float band = 0.08F * (axis.y - rib.bottom);
    Vec3 sum;
    float total = 0;
    for (const SurfaceSample& sample : samples) {
        const float off = (sample.point.y - height) / band,
                    near = nearness_to(rib, sample.point, axis) * level_distance(sample.point, axis);
        const float weight = near * near * near / (1 + off * off * off * off);
        sum += sample.point * weight;
        total += weight;
    }
    return total > 0 ? Vec3{sum.x / total, height, sum.z / total} : Vec3{axis.x, height, axis.z};
}

/// A skirt's chains hang on the thighs, so that it goes with the legs even in a clip that does not move them.
int rib_parent(const DressedFigure& figure, const HangingPart& part, const Rib& rib) {
    const Skeleton& skeleton = figure.skeleton;
    if (part.part == BodyPart::hair) return find_joint(skeleton, BodyPart::head);
    const float aside = std::sin(rib.azimuth);
    if (part.part == BodyPart::skirt && std::abs(aside) > 0.2F)
        return find_joint(skeleton, BodyPart::thigh, aside > 0 ? left_side : right_side);
    int parent = find_joint(skeleton, BodyPart::hips);
    for (int k = 0; part.part == BodyPart::cape && k < std::ssize(skeleton.joints); ++k) {
        if (role_of(skeleton.joints[k]).is(BodyPart::spine) && skeleton.joints[k].position.y < part.axis.y) parent = k;
    }
    return parent;
}

void add_rib_joints(const DressedFigure& figure, const HangingPart& part, const Rib& rib,
                    std::span<const SurfaceSample> samples, Skeleton& skeleton) {
    constexpr float usual_bone = 0.11F;  // Body lengths.
    const float drop = part.axis.y - rib.bottom;
    const bool is_skirt = part.part == BodyPart::skirt;
    const int links = std::clamp(static_cast<int>(std::lround(drop / usual_bone)), is_skirt ? 1 : 2, is_skirt ? 3 : 5);
    const Vec3 hinge{std::cos(rib.azimuth), 0, -std::sin(rib.azimuth)};
    int parent = rib_parent(figure, part, rib);
    Vec3 head = rib_point(rib, samples, part.axis, part.axis.y);
    for (int k = 1; k <= links; ++k) {
        const Vec3 tail =
            rib_point(rib, samples, part.axis, part.axis.y - drop * static_cast<float>(k) / static_cast<float>(links));
        const Vec3 y = normalized(tail - head), z = normalized(cross(hinge, y));
        const std::string role = Role{part.part, 0, k, rib.pair}.text();
        skeleton.joints.push_back(
            {role, role, parent, rotate(figure.to_body, head), figure.to_body * rotation_to_axes(cross(y, z), y, z)});
        parent = static_cast<int>(skeleton.joints.size()) - 1;
        head = tail;
    }
    skeleton.joints.back().tip = rotate(figure.to_body, head);
}

/// The mean freedom of the outer layer of the part's lower half, by area. Cloth that is fused to the body there would
/// be torn from it by chains.
float hem_freedom(const DressedFigure& figure, const HangingPart& part, std::span<const Rib> ribs,
                  std::span<const SurfaceSample> samples, const std::vector<bool>& members,
                  std::span<const float> freedom) {
    constexpr float outer_layer = 0.8F;  // Of the rib's distance from the axis.
    std::vector<Vec3> middles;
    for (const Rib& rib : ribs) middles.push_back(rib_point(rib, samples, part.axis, (part.axis.y + rib.bottom) / 2));
    float sum = 0, total = 0;
    for (const Triangle& t : touching_triangles(figure, members)) {
        const Vec3 centre = (figure.points[t.a] + figure.points[t.b] + figure.points[t.c]) / 3;
        const Vec3 middle = std::ranges::min(middles, {}, [&](Vec3 other) { return level_distance(other, centre); });
        const float area = length(area_normal(figure.points, t));
        for (const std::uint32_t k : {t.a, t.b, t.c}) {
            const Vec3 point = figure.points[k];
            if (point.y > middle.y ||
                level_distance(point, part.axis) < outer_layer * level_distance(middle, part.axis))
                continue;
            sum += area * freedom[k];
            total += area;
        }
    }
    return total > 0 ? sum / total : 1;
}

/// On the two ribs beside the point. Across a gap in the part, each rib keeps its own arc.
std::array<ChainPlace, 2> places_among(std::span<const Rib> ribs, Vec3 point, Vec3 axis, float freedom) {
    const float azimuth = wrapped(azimuth_of(point, axis));
    const auto next =
        static_cast<std::size_t>(std::ranges::upper_bound(ribs, azimuth, {}, &Rib::azimuth) - ribs.begin());
    const Rib &before = ribs[(next + ribs.size() - 1) % ribs.size()], &after = ribs[next % ribs.size()];
    const float apart = wrapped(after.azimuth - before.azimuth),
                blend = std::min(apart, (before.width + after.width) / 2);
    const float onward =
        blend > 0 ? std::clamp((wrapped(azimuth - before.azimuth) - apart / 2) / blend + 0.5F, 0.0F, 1.0F) : 0;
    const auto place = [&](const Rib& rib, float weight) {
        return ChainPlace{rib.pair, std::clamp((axis.y - point.y) / (axis.y - rib.bottom), 0.0F, 1.0F),
                          weight * freedom};
    };
    return {place(before, 1 - onward), place(after, onward)};
}

}  // namespace

PartChain add_hanging_chains(const DressedFigure& figure, const HangingPart& part, Skeleton& skeleton) {
    constexpr float shortest = 0.05F;                           // Body lengths.
    constexpr float least_freedom = 0.88F, least_lined = 0.6F;  // A lining takes up the strain.
    std::vector<bool> members(figure.points.size());
    for (const std::uint32_t point : part.points) members[point] = true;
    const std::vector<SurfaceSample> samples = part_samples(figure, members, part.axis.y);
    if (samples.empty()) return {};
    absorb_trims(figure, samples, members);

    std::vector<Rib> ribs = ribs_of(part, samples);
    for (Rib& rib : ribs) {
        rib.bottom = part.axis.y;
        for (const SurfaceSample& sample : samples) {
            if (nearness_to(rib, sample.point, part.axis) > 0.4F) rib.bottom = std::min(rib.bottom, sample.point.y);
        }
    }
    std::erase_if(ribs, [&](const Rib& rib) { return part.axis.y - rib.bottom < shortest; });
    if (ribs.empty()) return {};
    std::vector<bool> moved = members;
    for (const std::uint32_t point : part.lining) moved[point] = true;
    const Csr<std::uint32_t> neighbours = neighbours_in(figure, moved);
    const std::vector<float> freedom = freedoms(figure, part, members, moved, neighbours);
    if (hem_freedom(figure, part, ribs, samples, members, freedom) <
        (part.lining.empty() ? least_freedom : least_lined))
        return {};
    int pair = 0;
    while (find_joint(skeleton, {part.part, 0, 1, pair + 1}) >= 0) ++pair;
    for (Rib& rib : ribs) {
        rib.pair = ++pair;
        add_rib_joints(figure, part, rib, samples, skeleton);
    }

    // A point's freedom is that of the coarse point that stands for it, blended with its neighbours' that are as near.
    const auto freedom_at = [&](std::uint32_t own, Vec3 point) {
        float sum = 0, total = 0;
        const auto add = [&](std::uint32_t other) {
            const float gap = squared_length(figure.points[other] - point) + 1e-12F, weight = 1 / (gap * gap);
            sum += weight * freedom[other];
            total += weight;
        };
        add(own);
        for (const std::uint32_t other : neighbours[own]) add(other);
        return sum / total;
    };
    PartChain chain{part.part};
    const Affine to_figure = inverse(figure.to_body_axes);
    for (std::uint32_t point = 0; point < figure.point_of.size(); ++point) {
        const std::uint32_t own = figure.point_of[point];
        if (members[own] || (moved[own] && freedom[own] > 0)) chain.points.push_back(point);
    }
    chain.places.resize(chain.points.size());
    parallel_each(chain.points.size(), 4096, [&](std::size_t k) {
        const Vec3 point = map_vector(to_figure, figure.body.surface.points[chain.points[k]]);
        chain.places[k] = places_among(ribs, point, part.axis, freedom_at(figure.point_of[chain.points[k]], point));
    });
    return chain;
}

}  // namespace sinew::chains
