#include "mechanism/assembly.hpp"

#include <map>
#include <utility>

#include "kernels/disjoint_sets.hpp"
#include "mechanism/contacts.hpp"
#include "mechanism/part_names.hpp"
#include "mechanism/rotors.hpp"
#include "mechanism/wheels.hpp"

namespace sinew::mechanism {
namespace {

/// Merges touching shells of the same object, and the shells of each stated part. Largest first.
std::vector<MachinePart> group_shells(const ShellSet& model, std::span<const SceneObject> objects,
                                      const std::vector<bool>& assigned) {
    DisjointSets sets(assigned.size());
    std::map<int, std::uint32_t> first_stated, first_of_arm, first_post;
    std::map<int, std::vector<int>> labelled;
    for (std::uint32_t k = 0; k < assigned.size(); ++k) {
        const RigidShell& shell = model.shells[k];
        if (shell.stated >= 0) sets.join(first_stated.try_emplace(shell.stated, k).first->second, k);
        if (assigned[k] || shell.stated >= 0 || shell.label < 0) continue;
        labelled[shell.label].push_back(static_cast<int>(k));
        // The two sides of a loader's arm need not touch.
        if (role_named(objects[shell.piece].name) == PartRole::arm)
            sets.join(first_of_arm.try_emplace(shell.label, k).first->second, k);
        // A gate's two posts need not touch: the ground connects them.
        if (shell.box.low.y < model.box.low.y + tight_distance &&
            shell.box.size().y > 2 * std::max(shell.box.size().x, shell.box.size().z)) {
            sets.join(first_post.try_emplace(shell.label, k).first->second, k);
        }
        for (const ShellContact& contact_point : shell.contacts) {
            const RigidShell& other = model.shells[contact_point.shell];
            if (!assigned[contact_point.shell] && other.stated < 0 && other.label == shell.label)
                sets.join(k, contact_point.shell);
        }
    }
    // Blades need not touch if their hub has another material.
    for (const auto& [label, shells] : labelled) {
        if (!are_blades(model, shells)) continue;
        for (const int shell : shells) sets.join(shells[0], shell);
    }
    std::vector<MachinePart> found(assigned.size());
    for (std::uint32_t k = 0; k < assigned.size(); ++k) {
        if (assigned[k]) continue;
        const RigidShell& shell = model.shells[k];
        MachinePart& part = found[sets.root(k)];
        if (part.shells.empty()) {
            const SceneObject& object = objects[shell.piece];
            part.stated = shell.stated;
            if (shell.label >= 0) part.named = role_named(object.name);
            if (shell.label >= 0 && object.origin) part.origin = model.frame.to_body(*object.origin);
        }
        part.shells.push_back(static_cast<int>(k));
        part.shape.area += shell.area;
        part.shape.box.add(shell.box);
    }
    std::erase_if(found, [](const MachinePart& part) { return part.shells.empty(); });
    std::ranges::stable_sort(found, {}, [](const MachinePart& part) { return -part.shape.area; });
    return found;
}

/// The base: the large part that carries the wheels, or else the largest of the lowest parts. Size alone is not enough,
/// since a lid can be larger than its chest. One of an equal pair, such as a tank's track, is penalised.
int find_root(const ShellSet& model, std::span<const MachinePart> parts, std::span<const MachinePart> wheels) {
    const RigidShape& largest = parts[0].shape;
    const auto is_large = [&](const MachinePart& part) { return part.shape.area > 0.25F * largest.area; };
    const auto score = [&](const MachinePart& part) {
        const RigidShape& shape = part.shape;
        const auto rests_on_part = [&](const MachinePart& other) {
            const Vec3 below = {other.shape.centre.x, shape.box.low.y, other.shape.centre.z};
            return is_large(other) && shape.box.low.y < other.shape.box.low.y - 0.02F &&
                   shape.box.expanded(contact_distance).contains(below) && !shells_touching(model, part, other).empty();
        };
        const bool supports_another = wheels.empty() && model.shells[part.shells[0]].label >= 0 &&
                                      shape.area > 0.04F * largest.area && std::ranges::any_of(parts, rests_on_part);
        float carried = 0;
        for (const MachinePart& wheel : wheels) {
            const Box reach = shape.box.expanded(0.3F * wheel.shape.box.longest_side());
            if (reach.contains(wheel.pivot)) carried += 1 / static_cast<float>(wheels.size());
        }
        const bool paired = std::ranges::any_of(parts, [&](const MachinePart& other) {
            return &other != &part && std::abs(other.shape.area - shape.area) < 0.01F * shape.area &&
                   std::abs(other.shape.box.low.y - shape.box.low.y) < tight_distance;
        });
        const auto is_its_shaft = [&](const MachinePart& stem) {
            const std::optional<Vec3> axis = blade_axis(shape, 3);
            return axis && is_at_hub(shape, *axis, tight_contact(model, part, stem));
        };
        const bool is_rotor = &shape == &largest && parts.size() > 1 && is_its_shaft(parts[1]);
        return (part.stated < 0 ? 16.0F : 0) + (is_large(part) || supports_another ? 4.0F : 0) +
               (supports_another ? 0.5F : 0) + carried + (!part.is_named() ? 2.0F : 0) - (paired ? 1.0F : 0) -
               (is_rotor ? 5.0F : 0) - shape.box.low.y + 0.3F * length(shape.box.size());
    };
    std::vector<float> scores(parts.size());
    std::ranges::transform(parts, scores.begin(), score);
    return static_cast<int>(std::ranges::max_element(scores) - scores.begin());
}

/// Leaves a floor tile out of the base's shape, which it would distort.
void exclude_floor_tile(const ShellSet& model, MachinePart& base) {
    const auto footprint = [](const Box& box) { return box.size().x * box.size().z; };
    const auto tile = std::ranges::find_if(base.shells, [&](int shell) {
        const Box& box = model.shells[shell].box;
        return box.low.y < model.box.low.y + tight_distance && box.size().y < 0.25F * box.longest_side() &&
               footprint(box) > 0.9F * footprint(model.box);
    });
    if (tile == base.shells.end() || base.shells.size() == 1) return;
    std::vector<int> rest = base.shells;
    std::erase(rest, *tile);
    RigidShape shape = merge_shells(model, rest);
    const Box& floor = model.shells[*tile].box;
    if (footprint(shape.box) < 0.75F * footprint(floor) && shape.box.size().y > floor.size().y)
        base.shape = std::move(shape);
}

/// Equal parts side by side, such as double doors, may touch each other more than their parent.
bool are_equal_pair(const RigidShape& a, const RigidShape& b) {
    return std::abs(a.area - b.area) < 0.05F * a.area && std::abs(a.centre.y - b.centre.y) < contact_distance &&
           std::abs(a.box.size().y - b.box.size().y) < contact_distance;
}

/// Prim's maximum spanning tree on contact area. A part that touches nothing attaches across the smallest gap.
void build_spanning_tree(const ShellSet& model, Assembly& assembly) {
    std::vector<MachinePart>& parts = assembly.parts;
    const std::vector<std::map<int, float>> areas = contact_areas(model, parts);
    std::vector<float> best_weight(parts.size(), -Box::far);
    std::vector<bool> placed(parts.size());
    for (int next = assembly.root; next >= 0;) {
        const int last = std::exchange(next, -1);
        placed[last] = true;
        for (int k = 0; k < static_cast<int>(parts.size()); ++k) {
            if (placed[k]) continue;
            const bool kept_with_root = in_same_group(model, parts[k], parts[assembly.root]) && !parts[k].moves();
            const bool may_be_parent = !kept_with_root && !are_equal_pair(parts[k].shape, parts[last].shape);
            if (last == assembly.root || (!parts[last].moves() && may_be_parent)) {
                const auto contact = areas[k].find(last);
                float weight = best_weight[k];
                if (contact != areas[k].end()) {
                    weight = contact->second;
                } else if (best_weight[k] < 0) {
                    weight = -closest_sample(parts[k].shape, parts[last].shape).second;
                }
                if (weight > best_weight[k]) std::tie(best_weight[k], parts[k].parent) = std::pair(weight, last);
            }
            if (next < 0 || best_weight[k] > best_weight[next]) next = k;
        }
    }
}

/// Parents each half of a piston to the part nearest to its outer end.
void add_pistons(const ShellSet& model, Assembly& assembly, std::vector<MachinePart> halves) {
    const int first = static_cast<int>(assembly.parts.size());
    for (MachinePart& half : halves) {
        float reach = 2;
        for (int k = 0; k < first; ++k) {
            const std::optional<ClosestPoint> closest = assembly.parts[k].shape.bvh.nearest(half.pivot, reach);
            if (closest) std::tie(reach, half.parent) = std::pair(distance(closest->position, half.pivot), k);
        }
        half.motion.target += first;
        half.shape = merge_shells(model, half.shells);
        assembly.parts.push_back(std::move(half));
    }
}

}  // namespace

Assembly assemble(const ShellSet& model, std::span<const SceneObject> objects) {
    std::vector<bool> assigned(model.shells.size());
    const auto take = [&](std::vector<MachinePart> parts) {
        for (const MachinePart& part : parts) {
            for (const int shell : part.shells) assigned[shell] = true;
        }
        return parts;
    };
    std::vector<MachinePart> wheels = take(road_wheels(model));
    std::vector<MachinePart> rotors = take(loose_blades(model, assigned)), halves = piston_halves(model, assigned);
    if (static_cast<int>(halves.size()) == std::ranges::count(assigned, false)) halves.clear();
    halves = take(std::move(halves));

    Assembly assembly{.parts = group_shells(model, objects, assigned), .has_wheels = wheels.size() > 1};
    find_clock_hands(model, assembly.parts);
    merge_fixed_details(model, assembly.parts);
    for (std::vector<MachinePart>* parts : {&assembly.parts, &wheels, &rotors}) {
        for (MachinePart& part : *parts) part.shape = merge_shells(model, part.shells);
    }
    assembly.root = find_root(model, assembly.parts, wheels);
    exclude_floor_tile(model, assembly.parts[assembly.root]);
    std::ranges::move(wheels, std::back_inserter(assembly.parts));
    std::ranges::move(rotors, std::back_inserter(assembly.parts));
    build_spanning_tree(model, assembly);
    add_pistons(model, assembly, std::move(halves));
    return assembly;
}

bool is_descendant(const Assembly& assembly, const MachinePart& part, const MachinePart& ancestor) {
    const MachinePart* above = &part;
    while (above != &ancestor && above->parent >= 0) above = &assembly.parts[above->parent];
    return above == &ancestor;
}

}  // namespace sinew::mechanism
