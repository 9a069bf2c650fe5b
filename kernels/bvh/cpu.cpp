#include <algorithm>
#include <array>
#include <numeric>

#include "kernels/bvh/build.hpp"
#include "kernels/bvh/morton.hpp"

namespace sinew::cpu {
namespace {

/// The keys start in the order of their indices, so three stable passes over the code sort them.
void sort_by_code(std::vector<std::uint64_t>& keys) {
    constexpr std::size_t digits = 1 << morton_axis_bits;
    if (keys.size() < digits / 4) {
        std::ranges::sort(keys);
        return;
    }
    std::vector<std::uint64_t> sorted(keys.size());
    for (int shift = 32; shift < 32 + 3 * morton_axis_bits; shift += morton_axis_bits) {
        std::array<std::uint32_t, digits> places{};
        for (const std::uint64_t key : keys) ++places[(key >> shift) % digits];
        std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
        for (const std::uint64_t key : keys) sorted[places[(key >> shift) % digits]++] = key;
        keys.swap(sorted);
    }
}

/// Appends the node of a range of the faces, and its descendants.
void add_subtree(const std::uint64_t* keys, std::uint32_t begin, std::uint32_t end, BvhArrays& tree) {
    const std::size_t index = tree.nodes.size();
    tree.nodes.emplace_back();
    Extent box = Extent::none();
    std::uint32_t group = tree.faces[begin].group;
    const auto add = [&](const Extent& other, std::uint32_t other_group) {
        box.add(other);
        if (other_group != group) group = no_bvh_group;
    };
    const bool leaf = end - begin <= faces_per_leaf;
    if (leaf) {
        for (std::uint32_t k = begin; k < end; ++k) add(extent_of(tree.faces[k]), tree.faces[k].group);
    } else {
        const std::uint32_t middle = morton_split([keys](std::uint32_t k) { return keys[k]; }, begin, end);
        add_subtree(keys, begin, middle, tree);
        add_subtree(keys, middle, end, tree);
        const BvhNode &first = tree.nodes[index + 1], &second = tree.nodes[first.skip];
        add({first.low, first.high}, first.group);
        add({second.low, second.high}, second.group);
    }
    const auto skip = static_cast<std::uint32_t>(tree.nodes.size());
    tree.nodes[index] = {box.low, box.high, skip, begin, leaf ? end - begin : 0, group};
}

}  // namespace

std::vector<std::uint64_t> morton_keys(std::span<const Vec3> points, std::span<const Triangle> triangles) {
    Extent centres = Extent::none();
    for (const Triangle& triangle : triangles) centres.add(triangle_centre(points.data(), triangle));
    const MortonCurve curve(centres);
    std::vector<std::uint64_t> keys(triangles.size());
    for (std::uint32_t index = 0; index < keys.size(); ++index)
        keys[index] = curve.key(triangle_centre(points.data(), triangles[index]), index);
    sort_by_code(keys);
    return keys;
}

BvhArrays build_bvh(std::span<const Vec3> points, std::span<const Triangle> triangles,
                    std::span<const std::uint32_t> groups) {
    BvhArrays tree;
    if (triangles.empty()) return tree;
    const std::vector<std::uint64_t> keys = morton_keys(points, triangles);
    tree.faces.reserve(keys.size());
    for (const std::uint64_t key : keys)
        tree.faces.push_back(face_of(points.data(), triangles.data(), groups.empty() ? nullptr : groups.data(), key));
    tree.nodes.reserve(keys.size());
    add_subtree(keys.data(), 0, static_cast<std::uint32_t>(keys.size()), tree);
    return tree;
}

}  // namespace sinew::cpu
