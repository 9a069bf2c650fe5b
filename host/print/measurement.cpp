#include "print/measurement.hpp"

#include "core/mesh.hpp"
#include "core/rotation.hpp"
#include "surface/surface_samples.hpp"

namespace sinew::print {
namespace {

std::vector<VertexCluster> cluster_vertices(const SolidMesh& mesh) {
    if (mesh.triangles.empty()) return {};
    const Box box = bounding_box(mesh.points);
    float edges = 0;
    for (const Triangle& t : mesh.triangles) edges += distance(mesh.points[t.a], mesh.points[t.b]);
    const float side = 4 * edges / static_cast<float>(mesh.triangles.size());
    const Vec3 cells = box.size() / side + Vec3{2, 2, 2};
    const Grid grid{box.low, side, static_cast<int>(cells.x), static_cast<int>(cells.y), static_cast<int>(cells.z)};
    std::vector<int> cluster_of(cell_count(grid), -1);
    std::vector<VertexCluster> clusters;
    for (const Vec3 point : mesh.points) {
        int& index = cluster_of[cell_index(grid, cell_holding(grid, point))];
        if (index < 0) {
            index = static_cast<int>(clusters.size());
            clusters.emplace_back();
        }
        clusters[index].points.push_back(point);
    }
    for (VertexCluster& cluster : clusters) {
        cluster.centre = bounding_box(cluster.points).centre();
        for (const Vec3 point : cluster.points)
            cluster.radius = std::max(cluster.radius, distance(point, cluster.centre));
    }
    return clusters;
}

/// No more than `reach`.
float distance_within(const IndexedSolid& solid, Vec3 point, float reach) {
    const std::optional<ClosestPoint> near = solid.tree.nearest(point, reach);
    return near ? distance(point, near->position) : reach;
}

float least_gap_to(const IndexedSolid& solid, const Affine& map, const IndexedSolid& other, float gap) {
    for (const VertexCluster& cluster : solid.clusters) {
        if (!other.tree.nearest(map_point(map, cluster.centre), cluster.radius + gap)) continue;
        for (const Vec3 point : cluster.points) gap = distance_within(other, map_point(map, point), gap);
    }
    return gap;
}

/// Rotates a solid against its parent, and keeps the least gap that it has allowed.
class RangeSweep {
public:
    RangeSweep(const Coupling& coupling, const IndexedSolid& own, const IndexedSolid& parent, float rest_gap,
               float least_gap)
        : gap(rest_gap),
          centre_(coupling.centre),
          own_(own),
          parent_(parent),
          least_gap_(least_gap),
          pivot_gap_(distance_within(parent, centre_, coupling.radius)) {
        for (const VertexCluster& cluster : own.clusters) {
            const float arm = distance(cluster.centre, centre_);
            slack_.push_back(distance_within(parent, cluster.centre, arm / 2 + cluster.radius + gap) - cluster.radius);
        }
    }

    /// How far it gets toward `wanted`, which is not negative.
    float swing(Vec3 axis, float wanted) {
        const int steps = static_cast<int>(std::ceil(wanted / radians(5) - 0.01F));
        const auto angle_at = [&](std::size_t step) {
            return wanted * static_cast<float>(step) / static_cast<float>(std::max(steps, 1));
        };
        std::vector<float> slack = slack_, gaps{gap};
        while (std::ssize(gaps) <= steps) {
            const float next = step_to(axis, angle_at(gaps.size()), angle_at(1), gaps.back(), slack);
            if (next < least_gap_) break;
            gaps.push_back(next);
        }
        // Where it stops, the parent's vertices are measured too, since an edge of theirs may be what is nearest.
        for (; gaps.size() > 1; gaps.pop_back()) {
            const float last = least_gap_to(parent_, rotation_by(axis, -angle_at(gaps.size() - 1)), own_, gaps.back());
            if (last < least_gap_) continue;
            gap = last;
            break;
        }
        return angle_at(gaps.size() - 1);
    }

    float gap;

private:
    [[nodiscard]] Affine rotation_by(Vec3 axis, float angle) const {
        return rotation_about_point(rotation_about(axis, angle), centre_);
    }

    /// `slack` is no more than each cluster's distance from the parent. It is looked up again only when it runs out.
    float step_to(Vec3 axis, float angle, float stride, float least, std::vector<float>& slack) const {
        const Affine map = rotation_by(axis, angle);
        for (std::size_t k = 0; k < slack.size() && least >= least_gap_; ++k) {
            const VertexCluster& cluster = own_.clusters[k];
            const float moved = stride * length(cross(cluster.centre - centre_, axis));
            slack[k] -= moved;
            if (slack[k] >= least) continue;
            const float reach = cluster.radius + least + 4 * moved;
            slack[k] = distance_within(parent_, map_point(map, cluster.centre), reach) - cluster.radius;
            if (slack[k] >= least) continue;
            // On the way, every third vertex will do: a cell has about five.
            for (std::size_t index = 0; index < cluster.points.size(); index += 3) {
                const Vec3 point = cluster.points[index];
                // However a point turns, it stays about this far from a parent that keeps clear of the pivot.
                if (pivot_gap_ - distance(point, centre_) >= 0.9F * least) continue;
                least = distance_within(parent_, map_point(map, point), least);
            }
        }
        return least;
    }

