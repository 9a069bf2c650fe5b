#include "print/couplings.hpp"

#include "core/rotation.hpp"

namespace sinew::print {
namespace {

float rod_distance(Vec3 point, Vec3 end, float radius) {
    return distance(point, nearest_on_segment(point, {}, end)) - radius;
}

Cone mitre_of(const Coupling& coupling) {
    const float least = std::min(coupling.least, -coupling.swing), most = std::max(coupling.most, coupling.swing);
    // Each side gives up half of the angle, so that the two meet only at the end of the bend.
    return {rotate(rotation_about(coupling.axis, -(least + most) / 4), coupling.normal), pi / 2 - (most - least) / 4};
}

}  // namespace

Box Coupling::zone(float border) const {
    if (fitting != Fitting::spool) return box_around(centre, std::max(reach, stem_length() + neck + play) + border);
    Box box;
    for (const float end : {-width - play - cheek, width + play + cheek, shaft}) {
        box.add(box_around(centre + axis * end, radius + play + border));
    }
    return box;
}

float Cone::distance_to(Vec3 point) const {
    const float out = length(cross(point, axis_)), on = dot(point, axis_);
    return out * sine_ + on * cosine_ < 0 ? length(point) : out * cosine_ - on * sine_;
}

CouplingShape::CouplingShape(const Coupling& coupling)
    : form_(coupling),
      mouth_(coupling.along, coupling.swing),
      slot_(rotate(rotation_about(coupling.axis, (coupling.least + coupling.most) / 2), coupling.along),
            (coupling.most - coupling.least) / 2),
      taper_(coupling.normal, (pi - coupling.swing) / 2),
      own_mitre_(mitre_of(coupling)) {}

float CouplingShape::retained_material(Vec3 at, bool of_parent) const {
    if (of_parent) at = at - form_.normal * (2 * dot(at, form_.normal));
    return std::max(taper_.distance_to(at), own_mitre_.distance_to(across(at))) + form_.play / 2;
}

float CouplingShape::relief(Vec3 point, bool of_parent) const {
    const Vec3 at = point - form_.centre;
    return std::max(-retained_material(at, of_parent), length(at) - form_.reach);
}

float CouplingShape::housing(Vec3 point) const {
    const Vec3 at = point - form_.centre;
    if (form_.fitting == Fitting::spool) {
        const float on = dot(at, form_.axis), inner = form_.width + form_.play, outer = inner + form_.cheek;
        const float out = length(across(at));
        const float pin =
            std::max({out - form_.neck, on - std::max(form_.shaft, outer), std::min(form_.shaft, -outer) - on});
        return std::min(pin, std::max({out - form_.radius, inner - std::abs(on), std::abs(on) - outer}));
    }
    // A root ties it to a limb that is thinner than it is.
    const Vec3 back = form_.along - form_.normal * (2 * dot(form_.along, form_.normal));
    const float root = rod_distance(at, back * (0.8F * form_.radius), 0.7F * form_.radius);
    return std::min(length(at) - form_.radius, std::max(root, retained_material(at, true)));
}

float CouplingShape::cavity(Vec3 point) const {
    const Vec3 at = point - form_.centre;
    const float on = dot(at, form_.axis), out = length(across(at)), slab = std::abs(on) - form_.width - form_.play;
    if (form_.fitting == Fitting::spool) return std::max({slab, out - form_.core - form_.play, form_.neck - out});
    const float off_slot = slot_.distance_to(across(at)),
                beyond = length(at) - form_.stem_length() - form_.neck - form_.play;
    if (form_.fitting == Fitting::hinge) {
        const float swept = std::min(out - form_.core, std::max(off_slot - form_.neck, beyond)) - form_.play;
        return std::max({slab, swept, form_.neck - out});
    }
    const float off_stem = std::min(mouth_.distance_to(at), length(Vec3{std::max(off_slot, 0.0F), on, 0}));
    return std::min(length(at) - form_.core - form_.play, std::max(off_stem - form_.neck - form_.stop(), beyond));
}

float CouplingShape::insert(Vec3 point) const {
    const Vec3 at = point - form_.centre;
    const float stem =
        form_.fitting == Fitting::spool ? Box::far : rod_distance(at, form_.along * form_.stem_length(), form_.neck);
    if (form_.fitting == Fitting::ball) return std::min(length(at) - form_.core, stem);
    const float out = length(across(at));
    return std::max(
        {std::min(out - form_.core, stem), std::abs(dot(at, form_.axis)) - form_.width, form_.neck + form_.play - out});
}

void fit_couplings(DistanceGrid& material, int solid, std::span<const Coupling> couplings,
                   std::span<const int> parents) {
    const float cell_size = material.grid.spacing;
    // All the material is cut back first, so that no coupling cuts another's parts.
    for (const bool adding : {false, true}) {
        for (int k = 0; k < std::ssize(couplings); ++k) {
            const Coupling& coupling = couplings[k];
            const bool holds = parents[k] == solid, own = k + 1 == solid;
            if (adding && !holds && !own) continue;
            const CouplingShape shape(coupling);
            const auto cut = [&](float value, Vec3 at) {
                if ((holds || own) && coupling.reach > 0) value = std::max(value, -shape.relief(at, holds));
                if (!holds) value = std::max(value, coupling.play - shape.housing(at));
                return holds || own ? value : std::max(value, coupling.play - shape.insert(at));
            };
            const auto add = [&](float value, Vec3 at) {
                if (own) return std::min(value, shape.insert(at));
                value = std::min(value, shape.housing(at));
                return value > 2 * cell_size ? value : std::max(value, -shape.cavity(at));
            };
            for_cells_in(material.grid, coupling.zone(2 * cell_size), [&](std::uint32_t cell, Cell coordinates) {
                float& value = material.values[cell];
                if (adding) value = add(value, cell_centre(material.grid, coordinates));
                if (!adding && value < 2 * cell_size) value = cut(value, cell_centre(material.grid, coordinates));
            });
        }
    }
}

}  // namespace sinew::print
