#include "core/bvh.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace sinew {
namespace {

constexpr std::uint32_t faces_per_leaf = 4;

/// Intersections within this fraction of either end of a segment are ignored.
constexpr float end_margin = 1e-3F;

/// Quantises a coordinate in [0, 1] to ten bits and interleaves them with pairs of zeros.
std::uint64_t spread_bits(float coordinate) {
    auto bits = static_cast<std::uint64_t>(std::clamp(coordinate * 1024, 0.0F, 1023.0F));
    bits = (bits | bits << 16) & 0x30000FF;
    bits = (bits | bits << 8) & 0x300F00F;
    bits = (bits | bits << 4) & 0x30C30C3;
    return (bits | bits << 2) & 0x9249249;
}

float squared_distance_to(const Box& box, Vec3 point) {
    return squared_length(highest(highest(box.low - point, point - box.high), {}));
}

/// Möller and Trumbore, 1997.
bool segment_intersects(Vec3 from, Vec3 span, Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 u = b - a, v = c - a, w = from - a, p = cross(span, v);
    const float determinant = dot(u, p);
    if (determinant == 0) return false;
    const float beta = dot(w, p) / determinant;
    if (beta < 0 || beta > 1) return false;
    const Vec3 q = cross(w, u);
    const float gamma = dot(span, q) / determinant, along = dot(v, q) / determinant;
    return gamma >= 0 && beta + gamma <= 1 && along > end_margin && along < 1 - end_margin;
}

}  // namespace

Vec3 closest_barycentric(Vec3 point, Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 u = b - a, v = c - a, w = point - a;
    const float uu = dot(u, u), uv = dot(u, v), vv = dot(v, v), uw = dot(u, w), vw = dot(v, w);
    const float determinant = uu * vv - uv * uv, beta = vv * uw - uv * vw, gamma = uu * vw - uv * uw;
    const bool degenerate = determinant <= 1e-6F * uu * vv;
    if (!degenerate && beta >= 0 && gamma >= 0 && beta + gamma <= determinant) {
        return {std::max(0.0F, 1 - (beta + gamma) / determinant), beta / determinant, gamma / determinant};
    }
    Vec3 best{1, 0, 0};
    float min_squared_distance = std::numeric_limits<float>::max();
    const auto try_edge = [&](Vec3 from, Vec3 to, Vec3 from_barycentric, Vec3 to_barycentric) {
        const float along = segment_parameter(point, from, to);
        const float squared_distance = squared_length(lerp(from, to, along) - point);
        if (squared_distance < min_squared_distance) best = lerp(from_barycentric, to_barycentric, along);
        min_squared_distance = std::min(min_squared_distance, squared_distance);
    };
    if (degenerate || gamma < 0) try_edge(a, b, {1, 0, 0}, {0, 1, 0});
    if (degenerate || beta < 0) try_edge(a, c, {1, 0, 0}, {0, 0, 1});
    if (degenerate || beta + gamma > determinant) try_edge(b, c, {0, 1, 0}, {0, 0, 1});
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
        Node& node = nodes_[index];
        node.box = {};
        node.group = faces_[node.first_face].group;
        const auto add = [&](const Box& box, std::uint32_t group) {
            node.box.add(box);
            if (group != node.group) node.group = no_group;
        };
        for (const Face& face : std::span(faces_).subspan(node.first_face, node.face_count))
            add(face.box(), face.group);
        for (std::size_t child = index + 1; child < node.skip; child = nodes_[child].skip)
            add(nodes_[child].box, nodes_[child].group);
    }
}

void Bvh::refit(std::span<const Vec3> points, std::span<const Triangle> triangles,
                std::span<const std::uint32_t> triangle_groups) {
    for (Face& face : faces_) {
        const Triangle& t = triangles[face.triangle];
        face = {points[t.a], points[t.b], points[t.c], face.triangle, triangle_groups[face.triangle]};
    }
    fit_boxes();
}

