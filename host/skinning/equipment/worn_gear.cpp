// Worn gear is skin that the body's capsules do not explain, cut off at its creases, or else a whole shell. Where it is
// attached says what it is.
#include <algorithm>
#include <array>
#include <cmath>

#include "core/smoothstep.hpp"
#include "kernels/parallel.hpp"
#include "rig/joint_edits.hpp"
#include "rig/role.hpp"
#include "skeleton/equipment/body_model.hpp"
#include "skinning/equipment/equipment.hpp"
#include "surface/surface_cut.hpp"

namespace sinew {
namespace {

enum Region : std::uint8_t {
    head_region,
    neck_region,
    trunk_region,
    shoulder_region,
    arm_region,
    leg_region,
    other_region
};

bool is_limb(Region region) {
    return region == arm_region || region == leg_region;
}

using RegionShares = std::array<float, other_region + 1>;

class GearBinder {
public:
    GearBinder(const VoxelizedMesh& body, const Skeleton& skeleton, CoarseWeights& coarse);

    void bind_fused_parts(WornKinds kinds);
    void bind_scabbards();
    void bind_shells();
    void free_head();

private:
    [[nodiscard]] std::span<float> row(std::uint32_t node) const {
        return std::span(coarse_.values).subspan(node * coarse_.bones.size(), coarse_.bones.size());
    }
    /// Along the figure's left, up and forward from its hips, in heights of its trunk.
    [[nodiscard]] Vec3 local(Vec3 point) const {
        return Vec3{dot(point - hips_, left_), dot(point - hips_, up_), dot(point - hips_, cross(left_, up_))} /
               height_;
    }
    [[nodiscard]] Vec3 centroid(std::span<const std::uint32_t> nodes) const;
    [[nodiscard]] RegionShares anchors_of(const SurfacePart& part) const;
    [[nodiscard]] bool wraps(std::span<const std::uint32_t> nodes, int joint, float from, float to) const;
    [[nodiscard]] int chest_joint() const;
    [[nodiscard]] bool is_slung(std::span<const std::uint32_t> nodes, bool by_head) const;
    [[nodiscard]] bool is_bag(const SurfacePart& part, const RegionShares& anchors) const;
    [[nodiscard]] int pack_joint(std::span<const std::uint32_t> nodes) const;
    [[nodiscard]] int pauldron_joint(std::span<const std::uint32_t> nodes) const;
    [[nodiscard]] int gear_joint(const SurfacePart& part, WornKinds kinds) const;
    void give(std::uint32_t node, int joint, float share);
    void give_part(const SurfacePart& part, int joint);

