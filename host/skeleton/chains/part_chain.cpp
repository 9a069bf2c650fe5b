#include "skeleton/chains/part_chain.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/bvh.hpp"
#include "core/weight_rows.hpp"
#include "kernels/parallel.hpp"
#include "rig/joint_edits.hpp"
#include "rig/role.hpp"
#include "surface/surface_samples.hpp"

namespace sinew {
namespace {

/// A part is measured on samples, so that a cape of two triangles and a braid of fifty beads are alike to it.
constexpr std::size_t part_samples = 600;

struct SampledPart {
    std::vector<Vec3> points;
    float spacing = 0;        ///< About the gap between neighbours.
    std::vector<float> gaps;  ///< From each to the rest of the model.
};

SampledPart sample_part(const Surface& surface, std::span<const std::uint32_t> part) {
    constexpr float farthest_gap = 0.5F;  // Body lengths.
    std::vector<bool> chosen(surface.points.size());
    for (const std::uint32_t point : part) chosen[point] = true;
    std::vector<Triangle> own, others;
    float area = 0;
    for (const Triangle& t : surface.triangles) {
        const bool whole = chosen[t.a] && chosen[t.b] && chosen[t.c];
        (whole ? own : others).push_back(t);
        const Vec3 a = surface.points[t.a];
        if (whole) area += length(cross(surface.points[t.b] - a, surface.points[t.c] - a)) / 2;
    }
    if (area == 0 || others.empty()) return {};
    SampledPart sampled{.spacing = std::sqrt(area / part_samples)};
    const Bvh rest(surface.points, others);
    for (const SurfaceSample& sample : sample_surface(surface.points, own, area, part_samples)) {
        const std::optional<ClosestPoint> nearest = rest.nearest(sample.point, farthest_gap);
        sampled.points.push_back(sample.point);
        sampled.gaps.push_back(nearest ? distance(nearest->position, sample.point) : farthest_gap);
    }
    return sampled;
}

/// The length of the way through the part to each sample, from where it is held: where it is nearest to the rest of
/// the model and, since a cape lies against the whole back, highest.
std::vector<float> lengths_from_hold(const SampledPart& part, Vec3 up) {
    constexpr float height_worth = 0.3F;  // Of a like gap.
    constexpr float leap_cost = 20;       // For each length of a step that is too long to be between neighbours.
    const std::size_t count = part.points.size();
    std::vector<float> lengths(count), costs(count);
    for (std::size_t k = 0; k < count; ++k) costs[k] = part.gaps[k] - height_worth * dot(part.points[k], up);
    const float best = std::ranges::min(costs), neighbourly = 3 * part.spacing;
    for (float& cost : costs) cost = cost < best + part.spacing ? 0 : std::numeric_limits<float>::max();
    std::vector<bool> settled(count);
    for (std::size_t round = 0; round < count; ++round) {
        std::size_t next = count;
        for (std::size_t k = 0; k < count; ++k) {
            if (!settled[k] && (next == count || costs[k] < costs[next])) next = k;
        }
        settled[next] = true;
        for (std::size_t k = 0; k < count; ++k) {
            const float step = distance(part.points[next], part.points[k]);
            const float cost = costs[next] + step + leap_cost * std::max(step - neighbourly, 0.0F);
            if (cost >= costs[k]) continue;
            costs[k] = cost;
            lengths[k] = lengths[next] + step;
        }
    }
    return lengths;
}

/// The middle of the band of the part that lies `along` from its hold.
Vec3 band_centre(const SampledPart& part, std::span<const float> lengths, float along) {
    Vec3 sum;
    float total = 0;
    for (std::size_t k = 0; k < lengths.size(); ++k) {
        const float off = (lengths[k] - along) / part.spacing, weight = 1 / (1 + off * off * off * off);
        sum += part.points[k] * weight;
        total += weight;
    }
    return sum / total;
}

/// The lengths of the nearest samples, blended.
float length_at(const SampledPart& part, std::span<const float> lengths, Vec3 point) {
    double sum = 0, total = 0;
    for (std::size_t k = 0; k < lengths.size(); ++k) {
        const double near = 1 / (1.0 + squared_length(part.points[k] - point) / (part.spacing * part.spacing));
        const double weight = near * near * near * near;
        sum += weight * lengths[k];
        total += weight;
    }
    return static_cast<float>(sum / total);
}

/// The nearest bone, but the trunk's where it is nearly as near: a cape should not swing with one shoulder.
int holding_joint(const Skeleton& skeleton, Vec3 point) {
    int nearest = 0;
    float least = std::numeric_limits<float>::max();
    for (int k = 0; k < std::ssize(skeleton.joints); ++k) {
        const Joint& joint = skeleton.joints[k];
        if (!joint.deforms || is_chain_joint(joint)) continue;
        const float gap = distance(point, nearest_on_segment(point, joint.position, bone_end(skeleton, k))) *
                          (role_of(joint).side == 0 ? 1.0F : 2.0F);
        if (gap < least) std::tie(least, nearest) = std::pair(gap, k);
    }
    return nearest;
}

}  // namespace

PartChain add_part_chain(Skeleton& skeleton, const Surface& surface, const Stance& stance,
                         std::vector<std::uint32_t> part, int number, int joints) {
    constexpr float usual_bone = 0.09F;  // Body lengths: four or five joints on a cape.
    const SampledPart sampled = sample_part(surface, part);
    if (sampled.points.empty()) return {};
    const std::vector<float> lengths = lengths_from_hold(sampled, stance.up);
    const float whole = std::ranges::max(lengths);
    if (whole == 0) return {};
    if (joints == 0) joints = std::clamp(static_cast<int>(std::lround(whole / usual_bone)), 2, 12);

    PartChain chain{BodyPart::chain, std::move(part)};
    const float bone = whole / static_cast<float>(joints);
    Vec3 head = band_centre(sampled, lengths, 0);
    int parent = holding_joint(skeleton, head);
    for (int k = 1; k <= joints; ++k) {
        const Vec3 tail = band_centre(sampled, lengths, bone * static_cast<float>(k));
        const Vec3 y = tail == head ? -stance.up : normalized(tail - head);
        const Vec3 z = std::abs(dot(y, stance.left())) < 0.9F ? normalized(cross(stance.left(), y)) : perpendicular(y);
        const std::string role = Role{BodyPart::chain, 0, k, number}.text();
        skeleton.joints.push_back({role, role, parent, head, rotation_to_axes(cross(y, z), y, z)});
        parent = static_cast<int>(skeleton.joints.size()) - 1;
        head = tail;
    }
    skeleton.joints.back().tip = head;

    std::vector<float> shares(chain.points.size());
    parallel_each(shares.size(), 1024, [&](std::size_t k) {
        shares[k] = length_at(sampled, lengths, surface.points[chain.points[k]]) / whole;
    });
    // Blending never quite reaches 0, and the held edge must not move.
    const float held = std::ranges::min(shares) + sampled.spacing / whole;
    for (const float share : shares) {
        chain.places.push_back({ChainPlace{number, std::max(share - held, 0.0F) / std::max(1 - held, 0.01F), 1}});
    }
    return chain;
}

bool is_chain_joint(const Joint& joint) {
    return role_of(joint).is_spring();
}

bool is_bound_by(std::span<const PartChain> chains, const Joint& joint) {
    const Role role = role_of(joint);
    return std::ranges::any_of(chains, [&](const PartChain& chain) {
        return chain.part == role.part && std::ranges::any_of(chain.places, [&](const std::array<ChainPlace, 2>& two) {
                   return two[0].pair == role.pair || two[1].pair == role.pair;
               });
    });
}

void bind_part_chain(const PartChain& chain, const Skeleton& skeleton, const Surface& surface, Weights& weights) {
    std::map<int, std::vector<std::uint16_t>> links_of;
    for (std::size_t k = 0; k < skeleton.joints.size(); ++k) {
        if (const Role role = role_of(skeleton.joints[k]); role.is(chain.part)) links_of[role.pair].push_back(k);
    }
    std::vector<const std::array<ChainPlace, 2>*> places_of(surface.points.size());
    for (std::size_t k = 0; k < chain.points.size(); ++k) places_of[chain.points[k]] = &chain.places[k];

    parallel_each(surface.welded.size(), 4096, [&](std::size_t point) {
        if (places_of[surface.welded[point]] == nullptr) return;
        WeightRow row;
        for (const ChainPlace& place : *places_of[surface.welded[point]]) {
            const auto found = links_of.find(place.pair);
            if (found == links_of.end()) continue;
            // In bones. Each joint has all the skin at the middle of its own.
            const std::vector<std::uint16_t>& links = found->second;
            const auto count = static_cast<float>(links.size());
            const float along = place.share * count, from_middle = std::clamp(along - 0.5F, 0.0F, count - 1);
            const float onward = from_middle - std::floor(from_middle);
            const auto link = static_cast<std::size_t>(from_middle);
            add_weight(row, links[link], place.weight * std::min(2 * along, 1.0F) * (1 - onward));
            if (onward > 0) add_weight(row, links[link + 1], place.weight * onward);
        }
        if (row.empty()) return;
        constexpr float rounding = 1e-5F;
        if (const float rest = 1 - total_weight(row); rest > rounding) add_row(row, weights, point, rest);
        pack_row(std::move(row), weights, point);
    });
}

}  // namespace sinew
