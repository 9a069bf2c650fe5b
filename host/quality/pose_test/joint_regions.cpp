#include "quality/pose_test/joint_regions.hpp"

#include <bit>

#include "kernels/keys.hpp"
#include "kernels/skin/folds.hpp"

namespace sinew {
namespace {

/// Of 64 joints, a bit for each that carries some of what is held, and for each that carries all of it rigidly.
struct CarrierBits {
    std::uint64_t some = 0, all = ~std::uint64_t{0};
};

/// For each point, of the joints from `first` on.
std::vector<CarrierBits> carrier_bits(const SkinnedSurface& skinned, int first) {
    const Rig& rig = skinned.rig;
    const auto bit = [&](int joint) {
        return joint >= first && joint < first + 64 ? std::uint64_t{1} << (joint - first) : 0;
    };
    std::vector<std::uint64_t> carriers(rig.size());
    std::vector<CarrierBits> of_joint(rig.size()), of_point(skinned.points.size());
    for (const int joint : rig.order) {
        const JointAxes& axes = rig.axes[joint];
        carriers[joint] = bit(joint) | (axes.carrier < 0 ? 0 : carriers[axes.carrier]);
        const std::uint64_t drivers =
            axes.driven && axes.carrier >= 0 ? bit(axes.carrier) | bit(rig.axes[axes.carrier].next) : 0;
        of_joint[joint] = {carriers[joint] | drivers, carriers[joint] & ~drivers};
    }
    const std::size_t width = rig.weights.influences;
    for (std::size_t point = 0; point < of_point.size(); ++point) {
        for (std::size_t slot = point * width; slot < (point + 1) * width && rig.weights.values[slot] > 0; ++slot) {
            of_point[point].some |= of_joint[rig.weights.joints[slot]].some;
            of_point[point].all &= of_joint[rig.weights.joints[slot]].all;
        }
    }
    return of_point;
}

}  // namespace

Csr<std::uint32_t> region_triangles(const SkinnedSurface& skinned, const std::vector<bool>& excluded) {
    struct Entry {
        std::uint64_t joints;
        std::uint32_t first, triangle;
    };
    std::vector<Entry> entries;
    entries.reserve(skinned.triangles.size());
    for (std::uint32_t first = 0; first < skinned.rig.size(); first += 64) {
        const std::vector<CarrierBits> bits = carrier_bits(skinned, static_cast<int>(first));
        for (std::uint32_t index = 0; index < skinned.triangles.size(); ++index) {
            const auto [a, b, c] = skinned.triangles[index];
            const std::uint64_t joints =
                (bits[a].some | bits[b].some | bits[c].some) & ~(bits[a].all & bits[b].all & bits[c].all);
            if (joints != 0 && (excluded.empty() || !(excluded[a] || excluded[b] || excluded[c])))
                entries.push_back({joints, first, index});
        }
    }
    return {skinned.rig.size(), [&](const auto& add) {
                for (const Entry& entry : entries) {
                    for (std::uint64_t left = entry.joints; left != 0; left &= left - 1)
                        add(entry.first + std::countr_zero(left), entry.triangle);
                }
            }};
}

FoldSite fold_site(const SkinnedSurface& skinned, int joint, std::size_t first_triangle, std::size_t end_triangle) {
    const auto narrow = [](auto index) { return static_cast<std::uint32_t>(index); };
    return {joint,
            narrow(first_triangle),
            narrow(end_triangle),
            narrow(skinned.enter[joint]),
            narrow(skinned.leave[joint]),
            skinned.rig.position(joint),
            skinned.rig.axes[joint].along};
}

JointRegion make_region(const SkinnedSurface& skinned, int joint, std::span<const std::uint32_t> triangles) {
    JointRegion region{.joint = joint};
    std::vector<std::uint32_t> local(skinned.points.size(), no_index);
    const auto number = [&](std::uint32_t point) {
        if (local[point] != no_index) return local[point];
        region.members.push_back(point);
        region.points.push_back(skinned.points[point]);
        region.subtree_weights.push_back(skinned.subtree_weight(joint, point));
        return local[point] = static_cast<std::uint32_t>(region.members.size() - 1);
    };
    region.triangles.reserve(triangles.size());
    for (const std::uint32_t index : triangles) {
        const Triangle& t = skinned.triangles[index];
        region.triangles.push_back({number(t.a), number(t.b), number(t.c)});
    }
    const auto is_outside = [&](std::uint32_t point) { return local[point] == no_index; };
    region.surroundings.reserve(region.members.size());
    for (const std::uint32_t point : region.members)
        region.surroundings.push_back(surroundings_of(skinned.neighbours[point], is_outside));
    region.weights = gather_rows(skinned.rig.weights, region.members);
    region.fold = cpu::fold_of({region.points, region.triangles, region.subtree_weights, region.surroundings},
                               fold_site(skinned, joint, 0, triangles.size()));
    return region;
}

float weight_noise(const JointRegion& region) {
    return cpu::noise_of({region.points, region.triangles, region.subtree_weights, region.surroundings}, region.fold);
}

}  // namespace sinew
