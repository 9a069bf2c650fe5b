#include "print/limb_couplings.hpp"

#include "core/rotation.hpp"

namespace sinew::print {
namespace {

bool begins_limb(const Rig& rig, int joint) {
    const Role place = rig.role(joint);
    return place.is(BodyPart::upper_arm, BodyPart::thigh) ||
           (place.number == 1 && place.is(BodyPart::leg, BodyPart::wing, BodyPart::fin, BodyPart::limb));
}

/// A position for a coupling, with how far the body reaches from it in the plane of the cut.
struct Site {
    Coupling coupling;
    float narrowest = 0, median = 0, widest = 0;
    Vec3 middle;
    float cost = 0;
};

class LimbPlanner {
public:
    LimbPlanner(const Rig& rig, const DistanceGrid& body, const PrintOptions& options)
        : rig_(rig),
          body_(body),
          cell_(body.grid.spacing),
          // Flat facets make a curved wall a little thinner than it was meant to be.
          wall_(std::max(static_cast<float>(options.wall), 1.5F * cell_) + 0.25F * cell_),
          play_(static_cast<float>(options.clearance) + 0.2F * cell_),
          largest_(0.06F * static_cast<float>(options.size)) {}

    /// Gives a joint, or both of a pair, the smallest coupling of one kind, if there is room for it.
    void place(std::span<const int> joints) {
        std::vector<std::vector<Site>> sites;
        for (const int joint : joints) sites.push_back(sites_for(joint));
        const std::size_t before = placed_.size();
        for (const Fitting fitting : {Fitting::ball, Fitting::hinge}) {
            if (std::ranges::all_of(sites, [&](const auto& own) { return place_at_first(own, fitting); })) return;
            placed_.resize(before);
        }
    }

    /// Each grows to suit its limb, by no more than its share of the room that is left.
    [[nodiscard]] std::vector<Coupling> grown() const {
        std::vector<Coupling> couplings;
        for (const int joint : rig_.order) {
            const auto site = std::ranges::find(placed_, joint, [](const Site& one) { return one.coupling.joint; });
            if (site == placed_.end()) continue;
            Coupling coupling = site->coupling;
            // A ball a fifth larger than the least leans half as far again, which is worth a bulge.
            const bool ball = coupling.fitting == Fitting::ball;
            const float wanted =
                std::max(std::min(site->narrowest * (ball ? 0.75F : 1), largest_), ball ? 1.2F * coupling.radius : 0);
            resize(coupling, std::min(wanted, coupling.radius + room_about(coupling) / 2));
            if (!has_material_beyond(coupling)) coupling = site->coupling;
            // A cut that goes right through leaves clean faces. One that cannot is kept small.
            const float girth = site->widest < 2.5F * site->median ? site->widest : 1.3F * site->median;
            set_range(coupling);
            coupling.reach = std::max((coupling.at_trunk ? 1.1F : 1.3F) * girth / std::cos(coupling.most / 2),
                                      coupling.radius + 2 * play_) +
                             cell_;
            couplings.push_back(coupling);
        }
        return couplings;
    }

private:
    bool place_at_first(std::span<const Site> sites, Fitting fitting) {
        for (Site site : sites) {
            const int joint = site.coupling.joint;
            if (fitting == Fitting::ball && rig_.role(joint).is(BodyPart::forearm, BodyPart::shin) &&
                !leaves_trunk(joint))
                break;
            // A joint may protrude from a thin limb, as a doll's does.
            const float material = fitting == Fitting::ball && !is_primary(rig_, joint) ? 0.85F : 0.5F;
            site.coupling.fitting = fitting;
            resize(site.coupling, 0);
            const Coupling& coupling = site.coupling;
            if (site.median < material * coupling.radius || room_about(coupling) < 0) continue;
            if (!has_material_beyond(coupling) || !is_useful_site(site)) continue;
            placed_.push_back(site);
            return true;
        }
        return false;
    }

    [[nodiscard]] bool in_body(Vec3 point) const {
        const Cell cell = cell_holding(body_.grid, point);
        return contains(body_.grid, cell) && body_.values[cell_index(body_.grid, cell)] < 0;
    }

    /// A joint must not leave a mere slice of the body, nor a secondary one hang a thick part on a small pin.
    [[nodiscard]] bool is_useful_site(const Site& site) const {
        const Coupling& coupling = site.coupling;
        const bool primary = is_primary(rig_, coupling.joint);
        if (!primary && site.widest > 2.2F * site.narrowest + cell_)
            return false;  // It would go through a limb as well.
        if (!primary && coupling.fitting == Fitting::hinge && site.median > 1.5F * coupling.radius) return false;
        return std::ranges::none_of(placed_, [&](const Site& other) {
            if (!in_line(coupling, other.coupling) || coupling.at_trunk) return false;
            const Vec3 apart = other.coupling.centre - coupling.centre;
            const float girth = std::max(site.median, other.median);
            if (!other.coupling.at_trunk || !rig_.carries(coupling.joint, other.coupling.joint)) {
                return length(apart) < (primary ? 1.8F : 2.8F) * girth;
            }
            // A cut across the trunk must miss the socket of a limb.
            return std::abs(dot(apart, coupling.normal)) < other.coupling.radius + coupling.radius &&
                   length(apart) < 3 * girth;
        });
    }

