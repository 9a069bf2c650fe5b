#include "mechanism/find_machine.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <utility>

#include "core/rotation.hpp"
#include "mechanism/clearance.hpp"
#include "mechanism/evidence.hpp"
#include "mechanism/joint_contact.hpp"
#include "mechanism/wheels.hpp"

namespace sinew::mechanism {
namespace {

bool is_length(const Articulation& motion) {
    return motion.type == "slider" || motion.type == "piston";
}

/// Breadth-first from the root.
std::vector<int> tree_order(const Assembly& assembly) {
    std::vector<int> order{assembly.root};
    for (std::size_t next = 0; next < order.size(); ++next) {
        for (int k = 0; k < static_cast<int>(assembly.parts.size()); ++k) {
            if (assembly.parts[k].parent == order[next]) order.push_back(k);
        }
    }
    return order;
}

/// Makes a world-space joint for each part that has a role. `joints` receives the joint that moves each part.
Machine build_machine(const ShellSet& model, const Assembly& assembly, std::vector<int>& joints) {
    const std::vector<MachinePart>& parts = assembly.parts;
    Machine machine;
    joints.assign(parts.size(), 0);
    const Vec3 origin{0, model.box.low.y, 0};
    machine.skeleton.joints.push_back({.role = "base", .position = model.frame.to_world(origin)});
    machine.motions.emplace_back();
    for (const int k : tree_order(assembly)) {
        if (k == assembly.root) continue;
        joints[k] = joints[parts[k].parent];
        if (!parts[k].moves()) continue;
        machine.skeleton.joints.push_back(
            {.role = name_of(parts[k].role), .parent = joints[k], .position = model.frame.to_world(parts[k].pivot)});
        joints[k] = static_cast<int>(machine.motions.size());
        machine.motions.push_back(parts[k].motion);
    }
    for (Articulation& motion : machine.motions) {
        motion.axis = rotate(model.frame.orientation, motion.axis);
        motion.least *= is_length(motion) ? model.frame.length : 1;
        motion.most *= is_length(motion) ? model.frame.length : 1;
        for (int* other : {&motion.driver, &motion.target}) *other = *other < 0 ? -1 : joints[*other];
    }
    std::vector<int> joint_of_shell(model.shells.size());
    for (std::size_t k = 0; k < parts.size(); ++k) {
        for (const int shell : parts[k].shells) joint_of_shell[shell] = joints[k];
    }
    for (const int shell : model.shell_of)
        machine.joint_of.push_back(static_cast<std::uint16_t>(joint_of_shell[shell]));
    return machine;
}

/// A piston whose ends do not move relative to each other is a fixed strut.
void drop_struts(Assembly& assembly) {
    const auto moving_ancestor = [&](int k) {
        while (k != assembly.root && !assembly.parts[k].moves()) k = assembly.parts[k].parent;
        return k;
    };
    for (MachinePart& part : assembly.parts) {
        if (part.motion.target < 0) continue;
        if (moving_ancestor(part.parent) == moving_ancestor(assembly.parts[part.motion.target].parent))
            part.role = PartRole::none;
    }
}

/// Merges coaxial arms of the same object, such as twin guns or the two sides of a loader.
void merge_coaxial_arms(const ShellSet& model, std::vector<MachinePart>& parts) {
    for (std::size_t first = 0; first < parts.size(); ++first) {
        const MachinePart& arm = parts[first];
        for (MachinePart& other : std::span(parts).subspan(first + 1)) {
            if (arm.role != PartRole::arm || other.role != PartRole::arm || arm.parent != other.parent ||
                !in_same_group(model, arm, other) || std::abs(dot(arm.motion.axis, other.motion.axis)) < 0.99F ||
                distance_from_line(other.pivot, arm.pivot, arm.motion.axis) > 3 * contact_distance) {
                continue;
            }
            other.role = PartRole::none;
            other.parent = static_cast<int>(first);
        }
    }
}

/// Removes low-confidence joints that have no room to move.
void drop_jammed(const ShellSet& model, const Mesh& mesh, Assembly& assembly) {
    std::vector<int> joints;
    const Machine machine = build_machine(model, assembly, joints);
    const Clearance clearance(mesh, machine);
    for (std::size_t k = 0; k < joints.size(); ++k) {
        MachinePart& part = assembly.parts[k];
        if (!part.moves() || part.confident || part.stated >= 0) continue;
        const Articulation& wanted = machine.motions[joints[k]];
        if (wanted.type == "wheel") {
            // A wing also looks like two blades, but would sweep through the fuselage.
            if (clearance.collision(joints[k], {180}, 3 * collision_tolerance).amount > 3 * collision_tolerance)
                part.role = PartRole::none;
            continue;
        }
        const auto [least, most] = clearance.free_range(joints[k]);
        if (most - least < (is_length(wanted) ? wanted.most / 2 : 20)) part.role = PartRole::none;
    }
}

/// Names parts by role, with a side, end or number where several share one. Stated names take precedence.
std::vector<std::string> part_names(const Assembly& assembly, std::span<const StatedJoint> stated) {
    std::vector<std::string> names(assembly.parts.size());
    std::map<std::string, int> uses{{"base", 1}};
    for (const StatedJoint& joint : stated) uses[joint.name] = joint.part.empty() ? 0 : 1;
    for (const int index : tree_order(assembly)) {
        const MachinePart& part = assembly.parts[index];
        std::string name = name_of(part.role);
        if (part.stated < 0 && (part.role == PartRole::wheel || part.role == PartRole::steer)) {
            const bool sideways = std::ranges::any_of(assembly.parts, [](const MachinePart& other) {
                return other.role == PartRole::wheel && std::abs(other.motion.axis.z) > 0.7F;
            });
            const float forward = sideways ? part.pivot.x : part.pivot.z,
                        left = sideways ? -part.pivot.z : part.pivot.x;
            if (part.role == PartRole::wheel) name += forward > 0 ? "_front" : "_rear";
            if (std::abs(left) > 0.03F) name += left > 0 ? "_l" : "_r";
        }
        const std::string stem = name;
        for (int number = 2; part.stated < 0 && !stem.empty() && uses[name]++ > 0; ++number) {
            name = stem + '_' + std::to_string(number);
        }
        names[index] = part.stated < 0 ? name : stated[part.stated].name;
    }
    names[assembly.root] = "base";
    return names;
}

/// Applies the stated joints to the detected parts.
class JointOverrides {
public:
    JointOverrides(const Context& context, const ShellSet& model, Assembly& assembly, std::vector<std::string> names)
        : context_(context), model_(model), assembly_(assembly), names_(std::move(names)) {}

