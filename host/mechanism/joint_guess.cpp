#include "mechanism/joint_guess.hpp"

#include "mechanism/seat.hpp"

namespace sinew::machine {
namespace {

struct Kind {
    const char *role, *type;
    std::optional<Guess> (*attempt)(const Seat&);
};

/// The most particular first.
constexpr Kind kinds[] = {
    {"rotor", "wheel", as_rotor}, {"rotor", "wheel", as_flywheel}, {"rotor", "wheel", as_windlass},
    {"lid", "hinge", as_lid},     {"lid", "hinge", as_hatch},      {"door", "hinge", as_door},
    {"ball", "ball", as_ball},    {"drawer", "slider", as_drawer}, {"turret", "hinge", as_turret},
    {"arm", "hinge", as_arm},
};

/// An origin at the middle of the part was put there by a tool, and one far outside it by accident.
bool trusts_origin(const Component& part, const Guess& guess) {
    if (!part.origin || guess.motion.type == "slider") return false;
    const Box& box = part.lump.box;
    if (!overlap(grown(box, 0.15F * box.longest_side()), {*part.origin, *part.origin})) return false;
    const float off = distance_from_line(*part.origin, guess.pivot, guess.motion.axis) / box.longest_side();
    if (guess.motion.type == "wheel") return off < 0.05F;
    const auto is_near = [&](Vec3 middle) {
        return distance_from_line(*part.origin, middle, guess.motion.axis) < 0.08F * box.longest_side();
    };
    const bool central = is_near(box.centre()) || is_near(part.lump.centre);
    // A swinging part turns where it is held, so an origin at its free end is no pivot either.
    return off < 0.1F || (!central && (part.role != "arm" || off < 0.35F));
}

}  // namespace

void guess_joint(const Workshop& workshop, Assembly& assembly, int index, const std::string& type) {
    Component& part = assembly.parts[index];
    const Component& parent = assembly.parts[part.parent];
    Seat seat{workshop, assembly, part, part.lump, parent.lump, contact_between(workshop, part, parent)};
    seat.patch = spread_of(seat.contact);
    seat.grip = grip_between(workshop, part, parent);
    seat.load = part.lump.corners;
    for (const Component& other : assembly.parts) {
        if (&other == &part || !hangs_from(assembly, other, part)) continue;
        std::ranges::transform(other.lump.spots, std::back_inserter(seat.load), &Spot::point);
    }
    const auto settle = [&](const Kind& kind, bool told) {
        if (!part.role.empty() || (!type.empty() && type != kind.type)) return;
        seat.told = told;
        const std::optional<Guess> guess = kind.attempt(seat);
        if (!guess) return;
        part.role = kind.role;
        part.pivot = trusts_origin(part, *guess) ? *part.origin : guess->pivot;
        part.motion = guess->motion;
        part.sure = guess->sure || told;
    };
    const std::string named = part.named == "wheel" ? "rotor" : part.named;
    for (const Kind& kind : kinds) {
        if (named == kind.role) settle(kind, true);
    }
    // What is on a lid, a door or a rotor is its trim, unless it spins or is named.
    const bool on_leaf = (parent.role == "lid" || parent.role == "door" || parent.role == "rotor") &&
                         seat.lump.area < 0.6F * seat.parent.area;
    for (const Kind& kind : kinds) {
        if (!on_leaf || std::string_view(kind.type) == "wheel") settle(kind, false);
    }
    for (auto kind = std::rbegin(kinds); kind != std::rend(kinds) && part.stated >= 0; ++kind) settle(*kind, true);
    if (part.role.empty()) part.pivot = seat.patch.centre;
}

}  // namespace sinew::machine