    /// Whether it would be the first coupling of a limb. An elbow is, if all of the upper arm lies in the trunk.
    [[nodiscard]] bool leaves_trunk(int joint) const {
        for (; joint >= 0; joint = rig_.axes[joint].carrier) {
            if (std::ranges::any_of(placed_, [&](const Site& site) { return site.coupling.joint == joint; })) break;
            if (begins_limb(rig_, joint)) return true;
        }
        return false;
    }

    [[nodiscard]] bool in_line(const Coupling& a, const Coupling& b) const {
        return rig_.carries(a.joint, b.joint) || rig_.carries(b.joint, a.joint);
    }

    /// The stem must end in material, and there must be more of it than the stem.
    [[nodiscard]] bool has_material_beyond(const Coupling& coupling) const {
        return in_body(coupling.centre + coupling.along * (coupling.stem_length() + coupling.neck));
    }

    [[nodiscard]] Site site_at(int joint, float offset) const {
        const JointAxes& axes = rig_.axes[joint];
        const Vec3 bone = offset < 0 ? rig_.axes[axes.carrier].along : axes.along;
        Coupling coupling{.joint = joint,
                          .at_trunk = leaves_trunk(joint),
                          .centre = rig_.position(joint) + bone * offset,
                          .along = axes.along,
                          .axis = axes.hinge,
                          .normal = axes.along};
        if (offset < 0) {
            coupling.along = coupling.normal = bone;
            coupling.axis = rig_.axes[axes.carrier].hinge;
        } else if (coupling.at_trunk) {
            // A limb that is held out must come down, and one that hangs must swing forward.
            const Vec3 toward =
                std::abs(axes.along.z) < 0.8F && std::abs(axes.along.x) > 0.5F && !rig_.role(joint).is(BodyPart::thigh)
                    ? Vec3{0, 0, -1}
                    : Vec3{0, -1, 0};
            if (const Vec3 axis = cross(axes.along, toward); length(axis) > 0.5F) coupling.axis = normalized(axis);
        } else if (rig_.axes[axes.carrier].next == joint) {
            const Vec3 sum = axes.along + rig_.axes[axes.carrier].along;
            const Vec3 in_plane = sum - coupling.axis * dot(sum, coupling.axis);
            if (length(in_plane) > 0.8F) coupling.normal = normalized(in_plane);
        }
        // A spine runs under the back, but its coupling must sit in the middle of the cut.
        if (!coupling.at_trunk) coupling.centre = section_at(coupling).middle;
        return section_at(coupling);
    }

    [[nodiscard]] Site section_at(const Coupling& coupling) const {
        std::array<float, 24> radii{};
        Vec3 middle = coupling.centre;
        for (std::size_t k = 0; k < radii.size(); ++k) {
            const Vec3 direction =
                rotate(rotation_about(coupling.normal, pi * static_cast<float>(k) / 12), coupling.axis);
            while (in_body(coupling.centre + direction * radii[k])) radii[k] += cell_ / 2;
            middle = middle + direction * (radii[k] / 12);
        }
        std::ranges::sort(radii);
        const bool clean = radii[23] < 3 * radii[11] && distance(middle, coupling.centre) < 1.5F * radii[11];
        return {coupling, radii[4], radii[11], radii[23], clean ? middle : coupling.centre};
    }

    /// Positions along the bone, the best first. A hip or a shoulder lies deep in the trunk, where nothing could swing,
    /// so its coupling goes out to where the limb comes free. A head's goes down to the neck, so as to spare the face.
    [[nodiscard]] std::vector<Site> sites_for(int joint) const {
        const JointAxes& axes = rig_.axes[joint];
        const bool root = leaves_trunk(joint), head = rig_.role(joint).is(BodyPart::head);
        const auto bone_length = [&](int of) { return distance(rig_.axes[of].end, rig_.position(of)); };
        const float neck = bone_length(axes.carrier) * (rig_.role(axes.carrier).is(BodyPart::neck) ? 1 : 0.3F);
        const float step = 0.075F * (head ? -neck : bone_length(joint));
        const float further_on = root && axes.next >= 0 ? site_at(axes.next, bone_length(axes.next) / 2).widest : 0;
        std::vector<Site> sites;
        for (int k = 0; k < (root || head ? 12 : 6); ++k) {
            const float offset = step * static_cast<float>(k);
            Site site = site_at(joint, offset);
            // It is free where the cut is round, or not much wider than the limb is further on.
            if (root && site.widest > 1.8F * std::max(site.narrowest, std::min(further_on, 1.5F * site.median)) + cell_)
                continue;
            site.cost = root || head ? site.widest + 0.3F * std::abs(offset) : offset;
            sites.push_back(site);
        }
        std::ranges::stable_sort(sites, {}, &Site::cost);
        return sites;
    }