    [[nodiscard]] int named(const std::string& name) const {
        const auto found = std::ranges::find(names_, name);
        if (found != names_.end()) return static_cast<int>(found - names_.begin());
        std::vector<std::string> known = names_;
        std::erase(known, "");
        context_.refuse("it has no joint \"" + name + "\"",
                        fmt::format("Name one of {}, or state the joint's part.", fmt::join(known, ", ")));
    }

    void apply(const StatedJoint& joint) {
        const int index = named(joint.name);
        if (index == assembly_.root) refuse(joint, "is the base, which the rest stands on", "State a smaller part.");
        MachinePart& part = assembly_.parts[index];
        if (!joint.parent.empty()) reparent(joint, index, named(joint.parent));
        const bool retyped = !joint.type.empty() && joint.type != part.motion.type;
        if (retyped || (!joint.part.empty() && !joint.parent.empty())) {
            const PartRole role = std::exchange(part.role, PartRole::none);
            part.motion = {joint.type.empty() ? "hinge" : joint.type, part.motion.axis};
            part.stated = std::max(part.stated, 0);
            if (!part.shells.empty()) fit_joint(model_, assembly_, index, joint.type);
            if (!part.moves()) part.role = role == PartRole::none ? parse_part_role(joint.type) : role;
        }
        if (joint.pivot) part.pivot = model_.frame.to_body(*joint.pivot);
        if (joint.axis) part.motion.axis = rotate(inverse(model_.frame.orientation), normalized(*joint.axis));
        // The detected range, which may be one-sided, does not apply to a new axis.
        if (joint.axis && part.motion.type == "hinge")
            std::tie(part.motion.least, part.motion.most) = std::pair(-120, 120);
        if (!joint.driver.empty())
            std::tie(part.motion.driver, part.motion.ratio) = std::pair(named(joint.driver), joint.ratio);
        if (!joint.target.empty()) part.motion.target = named(joint.target);
        if (part.motion.type == "piston" && retyped) std::tie(part.motion.least, part.motion.most) = std::pair(-1, 1);
    }

private:
    /// If the new parent is a descendant of this part, the cycle is broken at a detected (not stated) link.
    void reparent(const StatedJoint& joint, int index, int parent) {
        std::vector<MachinePart>& parts = assembly_.parts;
        if (is_descendant(assembly_, parts[parent], parts[index])) {
            int guessed = -1;
            for (int k = parent; k != index; k = parts[k].parent) guessed = reparented_.contains(k) ? guessed : k;
            if (guessed < 0) refuse(joint, "would hang from itself", "State the parents from the base outward.");
            parts[guessed].parent = parts[index].parent;
        }
        parts[index].parent = parent;
        reparented_.insert(index);
    }

