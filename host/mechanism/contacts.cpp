#include "mechanism/contacts.hpp"

namespace sinew::machine {
namespace {

std::vector<bool> shells_in(const Workshop& workshop, const Component& part) {
    std::vector<bool> within(workshop.shells.size());
    for (const int shell : part.shells) within[shell] = true;
    return within;
}

std::vector<Spot> spots_within(const Workshop& workshop, const Component& a, const Component& b, float gap) {
    std::vector<Spot> spots;
    for (const auto& [from, to] : {std::pair(&a, &b), std::pair(&b, &a)}) {
        const std::vector<bool> wanted = shells_in(workshop, *to);
        for (const int shell : from->shells) {
            for (const Touch& touch : workshop.shells[shell].touches) {
                if (wanted[touch.shell] && touch.gap <= gap) spots.push_back(workshop.shells[shell].spots[touch.spot]);
            }
        }
    }
    return spots;
}

}  // namespace

std::pair<Spot, float> closest_spot(const Lump& a, const Lump& b) {
    std::pair<Spot, float> best{{a.centre, upward, 1}, 2};
    for (std::size_t k = 0; k < a.spots.size(); k += 1 + a.spots.size() / 200) {
        const std::optional<ClosestPoint> near = b.tree.nearest(a.spots[k].point, best.second);
        if (near) best = {a.spots[k], distance(near->position, a.spots[k].point)};
    }
    return best;
}

std::vector<std::map<int, float>> contact_areas(const Workshop& workshop, std::span<const Component> parts) {
    std::vector<int> owner(workshop.shells.size(), -1);
    for (std::size_t k = 0; k < parts.size(); ++k) {
        for (const int shell : parts[k].shells) owner[shell] = static_cast<int>(k);
    }
    std::vector<std::map<int, float>> areas(parts.size());
    for (std::size_t k = 0; k < owner.size(); ++k) {
        for (const Touch& touch : workshop.shells[k].touches) {
            const int a = owner[k], b = owner[touch.shell];
            if (a == b || a < 0 || b < 0) continue;
            areas[a][b] += workshop.shells[k].spots[touch.spot].area;
            areas[b][a] += workshop.shells[k].spots[touch.spot].area;
        }
    }
    return areas;
}

std::vector<Spot> contact_between(const Workshop& workshop, const Component& a, const Component& b) {
    std::vector<Spot> spots = spots_within(workshop, a, b, touching);
    if (spots.empty()) spots.push_back(closest_spot(a.lump, b.lump).first);
    return spots;
}

Spread grip_between(const Workshop& workshop, const Component& a, const Component& b) {
    const std::vector<Spot> spots = spots_within(workshop, a, b, gripping);
    return spread_of(spots.size() < 4 ? contact_between(workshop, a, b) : spots);
}

std::vector<int> shells_touching(const Workshop& workshop, const Component& a, const Component& b) {
    const std::vector<bool> wanted = shells_in(workshop, b);
    std::vector<int> shells;
    std::ranges::copy_if(a.shells, std::back_inserter(shells), [&](int shell) {
        return std::ranges::any_of(workshop.shells[shell].touches, [&](const Touch& at) { return wanted[at.shell]; });
    });
    return shells;
}

}  // namespace sinew::machine
