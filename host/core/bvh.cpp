#include "core/bvh.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace sinew {
namespace {

constexpr std::uint32_t faces_per_leaf = 4;

/// The share of a segment, at each end, in which a triangle does not count as cutting it.
constexpr float end_margin = 1e-3F;

/// Moves the ten bits of a coordinate from 0 to 1 to every third place.
std::uint64_t spread_bits(float coordinate) {
    auto bits = static_cast<std::uint64_t>(std::clamp(coordinate * 1024, 0.0F, 1023.0F));
    bits = (bits | bits << 16) & 0x30000FF;
    bits = (bits | bits << 8) & 0x300F00F;
    bits = (bits | bits << 4) & 0x30C30C3;
    return (bits | bits << 2) & 0x9249249;
}

float squared_gap_to(const Box& box, Vec3 point) {
    return squared_length(highest(highest(box.low - point, point - box.high), {}));
}

/// Möller and Trumbore, 1997.
bool segment_cuts(Vec3 from, Vec3 span, Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 u = b - a, v = c - a, w = from - a, p = cross(span, v);
    const float whole = dot(u, p);
    if (whole == 0) return false;
    const float of_b = dot(w, p) / whole;
    if (of_b < 0 || of_b > 1) return false;
    const Vec3 q = cross(w, u);
    const float of_c = dot(span, q) / whole, along = dot(v, q) / whole;
    return of_c >= 0 && of_b + of_c <= 1 && along > end_margin && along < 1 - end_margin;
}

}  // namespace

Vec3 nearest_shares(Vec3 point, Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 u = b - a, v = c - a, w = point - a;
    const float uu = dot(u, u), uv = dot(u, v), vv = dot(v, v), uw = dot(u, w), vw = dot(v, w);
    const float whole = uu * vv - uv * uv, of_b = vv * uw - uv * vw, of_c = uu * vw - uv * uw;
    const bool flat = whole <= 1e-6F * uu * vv;
    if (!flat && of_b >= 0 && of_c >= 0 && of_b + of_c <= whole) {
        return {std::max(0.0F, 1 - (of_b + of_c) / whole), of_b / whole, of_c / whole};
    }
    Vec3 best{1, 0, 0};
    float least = std::numeric_limits<float>::max();
    const auto try_side = [&](Vec3 from, Vec3 to, Vec3 from_shares, Vec3 to_shares) {
        const float along = segment_parameter(point, from, to);
        const float gap = squared_length(lerp(from, to, along) - point);
        if (gap < least) best = lerp(from_shares, to_shares, along);
        least = std::min(least, gap);
    };
    if (flat || of_c < 0) try_side(a, b, {1, 0, 0}, {0, 1, 0});
    if (flat || of_b < 0) try_side(a, c, {1, 0, 0}, {0, 0, 1});
    if (flat || of_b + of_c > whole) try_side(b, c, {0, 1, 0}, {0, 0, 1});
    return best;
}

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
    grow(keys, 0, static_cast<std::uint32_t>(keys.size()));
}

void Bvh::grow(std::span<const std::uint64_t> keys, std::uint32_t begin, std::uint32_t end) {
    const std::size_t index = nodes_.size();
    nodes_.emplace_back();
    Node node;
    if (end - begin <= faces_per_leaf) {
        node = {{}, 0, begin, end - begin, faces_[begin].group};
        for (const Face& face : std::span(faces_).subspan(begin, end - begin)) {
            for (const Vec3 corner : {face.a, face.b, face.c}) node.box.add(corner);
            if (face.group != node.group) node.group = no_group;
        }
    } else {
        const std::uint64_t bit = std::bit_floor(keys[begin] ^ keys[end - 1]);
        const auto middle = static_cast<std::uint32_t>(
            std::partition_point(keys.begin() + begin, keys.begin() + end, [bit](auto key) { return !(key & bit); }) -
            keys.begin());
        grow(keys, begin, middle);
        grow(keys, middle, end);
        const Node &first = nodes_[index + 1], &second = nodes_[first.past];
        node.box = first.box;
        node.box.add(second.box);
        if (first.group == second.group) node.group = first.group;
    }
    node.past = static_cast<std::uint32_t>(nodes_.size());
    nodes_[index] = node;
}

std::optional<ClosestPoint> Bvh::nearest(Vec3 point, float reach, std::uint32_t shunned) const {
    std::optional<ClosestPoint> best;
    float least = reach * reach;
    std::array<std::uint32_t, 66> waiting;  // Each level of the tree uses up one of a key's 64 bits.
    std::size_t count = 0;
    if (!nodes_.empty()) waiting[count++] = 0;
    while (count > 0) {
        const std::uint32_t index = waiting[--count];
        const Node& node = nodes_[index];
        if ((shunned != no_group && node.group == shunned) || squared_gap_to(node.box, point) > least) continue;
        if (node.face_count == 0) {
            const std::uint32_t first = index + 1, second = nodes_[first].past;
            const bool swapped = squared_gap_to(nodes_[second].box, point) < squared_gap_to(nodes_[first].box, point);
            waiting[count++] = swapped ? first : second;
            waiting[count++] = swapped ? second : first;
        }
        for (const Face& face : std::span(faces_).subspan(node.first_face, node.face_count)) {
            if (face.group == shunned) continue;
            const Vec3 shares = nearest_shares(point, face.a, face.b, face.c);
            const Vec3 position = face.a * shares.x + face.b * shares.y + face.c * shares.z;
            const float squared_gap = squared_length(position - point);
            if (!(squared_gap < least)) continue;
            least = squared_gap;
            best = ClosestPoint{face.triangle, shares, position};
        }
    }
    return best;
}

bool Bvh::blocks(Vec3 from, Vec3 to, std::uint32_t only) const {
    const Vec3 span = to - from;
    const auto inverse = [](float value) { return std::abs(value) > 1e-20F ? 1 / value : 1e20F; };
    const Vec3 rate{inverse(span.x), inverse(span.y), inverse(span.z)};
    const auto reached = [&](Vec3 corner) {
        return Vec3{(corner.x - from.x) * rate.x, (corner.y - from.y) * rate.y, (corner.z - from.z) * rate.z};
    };
    for (std::uint32_t index = 0; index < nodes_.size();) {
        const Node& node = nodes_[index];
        const Vec3 low = reached(node.box.low), high = reached(node.box.high);
        const Vec3 enters = lowest(low, high), leaves = highest(low, high);
        const bool foreign = only != no_group && node.group != no_group && node.group != only;
        if (foreign ||
            std::max({enters.x, enters.y, enters.z, end_margin}) > std::min({leaves.x, leaves.y, leaves.z, 1.0F})) {
            index = node.past;
            continue;
        }
        for (const Face& face : std::span(faces_).subspan(node.first_face, node.face_count)) {
            if ((only == no_group || face.group == only) && segment_cuts(from, span, face.a, face.b, face.c))
                return true;
        }
        ++index;
    }
    return false;
}

}  // namespace sinew
