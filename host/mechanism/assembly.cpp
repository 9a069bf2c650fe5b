#include "assembly.hpp"

#include <map>
#include <utility>

#include "disjoint_sets.hpp"
#include "part_names.hpp"
#include "pistons.hpp"
#include "wheels.hpp"

namespace sinew::machine {
namespace {

constexpr std::size_t most_parts = 64;

float box_volume(const Box& box) {
    const Vec3 size = highest(box.size(), {});
    return size.x * size.y * size.z;
}

/// The volume that two boxes share, over what they fill together.
float box_likeness(const Box& a, const Box& b) {
    const float both = box_volume({highest(a.low, b.low), lowest(a.high, b.high)});
    return both / (box_volume(a) + box_volume(b) - both);
}

/// The spot of `a` that is nearest to `b`, and how far it is.
std::pair<Spot, float> closest_spot(const Lump& a, const Lump& b) {
    std::pair<Spot, float> best{{a.centre, upward, 1}, 2};
    for (std::size_t k = 0; k < a.spots.size(); k += 1 + a.spots.size() / 200) {
        const std::optional<Foothold> near = b.tree.nearest(a.spots[k].point, best.second);
        if (near) best = {a.spots[k], distance(near->position, a.spots[k].point)};
    }
    return best;
}

/// For each part, the area over which it touches each other.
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

/// Shells that the file keeps together and that touch, and the shells of each stated part. The largest comes first.
std::vector<Component> clusters(const Workshop& workshop, std::span<const SceneObject> objects,
                                const std::vector<bool>& taken) {
    DisjointSets sets(taken.size());
    std::map<int, std::uint32_t> first_stated, first_of_arm;
    for (std::uint32_t k = 0; k < taken.size(); ++k) {
        const Casting& shell = workshop.shells[k];
        if (shell.stated >= 0) sets.join(first_stated.try_emplace(shell.stated, k).first->second, k);
        if (taken[k] || shell.stated >= 0 || shell.label < 0) continue;
        // The two sides of a loader's arm need not touch.
        if (role_named(objects[shell.piece].name) == "arm")
            sets.join(first_of_arm.try_emplace(shell.label, k).first->second, k);
        for (const Touch& touch : shell.touches) {
            const Casting& other = workshop.shells[touch.shell];
            if (!taken[touch.shell] && other.stated < 0 && other.label == shell.label) sets.join(k, touch.shell);
        }
    }
    std::vector<Component> found(taken.size());
    for (std::uint32_t k = 0; k < taken.size(); ++k) {
        if (taken[k]) continue;
        const Casting& shell = workshop.shells[k];
        Component& part = found[sets.root(k)];
        if (part.shells.empty()) {
            const SceneObject& object = objects[shell.piece];
            part.stated = shell.stated;
            if (shell.label >= 0) part.named = role_named(object.name);
            if (shell.label >= 0 && object.origin) part.origin = workshop.frame.to_body(*object.origin);
        }
        part.shells.push_back(static_cast<int>(k));
        part.lump.area += shell.area;
        part.lump.box.add(shell.box);
    }
    std::vector<std::pair<float, std::size_t>> order;
    for (std::size_t k = 0; k < found.size(); ++k) {
        if (!found[k].shells.empty()) order.emplace_back(-found[k].lump.area, k);
    }
    std::ranges::sort(order);
    std::vector<Component> parts(order.size());
    for (std::size_t k = 0; k < order.size(); ++k) parts[k] = std::move(found[order[k].second]);
    return parts;
}

/// The larger part that `parts[index]` is a mere fitting of, or -1. Bolts and handles are small; bands and linings
/// fill the same box as what they are on.
int host_of(const Workshop& workshop, std::span<const Component> parts, int index,
            const std::map<int, float>& touched) {
    const Component& part = parts[index];
    if (part.stated >= 0) return -1;
    const int label = workshop.shells[part.shells[0]].label;
    const auto label_of = [&](int k) { return workshop.shells[parts[k].shells[0]].label; };
    const float least_side = part.named.empty() ? (label < 0 ? 0.2F : 0.12F) : 0.04F;
    const bool small = part.lump.box.longest_side() < least_side || index >= static_cast<int>(most_parts) ||
                       (part.named.empty() && part.lump.area < 0.008F * workshop.area);
    int host = -1;
    float best = 0;
    for (int k = 0; k < index; ++k) {
        const auto contact = touched.find(k);
        const float likeness = box_likeness(grown(part.lump.box, 0.02F), grown(parts[k].lump.box, 0.02F));
        const bool kin = label >= 0 && label == label_of(k);
        const bool rival = !part.named.empty() && part.named != parts[k].named;
        float claim = 0;
        if (contact != touched.end() && (small || (likeness > 0.55F && !rival))) {
            claim = 1 + contact->second / part.lump.area;
        } else if (small) {
            const Vec3 at = part.lump.box.centre();
            const Box& box = parts[k].lump.box;
            const float gap = distance(at, highest(box.low, lowest(at, box.high)));
            claim = (kin ? 0.9F : 0.5F) / (1 + 50 * gap + box.longest_side() / 10);
        }
        if (claim > best) std::tie(best, host) = std::pair(claim, k);
    }
    return host;
}

void absorb_fittings(const Workshop& workshop, std::vector<Component>& parts) {
    std::vector<std::map<int, float>> areas = contact_areas(workshop, parts);
    for (int k = static_cast<int>(parts.size()); k-- > 1;) {
        const int host = host_of(workshop, parts, k, areas[k]);
        if (host < 0) continue;
        std::ranges::copy(parts[k].shells, std::back_inserter(parts[host].shells));
        parts[k].shells.clear();
        for (const auto& [other, area] : areas[k]) {
            areas[host][other] += area;
            areas[other][host] += area;
        }
    }
    std::erase_if(parts, [](const Component& part) { return part.shells.empty(); });
}

/// What the rest stands on: of the large parts, the largest that reaches as low as any. A lid can outdo its chest.
int find_root(std::span<const Component> parts) {
    const auto merit = [&](const Component& part) {
        const bool large = part.lump.area > 0.25F * parts[0].lump.area;
        return (part.stated < 0 ? 8.0F : 0) + (large ? 4.0F : 0) + (part.named.empty() ? 2.0F : 0) -
               part.lump.box.low.y + 0.3F * length(part.lump.box.size());
    };
    return static_cast<int>(std::ranges::max_element(parts, {}, merit) - parts.begin());
}

/// Prim's tree, by the area in contact, and across the smallest gap where nothing touches.
void grow_tree(const Workshop& workshop, Assembly& assembly) {
    std::vector<Component>& parts = assembly.parts;
    const std::vector<std::map<int, float>> areas = contact_areas(workshop, parts);
    std::vector<float> bond(parts.size(), -Box::far);
    std::vector<bool> placed(parts.size());
    for (int next = assembly.root; next >= 0;) {
        const int last = std::exchange(next, -1);
        placed[last] = true;
        for (int k = 0; k < static_cast<int>(parts.size()); ++k) {
            if (placed[k]) continue;
            if (parts[last].role.empty()) {
                const auto contact = areas[k].find(last);
                float strength = bond[k];
                if (contact != areas[k].end()) {
                    strength = contact->second;
                } else if (bond[k] < 0) {
                    strength = -closest_spot(parts[k].lump, parts[last].lump).second;
                }
                if (strength > bond[k]) std::tie(bond[k], parts[k].parent) = std::pair(strength, last);
            }
            if (next < 0 || bond[k] > bond[next]) next = k;
        }
    }
}

/// Each half of a piston hangs from whatever is nearest to its far end.
void add_pistons(const Workshop& workshop, Assembly& assembly, std::vector<Component> halves) {
    const int first = static_cast<int>(assembly.parts.size());
    for (Component& half : halves) {
        float reach = 2;
        for (int k = 0; k < first; ++k) {
            const std::optional<Foothold> near = assembly.parts[k].lump.tree.nearest(half.pivot, reach);
            if (near) std::tie(reach, half.parent) = std::pair(distance(near->position, half.pivot), k);
        }
        half.motion.target += first;
        half.lump = joined(workshop, half.shells);
        assembly.parts.push_back(std::move(half));
    }
}

}  // namespace

Assembly assemble(const Workshop& workshop, std::span<const SceneObject> objects) {
    std::vector<bool> taken(workshop.shells.size());
    const auto take = [&](std::vector<Component> parts) {
        for (const Component& part : parts) {
            for (const int shell : part.shells) taken[shell] = true;
        }
        return parts;
    };
    std::vector<Component> wheels = take(road_wheels(workshop)), halves = piston_halves(workshop, taken);
    if (static_cast<int>(halves.size()) == std::ranges::count(taken, false)) halves.clear();
    halves = take(std::move(halves));

    Assembly assembly{.parts = clusters(workshop, objects, taken), .rolls = wheels.size() > 1};
    absorb_fittings(workshop, assembly.parts);
    assembly.root = find_root(assembly.parts);
    std::ranges::move(wheels, std::back_inserter(assembly.parts));
    for (Component& part : assembly.parts) part.lump = joined(workshop, part.shells);
    grow_tree(workshop, assembly);
    add_pistons(workshop, assembly, std::move(halves));
    return assembly;
}

std::vector<Spot> contact_between(const Workshop& workshop, const Component& a, const Component& b) {
    std::vector<Spot> spots;
    for (const auto& [from, to] : {std::pair(&a, &b), std::pair(&b, &a)}) {
        std::vector<bool> wanted(workshop.shells.size());
        for (const int shell : to->shells) wanted[shell] = true;
        for (const int shell : from->shells) {
            for (const Touch& touch : workshop.shells[shell].touches) {
                if (wanted[touch.shell]) spots.push_back(workshop.shells[shell].spots[touch.spot]);
            }
        }
    }
    if (spots.empty()) spots.push_back(closest_spot(a.lump, b.lump).first);
    return spots;
}

}  // namespace sinew::machine
