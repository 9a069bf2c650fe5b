#include "skeleton/fit/limb_features.hpp"

namespace sinew::skeleton {

Vec3 lowest_point(const Limb& limb) {
    const float from = limb.exit + limb.free_length() / 2;
    return limb.path.at(limb.path.best(from, limb.path.length(), [](const PathPoint& p) { return -p.at.y; }));
}

float standing(const Figure& figure, const Pair& pair, float leeway) {
    float most = 0;
    for (const std::optional<Limb>& limb : pair.sides) {
        if (!limb) continue;
        const Vec3 foot = lowest_point(*limb);
        const float lift = foot.y - figure.floor(), drop = limb->base().y - foot.y;
        most = std::max(most, falls(lift, leeway / 2, 2 * leeway) *
                                  rises(drop / (distance(limb->base(), foot) + 1e-3F), 0.08F, 0.28F) *
                                  falls(limb->flatness, 1.5F, 2.1F));
    }
    return most * (pair.whole() ? 1 : 0.3F);
}

float centre_of_mass(const Path& path) {
    float mass = 1e-9F, moment = 0;
    for (int k = 0; k < 64; ++k) {
        const PathPoint p = path.point(path.length() * (static_cast<float>(k) + 0.5F) / 64);
        mass += p.depth * p.depth;
        moment += p.depth * p.depth * p.along;
    }
    return moment / mass;
}

PathPoint deepest(const Path& path, float from, float to) {
    return path.point(path.best(from, std::max(from, to), [](const PathPoint& p) { return p.depth; }));
}

}  // namespace sinew::skeleton
