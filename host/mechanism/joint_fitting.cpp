#include "mechanism/joint_contact.hpp"

namespace sinew::mechanism {
namespace {

struct JointKind {
    PartRole role;
    const char* type;
    std::optional<JointFit> (*attempt)(const JointContact&);
};

/// Most specific first.
constexpr JointKind kinds[] = {
    {PartRole::rotor, "wheel", fit_rotor},    {PartRole::rotor, "wheel", fit_flywheel},
    {PartRole::rotor, "wheel", fit_windlass}, {PartRole::lid, "hinge", fit_lid},
    {PartRole::lid, "hinge", fit_hatch},      {PartRole::door, "hinge", fit_door},
    {PartRole::ball, "ball", fit_ball},       {PartRole::drawer, "slider", fit_drawer},
    {PartRole::turret, "hinge", fit_turret},  {PartRole::arm, "hinge", fit_arm},
};

/// Whether the node's origin is a usable pivot. One at the part's centre is a tool's default, and one far outside is an
/// accident.
bool trusts_origin(const MachinePart& part, const JointFit& fit) {
    if (!part.origin || fit.motion.type == "slider") return false;
    const Box& box = part.shape.box;
    if (!box.expanded(0.15F * box.longest_side()).contains(*part.origin)) return false;
    const float offset = distance_from_line(*part.origin, fit.pivot, fit.motion.axis) / box.longest_side();
    if (fit.motion.type == "wheel") return offset < 0.05F;
    const auto is_near = [&](Vec3 middle) {
        return distance_from_line(*part.origin, middle, fit.motion.axis) < 0.08F * box.longest_side();
    };
    const bool central = is_near(box.centre()) || is_near(part.shape.centre);
    // An arm rotates where it is attached, so an origin at its free end is rejected too.
    return offset < 0.1F || (!central && (part.role != PartRole::arm || offset < 0.35F));
}

}  // namespace

void fit_joint(const ShellSet& model, Assembly& assembly, int index, const std::string& type) {
    MachinePart& part = assembly.parts[index];
    const MachinePart& parent = assembly.parts[part.parent];
    JointContact joint{model, assembly, part, part.shape, parent.shape, contact_between(model, part, parent)};
    joint.patch = principal_axes(joint.contact);
    joint.tight = tight_contact(model, part, parent);
    joint.subtree_points = part.shape.corners;
    for (const MachinePart& other : assembly.parts) {
        if (&other == &part || !is_descendant(assembly, other, part)) continue;
        std::ranges::transform(other.shape.samples, std::back_inserter(joint.subtree_points), &AreaSample::point);
    }
    const auto try_kind = [&](const JointKind& kind, bool forced) {
        if (part.moves() || (!type.empty() && type != kind.type)) return;
        joint.forced = forced;
        const std::optional<JointFit> fit = kind.attempt(joint);
        if (!fit) return;
        part.role = kind.role;
        part.pivot = trusts_origin(part, *fit) ? *part.origin : fit->pivot;
        part.motion = fit->motion;
        part.confident = fit->confident || forced;
    };
    const PartRole named = part.named == PartRole::wheel ? PartRole::rotor : part.named;
    for (const JointKind& kind : kinds) {
        if (named == kind.role) try_kind(kind, true);
    }
    // A small child of a lid, door or rotor is trim, unless it spins or is named.
    const bool on_panel =
        (parent.role == PartRole::lid || parent.role == PartRole::door || parent.role == PartRole::rotor) &&
        joint.shape.area < 0.6F * joint.parent.area;
    for (const JointKind& kind : kinds) {
        if (!on_panel || std::string_view(kind.type) == "wheel") try_kind(kind, false);
    }
    for (auto kind = std::rbegin(kinds); kind != std::rend(kinds) && part.stated >= 0; ++kind) try_kind(*kind, true);
    if (!part.moves()) part.pivot = joint.patch.centre;
}

}  // namespace sinew::mechanism
