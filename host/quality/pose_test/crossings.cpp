#include "quality/pose_test/crossings.hpp"

#include <algorithm>
#include <numeric>

namespace sinew {
namespace {

constexpr std::uint32_t leaf_triangles = 4;

/// A heap of triangles in one place would take the square of their number, so the search stops at this many pairs of
/// boxes for each triangle. A sound mesh needs about ten.
constexpr std::size_t most_pairs_a_triangle = 200;

struct Bounded {
    Box box;
    int body = -1;
};

bool may_meet(const Bounded& a, const Bounded& b) {
    return (a.body < 0 || a.body != b.body) && a.box.low.x <= b.box.high.x && b.box.low.x <= a.box.high.x &&
           a.box.low.y <= b.box.high.y && b.box.low.y <= a.box.high.y && a.box.low.z <= b.box.high.z &&
           b.box.low.z <= a.box.high.z;
}

/// Whether an edge of `edges` goes through the inside of `face`.
bool pierces(std::span<const Vec3> points, Triangle edges, Triangle face) {
    constexpr float graze = 1e-6F;  // In body lengths.
    const Vec3 a = points[face.a], b = points[face.b], c = points[face.c], normal = normalized(cross(b - a, c - a));
    const Vec3 corners[] = {points[edges.a], points[edges.b], points[edges.c]};
    for (int k = 0; k < 3; ++k) {
        const Vec3 from = corners[k], to = corners[(k + 1) % 3];
        const float before = dot(from - a, normal), after = dot(to - a, normal);
        if (std::min(before, after) > -graze || std::max(before, after) < graze) continue;
        const Vec3 p = lerp(from, to, before / (before - after));
        if (dot(cross(b - a, p - a), normal) > 0 && dot(cross(c - b, p - b), normal) > 0 &&
            dot(cross(a - c, p - c), normal) > 0) {
            return true;
        }
    }
    return false;
}

bool triangles_cut(std::span<const Vec3> points, Triangle s, Triangle t) {
    for (const std::uint32_t corner : {s.a, s.b, s.c}) {
        if (corner == t.a || corner == t.b || corner == t.c) return false;
    }
    return pierces(points, s, t) || pierces(points, t, s);
}

}  // namespace

CrossingFinder::CrossingFinder(const Subject& subject) : subject_(subject), order_(subject.triangles.size()) {
    std::iota(order_.begin(), order_.end(), 0U);
    std::vector<Vec3> centres;
    centres.reserve(order_.size());
    for (const Triangle& t : subject.triangles) {
        centres.push_back(subject.points[t.a] + subject.points[t.b] + subject.points[t.c]);
    }
    grow(0, order_.size(), centres);
    at_rest_ = crossings(subject.points, std::vector(subject.points.size(), -1));
}

std::uint32_t CrossingFinder::grow(std::uint32_t begin, std::uint32_t end, std::span<const Vec3> centres) {
    const auto index = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back({begin, end});
    if (end - begin <= leaf_triangles) return index;
    Box box;
    for (std::uint32_t k = begin; k < end; ++k) box.add(centres[order_[k]]);
    const float longest = box.longest_side();
    const auto axis = box.size().x == longest ? &Vec3::x : (box.size().y == longest ? &Vec3::y : &Vec3::z);
    const std::uint32_t middle = (begin + end) / 2;
    std::nth_element(order_.begin() + begin, order_.begin() + middle, order_.begin() + end,
                     [&](std::uint32_t a, std::uint32_t b) {
                         return std::pair(centres[a].*axis, a) < std::pair(centres[b].*axis, b);
                     });
    grow(begin, middle, centres);
    const std::uint32_t second = grow(middle, end, centres);
    nodes_[index].second = second;
    return index;
}

std::vector<bool> CrossingFinder::crossings(std::span<const Vec3> points, std::span<const int> bodies) const {
    std::vector<Bounded> faces(order_.size()), bounds(nodes_.size());
    for (std::size_t k = 0; k < order_.size(); ++k) {
        const Triangle& t = subject_.triangles[order_[k]];
        for (const std::uint32_t corner : {t.a, t.b, t.c}) faces[k].box.add(points[corner]);
        if (bodies[t.a] == bodies[t.b] && bodies[t.a] == bodies[t.c]) faces[k].body = bodies[t.a];
    }
    for (std::size_t index = nodes_.size(); index-- > 0;) {
        const Node& node = nodes_[index];
        Bounded& whole = bounds[index];
        const auto take = [&](const Bounded& part) {
            whole.body = whole.box.empty() || whole.body == part.body ? part.body : -1;
            whole.box.add(part.box);
        };
        if (node.second == 0) {
            std::for_each(faces.begin() + node.begin, faces.begin() + node.end, take);
        } else {
            take(bounds[index + 1]);
            take(bounds[node.second]);
        }
    }
    std::vector<bool> cut(order_.size());
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pending{{0, 0}};
    const auto look_at = [&](std::uint32_t a, std::uint32_t b) {
        if (may_meet(bounds[a], bounds[b])) pending.emplace_back(a, b);
    };
    for (std::size_t left = most_pairs_a_triangle * order_.size(); left > 0 && !pending.empty(); --left) {
        const auto [a, b] = pending.back();
        pending.pop_back();
        const Node &one = nodes_[a], &other = nodes_[b];
        if (one.second == 0 && other.second == 0) {
            for (std::uint32_t s = one.begin; s < one.end; ++s) {
                for (std::uint32_t t = a == b ? s + 1 : other.begin; t < other.end; ++t) {
                    if (may_meet(faces[s], faces[t]) &&
                        triangles_cut(points, subject_.triangles[order_[s]], subject_.triangles[order_[t]])) {
                        cut[order_[s]] = cut[order_[t]] = true;
                    }
                }
            }
        } else if (a == b) {
            look_at(a + 1, a + 1);
            look_at(one.second, one.second);
            look_at(a + 1, one.second);
        } else if (one.end - one.begin > other.end - other.begin) {
            look_at(a + 1, b);
            look_at(one.second, b);
        } else {
            look_at(a, b + 1);
            look_at(a, other.second);
        }
    }
    return cut;
}

std::vector<std::uint32_t> CrossingFinder::new_crossings(std::span<const Vec3> posed,
                                                         std::span<const Affine> motions) const {
    const Rig& rig = subject_.rig;
    std::vector<int> joint_bodies(rig.size());
    for (const int joint : rig.order) {
        const int carrier = rig.axes[joint].carrier;
        const Affine &own = motions[joint], &above = motions[carrier < 0 ? joint : carrier];
        const bool still = carrier >= 0 && own.x == above.x && own.y == above.y && own.origin == above.origin;
        joint_bodies[joint] = still ? joint_bodies[carrier] : joint;
    }
    const Weights& weights = subject_.weights;
    std::vector<int> bodies(posed.size());
    for (std::size_t point = 0; point < posed.size(); ++point) {
        const std::size_t first = point * weights.influences;
        bodies[point] = joint_bodies[weights.joints[first]];
        for (std::size_t slot = first + 1; slot < first + weights.influences && weights.values[slot] > 0; ++slot) {
            if (joint_bodies[weights.joints[slot]] != bodies[point]) bodies[point] = -1;
        }
    }
    const std::vector<bool> cut = crossings(posed, bodies);
    std::vector<std::uint32_t> found;
    for (std::uint32_t index = 0; index < cut.size(); ++index) {
        if (cut[index] && !at_rest_[index]) found.push_back(index);
    }
    return found;
}

}  // namespace sinew
