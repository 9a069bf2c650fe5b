#include "core/bvh.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace sinew {
namespace {

constexpr std::uint32_t faces_per_leaf = 4;

/// Quantises a coordinate in [0, 1] to ten bits and interleaves them with pairs of zeros.
std::uint64_t spread_bits(float coordinate) {
    auto bits = static_cast<std::uint64_t>(std::clamp(coordinate * 1024, 0.0F, 1023.0F));
    bits = (bits | bits << 16) & 0x30000FF;
    bits = (bits | bits << 8) & 0x300F00F;
    bits = (bits | bits << 4) & 0x30C30C3;
    return (bits | bits << 2) & 0x9249249;
}

Box box_of(const BvhFace& face) {
    return {lowest(face.a, lowest(face.b, face.c)), highest(face.a, highest(face.b, face.c))};
}

Box box_of(const BvhNode& node) {
    return {node.low, node.high};
}

}  // namespace

// Faces are sorted along a Morton curve, and split where their codes first differ (Lauterbach and others, 2009).
Bvh::Bvh(std::span<const Vec3> points, std::span<const Triangle> triangles, std::span<const std::uint32_t> groups) {
    if (triangles.empty()) return;
    const auto centre = [&](const Triangle& t) { return (points[t.a] + points[t.b] + points[t.c]) / 3; };
    Box box;
    for (const Triangle& triangle : triangles) box.add(centre(triangle));
    const float side = std::max(box.longest_side(), std::numeric_limits<float>::min());
    std::vector<std::uint64_t> keys(triangles.size());
    for (std::uint32_t index = 0; index < keys.size(); ++index) {
        const Vec3 at = (centre(triangles[index]) - box.low) / side;
        keys[index] = (spread_bits(at.x) | spread_bits(at.y) << 1 | spread_bits(at.z) << 2) << 32 | index;
    }
    std::ranges::sort(keys);
    faces_.reserve(keys.size());
    for (const std::uint64_t key : keys) {
        const auto index = static_cast<std::uint32_t>(key);
        const Triangle& t = triangles[index];
        faces_.push_back({points[t.a], points[t.b], points[t.c], index, groups.empty() ? 0 : groups[t.a]});
    }
    nodes_.reserve(keys.size());
    build(keys, 0, static_cast<std::uint32_t>(keys.size()));
    fit_boxes();
}

void Bvh::build(std::span<const std::uint64_t> keys, std::uint32_t begin, std::uint32_t end) {
    const std::size_t index = nodes_.size();
    const bool leaf = end - begin <= faces_per_leaf;
    nodes_.push_back({.first_face = begin, .face_count = leaf ? end - begin : 0});
    if (!leaf) {
        const std::uint64_t bit = std::bit_floor(keys[begin] ^ keys[end - 1]);
        const auto middle = static_cast<std::uint32_t>(
            std::partition_point(keys.begin() + begin, keys.begin() + end, [bit](auto key) { return !(key & bit); }) -
            keys.begin());
        build(keys, begin, middle);
        build(keys, middle, end);
    }
    nodes_[index].skip = static_cast<std::uint32_t>(nodes_.size());
}

void Bvh::fit_boxes() {
    for (std::size_t index = nodes_.size(); index-- > 0;) {
        BvhNode& node = nodes_[index];
        Box bounds;
        node.group = faces_[node.first_face].group;
        const auto add = [&](const Box& box, std::uint32_t group) {
            bounds.add(box);
            if (group != node.group) node.group = no_group;
        };
        for (const BvhFace& face : std::span(faces_).subspan(node.first_face, node.face_count))
            add(box_of(face), face.group);
        for (std::size_t child = index + 1; child < node.skip; child = nodes_[child].skip)
            add(box_of(nodes_[child]), nodes_[child].group);
        node.low = bounds.low;
        node.high = bounds.high;
    }
}

std::optional<ClosestPoint> Bvh::nearest(Vec3 point, float max_distance, std::uint32_t excluded_group) const {
    const ClosestPoint best = view().nearest(point, max_distance, excluded_group);
    if (best.triangle == no_triangle) return {};
    return best;
}

bool Bvh::blocks(Vec3 from, Vec3 to, std::uint32_t only_group) const {
    return view().trace(
        {from, to}, [only_group](std::uint32_t group) { return only_group == no_group || group == only_group; },
        [](std::uint32_t /*group*/) { return true; });
}

BvhView Bvh::view() const {
    return {nodes_.data(), faces_.data(), static_cast<std::uint32_t>(nodes_.size())};
}

}  // namespace sinew
