#include "couplings.hpp"

#include "rotation.hpp"

namespace sinew::print {
namespace {

/// Negative within `angle` of the unit vector `axis`, as seen from the origin.
float cone_distance(Vec3 point, Vec3 axis, float angle) {
    return length(cross(point, axis)) * std::cos(angle) - dot(point, axis) * std::sin(angle);
}

/// How far the body reaches from the coupling's centre, across its bone, in each of twelve directions, ascending.
std::array<float, 12> girth(const Block& body, const Coupling& coupling) {
    std::array<float, 12> reaches{};
    for (std::size_t k = 0; k < reaches.size(); ++k) {
        const Vec3 way = rotate(rotation_about(coupling.along, pi * static_cast<float>(k) / 6), coupling.axis);
        for (;; reaches[k] += body.grid.spacing / 2) {
            const Cell cell = cell_holding(body.grid, coupling.centre + way * reaches[k]);
            if (!contains(body.grid, cell) || body.values[cell_index(body.grid, cell)] >= 0) break;
        }
    }
    std::ranges::sort(reaches);
    return reaches;
}

std::optional<Coupling> coupling_at(const Puppet& puppet, int joint, const Block& body, const PrintOptions& options) {
    const Lever& lever = puppet.levers[joint];
    const float cell = body.grid.spacing, wall = std::max(static_cast<float>(options.wall), 1.5F * cell);
    Coupling coupling{.joint = joint,
                      .hinged = lists_word("forearm shin", place_of(puppet.role(joint)).stem),
                      .centre = puppet.position(joint),
                      .along = lever.along,
                      .axis = lever.hinge,
                      .play = static_cast<float>(options.clearance) + 0.2F * cell};
    const std::array<float, 12> reaches = girth(body, coupling);
    // A joint may stand a little proud of a thin limb, as a doll's does.
    const float least = std::max(4.5F * coupling.play, 4 * cell) + coupling.play + wall;
    if (reaches[5] < 0.55F * least || reaches[0] == 0) return {};
    coupling.radius = std::clamp(0.8F * reaches[2], least, std::max(least, 0.045F * static_cast<float>(options.size)));
    coupling.reach = std::max(1.25F * std::min(reaches[9], 2 * reaches[4]), coupling.radius + 2 * coupling.play) + cell;
    if (coupling.hinged) {
        coupling.play += 0.15F * cell;  // The grid fills in the corners where the pin meets the fork.
        coupling.core = 0.85F * coupling.radius;
        coupling.neck = 0.3F * coupling.radius;
        coupling.swing = radians(40);
        return coupling;
    }
    coupling.core = coupling.radius - wall - coupling.play;
    coupling.neck = 0.42F * coupling.core;
    // The mouth is as wide as will still hold the ball, and the stem swings to within `play` of its lip.
    const float inner = coupling.core + coupling.play, mouth = std::asin((coupling.core - 0.7F * cell) / inner);
    coupling.swing = std::min(mouth - std::asin((coupling.neck + coupling.play) / inner), radians(35));
    return coupling;
}

}  // namespace

float Coupling::cavity(Vec3 point) const {
    const Vec3 at = point - centre;
    if (hinged) {
        const float off_axis = length(cross(at, axis)), pin = off_axis - neck;
        const float swept = std::min(off_axis - core - play, std::max(-dot(at, along), length(at) - radius - play));
        return std::max({std::abs(dot(at, axis)) - neck - play, swept, -pin});
    }
    const float mouth = swing + std::asin((neck + play) / (core + play));
    return std::min(length(at) - core - play, std::max(cone_distance(at, along, mouth), length(at) - radius - play));
}

float Coupling::insert(Vec3 point) const {
    const Vec3 at = point - centre;
    const float stem = distance(at, nearest_on_segment(at, {}, along * (radius + play + 2 * neck))) - neck;
    if (!hinged) return std::min(length(at) - core, stem);
    const float off_axis = length(cross(at, axis));
    return std::max({std::min(off_axis - core, stem), std::abs(dot(at, axis)) - neck, neck + play - off_axis});
}

float Coupling::relief(Vec3 point, bool of_parent) const {
    const Vec3 at = point - centre;
    // Each side keeps a cone, or for a hinge a wedge, so that the two meet only at the end of the swing.
    const Vec3 seen = hinged ? at - axis * dot(at, axis) : at;
    const float kept = cone_distance(seen, of_parent ? -along : along, (pi - swing) / 2) + play / 2;
    return std::max(-kept, length(at) - reach);
}

std::vector<Coupling> plan_couplings(const Puppet& puppet, const Block& body, const PrintOptions& options,
                                     const std::vector<bool>& fused) {
    std::vector<Coupling> couplings;
    // The joints that a figure is posed by come first, and the rest take what room is left.
    for (const bool chief : {true, false}) {
        for (const int joint : puppet.order) {
            const std::string stem = place_of(puppet.role(joint)).stem;
            const Lever& lever = puppet.levers[joint];
            if (fused[joint] || lever.carrier < 0 || lever.driven || stem.empty() ||
                lists_word("root hips pelvis clavicle belly ribs eye jaw feather", stem) ||
                chief != lists_word("upper_arm thigh forearm shin head", stem)) {
                continue;
            }
            const std::optional<Coupling> coupling = coupling_at(puppet, joint, body, options);
            if (!coupling || coupling->swing < radians(5)) continue;
            const bool crowded = std::ranges::any_of(couplings, [&](const Coupling& other) {
                // In one limb, a stem must find flesh between the two housings.
                const bool in_line = puppet.carries(other.joint, joint) || puppet.carries(joint, other.joint);
                const float between = in_line ? 3 * std::max(other.neck, coupling->neck) : 0;
                return distance(other.centre, coupling->centre) <
                       other.radius + coupling->radius + 2 * other.play + between;
            });
            if (!crowded) couplings.push_back(*coupling);
        }
    }
    std::vector<Coupling> ordered;
    for (const int joint : puppet.order) {
        const auto found = std::ranges::find(couplings, joint, &Coupling::joint);
        if (found != couplings.end()) ordered.push_back(*found);
    }
    return ordered;
}

}  // namespace sinew::print