void Bvh::for_each_overlap(std::size_t max_node_pairs,
                           const std::function<void(std::uint32_t, std::uint32_t)>& visit) const {
    const auto may_touch = [](const auto& a, const auto& b) { return a.group == no_group || a.group != b.group; };
    std::vector<Box> boxes(faces_.size());
    std::ranges::transform(faces_, boxes.begin(), &Face::box);
    std::vector<std::pair<std::uint32_t, std::uint32_t>> stack;
    const auto push = [&](std::uint32_t a, std::uint32_t b) {
        if (may_touch(nodes_[a], nodes_[b]) && nodes_[a].box.overlaps(nodes_[b].box)) stack.emplace_back(a, b);
    };
    if (!nodes_.empty()) push(0, 0);
    for (; max_node_pairs > 0 && !stack.empty(); --max_node_pairs) {
        auto [a, b] = stack.back();
        stack.pop_back();
        if (nodes_[a].skip - a < nodes_[b].skip - b) std::swap(a, b);  // Descend into the larger subtree.
        const Node &larger = nodes_[a], &smaller = nodes_[b];
        if (larger.face_count == 0) {
            const std::uint32_t first = a + 1, second = nodes_[first].skip;
            push(first, a == b ? first : b);
            push(second, a == b ? second : b);
            if (a == b) push(first, second);
        }
        for (std::uint32_t s = larger.first_face; s < larger.first_face + larger.face_count; ++s) {
            for (auto t = a == b ? s + 1 : smaller.first_face; t < smaller.first_face + smaller.face_count; ++t) {
                if (boxes[s].overlaps(boxes[t]) && may_touch(faces_[s], faces_[t]))
                    visit(faces_[s].triangle, faces_[t].triangle);
            }
        }
    }
}

std::optional<ClosestPoint> Bvh::nearest(Vec3 point, float max_distance, std::uint32_t excluded_group) const {
    std::optional<ClosestPoint> best;
    float min_squared_distance = max_distance * max_distance;
    std::array<std::uint32_t, 66> stack;  // Each level of the tree uses up one of a key's 64 bits.
    std::size_t count = 0;
    if (!nodes_.empty()) stack[count++] = 0;
    while (count > 0) {
        const std::uint32_t index = stack[--count];
        const Node& node = nodes_[index];
        if ((excluded_group != no_group && node.group == excluded_group) ||
            squared_distance_to(node.box, point) > min_squared_distance)
            continue;
        if (node.face_count == 0) {
            const std::uint32_t first = index + 1, second = nodes_[first].skip;
            const bool swapped =
                squared_distance_to(nodes_[second].box, point) < squared_distance_to(nodes_[first].box, point);
            stack[count++] = swapped ? first : second;
            stack[count++] = swapped ? second : first;
        }
        for (const Face& face : std::span(faces_).subspan(node.first_face, node.face_count)) {
            if (face.group == excluded_group) continue;
            const Vec3 barycentric = closest_barycentric(point, face.a, face.b, face.c);
            const Vec3 position = face.a * barycentric.x + face.b * barycentric.y + face.c * barycentric.z;
            const float squared_distance = squared_length(position - point);
            if (!(squared_distance < min_squared_distance)) continue;
            min_squared_distance = squared_distance;
            best = ClosestPoint{face.triangle, barycentric, position};
        }
    }
    return best;
}

bool Bvh::blocks(Vec3 from, Vec3 to, std::uint32_t only_group) const {
    const Vec3 span = to - from;
    const auto inverse = [](float value) { return std::abs(value) > 1e-20F ? 1 / value : 1e20F; };
    const Vec3 inverse_direction{inverse(span.x), inverse(span.y), inverse(span.z)};
    const auto parameters_at = [&](Vec3 corner) {
        return Vec3{(corner.x - from.x) * inverse_direction.x, (corner.y - from.y) * inverse_direction.y,
                    (corner.z - from.z) * inverse_direction.z};
    };
    for (std::uint32_t index = 0; index < nodes_.size();) {
        const Node& node = nodes_[index];
        const Vec3 low = parameters_at(node.box.low), high = parameters_at(node.box.high);
        const Vec3 entries = lowest(low, high), exits = highest(low, high);
        const bool other_group = only_group != no_group && node.group != no_group && node.group != only_group;
        if (other_group ||
            std::max({entries.x, entries.y, entries.z, end_margin}) > std::min({exits.x, exits.y, exits.z, 1.0F})) {
            index = node.skip;
            continue;
        }
        for (const Face& face : std::span(faces_).subspan(node.first_face, node.face_count)) {
            if ((only_group == no_group || face.group == only_group) &&
                segment_intersects(from, span, face.a, face.b, face.c))
                return true;
        }
        ++index;
    }
    return false;
}

}  // namespace sinew
