// A leaf, a table top and a cushion all have a door's or a lid's shape. So does a rail an arm's.
#include "mechanism/evidence.hpp"

#include <algorithm>

namespace sinew::mechanism {
namespace {

constexpr float least_swing = 60;        // Degrees. A panel that is built in cannot open as far.
constexpr float least_box = 1.0F / 3;    // Of the model's area, under a lid. A table's legs have less.
constexpr float least_door = 0.1F;       // Of the model's area. A leaf or a clasp has less.
constexpr float thinnest_rotor = 0.03F;  // Of its width. A disc of ground is thinner.

bool is_distinctive(const ShellSet& model, const Assembly& assembly, const MachinePart& part,
                    const Articulation& motion) {
    if (!part.moves() || part.shells.empty() || part.parent < 0) return false;
    if (part.is_named()) return motion.type == "wheel" || motion.most > motion.least;
    const MachinePart& parent = assembly.parts[part.parent];
    const bool opens = part.confident && motion.most - motion.least > least_swing;
    const auto alike = std::ranges::count(assembly.parts, part.role, &MachinePart::role);
    const bool separate = model.shells[part.shells[0]].label >= 0;
    switch (part.role) {
        case PartRole::wheel:
        case PartRole::drawer:
        case PartRole::hand:
            return alike >= 2;
        case PartRole::rotor:
            return alike >= 3 || motion.driver >= 0 ||
                   (part.confident && part.shape.widths[2] > thinnest_rotor * part.shape.widths[1]);
        case PartRole::lid:
            return opens && parent.shape.area > least_box * model.area;
        case PartRole::door:
            return opens && separate && part.shape.area > least_door * model.area;
        case PartRole::arm:
            return separate && parent.role == PartRole::turret;
        default:
            return false;
    }
}

}  // namespace

bool is_evidently_mechanical(const ShellSet& model, const Assembly& assembly, const Machine& machine,
                             std::span<const int> joints) {
    for (std::size_t k = 0; k < assembly.parts.size(); ++k) {
        if (is_distinctive(model, assembly, assembly.parts[k], machine.motions[joints[k]])) return true;
    }
    return false;
}

}  // namespace sinew::mechanism
