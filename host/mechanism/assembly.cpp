#include "mechanism/assembly.hpp"

#include <map>
#include <utility>

#include "core/disjoint_sets.hpp"
#include "mechanism/contacts.hpp"
#include "mechanism/fittings.hpp"
#include "mechanism/part_names.hpp"
#include "mechanism/pistons.hpp"
#include "mechanism/rotors.hpp"
#include "mechanism/wheels.hpp"

namespace sinew::machine {
namespace {

/// Shells that the file keeps together and that touch, and the shells of each stated part. The largest comes first.
std::vector<Component> clusters(const Workshop& workshop, std::span<const SceneObject> objects,
                                const std::vector<bool>& taken) {
    DisjointSets sets(taken.size());
    std::map<int, std::uint32_t> first_stated, first_of_arm, first_post;
    std::map<int, std::vector<int>> labelled;
    for (std::uint32_t k = 0; k < taken.size(); ++k) {
        const Casting& shell = workshop.shells[k];
        if (shell.stated >= 0) sets.join(first_stated.try_emplace(shell.stated, k).first->second, k);
        if (taken[k] || shell.stated >= 0 || shell.label < 0) continue;
        labelled[shell.label].push_back(static_cast<int>(k));
        // The two sides of a loader's arm need not touch.
        if (role_named(objects[shell.piece].name) == "arm")
            sets.join(first_of_arm.try_emplace(shell.label, k).first->second, k);
        // Nor need a gate's two posts: the ground joins them.
        if (shell.box.low.y < workshop.box.low.y + gripping &&
            shell.box.size().y > 2 * std::max(shell.box.size().x, shell.box.size().z)) {
            sets.join(first_post.try_emplace(shell.label, k).first->second, k);
        }
        for (const Touch& touch : shell.touches) {
            const Casting& other = workshop.shells[touch.shell];
            if (!taken[touch.shell] && other.stated < 0 && other.label == shell.label) sets.join(k, touch.shell);
        }
    }
    // Nor need blades whose hub has another material.
    for (const auto& [label, shells] : labelled) {
        if (!are_blades(workshop, shells)) continue;
        for (const int shell : shells) sets.join(shells[0], shell);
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

/// What the rest stands on: the large part that carries the wheels, or else the largest that reaches as low as any. A
/// lid can outdo its chest, a plank its trestle and a fan its stem. One of a pair, such as a tank's track, is not what
/// holds the other.
int find_root(const Workshop& workshop, std::span<const Component> parts, std::span<const Component> wheels) {
    const Lump& largest = parts[0].lump;
    const auto is_large = [&](const Component& part) { return part.lump.area > 0.25F * largest.area; };
    const auto merit = [&](const Component& part) {
        const Lump& lump = part.lump;
        const auto rests_on_it = [&](const Component& other) {
            const Vec3 below = {other.lump.centre.x, lump.box.low.y, other.lump.centre.z};
            return is_large(other) && lump.box.low.y < other.lump.box.low.y - 0.02F &&
                   overlap(grown(lump.box, touching), {below, below}) &&
                   !shells_touching(workshop, part, other).empty();
        };
        const bool bears = wheels.empty() && workshop.shells[part.shells[0]].label >= 0 &&
                           lump.area > 0.04F * largest.area && std::ranges::any_of(parts, rests_on_it);
        float carried = 0;
        for (const Component& wheel : wheels) {
            const Box reach = grown(lump.box, 0.3F * wheel.lump.box.longest_side());
            if (overlap(reach, {wheel.pivot, wheel.pivot})) carried += 1 / static_cast<float>(wheels.size());
        }
        const bool paired = std::ranges::any_of(parts, [&](const Component& other) {
            return &other != &part && std::abs(other.lump.area - lump.area) < 0.01F * lump.area &&
                   std::abs(other.lump.box.low.y - lump.box.low.y) < gripping;
        });
        const auto spins_it = [&](const Component& stem) {
            const std::optional<Vec3> axis = blade_axis(lump, 3);
            return axis && is_at_hub(lump, *axis, grip_between(workshop, part, stem));
        };
        const bool bladed = &lump == &largest && parts.size() > 1 && spins_it(parts[1]);
        return (part.stated < 0 ? 16.0F : 0) + (is_large(part) || bears ? 4.0F : 0) + (bears ? 0.5F : 0) + carried +
               (part.named.empty() ? 2.0F : 0) - (paired ? 1.0F : 0) - (bladed ? 5.0F : 0) - lump.box.low.y +
               0.3F * length(lump.box.size());
    };
    std::vector<float> merits(parts.size());
    std::ranges::transform(parts, merits.begin(), merit);
    return static_cast<int>(std::ranges::max_element(merits) - merits.begin());
}

/// A tile under the base says nothing about its shape, so the base's lump leaves it out.
void lift_off_floor(const Workshop& workshop, Component& base) {
    const auto footprint = [](const Box& box) { return box.size().x * box.size().z; };
    const auto tile = std::ranges::find_if(base.shells, [&](int shell) {
        const Box& box = workshop.shells[shell].box;
        return box.low.y < workshop.box.low.y + gripping && box.size().y < 0.25F * box.longest_side() &&
               footprint(box) > 0.9F * footprint(workshop.box);
    });
    if (tile == base.shells.end() || base.shells.size() == 1) return;
    std::vector<int> rest = base.shells;
    std::erase(rest, *tile);
    Lump lump = joined(workshop, rest);
    const Box& floor = workshop.shells[*tile].box;
    if (footprint(lump.box) < 0.75F * footprint(floor) && lump.box.size().y > floor.size().y)
        base.lump = std::move(lump);
}

/// Equal parts side by side, such as double doors, may touch each other more than what holds them.
bool are_twins(const Lump& a, const Lump& b) {
    return std::abs(a.area - b.area) < 0.05F * a.area && std::abs(a.centre.y - b.centre.y) < touching &&
           std::abs(a.box.size().y - b.box.size().y) < touching;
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
            const bool kept_with_root = are_kin(workshop, parts[k], parts[assembly.root]) && parts[k].role.empty();
            const bool may_hold = !kept_with_root && !are_twins(parts[k].lump, parts[last].lump);
            if (last == assembly.root || (parts[last].role.empty() && may_hold)) {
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
            const std::optional<ClosestPoint> near = assembly.parts[k].lump.tree.nearest(half.pivot, reach);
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
    std::vector<Component> wheels = take(road_wheels(workshop));
    std::vector<Component> rotors = take(loose_blades(workshop, taken)), halves = piston_halves(workshop, taken);
    if (static_cast<int>(halves.size()) == std::ranges::count(taken, false)) halves.clear();
    halves = take(std::move(halves));

    Assembly assembly{.parts = clusters(workshop, objects, taken), .rolls = wheels.size() > 1};
    find_hands(workshop, assembly.parts);
    absorb_fittings(workshop, assembly.parts);
    for (std::vector<Component>* parts : {&assembly.parts, &wheels, &rotors}) {
        for (Component& part : *parts) part.lump = joined(workshop, part.shells);
    }
    assembly.root = find_root(workshop, assembly.parts, wheels);
    lift_off_floor(workshop, assembly.parts[assembly.root]);
    std::ranges::move(wheels, std::back_inserter(assembly.parts));
    std::ranges::move(rotors, std::back_inserter(assembly.parts));
    grow_tree(workshop, assembly);
    add_pistons(workshop, assembly, std::move(halves));
    return assembly;
}

bool hangs_from(const Assembly& assembly, const Component& part, const Component& holder) {
    const Component* above = &part;
    while (above != &holder && above->parent >= 0) above = &assembly.parts[above->parent];
    return above == &holder;
}

}  // namespace sinew::machine
