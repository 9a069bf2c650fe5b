#include "mechanism/assembly.hpp"

namespace sinew::mechanism {
namespace {

bool is_slender(const RigidShell& shell) {
    return shell.stated < 0 && shell.widths[0] > 0.015F && shell.widths[0] > 2 * shell.widths[1] &&
           shell.widths[1] < 1.3F * shell.widths[2] && shell.widths[1] < 0.04F;
}

}  // namespace

std::vector<MachinePart> piston_halves(const ShellSet& model, const std::vector<bool>& assigned) {
    std::vector<int> slender;
    for (std::size_t k = 0; k < assigned.size(); ++k) {
        if (!assigned[k] && is_slender(model.shells[k])) slender.push_back(static_cast<int>(k));
    }
    std::vector<MachinePart> halves;
    std::vector<bool> used(assigned.size());
    for (const int outer : slender) {
        for (const int inner : slender) {
            const RigidShape &barrel = model.shells[outer], &rod = model.shells[inner];
            if (used[outer] || used[inner] || rod.widths[1] > 0.85F * barrel.widths[1]) continue;
            const Vec3 axis = barrel.axes[0] * std::copysign(1.0F, dot(barrel.axes[0], rod.centre - barrel.centre));
            if (std::abs(dot(axis, rod.axes[0])) < 0.995F ||
                distance_from_line(rod.centre, barrel.centre, axis) > 0.5F * barrel.widths[1]) {
                continue;
            }
            const Interval a = extent(barrel.corners, axis), b = extent(rod.corners, axis);
            if (b.low > a.high + contact_distance || b.low < a.low || b.high < a.high + 0.15F * a.size()) continue;
            const auto at = [&](float position) {
                return barrel.centre + axis * (position - dot(barrel.centre, axis));
            };
            // It retracts until the rod bottoms out, and extends until the rod would leave the barrel.
            const float least = -std::min(b.high - a.high, b.low - a.low), most = std::max(a.high - b.low, 0.0F);
            const int first = static_cast<int>(halves.size());
            halves.push_back({.shells = {outer}, .role = PartRole::piston, .pivot = at(a.low), .confident = true});
            halves.back().motion = {.type = "piston", .axis = axis, .least = least, .most = most, .target = first + 1};
            halves.push_back({.shells = {inner}, .role = PartRole::rod, .pivot = at(b.high), .confident = true});
            halves.back().motion = {.type = "piston", .axis = -axis, .least = least, .most = most, .target = first};
            used[outer] = used[inner] = true;
        }
    }
    return halves;
}

}  // namespace sinew::mechanism
