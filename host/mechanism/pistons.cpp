#include "mechanism/pistons.hpp"

namespace sinew::machine {
namespace {

bool is_slender(const Casting& shell) {
    return shell.stated < 0 && shell.widths[0] > 0.015F && shell.widths[0] > 2 * shell.widths[1] &&
           shell.widths[1] < 1.3F * shell.widths[2] && shell.widths[1] < 0.04F;
}

}  // namespace

std::vector<Component> piston_halves(const Workshop& workshop, const std::vector<bool>& taken) {
    std::vector<int> slender;
    for (std::size_t k = 0; k < taken.size(); ++k) {
        if (!taken[k] && is_slender(workshop.shells[k])) slender.push_back(static_cast<int>(k));
    }
    std::vector<Component> halves;
    std::vector<bool> used(taken.size());
    for (const int outer : slender) {
        for (const int inner : slender) {
            const Lump &barrel = workshop.shells[outer], &rod = workshop.shells[inner];
            if (used[outer] || used[inner] || rod.widths[1] > 0.85F * barrel.widths[1]) continue;
            const Vec3 axis = barrel.axes[0] * std::copysign(1.0F, dot(barrel.axes[0], rod.centre - barrel.centre));
            if (std::abs(dot(axis, rod.axes[0])) < 0.995F ||
                distance_from_line(rod.centre, barrel.centre, axis) > 0.5F * barrel.widths[1]) {
                continue;
            }
            const Interval a = extent(barrel.corners, axis), b = extent(rod.corners, axis);
            if (b.low > a.high + touching || b.low < a.low || b.high < a.high + 0.15F * a.size()) continue;
            const auto at = [&](float place) { return barrel.centre + axis * (place - dot(barrel.centre, axis)); };
            // It shortens until the rod is home, and lengthens until the rod would leave.
            const float least = -std::min(b.high - a.high, b.low - a.low), most = std::max(a.high - b.low, 0.0F);
            const int first = static_cast<int>(halves.size());
            halves.push_back({.shells = {outer}, .role = "piston", .pivot = at(a.low), .sure = true});
            halves.back().motion = {.type = "piston", .axis = axis, .least = least, .most = most, .target = first + 1};
            halves.push_back({.shells = {inner}, .role = "rod", .pivot = at(b.high), .sure = true});
            halves.back().motion = {.type = "piston", .axis = -axis, .least = least, .most = most, .target = first};
            used[outer] = used[inner] = true;
        }
    }
    return halves;
}

}  // namespace sinew::machine
