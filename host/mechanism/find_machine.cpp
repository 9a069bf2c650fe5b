#include "mechanism/find_machine.hpp"

#include <map>
#include <set>
#include <utility>

#include "core/rotation.hpp"
#include "mechanism/clearance.hpp"
#include "mechanism/joint_guess.hpp"
#include "mechanism/wheels.hpp"

namespace sinew::machine {
namespace {

bool is_length(const Articulation& motion) {
    return motion.type == "slider" || motion.type == "piston";
}

/// From the root outward.
std::vector<int> tree_order(const Assembly& assembly) {
    std::vector<int> order{assembly.root};
    for (std::size_t next = 0; next < order.size(); ++next) {
        for (int k = 0; k < static_cast<int>(assembly.parts.size()); ++k) {
            if (assembly.parts[k].parent == order[next]) order.push_back(k);
        }
    }
    return order;
}

/// The parts that have roles, as joints in the world. `joints` gets the joint that carries each part.
Machine machine_of(const Workshop& workshop, const Assembly& assembly, std::vector<int>& joints) {
    const std::vector<Component>& parts = assembly.parts;
    Machine machine;
    joints.assign(parts.size(), 0);
    const Vec3 foot{0, workshop.box.low.y, 0};
    machine.skeleton.joints.push_back({.role = "base", .position = workshop.frame.to_world(foot)});
    machine.motions.emplace_back();
    for (const int k : tree_order(assembly)) {
        if (k == assembly.root) continue;
        joints[k] = joints[parts[k].parent];
        if (parts[k].role.empty()) continue;
        machine.skeleton.joints.push_back(
            {.role = parts[k].role, .parent = joints[k], .position = workshop.frame.to_world(parts[k].pivot)});
        joints[k] = static_cast<int>(machine.motions.size());
        machine.motions.push_back(parts[k].motion);
    }
    for (Articulation& motion : machine.motions) {
        motion.axis = rotate(workshop.frame.orientation, motion.axis);
        motion.least *= is_length(motion) ? workshop.frame.length : 1;
        motion.most *= is_length(motion) ? workshop.frame.length : 1;
        for (int* other : {&motion.driver, &motion.target}) *other = *other < 0 ? -1 : joints[*other];
    }
    std::vector<int> carrier(workshop.shells.size());
    for (std::size_t k = 0; k < parts.size(); ++k) {
        for (const int shell : parts[k].shells) carrier[shell] = joints[k];
    }
    for (const int shell : workshop.shell_of) machine.joint_of.push_back(static_cast<std::uint16_t>(carrier[shell]));
    return machine;
}

/// Pistons whose ends do not move against each other are only struts.
void drop_struts(Assembly& assembly) {
    const auto mover = [&](int k) {
        while (k != assembly.root && assembly.parts[k].role.empty()) k = assembly.parts[k].parent;
        return k;
    };
    for (Component& part : assembly.parts) {
        if (part.motion.target < 0) continue;
        if (mover(part.parent) == mover(assembly.parts[part.motion.target].parent)) part.role.clear();
    }
}

/// Arms on one axis that the file keeps together, such as twin guns or the sides of a loader, are one.
void yoke_arms(const Workshop& workshop, std::vector<Component>& parts) {
    for (std::size_t first = 0; first < parts.size(); ++first) {
        const Component& arm = parts[first];
        for (Component& other : std::span(parts).subspan(first + 1)) {
            if (arm.role != "arm" || other.role != "arm" || arm.parent != other.parent ||
                !are_kin(workshop, arm, other) || std::abs(dot(arm.motion.axis, other.motion.axis)) < 0.99F ||
                distance_from_line(other.pivot, arm.pivot, arm.motion.axis) > 3 * touching) {
                continue;
            }
            other.role.clear();
            other.parent = static_cast<int>(first);
        }
    }
}

/// A doubtful joint that is jammed was never meant to move.
void drop_jammed(const Workshop& workshop, const Mesh& mesh, Assembly& assembly) {
    std::vector<int> joints;
    const Machine machine = machine_of(workshop, assembly, joints);
    const Clearance clearance(mesh, machine);
    for (std::size_t k = 0; k < joints.size(); ++k) {
        Component& part = assembly.parts[k];
        if (part.role.empty() || part.sure || part.stated >= 0) continue;
        const Articulation& wanted = machine.motions[joints[k]];
        if (wanted.type == "wheel") {
            // A wing is a plank held at its middle too, but would sweep through the fuselage.
            if (clearance.collision(joints[k], {180}, 3 * grazing).amount > 3 * grazing) part.role.clear();
            continue;
        }
        const auto [least, most] = clearance.free_range(joints[k]);
        if (most - least < (is_length(wanted) ? wanted.most / 2 : 20)) part.role.clear();
    }
}

/// A role that several joints share gains a side, an end or a number. The user's names win.
std::vector<std::string> part_names(const Assembly& assembly, std::span<const StatedJoint> stated) {
    std::vector<std::string> names(assembly.parts.size());
    std::map<std::string, int> uses{{"base", 1}};
    for (const StatedJoint& joint : stated) uses[joint.name] = joint.part.empty() ? 0 : 1;
    for (const int index : tree_order(assembly)) {
        const Component& part = assembly.parts[index];
        std::string name = part.role;
        if (part.stated < 0 && (name == "wheel" || name == "steer")) {
            const bool sideways = std::ranges::any_of(assembly.parts, [](const Component& other) {
                return other.role == "wheel" && std::abs(other.motion.axis.z) > 0.7F;
            });
            const float ahead = sideways ? part.pivot.x : part.pivot.z, left = sideways ? -part.pivot.z : part.pivot.x;
            if (name == "wheel") name += ahead > 0 ? "_front" : "_rear";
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

/// Applies what the user states to the parts.
class Corrector {
public:
    Corrector(const Context& context, const Workshop& workshop, Assembly& assembly, std::vector<std::string> names)
        : context_(context), workshop_(workshop), assembly_(assembly), names_(std::move(names)) {}

    [[nodiscard]] int named(const std::string& name) const {
        const auto found = std::ranges::find(names_, name);
        if (found != names_.end()) return static_cast<int>(found - names_.begin());
        std::string listed;
        for (const std::string& known : names_) listed += known.empty() ? "" : (listed.empty() ? "" : ", ") + known;
        context_.refuse("it has no joint \"" + name + "\"", "Name one of " + listed + ", or state the joint's part.");
    }

    void apply(const StatedJoint& joint) {
        const int index = named(joint.name);
        if (index == assembly_.root) refuse(joint, "is the base, which the rest stands on", "State a smaller part.");
        Component& part = assembly_.parts[index];
        if (!joint.parent.empty()) hang(joint, index, named(joint.parent));
        const bool retyped = !joint.type.empty() && joint.type != part.motion.type;
        if (retyped || (!joint.part.empty() && !joint.parent.empty())) {
            const std::string role = std::exchange(part.role, "");
            part.motion = {joint.type.empty() ? "hinge" : joint.type, part.motion.axis};
            part.stated = std::max(part.stated, 0);
            if (!part.shells.empty()) guess_joint(workshop_, assembly_, index, joint.type);
            if (part.role.empty()) part.role = role.empty() ? joint.type : role;
        }
        if (joint.pivot) part.pivot = workshop_.frame.to_body(*joint.pivot);
        if (joint.axis) part.motion.axis = rotate(inverse(workshop_.frame.orientation), normalized(*joint.axis));
        // What was right for the guessed axis, such as opening one way only, says nothing about this one.
        if (joint.axis && part.motion.type == "hinge")
            std::tie(part.motion.least, part.motion.most) = std::pair(-120, 120);
        if (!joint.driver.empty())
            std::tie(part.motion.driver, part.motion.ratio) = std::pair(named(joint.driver), joint.ratio);
        if (!joint.target.empty()) part.motion.target = named(joint.target);
        if (part.motion.type == "piston" && retyped) std::tie(part.motion.least, part.motion.most) = std::pair(-1, 1);
    }

private:
    /// If the new parent was only guessed to hang from this part, the guess gives way.
    void hang(const StatedJoint& joint, int index, int parent) {
        std::vector<Component>& parts = assembly_.parts;
        if (hangs_from(assembly_, parts[parent], parts[index])) {
            int guessed = -1;
            for (int k = parent; k != index; k = parts[k].parent) guessed = hung_.contains(k) ? guessed : k;
            if (guessed < 0) refuse(joint, "would hang from itself", "State the parents from the base outward.");
            parts[guessed].parent = parts[index].parent;
        }
        parts[index].parent = parent;
        hung_.insert(index);
    }

    [[noreturn]] void refuse(const StatedJoint& joint, const std::string& cause, const std::string& remedy) const {
        context_.refuse("the joint \"" + joint.name + "\" " + cause, remedy);
    }

    const Context& context_;
    const Workshop& workshop_;
    Assembly& assembly_;
    std::vector<std::string> names_;
    std::set<int> hung_;  ///< The parts whose parents were stated.
};

/// X is the axis, and Y points as nearly as it can at the part.
void orient_joints(const Mesh& mesh, Machine& machine) {
    std::vector<Box> boxes(machine.motions.size());
    for (std::size_t k = 0; k < mesh.points.size(); ++k) boxes[machine.joint_of[k]].add(mesh.points[k]);
    for (std::size_t k = 1; k < boxes.size(); ++k) {
        Joint& joint = machine.skeleton.joints[k];
        Articulation& motion = machine.motions[k];
        if (motion.type == "piston") {
            motion.axis = normalized(machine.skeleton.joints[motion.target].position - joint.position);
        }
        if (length(motion.axis) < 0.5F) motion.axis = along_x;
        const Vec3 x = motion.axis, out = boxes[k].empty() ? Vec3{} : boxes[k].centre() - joint.position;
        const bool reaches = !boxes[k].empty() && length(cross(x, out)) > 0.1F * boxes[k].longest_side();
        const Vec3 wanted = reaches ? out : (std::abs(x.y) < 0.9F ? upward : along_z);
        const Vec3 z = normalized(cross(x, wanted));
        joint.orientation = rotation_to_axes(x, cross(z, x), z);
        joint.deforms = !boxes[k].empty();
    }
}

}  // namespace
}  // namespace sinew::machine

namespace sinew {

Machine find_machine(Context& context, const Mesh& mesh, std::span<const SceneObject> objects,
                     const MachineHints& hints) {
    using namespace machine;
    const Workshop workshop = take_apart(mesh, objects, hints.stated, hints);
    if (workshop.shells.empty()) context.refuse("its triangles have no area", "Export the model again.");
    Assembly assembly = assemble(workshop, objects);
    for (const int k : tree_order(assembly)) {
        if (k != assembly.root && assembly.parts[k].role.empty()) guess_joint(workshop, assembly, k, "");
    }
    yoke_arms(workshop, assembly.parts);
    drop_struts(assembly);
    drop_jammed(workshop, mesh, assembly);
    drop_struts(assembly);
    add_steering(workshop, assembly.parts);
    mesh_gears(assembly.parts);

    const std::vector<std::string> names = part_names(assembly, hints.joints);
    Corrector corrector(context, workshop, assembly, names);
    for (const StatedJoint& joint : hints.joints) corrector.apply(joint);
    std::vector<int> joints;
    Machine found = machine_of(workshop, assembly, joints);
    for (std::size_t k = 0; k < names.size(); ++k) {
        if (!names[k].empty()) found.skeleton.joints[joints[k]].name = names[k];
    }
    std::vector<bool> settled(found.motions.size());
    for (const StatedJoint& joint : hints.joints) {
        if (!joint.range) continue;
        const int index = joints[corrector.named(joint.name)];
        settled[index] = true;
        found.motions[index].least = (*joint.range)[0];
        found.motions[index].most = (*joint.range)[1];
    }
    if (const std::string fault = machine_fault(found); !fault.empty()) {
        context.refuse(fault, "Correct the joints in the brief.");
    }
    orient_joints(mesh, found);
    narrow_ranges(mesh, found, settled);
    return found;
}

}  // namespace sinew
