#include "mechanism/shell_set.hpp"

#include <complex>
#include <map>
#include <numeric>

#include "core/rotation.hpp"
#include "kernels/disjoint_sets.hpp"
#include "kernels/parallel.hpp"
#include "kernels/weld/merging.hpp"
#include "mechanism/part_names.hpp"

namespace sinew::mechanism {
namespace {

constexpr std::size_t max_shells = 1500;  // Smaller shells follow the nearest one, which bounds the pairwise work.
constexpr float total_samples = 24'000;   // About `contact_distance` apart.

/// The rotation about Y that aligns the model's vertical faces with the axes, if most of them agree.
float alignment_yaw(const Mesh& mesh, Quat upright) {
    std::complex<double> sum;
    double all = 0;
    std::array<std::complex<double>, 90> bins{};  // One for each degree.
    for (const Triangle& t : mesh.triangles) {
        const Vec3 n = rotate(inverse(upright), area_normal(mesh.points, t));
        const double area = std::hypot(n.x, n.z), angle = 4 * std::atan2(n.x, n.z);
        if (!std::isfinite(area)) continue;
        bins[(std::lround(angle / radians(4)) + 180) % 90] += std::polar(area, angle);
        sum += std::polar(area, angle);
        all += area;
    }
    // An open door or a steered wheel would bias the mean, so use the mode if it is strong enough.
    const std::complex<double> peak =
        std::ranges::max(bins, {}, [](std::complex<double> bin) { return std::norm(bin); });
    const auto yaw = static_cast<float>(std::arg(std::abs(peak) > 0.3 * all ? peak : sum) / 4);
    return std::abs(sum) > 0.4 * all && std::abs(yaw) > radians(2) ? yaw : 0;
}

BodyFrame machine_frame(const Mesh& mesh, const MachineHints& hints) {
    const bool along_y = hints.forward && std::abs(hints.forward->y) > 0.5F;
    const Vec3 up = hints.up.value_or(along_y ? z_axis : y_axis);
    const Vec3 forward = hints.forward.value_or(std::abs(up.z) > 0.5F ? y_axis * -up.z : z_axis);
    BodyFrame frame{.orientation = rotation_to_axes(cross(up, forward), up, forward)};
    frame.orientation = frame.orientation * rotation_about(y_axis, alignment_yaw(mesh, frame.orientation));
    Box box;
    for (const Triangle& t : mesh.triangles) {
        for (const std::uint32_t point : {t.a, t.b, t.c}) box.add(frame.to_body(mesh.points[point]));
    }
    frame.origin = frame.to_world(box.centre());
    frame.length = box.longest_side() > 0 ? box.longest_side() : 1;
    return frame;
}

/// A group label for each piece. A split by material says nothing about motion, but any other split does.
std::vector<int> piece_labels(const Mesh& mesh, std::span<const SceneObject> objects) {
    std::map<std::string, int> numbers;
    std::vector<int> labels;
    for (const SceneObject& object : objects) {
        const std::string stem = family_name(object.name);
        const Vec3 at = object.origin.value_or(Vec3{});
        const std::string origin_key = std::to_string(at.x) + std::to_string(at.y) + std::to_string(at.z);
        const std::string key = (stem.empty() ? std::to_string(object.node) : stem) + '/' + origin_key;
        labels.push_back(numbers.try_emplace(key, static_cast<int>(numbers.size())).first->second);
    }
    if (numbers.size() > 1) return labels;
    numbers.clear();
    for (const Piece& piece : mesh.pieces) numbers[piece.material_name] = 0;
    if (numbers.size() == mesh.pieces.size()) return std::vector(labels.size(), -1);
    std::iota(labels.begin(), labels.end(), 0);
    return labels;
}

/// Connects a piece's points that coincide or share a triangle, and pieces of one node that meet at a boundary edge,
/// where only the material changes.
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
        for (const Triangle& t : mesh.triangles_of(piece)) {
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

void find_shell_contacts(ShellSet& model) {
    parallel_each(model.shells.size(), 8, [&](std::size_t index) {
        RigidShell& shell = model.shells[index];
        for (std::size_t other = 0; other < model.shells.size(); ++other) {
            const RigidShape& shape = model.shells[other];
            const Box nearby = shape.box.expanded(contact_distance);
            if (other == index || !nearby.overlaps(shell.box)) continue;
            for (std::uint32_t k = 0; k < shell.samples.size(); ++k) {
                const Vec3 point = shell.samples[k].point;
                if (!nearby.contains(point)) continue;
                if (const std::optional<ClosestPoint> closest = shape.bvh.nearest(point, contact_distance)) {
                    shell.contacts.push_back({static_cast<int>(other), k, distance(point, closest->position)});
                }
            }
        }
    });
}

}  // namespace

ShellSet split_shells(const Mesh& mesh, std::span<const SceneObject> objects, std::span<const int> stated,
                      const MachineHints& hints) {
    ShellSet model{.frame = machine_frame(mesh, hints)};
    std::uint32_t count = 0;
    const std::vector<std::uint32_t> set_of = connect(mesh, objects, stated).labels(count);
    const std::vector<int> labels = piece_labels(mesh, objects);
    struct ShellGeometry {
        std::vector<Vec3> corners;
        float area = 0;
        std::size_t piece = 0;
        int stated = -1, shell = -1;
    };
    std::vector<ShellGeometry> found(count);
    for (std::size_t index = 0; index < mesh.pieces.size(); ++index) {
        const Piece& piece = mesh.pieces[index];
        for (const Triangle& t : mesh.triangles_of(piece)) {
            ShellGeometry& set = found[set_of[t.a]];
            if (set.corners.empty()) set = {.piece = index, .stated = stated.empty() ? -1 : stated[t.a]};
            const Vec3 a = model.frame.to_body(mesh.points[t.a]), b = model.frame.to_body(mesh.points[t.b]),
                       c = model.frame.to_body(mesh.points[t.c]);
            set.corners.insert(set.corners.end(), {a, b, c});
            set.area += length(cross(b - a, c - a)) / 2;
        }
    }
    std::vector<std::pair<float, std::uint32_t>> order;
    for (std::uint32_t k = 0; k < count; ++k) {
        model.area += found[k].area;
        if (found[k].area > 0) order.emplace_back(-found[k].area, k);
    }
    std::ranges::sort(order);
    for (const auto& entry : order) {
        ShellGeometry& set = found[entry.second];
        if (model.shells.size() >= max_shells && set.stated < 0) continue;
        set.shell = static_cast<int>(model.shells.size());
        const auto samples = static_cast<std::size_t>(16 + total_samples * set.area / model.area);
        model.shells.push_back({make_shape(std::move(set.corners), samples), labels[set.piece], set.stated, set.piece});
        model.box.add(model.shells.back().box);
    }
    model.shell_of.reserve(mesh.points.size());
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        ShellGeometry& set = found[set_of[point]];
        if (set.shell < 0) {
            const Vec3 at = model.frame.to_body(mesh.points[point]);
            float reach = 2;
            set.shell = 0;
            for (std::size_t k = 0; k < model.shells.size(); ++k) {
                const std::optional<ClosestPoint> nearby = model.shells[k].bvh.nearest(at, reach);
                if (nearby) std::tie(reach, set.shell) = std::pair(distance(at, nearby->position), static_cast<int>(k));
            }
        }
        model.shell_of.push_back(set.shell);
    }
    find_shell_contacts(model);
    return model;
}

RigidShape merge_shells(const ShellSet& model, std::span<const int> shells) {
    std::vector<Vec3> corners;
    for (const int shell : shells) {
        corners.insert(corners.end(), model.shells[shell].corners.begin(), model.shells[shell].corners.end());
    }
    return make_shape(std::move(corners), 1500);
}

}  // namespace sinew::mechanism
