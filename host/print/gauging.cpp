#include "gauging.hpp"

#include "rotation.hpp"
#include "surface_samples.hpp"

namespace sinew::print {
namespace {

std::vector<Vec3> points_near(const Gauged& solid, Vec3 centre, float reach) {
    std::vector<Vec3> points;
    std::ranges::copy_if(solid.hull.points, std::back_inserter(points),
                         [&](Vec3 point) { return distance(point, centre) < reach; });
    return points;
}

float least_gap_to(std::span<const Vec3> points, const Affine& map, const Gauged& other, float reach) {
    for (const Vec3 point : points) {
        const Vec3 at = map_point(map, point);
        if (const std::optional<Foothold> near = other.tree.nearest(at, reach)) reach = distance(at, near->position);
    }
    return reach;
}

}  // namespace

Gauged::Gauged(const Hull& source) : hull(source), tree(source.points, source.triangles) {
    for (const Vec3 point : hull.points) box.add(point);
    double twice_area = 0, six_volumes = 0;
    for (const Triangle& t : hull.triangles) {
        const Vec3 normal = cross(hull.points[t.b] - hull.points[t.a], hull.points[t.c] - hull.points[t.a]);
        twice_area += length(normal);
        six_volumes += dot(hull.points[t.a], normal);
    }
    area = static_cast<float>(twice_area / 2);
    volume = static_cast<float>(six_volumes / 6);
}

std::vector<Vec3> thin_places(const Gauged& solid, float wall, float area_each) {
    std::vector<Vec3> places;
    const auto count = static_cast<std::size_t>(solid.area / area_each);
    for (const auto& [point, normal] : sample_surface(solid.hull.points, solid.hull.triangles, solid.area, count)) {
        if (solid.tree.blocks(point - normal * (0.02F * wall), point - normal * wall)) places.push_back(point);
    }
    return places;
}

float gap_between(const Gauged& a, const Gauged& b, float reach) {
    const Vec3 apart = highest(a.box.low, b.box.low) - lowest(a.box.high, b.box.high);
    if (std::max({apart.x, apart.y, apart.z}) > reach) return reach;
    return least_gap_to(b.hull.points, {}, a, least_gap_to(a.hull.points, {}, b, reach));
}

PrintedJoint swing_of(const Coupling& coupling, const Gauged& own, const Gauged& parent, float least_gap) {
    constexpr int steps = 3;
    const float reach = 1.2F * coupling.reach;
    const std::vector<Vec3> moving = points_near(own, coupling.centre, reach);
    const std::vector<Vec3> still = points_near(parent, coupling.centre, reach);
    PrintedJoint joint{.type = coupling.hinged ? "hinge" : "ball",
                       .gap = least_gap_to(moving, {}, parent, 2 * coupling.play)};
    const int headings = coupling.hinged ? 2 : 4;
    for (int step = 1; step <= steps; ++step) {
        const float angle = coupling.swing * static_cast<float>(step) / steps;
        float gap = joint.gap;
        for (int k = 0; k < headings && gap >= least_gap; ++k) {
            const float heading = 2 * pi * static_cast<float>(k) / static_cast<float>(headings);
            const Quat turn = rotation_about(rotate(rotation_about(coupling.along, heading), coupling.axis), angle);
            const Affine map = placement(turn, coupling.centre - rotate(turn, coupling.centre));
            gap = least_gap_to(still, inverse(map), own, least_gap_to(moving, map, parent, gap));
        }
        if (gap < least_gap) break;
        joint.gap = gap;
        joint.range = angle * 180 / pi;
    }
    return joint;
}

bool is_captive(const Coupling& coupling, const Gauged& own, const Gauged& parent) {
    const std::vector<Vec3> core = points_near(own, coupling.centre, coupling.core + coupling.play / 2);
    const Vec3 side = cross(coupling.along, coupling.axis), lean = coupling.along * 3;
    const std::array ways{coupling.along, -coupling.along, coupling.axis,        -coupling.axis,       side,
                          -side,          lean + side,     lean + coupling.axis, lean - coupling.axis, lean - side};
    return std::ranges::all_of(ways, [&](Vec3 way) {
        const Vec3 pull = normalized(way) * (2 * coupling.radius);
        // A lip that only a few vertices catch on would snap off.
        const auto caught =
            std::ranges::count_if(core, [&](Vec3 point) { return parent.tree.blocks(point, point + pull); });
        return caught * 20 > std::ssize(core);
    });
}

}  // namespace sinew::print