    Vec3 centre_;
    const IndexedSolid &own_, &parent_;
    float least_gap_, pivot_gap_;
    std::vector<float> slack_;
};

/// For a point that is well clear of any sharp edge.
bool is_within(const IndexedSolid& solid, Vec3 point) {
    const std::optional<ClosestPoint> near = solid.tree.nearest(point, solid.box.longest_side());
    return near &&
           dot(area_normal(solid.mesh.points, solid.mesh.triangles[near->triangle]), point - near->position) < 0;
}

/// The largest sphere that the ball holds must run into the parent, on a straight pull in any direction.
bool holds_ball(const Coupling& coupling, const IndexedSolid& own, const IndexedSolid& parent) {
    constexpr int pulls = 400;
    constexpr float golden_angle = 2.39996F;
    const float ball = distance_within(own, coupling.centre, coupling.core), lip = 0.4F * coupling.play;
    if (ball <= lip || !is_within(own, coupling.centre)) return false;
    const Vec3 side = cross(coupling.along, coupling.axis);
    for (int pull = 0; pull < pulls; ++pull) {
        const float on = 1 - 2 * static_cast<float>(pull) / (pulls - 1),
                    angle = golden_angle * static_cast<float>(pull);
        const Vec3 direction =
            coupling.along * on + (side * std::cos(angle) + coupling.axis * std::sin(angle)) * std::sqrt(1 - on * on);
        bool caught = false;
        for (int step = 2; step <= 12 && !caught; ++step) {
            caught =
                parent.tree.nearest(coupling.centre + direction * (0.1F * ball * static_cast<float>(step)), ball - lip)
                    .has_value();
        }
        if (!caught) return false;
    }
    return true;
}

/// The ring must be unbroken, the pin must go through it, and a cheek must stop it at each end.
bool holds_ring(const Coupling& coupling, const IndexedSolid& own, const IndexedSolid& parent) {
    constexpr int sides = 24;
    const Vec3 centre = coupling.centre, end = coupling.axis * (coupling.width + 1.5F * coupling.play);
    if (!is_within(parent, centre) || parent.tree.blocks(centre - end, centre + end)) return false;
    const float radius = 0.6F * (coupling.neck + coupling.play) + 0.4F * coupling.core;
    const auto corner = [&](int k) {
        return centre +
               rotate(rotation_about(coupling.axis, 2 * pi * static_cast<float>(k) / sides), coupling.along) * radius;
    };
    int ahead = 0, behind = 0;
    for (int k = 0; k < sides; ++k) {
        const Vec3 at = corner(k);
        if (own.tree.blocks(at, corner(k + 1))) return false;
        ahead += parent.tree.blocks(at, at + end) ? 1 : 0;
        behind += parent.tree.blocks(at, at - end) ? 1 : 0;
    }
    return is_within(own, corner(sides / 2)) && std::min(ahead, behind) >= sides / 2;
}

}  // namespace

IndexedSolid::IndexedSolid(SolidMesh source)
    : mesh(std::move(source)), tree(mesh.points, mesh.triangles), clusters(cluster_vertices(mesh)) {
    box = bounding_box(mesh.points);
    double twice_area = 0, six_volumes = 0;
    for (const Triangle& t : mesh.triangles) {
        const Vec3 normal = area_normal(mesh.points, t);
        twice_area += length(normal);
        six_volumes += dot(mesh.points[t.a], normal);
    }
    area = static_cast<float>(twice_area / 2);
    volume = static_cast<float>(six_volumes / 6);
}

std::vector<Vec3> thin_points(const IndexedSolid& solid, float wall, float area_each) {
    std::vector<Vec3> points;
    const auto count = static_cast<std::size_t>(solid.area / area_each);
    for (const auto& [point, normal] : sample_surface(solid.mesh.points, solid.mesh.triangles, solid.area, count)) {
        if (solid.tree.blocks(point - normal * (0.02F * wall), point - normal * wall)) points.push_back(point);
    }
    return points;
}

float solid_distance(const IndexedSolid& a, const IndexedSolid& b, float reach) {
    const Vec3 apart = a.box.gap_to(b.box);
    if (std::max({apart.x, apart.y, apart.z}) > reach) return reach;
    return least_gap_to(b, {}, a, least_gap_to(a, {}, b, reach));
}

PrintedJoint measure_range(const Coupling& coupling, const IndexedSolid& own, const IndexedSolid& parent,
                           float rest_gap, float least_gap) {
    const auto degrees = [](float angle) { return std::abs(std::round(angle * 1800 / pi) / 10); };
    const bool ball = coupling.fitting == Fitting::ball;
    RangeSweep sweep(coupling, own, parent, rest_gap, least_gap);
    const float most = sweep.swing(coupling.axis, std::max(coupling.most, coupling.swing));
    const float least = sweep.swing(-coupling.axis, std::max(-coupling.least, coupling.swing));
    float range = std::min({most, least, ball ? coupling.swing : pi});
    for (const float eighths : {1.0F, 2.0F, 3.0F, 5.0F, 6.0F, 7.0F}) {
        if (ball) range = sweep.swing(rotate(rotation_about(coupling.along, eighths * pi / 4), coupling.axis), range);
    }
    return {.type = ball ? "ball" : "hinge",
            .range = degrees(range),
            .gap = sweep.gap,
            .pivot = coupling.centre,
            .axis = coupling.axis,
            .bend = {0 - degrees(least), degrees(most)}};
}

bool is_captive(const Coupling& coupling, const IndexedSolid& own, const IndexedSolid& parent) {
    return coupling.fitting == Fitting::ball ? holds_ball(coupling, own, parent) : holds_ring(coupling, own, parent);
}

}  // namespace sinew::print