    [[noreturn]] void refuse(const StatedJoint& joint, const std::string& cause, const std::string& remedy) const {
        context_.refuse("the joint \"" + joint.name + "\" " + cause, remedy);
    }

    const Context& context_;
    const ShellSet& model_;
    Assembly& assembly_;
    std::vector<std::string> names_;
    std::set<int> reparented_;  ///< The parts whose parents were stated.
};

/// Local X is the joint's axis, and local Y points toward the part.
void orient_joints(const Mesh& mesh, Machine& machine) {
    std::vector<Box> boxes(machine.motions.size());
    for (std::size_t k = 0; k < mesh.points.size(); ++k) boxes[machine.joint_of[k]].add(mesh.points[k]);
    for (std::size_t k = 1; k < boxes.size(); ++k) {
        Joint& joint = machine.skeleton.joints[k];
        Articulation& motion = machine.motions[k];
        if (motion.type == "piston") {
            motion.axis = normalized(machine.skeleton.joints[motion.target].position - joint.position);
        }
        if (length(motion.axis) < 0.5F) motion.axis = x_axis;
        const Vec3 x = motion.axis, out = boxes[k].empty() ? Vec3{} : boxes[k].centre() - joint.position;
        const bool off_axis = !boxes[k].empty() && length(cross(x, out)) > 0.1F * boxes[k].longest_side();
        const Vec3 wanted = off_axis ? out : (std::abs(x.y) < 0.9F ? y_axis : z_axis);
        const Vec3 z = normalized(cross(x, wanted));
        joint.orientation = rotation_to_axes(x, cross(z, x), z);
        joint.deforms = !boxes[k].empty();
    }
}

}  // namespace
}  // namespace sinew::mechanism

namespace sinew {

FoundMachine find_machine(Context& context, const Mesh& mesh, std::span<const SceneObject> objects,
                          const MachineHints& hints) {
    using namespace mechanism;
    const ShellSet model = split_shells(mesh, objects, hints.stated, hints);
    if (model.shells.empty()) context.refuse("its triangles have no area", "Export the model again.");
    Assembly assembly = assemble(model, objects);
    for (const int k : tree_order(assembly)) {
        if (k != assembly.root && !assembly.parts[k].moves()) fit_joint(model, assembly, k, "");
    }
    merge_coaxial_arms(model, assembly.parts);
    drop_struts(assembly);
    drop_jammed(model, mesh, assembly);
    drop_struts(assembly);
    add_steering(model, assembly.parts);
    mesh_gears(assembly.parts);

    const std::vector<std::string> names = part_names(assembly, hints.joints);
    JointOverrides overrides(context, model, assembly, names);
    for (const StatedJoint& joint : hints.joints) overrides.apply(joint);
    std::vector<int> joints;
    FoundMachine found{build_machine(model, assembly, joints)};
    for (std::size_t k = 0; k < names.size(); ++k) {
        if (!names[k].empty()) found.skeleton.joints[joints[k]].name = names[k];
    }
    std::vector<bool> stated_range(found.motions.size());
    for (const StatedJoint& joint : hints.joints) {
        if (!joint.range) continue;
        const int index = joints[overrides.named(joint.name)];
        stated_range[index] = true;
        found.motions[index].least = (*joint.range)[0];
        found.motions[index].most = (*joint.range)[1];
    }
    if (const std::string fault = machine_fault(found); !fault.empty()) {
        context.refuse(fault, "Correct the joints in the brief.");
    }
    orient_joints(mesh, found);
    limit_ranges(mesh, found, stated_range);
    found.evident = is_evidently_mechanical(model, assembly, found, joints);
    return found;
}

}  // namespace sinew