    const VoxelizedMesh& body_;
    const Skeleton& skeleton_;
    CoarseWeights& coarse_;
    const SkinGraph& graph_ = coarse_.graph;
    LimbLines lines_;
    std::vector<Region> regions_;  ///< For each joint.
    std::vector<RodFit> fits_;     ///< For each node.
    std::vector<bool> bound_;      ///< Likewise.
    int head_ = find_joint(skeleton_, BodyPart::head);
    Vec3 hips_, left_, up_;
    float height_ = 0;
};

GearBinder::GearBinder(const VoxelizedMesh& body, const Skeleton& skeleton, CoarseWeights& coarse)
    : body_(body), skeleton_(skeleton), coarse_(coarse), lines_(limb_lines(skeleton, Plan::biped, body.volume)) {
    const auto at = [&](BodyPart part, int side) { return skeleton.joints[find_joint(skeleton, part, side)].position; };
    const Vec3 left = at(BodyPart::upper_arm, left_side), right = at(BodyPart::upper_arm, right_side);
    hips_ = at(BodyPart::hips, 0);
    height_ = distance(hips_, lerp(left, right, 0.5F));
    up_ = normalized(lerp(left, right, 0.5F) - hips_);
    left_ = normalized(left - right);
    const std::vector<bool> on_head = joints_below(skeleton, head_);
    for (const Joint& joint : skeleton.joints) {
        const Role role = role_of(joint);
        Region region = role.is(BodyPart::hips, BodyPart::spine) ? trunk_region : other_region;
        if (role.part >= BodyPart::forearm && role.part <= BodyPart::toe)
            region = role.part < BodyPart::thigh ? arm_region : leg_region;
        if (role.is(BodyPart::clavicle, BodyPart::upper_arm)) region = shoulder_region;
        if (role.is(BodyPart::neck)) region = neck_region;
        regions_.push_back(on_head[regions_.size()] ? head_region : region);
    }
    const RodSet rods(lines_.rods);
    fits_.resize(graph_.size());
    parallel_each(fits_.size(), 512, [&](std::size_t node) {
        fits_[node] = rods.fit(body.volume, graph_.positions[node], graph_.normals[node]);
    });
    bound_.resize(graph_.size());
}

Vec3 GearBinder::centroid(std::span<const std::uint32_t> nodes) const {
    Vec3 sum;
    float area = 0;
    for (const std::uint32_t node : nodes) {
        sum += graph_.positions[node] * graph_.areas[node];
        area += graph_.areas[node];
    }
    return sum / area;
}

/// Where the part meets the body: along its boundary, or for a loose shell where it lies nearest.
RegionShares GearBinder::anchors_of(const SurfacePart& part) const {
    constexpr float touching = 0.02F;  // Body lengths.
    RegionShares shares{};
    for (const BoundaryEdge& edge : part.boundary) shares[regions_[fits_[edge.outer].joint]] += edge.length;
    for (const std::uint32_t node : part.boundary.empty() ? std::span(part.points) : std::span<const std::uint32_t>()) {
        const float gap = std::max(fits_[node].clearance, 0.0F) + touching;
        shares[regions_[fits_[node].joint]] += graph_.areas[node] / (gap * gap * gap);
    }
    float total = 1e-12F;
    for (const float share : shares) total += share;
    for (float& share : shares) share /= total;
    return shares;
}

/// Whether the nodes lie all round the joint's bone, between two shares of its length, as its own skin does.
bool GearBinder::wraps(std::span<const std::uint32_t> nodes, int joint, float from, float to) const {
    const auto rod = std::ranges::find(lines_.rods, joint, &Rod::joint);
    if (rod == lines_.rods.end()) return false;
    const Vec3 axis = rod->tail - rod->head, first = cross(left_, up_), second = cross(normalized(axis), first);
    unsigned sectors = 0;
    for (const std::uint32_t node : nodes) {
        const Vec3 offset = graph_.positions[node] - rod->head;
        const float share = dot(offset, axis) / squared_length(axis), x = dot(offset, first), y = dot(offset, second);
        if (share > from && share < to && clearance(*rod, graph_.positions[node]) < rod->tail_radius)
            sectors |= 1U << ((x > y ? 1 : 0) + (x > -y ? 2 : 0));
    }
    return sectors == 15;
}

int GearBinder::chest_joint() const {
    int joint = -1;
    for (const Rod& rod : lines_.rods) {
        if (role_of(skeleton_.joints[rod.joint]).is(BodyPart::spine)) joint = rod.joint;
    }
    return joint;
}

/// The spine's joint for a thing on the back, or -1. What starts at the waist is a coat tail or a tail.
int GearBinder::pack_joint(std::span<const std::uint32_t> nodes) const {
    const Vec3 middle = local(centroid(nodes));
    return middle.z > -0.15F || middle.y < 0.2F || std::abs(middle.x) > 0.7F ? -1 : chest_joint();
}

/// Whether a shell behind the head or a shoulder is the top of a slung weapon. It then touches nothing, or else does
/// not touch the head that it lies by, so that the solve has given it to the trunk.
bool GearBinder::is_slung(std::span<const std::uint32_t> nodes, bool by_head) const {
    constexpr float reach = 0.03F;  // Body lengths. Of several floating pieces, one has the bridge.
    const Vec3 middle = local(centroid(nodes)), head = local(skeleton_.joints[head_].position);
    const float aside = std::abs(middle.x - head.x);
    if (middle.z > head.z - 0.1F || middle.y < 1.2F || aside < 0.2F || aside > 1 ||
        std::ranges::any_of(nodes, [&](std::uint32_t node) { return fits_[node].foreign < 1; }))
        return false;
    float on_head = 0;
    for (std::size_t bone = 0; bone < coarse_.bones.size(); ++bone) {
        if (regions_[coarse_.bones[bone].joint] != head_region) continue;
        for (const std::uint32_t node : nodes) on_head += row(node)[bone];
    }
    const Grid& grid = body_.volume.grid;
    const Box box = body_.surface.shells[graph_.shells[nodes.front()]].box.expanded(reach);
    const auto leads_to_it = [&](std::uint32_t cell) { return box.contains(cell_centre(grid, cell_at(grid, cell))); };
    return 2 * on_head < static_cast<float>(nodes.size()) &&
           (by_head || std::ranges::any_of(body_.volume.bridges, leads_to_it));
}

/// Whether the part is a drum, a barrel or a bag that hangs at the waist. Cloth is not so stout, and a belly has a
/// bone in it.
bool GearBinder::is_bag(const SurfacePart& part, const RegionShares& anchors) const {
    constexpr float stout = 0.15F;  // Trunk heights: the depth at its middle.
    const Vec3 centre = centroid(part.points), middle = local(centre);
    return middle.y > -0.3F && middle.y < 0.6F && anchors[trunk_region] > 0.1F && anchors[arm_region] < 0.4F &&
           body_.volume.depth_at(centre) > stout * height_ &&
           std::ranges::none_of(lines_.rods, [&](const Rod& rod) { return clearance(rod, centre) < 0; });
}

/// A scabbard is a straight rod that stands clear of the legs, and whose line leads up to the belt. It goes with the
/// hips, where what is strapped to a thigh goes with that.
void GearBinder::bind_scabbards() {
    constexpr float clear = 0.2F, shortest = 0.35F, belt = 0.2F;  // Trunk heights: from the capsules; its length; up.
    constexpr float widest = 0.06F, slender = 0.2F;               // Trunk heights, and its lengths, from its axis.
    const auto position = [&](std::uint32_t node) { return graph_.positions[node]; };
    std::vector<bool> marked(graph_.size());
    for (std::uint32_t node = 0; node < marked.size(); ++node) {
        const Region region = regions_[fits_[node].joint];
        marked[node] = !bound_[node] && fits_[node].clearance > clear * height_ && local(position(node)).y < belt &&
                       (region == leg_region || region == trunk_region);
    }
    if (std::ranges::count(marked, true) == 0) return;
    const int hips = find_joint(skeleton_, BodyPart::hips);
    for (const SurfacePart& part : connected_parts({graph_.positions, graph_.normals, graph_.triangles}, marked)) {
        const auto farthest_from = [&](Vec3 point) {
            return position(
                std::ranges::max(part.points, {}, [&](std::uint32_t node) { return distance(position(node), point); }));
        };
        const Vec3 middle = centroid(part.points), one = farthest_from(middle), other = farthest_from(one);
        const Vec3 tip = local(one).y < local(other).y ? one : other, way = normalized(middle - tip);
        const auto off_axis = [&](std::uint32_t node) { return length(cross(position(node) - tip, way)); };
        const float size = distance(one, other), width = off_axis(std::ranges::max(part.points, {}, off_axis));
        if (size < shortest * height_ || width > std::max(widest * height_, slender * size) || dot(way, up_) < 0.3F)
            continue;
        const Vec3 hilt = tip + way * ((belt - local(tip).y) * height_ / dot(way, up_)), at_belt = local(hilt);
        const bool loincloth = std::abs(local(middle).x) < 0.15F && local(middle).z > 0;
        if (loincloth || std::hypot(at_belt.x, at_belt.z) > 0.8F) continue;
        for (std::uint32_t node = 0; node < marked.size(); ++node) {
            const float gap = distance(position(node), nearest_on_segment(position(node), tip, hilt));
            if (gap <= width && fits_[node].foreign > 0 && regions_[fits_[node].joint] != arm_region)
                give(node, hips, 1);
        }
        for (const std::uint32_t node : part.points) give(node, hips, 1);
    }
}

/// The clavicle or upper arm for a thing that sits on one shoulder, or -1.
int GearBinder::pauldron_joint(std::span<const std::uint32_t> nodes) const {
    const Vec3 middle = centroid(nodes);
    const int side = local(middle).x > 0 ? left_side : right_side;
    const int arm = find_joint(skeleton_, BodyPart::upper_arm, side);
    const Vec3 shoulder = skeleton_.joints[arm].position, bone = bone_end(skeleton_, arm) - shoulder;
    const float reach = std::max(length(bone), 0.6F * height_);
    const auto strays = [&](std::uint32_t node) {
        const Vec3 at = graph_.positions[node];
        return distance(at, shoulder) > 1.5F * reach || local(at).x * static_cast<float>(side) < 0;
    };
    const Vec3 above = middle - nearest_on_segment(middle, shoulder - left_ * (side * reach), shoulder + bone);
    if (distance(middle, shoulder) > 0.7F * reach || dot(middle - shoulder, up_) < 0 || dot(above, up_) < 0 ||
        std::ranges::any_of(nodes, strays) || wraps(nodes, arm, 0.5F, 1.2F))
        return -1;
    return dot(middle - shoulder, left_) * static_cast<float>(side) > 0 ? arm : skeleton_.joints[arm].parent;
}

/// What the head's own joints have, such as an ear, they keep.
void GearBinder::give(std::uint32_t node, int joint, float share) {
    const auto target = std::ranges::find(coarse_.bones, joint, &Bone::joint);
    if (target == coarse_.bones.end()) return;
    const std::span<float> values = row(node);
    float taken = 0;
    for (std::size_t bone = 0; bone < values.size(); ++bone) {
        if (joint == head_ && regions_[coarse_.bones[bone].joint] == head_region) continue;
        taken += values[bone] * share;
        values[bone] *= 1 - share;
    }
    values[target - coarse_.bones.begin()] += taken;
}

/// The skin round the part goes half way with it.
void GearBinder::give_part(const SurfacePart& part, int joint) {
    for (const std::uint32_t node : part.points) {
        give(node, joint, 1);
        bound_[node] = true;
    }
    for (const BoundaryEdge& edge : part.boundary) {
        const Region region = regions_[fits_[edge.outer].joint];
        const bool bridge = region != regions_[joint] &&
                            (region == head_region || is_limb(region) || regions_[joint] == shoulder_region);
        if (!bridge && !bound_[edge.outer]) give(edge.outer, joint, 0.5F);
        bound_[edge.outer] = true;
    }
}

/// The joint for a part that stands out from the body, or -1.
int GearBinder::gear_joint(const SurfacePart& part, WornKinds kinds) const {
    constexpr float least_reach = 0.2F;        // Trunk heights. A muscle or a fold stands out less.
    constexpr float most_boundary = 1.2F;      // Over the root of the area. A muscle has no crease round it, and more.
    constexpr float most_bag_boundary = 1.5F;  // A hand or a thigh may rest against it too.
    const auto stands_out = [&](std::uint32_t node) { return fits_[node].clearance > least_reach * height_; };
    const RegionShares anchors = anchors_of(part);
    if (std::ranges::none_of(part.points, stands_out) || anchors[other_region] > 0.1F) return -1;
    if (anchors[head_region] + anchors[neck_region] / 2 > 0.7F) {
        // Loose shells are judged later, each as a whole.
        return kinds.others && !(part.boundary.empty() && is_slung(part.points, true)) ? head_ : -1;
    }
    float area = 0, boundary = 0;
    for (const std::uint32_t node : part.points) area += graph_.areas[node];
    for (const BoundaryEdge& edge : part.boundary) boundary += edge.length;
    const bool creased = boundary < most_boundary * std::sqrt(area);
    const int shoulder = anchors[shoulder_region] > 0.6F ? pauldron_joint(part.points) : -1;
    if (shoulder >= 0) return kinds.others && creased ? shoulder : -1;
    if (!kinds.on_back) return -1;
    const bool off_limbs = anchors[arm_region] + anchors[leg_region] < 0.25F && anchors[head_region] < 0.5F;
    if (const int chest = off_limbs ? pack_joint(part.points) : -1; chest >= 0) return chest;
    return boundary < most_bag_boundary * std::sqrt(area) && is_bag(part, anchors)
               ? find_joint(skeleton_, BodyPart::hips)
               : -1;
}

void GearBinder::bind_fused_parts(WornKinds kinds) {
    constexpr float well_behind = -0.35F, beside_neck = 0.25F;  // Trunk heights.
    std::vector<float> affinity;
    affinity.reserve(fits_.size());
    for (const RodFit& fit : fits_) affinity.push_back(fit.foreign == -1 ? -2 : fit.foreign);
    const OrientedSurface skin{graph_.positions, graph_.normals, graph_.triangles};
    std::vector<bool> marked = cut_surface(skin, affinity), on_shoulders(marked.size());
    // Pauldrons may run into each other across the back. A wide pack lies mostly farther behind.
    for (const SurfacePart& part : connected_parts(skin, marked)) {
        if (local(centroid(part.points)).z < well_behind) continue;
        for (const std::uint32_t node : part.points) {
            const Vec3 at = local(graph_.positions[node]);
            on_shoulders[node] =
                regions_[fits_[node].joint] == shoulder_region && at.z > well_behind && std::abs(at.x) > beside_neck;
        }
    }
    for (const SurfacePart& part : connected_parts(skin, on_shoulders)) {
        const int joint = gear_joint(part, kinds);
        if (joint >= 0 && regions_[joint] == shoulder_region) give_part(part, joint);
        for (const std::uint32_t node : part.points) marked[node] = false;
    }
    for (const SurfacePart& part : connected_parts(skin, marked)) {
        if (const int joint = gear_joint(part, kinds); joint >= 0) give_part(part, joint);
    }
}

void GearBinder::bind_shells() {
    constexpr float hugging = 0.15F;  // Trunk heights, from the skull.
    const int neck = skeleton_.joints[head_].parent;
    const Csr<std::uint32_t> shells = indices_by_label(graph_.shells, std::ranges::max(graph_.shells) + 1);
    for (std::size_t shell = 0; shell < shells.size(); ++shell) {
        const std::span<const std::uint32_t> nodes = shells[shell];
        RegionShares areas{};
        float area = 0, on_skull = 0, on_body = 0;
        for (const std::uint32_t node : nodes) {
            const RodFit& fit = fits_[node];
            const Region region = regions_[fit.joint];
            areas[region] += graph_.areas[node];
            area += graph_.areas[node];
            if (region == head_region && fit.clearance < hugging * height_) on_skull += graph_.areas[node];
            // Hair may lie on the back.
            if (region > neck_region && fit.foreign < 0 && (is_limb(region) || local(graph_.positions[node]).z > 0))
                on_body += graph_.areas[node];
        }
        int joint = -1;
        if (!nodes.empty() && is_slung(nodes, areas[head_region] > 0.6F * area)) {
            joint = chest_joint();
        } else if ((areas[head_region] > 0.6F * area || on_skull > 0.2F * area) && on_body < 0.05F * area) {
            joint = wraps(nodes, neck, -0.5F, 0.8F) || wraps(nodes, skeleton_.joints[neck].parent, 0, 1) ? -1 : head_;
        } else if (areas[shoulder_region] > 0.7F * area) {
            joint = pauldron_joint(nodes);
        }
        for (const std::uint32_t node : joint >= 0 ? nodes : nodes.first(0)) give(node, joint, 1);
    }
}

/// The face and whatever is fused to the skull owe nothing to the shoulders, and the lips nothing to the neck.
void GearBinder::free_head() {
    const Rod& skull = *std::ranges::find(lines_.rods, head_, &Rod::joint);
    const float radius = std::max(skull.head_radius, skull.tail_radius) / height_;
    const Vec3 base = local(skull.head);
    for (std::uint32_t node = 0; node < graph_.size(); ++node) {
        if (bound_[node] || regions_[fits_[node].joint] != head_region) continue;
        float on_head = 0;
        for (std::size_t bone = 0; bone < coarse_.bones.size(); ++bone)
            on_head += regions_[coarse_.bones[bone].joint] == head_region ? row(node)[bone] : 0;
        const Vec3 offset = (local(graph_.positions[node]) - base) / radius;
        // The skull's floor slopes from the nape down to the chin.
        const float inside = smoothstep(offset.y + 0.6F * offset.z, 0, 0.6F);
        give(node, head_, inside * smoothstep(on_head, 0.25F, 0.5F));
    }
}

}  // namespace

void bind_worn_gear(const VoxelizedMesh& body, const Skeleton& skeleton, WornKinds kinds, CoarseWeights& coarse) {
    const auto lacks = [&](Role role) {
        const int joint = find_joint(skeleton, role);
        return joint < 0 || !skeleton.joints[joint].deforms || skeleton.joints[joint].parent < 0;
    };
    if (!stands_upright(skeleton) || lacks({BodyPart::head}) || lacks({BodyPart::upper_arm, left_side}) ||
        lacks({BodyPart::upper_arm, right_side}))
        return;
    GearBinder binder(body, skeleton, coarse);
    binder.bind_fused_parts(kinds);
    if (kinds.on_back) binder.bind_scabbards();
    if (!kinds.others) return;
    binder.bind_shells();
    binder.free_head();
}

}  // namespace sinew
