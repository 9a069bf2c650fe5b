#include "mechanism/workshop.hpp"

#include <complex>
#include <map>
#include <numeric>

#include "core/disjoint_sets.hpp"
#include "core/rotation.hpp"
#include "kernels/parallel.hpp"
#include "mechanism/part_names.hpp"
#include "surface/merge_by_distance.hpp"

namespace sinew::machine {
namespace {

constexpr std::size_t most_shells = 1500;  // Smaller ones just follow the nearest, which bounds the work on pairs.
constexpr float spots_in_all = 24'000;     // They then lie about `touching` apart.

/// The turn about Y that squares the model's upright faces with the axes, if most of them agree on one.
float squaring_turn(const Mesh& mesh, Quat upright) {
    std::complex<double> sum;
    double all = 0;
    std::array<std::complex<double>, 90> bins{};  // One for each degree.
    for (const Triangle& t : mesh.triangles) {
        const Vec3 n =
            rotate(inverse(upright), cross(mesh.points[t.b] - mesh.points[t.a], mesh.points[t.c] - mesh.points[t.a]));
        const double area = std::hypot(n.x, n.z), angle = 4 * std::atan2(n.x, n.z);
        if (!std::isfinite(area)) continue;
        bins[(std::lround(angle / radians(4)) + 180) % 90] += std::polar(area, angle);
        sum += std::polar(area, angle);
        all += area;
    }
    // An open door or a steered wheel would skew the mean, so the commonest direction wins if it is a common one.
    const std::complex<double> peak =
        std::ranges::max(bins, {}, [](std::complex<double> bin) { return std::norm(bin); });
    const auto turn = static_cast<float>(std::arg(std::abs(peak) > 0.3 * all ? peak : sum) / 4);
    return std::abs(sum) > 0.4 * all && std::abs(turn) > radians(2) ? turn : 0;
}

BodyFrame workshop_frame(const Mesh& mesh, const MachineHints& hints) {
    const bool along_y = hints.forward && std::abs(hints.forward->y) > 0.5F;
    const Vec3 up = hints.up.value_or(along_y ? along_z : upward);
    const Vec3 forward = hints.forward.value_or(std::abs(up.z) > 0.5F ? upward * -up.z : along_z);
    BodyFrame frame{.orientation = rotation_to_axes(cross(up, forward), up, forward)};
    frame.orientation = frame.orientation * rotation_about(upward, squaring_turn(mesh, frame.orientation));
    Box box;
    for (const Triangle& t : mesh.triangles) {
        for (const std::uint32_t point : {t.a, t.b, t.c}) box.add(frame.to_body(mesh.points[point]));
    }
    frame.origin = frame.to_world(box.centre());
    frame.length = box.longest_side() > 0 ? box.longest_side() : 1;
    return frame;
}

/// For each piece, what the file groups it with. Primitives that differ in material say nothing about motion, but
/// primitives that need not have been apart do.
std::vector<int> piece_labels(const Mesh& mesh, std::span<const SceneObject> objects) {
    std::map<std::string, int> numbers;
    std::vector<int> labels;
    for (const SceneObject& object : objects) {
        const std::string stem = family_name(object.name);
        const Vec3 at = object.origin.value_or(Vec3{});
        const std::string place = std::to_string(at.x) + std::to_string(at.y) + std::to_string(at.z);
        const std::string key = (stem.empty() ? std::to_string(object.node) : stem) + '/' + place;
        labels.push_back(numbers.try_emplace(key, static_cast<int>(numbers.size())).first->second);
    }
    if (numbers.size() > 1) return labels;
    numbers.clear();
    for (const Piece& piece : mesh.pieces) numbers[piece.material_name] = 0;
    if (numbers.size() == mesh.pieces.size()) return std::vector(labels.size(), -1);
    std::iota(labels.begin(), labels.end(), 0);
    return labels;
}

/// Joins the points of a piece that coincide or share a triangle, and pieces of one node that meet at an open edge:
/// there only the material changes.
DisjointSets connect(const Mesh& mesh, std::span<const SceneObject> objects, std::span<const int> stated) {
    std::vector<std::uint32_t> welded;
    std::vector<int> last(merge_points(mesh.points, welded).size(), -1);
    DisjointSets sets(mesh.points.size());
    const auto join = [&](std::uint32_t a, std::uint32_t b) {
        if (stated.empty() || stated[a] == stated[b]) sets.join(a, b);
    };
    std::map<std::pair<std::uint64_t, std::string>, std::uint32_t> open_edges;
    for (std::size_t index = 0; index < mesh.pieces.size(); ++index) {
        const Piece& piece = mesh.pieces[index];
        for (std::uint32_t k = piece.first_point; k < piece.first_point + piece.point_count; ++k) {
            if (last[welded[k]] >= static_cast<int>(piece.first_point)) join(last[welded[k]], k);
            last[welded[k]] = static_cast<int>(k);
        }
        std::vector<std::pair<std::uint64_t, std::uint32_t>> edges;
        for (const Triangle& t : std::span(mesh.triangles).subspan(piece.first_triangle, piece.triangle_count)) {
            for (const auto& [a, b] : {std::pair(t.a, t.b), std::pair(t.b, t.c), std::pair(t.c, t.a)}) {
                join(a, b);
                const auto [low, high] = std::minmax(welded[a], welded[b]);
                if (mesh.pieces.size() > 1) edges.emplace_back(std::uint64_t{low} << 32 | high, a);
            }
        }
        std::ranges::sort(edges);
        const std::string stem = family_name(objects[index].name);
        for (std::size_t k = 0; k < edges.size(); ++k) {
            const auto [key, point] = edges[k];
            if ((k > 0 && edges[k - 1].first == key) || (k + 1 < edges.size() && edges[k + 1].first == key)) continue;
            const std::string family = stem.empty() ? std::to_string(objects[index].node) : stem;
            join(open_edges.try_emplace({key, family}, point).first->second, point);
        }
    }
    return sets;
}

void find_touches(Workshop& workshop) {
    parallel_each(workshop.shells.size(), 8, [&](std::size_t index) {
        Casting& shell = workshop.shells[index];
        for (std::size_t other = 0; other < workshop.shells.size(); ++other) {
            const Lump& lump = workshop.shells[other];
            const Box near = grown(lump.box, touching);
            if (other == index || !overlap(near, shell.box)) continue;
            for (std::uint32_t k = 0; k < shell.spots.size(); ++k) {
                const Vec3 point = shell.spots[k].point;
                if (!overlap(near, {point, point})) continue;
                if (const std::optional<ClosestPoint> hold = lump.tree.nearest(point, touching)) {
                    shell.touches.push_back({static_cast<int>(other), k, distance(point, hold->position)});
                }
            }
        }
    });
}

}  // namespace

Workshop take_apart(const Mesh& mesh, std::span<const SceneObject> objects, std::span<const int> stated,
                    const MachineHints& hints) {
    Workshop workshop{.frame = workshop_frame(mesh, hints)};
    std::uint32_t count = 0;
    const std::vector<std::uint32_t> set_of = connect(mesh, objects, stated).labels(count);
    const std::vector<int> labels = piece_labels(mesh, objects);
    struct Found {
        std::vector<Vec3> corners;
        float area = 0;
        std::size_t piece = 0;
        int stated = -1, shell = -1;
    };
    std::vector<Found> found(count);
    for (std::size_t index = 0; index < mesh.pieces.size(); ++index) {
        const Piece& piece = mesh.pieces[index];
        for (const Triangle& t : std::span(mesh.triangles).subspan(piece.first_triangle, piece.triangle_count)) {
            Found& set = found[set_of[t.a]];
            if (set.corners.empty()) set = {.piece = index, .stated = stated.empty() ? -1 : stated[t.a]};
            const Vec3 a = workshop.frame.to_body(mesh.points[t.a]), b = workshop.frame.to_body(mesh.points[t.b]),
                       c = workshop.frame.to_body(mesh.points[t.c]);
            set.corners.insert(set.corners.end(), {a, b, c});
            set.area += length(cross(b - a, c - a)) / 2;
        }
    }
    std::vector<std::pair<float, std::uint32_t>> order;
    for (std::uint32_t k = 0; k < count; ++k) {
        workshop.area += found[k].area;
        if (found[k].area > 0) order.emplace_back(-found[k].area, k);
    }
    std::ranges::sort(order);
    for (const auto& entry : order) {
        Found& set = found[entry.second];
        if (workshop.shells.size() >= most_shells && set.stated < 0) continue;
        set.shell = static_cast<int>(workshop.shells.size());
        const auto spots = static_cast<std::size_t>(16 + spots_in_all * set.area / workshop.area);
        workshop.shells.push_back({make_lump(std::move(set.corners), spots), labels[set.piece], set.stated, set.piece});
        workshop.box.add(workshop.shells.back().box);
    }
    workshop.shell_of.reserve(mesh.points.size());
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        Found& set = found[set_of[point]];
        if (set.shell < 0) {
            const Vec3 at = workshop.frame.to_body(mesh.points[point]);
            float reach = 2;
            set.shell = 0;
            for (std::size_t k = 0; k < workshop.shells.size(); ++k) {
                const std::optional<ClosestPoint> near = workshop.shells[k].tree.nearest(at, reach);
                if (near) std::tie(reach, set.shell) = std::pair(distance(at, near->position), static_cast<int>(k));
            }
        }
        workshop.shell_of.push_back(set.shell);
    }
    find_touches(workshop);
    return workshop;
}

Lump joined(const Workshop& workshop, std::span<const int> shells) {
    std::vector<Vec3> corners;
    for (const int shell : shells) {
        corners.insert(corners.end(), workshop.shells[shell].corners.begin(), workshop.shells[shell].corners.end());
    }
    return make_lump(std::move(corners), 1500);
}

}  // namespace sinew::machine
