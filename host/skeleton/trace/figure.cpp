#include "skeleton/trace/figure.hpp"

#include <algorithm>

#include "core/rotation.hpp"

namespace sinew::skeleton {

Affine Space::from_body() const {
    return inverse(to_body);
}

Space Space::other_side() const {
    return {volume, to_body * mirror_map, !flipped};
}

float Space::run(Vec3 from, Vec3 direction, float limit) const {
    return run_inside(*volume, map_point(to_body, from), map_vector(to_body, direction), limit);
}

Vec3 Space::middle(Vec3 point, Vec3 direction, float limit) const {
    return point + direction * ((run(point, direction, limit) - run(point, -direction, limit)) / 2);
}

Vec3 Space::sunk(Vec3 point, Vec3 refuge, float margin) const {
    const int steps = static_cast<int>(3 * distance(point, refuge) / spacing()) + 1;
    for (int step = 0; step < steps; ++step) {
        const Vec3 here = lerp(point, refuge, static_cast<float>(step) / static_cast<float>(steps));
        if (depth(here) >= margin) return here;
    }
    return refuge;
}

Path Figure::reach(const Path& stem, Vec3 direction) const {
    const PathPoint start = stem.points().back();
    Path best = Path::through({start.at, start.at + direction * space.run(start.at, direction)});
    std::vector<PathPoint> straight;
    for (int k = 0; k <= 16; ++k) {
        const Vec3 at = best.at_share(static_cast<float>(k) / 16);
        const float depth = space.depth(at);
        straight.push_back({at, depth, depth, depth});
    }
    best = Path(std::move(straight));
    float most = 1.2F * best.length();
    for (const Path& end : ends) {
        Path way = route(stem, end);
        if (dot(way.direction(0, std::max(1.5F * start.depth, 0.08F)), direction) < 0.15F) continue;
        // A horn or an ear is far along the way, but a snout is as far and more ahead.
        const float merit = way.length() + 0.6F * dot(way.end() - start.at, direction);
        if (merit <= most) continue;
        most = merit;
        best = std::move(way);
    }
    return best;
}

Path Figure::stem_near(Vec3 target) const {
    const Path* nearest = &ends.front();
    std::size_t count = 1;
    for (const Path& end : ends) {
        for (std::size_t k = 0; k < end.points().size(); ++k) {
            if (squared_length(end.points()[k].at - target) >= squared_length(nearest->points()[count - 1].at - target))
                continue;
            nearest = &end;
            count = k + 1;
        }
    }
    return Path({nearest->points().begin(), nearest->points().begin() + static_cast<std::ptrdiff_t>(count)});
}

Figure view_body(const Surface& surface, const Volume& volume, const Body& body, Vec3 up, Vec3 forward) {
    Figure figure{&surface, &body, {&volume, {cross(up, forward), up, forward, {}}}};
    const Affine to_view = figure.space.from_body();
    const Box& box = surface.box;
    for (int corner = 0; corner < 8; ++corner) {
        figure.box.add(
            map_point(to_view, {(corner & 1) != 0 ? box.high.x : box.low.x, (corner & 2) != 0 ? box.high.y : box.low.y,
                                (corner & 4) != 0 ? box.high.z : box.low.z}));
    }
    for (const Path& end : body.ends) figure.ends.push_back(end.mapped(to_view));
    const float left = figure.space.to_body.x.x;
    if (std::abs(left) < 0.9F) return figure;

    const Affine to_left = left > 0 ? to_view : mirror_map * to_view;
    figure.pairs = body.pairs;
    for (Pair& pair : figure.pairs) {
        if (left < 0) std::swap(pair.sides[0], pair.sides[1]);
        for (std::optional<Limb>& limb : pair.sides) {
            if (!limb) continue;
            limb->stem = limb->stem.mapped(to_view);
            limb->path = limb->path.mapped(to_left);
            for (Path& digit : limb->digits) digit = digit.mapped(to_left);
        }
    }
    return figure;
}

}  // namespace sinew::skeleton