    /// To this radius, or the least at which its walls, its pin and its stem can be printed.
    void resize(Coupling& coupling, float radius) const {
        if (coupling.fitting == Fitting::ball) {
            coupling.play = play_;
            const float shell = std::max(wall_, 0.2F * radius);
            coupling.core = std::max({radius - shell - play_, 5 * play_, 2.7F * wall_});
            coupling.radius = coupling.core + play_ + shell;
            coupling.neck = std::max(0.3F * coupling.core, wall_);
            return;
        }
        coupling.play = play_ + 0.15F * cell_;  // The grid fills in the corners where the pin meets the fork.
        coupling.radius = std::max(radius, 2.4F * wall_ + coupling.play);
        coupling.neck = coupling.width = std::max(0.27F * coupling.radius, 0.8F * wall_);
        coupling.core = std::max(0.8F * coupling.radius, coupling.neck + coupling.play + wall_);
    }

    /// The least distance to spare between this and any other coupling.
    [[nodiscard]] float room_about(const Coupling& coupling) const {
        float room = Box::far;
        for (const Site& site : placed_) {
            const Coupling& other = site.coupling;
            if (other.joint == coupling.joint) continue;
            // In one limb, a stem must find material between the two housings. Side by side, they may share a wall.
            const float between =
                in_line(coupling, other) ? 2 * play_ + 2 * std::max(other.neck, coupling.neck) : -wall_ / 2;
            room = std::min(room, distance(other.centre, coupling.centre) - other.radius - coupling.radius - between);
        }
        return room;
    }

    void set_range(Coupling& coupling) const {
        const Role role = rig_.role(coupling.joint);
        const bool upright = rig_.plan == Plan::biped, trunk = role.is(BodyPart::spine);
        float most = trunk ? 15 : 30, least = -most;  // Degrees. Each one costs material.
        if (coupling.at_trunk) {
            most = upright ? 80 : 40;
        } else if (role.is(BodyPart::forearm, BodyPart::shin)) {
            const float bent = 2 * std::asin(dot(cross(coupling.normal, coupling.along), coupling.axis)) * 180 / pi;
            least = -std::clamp(bent + 10, upright ? 15.0F : 30.0F, 60.0F);
            most = std::clamp(100 - bent, 20.0F, upright ? 90.0F : 60.0F);

        } else if (coupling.fitting == Fitting::hinge) {
            most = 40;
            least = -40;
        }
        coupling.least = radians(least);
        coupling.most = radians(most);
        if (coupling.fitting != Fitting::ball) return;
        // The mouth is as wide as will still hold the ball, and the stem swings up to its lip.
        const float inner = coupling.core + play_, lip = std::max(0.8F * cell_, 0.8F * play_);
        const float mouth = std::asin((coupling.core - lip) / inner);
        coupling.swing =
            std::min({mouth - std::asin((coupling.neck + coupling.stop()) / inner), radians(35), coupling.most});
    }

    const Rig& rig_;
    const DistanceGrid& body_;
    float cell_, wall_, play_, largest_;
    std::vector<Site> placed_;
};

}  // namespace

bool is_primary(const Rig& rig, int joint) {
    const int carrier = rig.axes[joint].carrier;
    return begins_limb(rig, joint) || (carrier >= 0 && begins_limb(rig, carrier) && rig.axes[carrier].next == joint) ||
           rig.role(joint).is(BodyPart::forearm, BodyPart::shin, BodyPart::head);
}

int twin_joint(const Rig& rig, int joint) {
    const Role role = rig.role(joint);
    return role.side == 0 ? -1 : rig.find(role.mirrored());
}

std::vector<Coupling> limb_couplings(const Rig& rig, const DistanceGrid& body, const PrintOptions& options,
                                     const std::vector<bool>& fused) {
    LimbPlanner planner(rig, body, options);
    // The primary joints come first, and the rest take what room is left.
    for (const bool primary : {true, false}) {
        for (const int joint : rig.order) {
            const Role role = rig.role(joint);
            const JointAxes& axes = rig.axes[joint];
            if (fused[joint] || axes.carrier < 0 || axes.driven || role.empty() || primary != is_primary(rig, joint) ||
                role.is(BodyPart::hips, BodyPart::pelvis, BodyPart::clavicle, BodyPart::belly, BodyPart::ribs,
                        BodyPart::eye, BodyPart::ear, BodyPart::jaw, BodyPart::feather)) {
                continue;
            }
            const int twin = twin_joint(rig, joint);
            if (twin < 0) planner.place({&joint, 1});
            if (twin > joint && !fused[twin] && rig.axes[twin].carrier >= 0) planner.place(std::array{joint, twin});
        }
    }
    return planner.grown();
}

}  // namespace sinew::print
