#include "skeleton/ensemble/consensus.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "rig/joint_edits.hpp"
#include "rig/role.hpp"
#include "skeleton/landmarks/pins.hpp"
#include "skeleton/mirror_twin.hpp"

namespace sinew {
namespace {

/// In body lengths. Two fits that put a joint further apart have read the shape differently, and are not averaged.
constexpr float agreement_radius = 0.08F;

/// A fit's joints by their roles and the lengths of their chains: the third of four is not the third of six.
using JointsByRole = std::map<std::pair<std::string, int>, const Joint*>;

JointsByRole joints_by_role(const Skeleton& skeleton) {
    std::map<std::string, int> links;
    for (const Joint& joint : skeleton.joints) ++links[role_of(joint).chain().text()];
    JointsByRole joints;
    for (const Joint& joint : skeleton.joints) joints[{joint.role, links[role_of(joint).chain().text()]}] = &joint;
    return joints;
}

/// Summed over the joints of `from`, to the nearest of the same chain in `to`.
float disagreement(const Skeleton& from, std::span<const Role> from_roles, const Skeleton& to,
                   std::span<const Role> to_roles) {
    float sum = 0;
    for (std::size_t joint = 0; joint < from_roles.size(); ++joint) {
        float least = agreement_radius;
        for (std::size_t other = 0; other < to_roles.size(); ++other) {
            if (from_roles[joint].chain() == to_roles[other].chain())
                least = std::min(least, distance(from.joints[joint].position, to.joints[other].position));
        }
        sum += least;
    }
    return sum;
}

std::size_t medoid_of(std::span<const Skeleton> fits) {
    std::vector<std::vector<Role>> roles(fits.size());
    for (std::size_t fit = 0; fit < fits.size(); ++fit)
        std::ranges::transform(fits[fit].joints, std::back_inserter(roles[fit]), role_of);
    std::vector<float> sums(fits.size());
    for (std::size_t a = 0; a < fits.size(); ++a) {
        for (std::size_t b = 0; b < fits.size(); ++b) {
            const float apart = disagreement(fits[a], roles[a], fits[b], roles[b]);
            sums[a] += apart;
            sums[b] += apart;
        }
    }
    return std::ranges::min_element(sums) - sums.begin();
}

/// The mean of the middle half of each coordinate, among the places that agree with `own`, which is one of them.
Vec3 interquartile_mean(std::vector<Vec3> places, Vec3 own) {
    std::erase_if(places, [&](Vec3 place) { return distance(place, own) > agreement_radius; });
    const std::size_t cut = places.size() / 4;
    Vec3 mean;
    for (float Vec3::* const axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        std::ranges::sort(places, {}, axis);
        for (std::size_t k = cut; k < places.size() - cut; ++k) mean.*axis += places[k].*axis;
    }
    return mean / static_cast<float>(places.size() - 2 * cut);
}

/// A joint of the midline is its own twin.
void keep_symmetry(const Skeleton& medoid, std::span<Vec3> positions, std::span<Vec3> tips) {
    for (int joint = 0; joint < std::ssize(positions); ++joint) {
        const int twin = mirror_twin(medoid, joint);
        if (twin < joint) continue;
        for (const std::span<Vec3> places : {positions, tips}) {
            places[joint] = lerp(places[joint], mirrored(places[twin]), 0.5F);
            places[twin] = mirrored(places[joint]);
        }
    }
}

}  // namespace

Skeleton consensus_of(std::span<const Skeleton> fits, const Volume& volume) {
    const Skeleton& medoid = fits[medoid_of(fits)];
    std::vector<JointsByRole> by_role(fits.size());
    std::ranges::transform(fits, by_role.begin(), joints_by_role);

    std::vector<Vec3> positions(medoid.joints.size()), tips(positions.size());
    for (const auto& [key, own] : joints_by_role(medoid)) {
        std::vector<Vec3> heads, ends;
        for (const JointsByRole& fit : by_role) {
            const auto found = fit.find(key);
            if (found == fit.end()) continue;
            heads.push_back(found->second->position);
            if (found->second->tip) ends.push_back(*found->second->tip);
        }
        const std::size_t joint = own - medoid.joints.data();
        const Vec3 middle = interquartile_mean(std::move(heads), own->position);
        // Between two readings there may be air.
        const bool leaves = volume.voxel_holding(middle) == no_voxel && volume.voxel_holding(own->position) != no_voxel;
        positions[joint] = leaves ? own->position : middle;
        if (own->tip) tips[joint] = interquartile_mean(std::move(ends), *own->tip);
    }
    keep_symmetry(medoid, positions, tips);

    Skeleton agreed = with_pins(medoid, std::vector<std::optional<Vec3>>(positions.begin(), positions.end()), volume);
    for (int k = 0; k < std::ssize(tips); ++k) {
        Joint& joint = agreed.joints[k];
        if (!joint.tip) continue;
        joint.tip = tips[k];
        if (next_in_line(agreed, k) < 0) aim_joint(joint, tips[k]);
    }
    return agreed;
}

}  // namespace sinew
