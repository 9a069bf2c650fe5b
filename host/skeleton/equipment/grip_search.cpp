// Skin that the body's capsules do not explain, and that is nearest to one arm or lies on a shaft through its hand, is
// evidence for a held thing. A minimum cut extends that evidence to the creases where the thing meets the body.
#include "skeleton/equipment/grip_search.hpp"

#include <algorithm>
#include <cmath>

#include "core/bvh.hpp"
#include "core/smoothstep.hpp"
#include "kernels/parallel.hpp"
#include "skeleton/equipment/shaft.hpp"

namespace sinew {
namespace {

/// In body lengths: shells this close are in contact.
constexpr float contact_gap = 0.012F;

/// What one point of the skin is to one arm.
struct GripEvidence {
    float foreign = 0;    ///< As in `RodFit`.
    float belonging = 0;  ///< From 0 nearer to the rest of the body, to 1 nearer to this arm or on its shaft.
    float arm_gap = 0, rest_gap = 0;
    float attachment = 0;  ///< As from `attachment_shares`.
    bool on_shaft = false;
};

class GripSearch {
public:
    GripSearch(const GripScene& scene, const ArmModel& arm)
        : surface_(scene.body.surface),
          volume_(scene.body.volume),
          skin_{surface_.points, scene.normals, surface_.triangles},
          areas_(scene.areas),
          attachments_(scene.attachments),
          arm_(arm),
          shells_(scene.shells) {}

    std::optional<Grip> run(std::vector<bool>& taken);

private:
    /// The share of the points' area that passes a test, or the mean of a measure.
    template <typename Measure>
    float mean_over(std::span<const std::uint32_t> points, const Measure& measure) const {
        float sum = 0, area = 1e-12F;
        for (const std::uint32_t point : points) {
            sum += areas_[point] * static_cast<float>(measure(evidence_[point]));
            area += areas_[point];
        }
        return sum / area;
    }

    [[nodiscard]] bool is_bridge(const BoundaryEdge& edge) const {
        const GripEvidence& beyond = evidence_[edge.outer];
        return beyond.rest_gap < beyond.arm_gap || beyond.arm_gap > arm_.hand_length / 2;
    }

    void gather_evidence();
    [[nodiscard]] std::vector<bool> candidates(const std::vector<bool>& taken) const;
    [[nodiscard]] Vec3 nearest_on(const SurfacePart& part, Vec3 point) const;
    [[nodiscard]] float gap_to(const SurfacePart& part, Vec3 point) const {
        return distance(nearest_on(part, point), point);
    }
    [[nodiscard]] bool joins_hand(const SurfacePart& part) const;
    [[nodiscard]] std::optional<int> carrier_of(const SurfacePart& part) const;
    [[nodiscard]] bool is_threaded(const Box& box) const;
    [[nodiscard]] bool is_fist(const Shell& shell) const;
    void split_off_fist(HeldThing& thing) const;
    [[nodiscard]] std::optional<Grip> measured(HeldThing thing, bool loose) const;
    void add_attached_shells(std::vector<Triangle> triangles, std::vector<bool>& taken, HeldThing& thing) const;

    const Surface& surface_;
    const Volume& volume_;
    OrientedSurface skin_;
    std::span<const float> areas_, attachments_;
    const ArmModel& arm_;
    const Csr<std::uint32_t>& shells_;
    std::vector<GripEvidence> evidence_;
    std::optional<Rod> shaft_;
    std::uint32_t hand_shell_ = 0;  ///< The shell with most skin on the hand.
};

void GripSearch::gather_evidence() {
    constexpr float thumb_reach = 0.2F;   // In hand lengths, beyond the palm: where a digit with no bone may lie.
    constexpr float token_weight = 1.6F;  // On a capsule's own skin, tokens at most cancel its evidence.
    evidence_.resize(skin_.points.size());
    const RodSet rest_rods(arm_.rest), forearm_rod({&arm_.forearm, 1});
    parallel_each(evidence_.size(), 4096, [&](std::size_t point) {
        const Vec3 at = skin_.points[point], normal = skin_.normals[point];
        const RodFit rest = rest_rods.fit(volume_, at, normal);
        const RodFit forearm = forearm_rod.fit(volume_, at, normal);
        const float hand_gap = arm_.hand_clearance(at), gap = std::min(hand_gap, forearm.clearance);
        const float of_hand = std::max(hand_gap / (thumb_reach * arm_.hand_length) - 1, -1.0F);
        const float nearness = (std::max(rest.clearance, 0.0F) + contact_gap) / (std::max(gap, 0.0F) + contact_gap);
        // Tokens are coarse, and spill over from a shield onto the body behind it.
        const float attachment = rest.foreign == -1 && nearness < 0.7F ? 0 : attachments_[point];
        const float foreign = std::min({rest.foreign, forearm.foreign, of_hand});
        const float weight = foreign > -1 ? token_weight : (rest.foreign > -1 ? 1 : 0.7F);
        evidence_[point] = {std::min(foreign + weight * attachment, 1.0F), smoothstep(nearness, 0.7F, 1.3F), gap,
                            rest.clearance, attachment};
    });
    std::vector<Vec3> targets;
    std::vector<float> hand_areas(surface_.shells.size());
    for (std::uint32_t point = 0; point < evidence_.size(); ++point) {
        const GripEvidence& here = evidence_[point];
        if (here.foreign == 1 && here.arm_gap > arm_.hand_length / 2 && here.rest_gap > contact_gap)
            targets.push_back(skin_.points[point]);
        if (here.arm_gap < 0 && arm_.hand_clearance(skin_.points[point]) < 0)
            hand_areas[surface_.shell_of[point]] += areas_[point] * (1.01F - here.attachment);
    }
    hand_shell_ = static_cast<std::uint32_t>(std::ranges::max_element(hand_areas) - hand_areas.begin());
    shaft_ = find_shaft(arm_, volume_, targets);
    for (std::size_t point = 0; shaft_ && point < evidence_.size(); ++point) {
        const Vec3 at = skin_.points[point];
        GripEvidence& here = evidence_[point];
        here.on_shaft = clearance(*shaft_, at) < volume_.grid.spacing &&
                        dot(skin_.normals[point], at - nearest_on_segment(at, shaft_->head, shaft_->tail)) > 0;
        if (here.on_shaft && here.arm_gap > 0) here.foreign = here.belonging = 1;
    }
}

std::vector<bool> GripSearch::candidates(const std::vector<bool>& taken) const {
    constexpr float reluctance = 0.03F;  // Against foreign skin that lies elsewhere, such as a robe's.
    std::vector<float> affinity(evidence_.size());
    for (std::size_t point = 0; point < affinity.size(); ++point) {
        const GripEvidence& here = evidence_[point];
        const bool of_body = here.foreign == -1 && here.belonging == 0;
        affinity[point] =
            taken[point] || of_body
                ? excluded
                : std::min(here.foreign, here.foreign * std::max(here.belonging, here.attachment / 2)) - reluctance;
    }
    std::vector<bool> marked = cut_surface(skin_, affinity);
    // A loose shell is held as a whole or not at all.
    for (std::uint32_t shell = 0; shell < shells_.size(); ++shell) {
        float area = 0;
        for (const std::uint32_t point : shells_[shell]) area += marked[point] ? areas_[point] : 0;
        if (shell == hand_shell_ || area <= 0.4F * surface_.shells[shell].area) continue;
        for (const std::uint32_t point : shells_[shell]) marked[point] = !taken[point];
    }
    return marked;
}

Vec3 GripSearch::nearest_on(const SurfacePart& part, Vec3 point) const {
    Vec3 nearest = skin_.points[part.points[0]];
    for (const Triangle& t : part.triangles) {
        const Vec3 a = skin_.points[t.a], b = skin_.points[t.b], c = skin_.points[t.c];
        const Vec3 barycentric = closest_barycentric(point, a, b, c);
        const Vec3 here = a * barycentric.x + b * barycentric.y + c * barycentric.z;
        if (squared_length(here - point) < squared_length(nearest - point)) nearest = here;
    }
    return nearest;
}

/// Whether there is no air between the hand and the part.
bool GripSearch::joins_hand(const SurfacePart& part) const {
    const Vec3 way = nearest_on(part, arm_.grip) - arm_.grip;
    for (float along = arm_.palm.head_radius; along < length(way); along += volume_.grid.spacing) {
        if (volume_.depth_at(arm_.grip + normalized(way) * along) == 0) return false;
    }
    return true;
}

/// The joint that carries the part, if it is a held thing and no fold of cloth, claw or holster.
std::optional<int> GripSearch::carrier_of(const SurfacePart& part) const {
    constexpr float loose_reach = 0.35F, fused_reach = 0.6F, unlabelled_reach = 0.9F;  // In hand lengths, from the arm.
    constexpr float least_area = 0.3F;                                                 // In square hand lengths.
    constexpr float most_boundary = 1.5F;  // Over the root of the area. A patch of a robe has 3.5, and a shield 0.3.
    constexpr float most_bridged = 0.7F;   // Of the boundary. A drum or a bag that the hand rests on has more.
    constexpr float least_plate = 2.3F;    // The area over the squared radius. A disc has 6.3, and a sword under 1.
    const float hand = arm_.hand_length;
    float area = 0, reach = 0, boundary = 0, bridged = 0, radius = 0;
    Vec3 centre;
    for (const std::uint32_t point : part.points) {
        area += areas_[point];
        centre += skin_.points[point] * areas_[point];
        reach = std::max(reach, evidence_[point].arm_gap);
    }
    for (const std::uint32_t point : part.points)
        radius = std::max(radius, distance(skin_.points[point], centre / area));
    for (const BoundaryEdge& edge : part.boundary) {
        boundary += edge.length;
        bridged += is_bridge(edge) ? edge.length : 0;
    }
    if (reach < (part.boundary.empty() ? loose_reach : fused_reach) * hand || area < least_area * hand * hand)
        return {};

    const float hand_gap = std::min(gap_to(part, arm_.grip), gap_to(part, arm_.palm.tail)) - arm_.palm.head_radius;
    const float on_shaft = mean_over(part.points, [](const GripEvidence& here) { return here.on_shaft; });
    if (on_shaft > 0.1F && hand_gap < hand / 2) return arm_.palm.joint;

    const float belonging = mean_over(part.points, [](const GripEvidence& here) { return here.belonging; });
    const bool labelled = mean_over(part.points, [](const GripEvidence& here) { return here.attachment; }) > 0.5F;
    // A gauntlet or a hand that is a shell of its own reaches less far.
    if (!labelled && reach < unlabelled_reach * hand) return {};
    const float by_body = mean_over(part.points, [](const GripEvidence& here) { return here.rest_gap < contact_gap; });
    const bool stands_clear = by_body < (labelled ? 0.2F : 0.02F) && reach > 1.5F * hand;
    if ((belonging < 0.6F && !stands_clear) || boundary > (labelled ? 1.6F : 1) * most_boundary * std::sqrt(area))
        return {};
    const Rod& forearm = arm_.forearm;
    const float forearm_length = distance(forearm.head, forearm.tail);
    const float forearm_gap = gap_to(part, lerp(forearm.head, forearm.tail, 0.5F));
    const bool covers_forearm = forearm_gap < forearm.tail_radius + forearm_length / 3;
    // Anything much smaller than a buckler is a cuff or a spike.
    if (covers_forearm && area < 1.5F * forearm_length * forearm_length) return {};
    if (covers_forearm && area > least_plate * radius * radius && (labelled || bridged <= most_bridged * boundary))
        return forearm.joint;
    if (bridged > most_bridged * boundary) return {};
    // A blade begins beyond its hilt, and the hand may have been fitted into the other limb of a bow.
    const float slack =
        reach > 2 * hand && stands_clear && (!part.boundary.empty() || joins_hand(part)) ? hand : hand / 4;
    return hand_gap < slack ? std::optional(arm_.palm.joint) : std::nullopt;
}

/// Whether a small shell by the hand is centred on the shaft's line, as a pommel or a guard is.
bool GripSearch::is_threaded(const Box& box) const {
    return shaft_ && box.longest_side() < 2 * arm_.hand_length &&
           distance(box.centre(), arm_.grip) < 1.5F * arm_.hand_length &&
           length(cross(box.centre() - shaft_->head, normalized(shaft_->tail - shaft_->head))) < contact_gap;
}

/// A sword may be a blade, a guard, a hilt and a pommel. A shell joins if it touches the thing and not the body.
void GripSearch::add_attached_shells(std::vector<Triangle> triangles, std::vector<bool>& taken,
                                     HeldThing& thing) const {
    constexpr int rounds = 8;
    std::vector<bool> open(shells_.size());
    std::vector<float> reaches(open.size());  // The gem of a staff may float.
    for (std::uint32_t shell = 0; shell < open.size(); ++shell) {
        const auto points = shells_[shell];
        if (shell == hand_shell_ || std::ranges::any_of(points, [&](std::uint32_t point) { return taken[point]; }))
            continue;
        const float by_body = mean_over(points, [](const GripEvidence& here) { return here.rest_gap < contact_gap; });
        const float foreign = mean_over(points, [](const GripEvidence& here) { return here.foreign > 0; });
        const float on_shaft = mean_over(points, [](const GripEvidence& here) { return here.on_shaft; });
        const Box& box = surface_.shells[shell].box;
        const bool threaded = by_body == 0 && is_threaded(box);
        const bool hilt = threaded || on_shaft * box.longest_side() > 0.3F * arm_.hand_length;
        reaches[shell] =
            contact_gap * (1 + 2 * mean_over(points, [](const GripEvidence& here) { return here.attachment; }));
        // Armour that the thing brushes against lies by the body, and not by the arm.
        const float close = mean_over(points, [](const GripEvidence& here) { return here.rest_gap < 3 * contact_gap; });
        const float belonging = mean_over(points, [](const GripEvidence& here) { return here.belonging; });
        const bool worn = close > 0 && on_shaft < 0.1F && belonging < 0.5F;
        open[shell] = hilt || (foreign > 0.25F && by_body < 0.05F && !worn);
    }
    for (int round = 0; round < rounds && !triangles.empty() && std::ranges::count(open, true) > 0; ++round) {
        const Bvh held(skin_.points, triangles);
        std::vector<bool> joins(open.size());
        for (const Triangle& t : surface_.triangles) {
            const std::uint32_t shell = surface_.shell_of[t.a];
            if (!open[shell] || joins[shell]) continue;
            const Vec3 a = skin_.points[t.a], b = skin_.points[t.b], c = skin_.points[t.c];
            for (const Vec3 probe : {a, lerp(a, b, 0.5F), lerp(b, c, 0.5F), lerp(c, a, 0.5F)})
                joins[shell] = joins[shell] || held.nearest(probe, reaches[shell]);
        }
        triangles.clear();
        std::ranges::copy_if(surface_.triangles, std::back_inserter(triangles),
                             [&](const Triangle& t) { return joins[surface_.shell_of[t.a]]; });
        for (std::uint32_t shell = 0; shell < open.size(); ++shell) {
            if (!joins[shell]) continue;
            open[shell] = false;
            for (const std::uint32_t point : shells_[shell]) taken[thing.points.emplace_back(point)] = true;
        }
    }
}

/// A ball or a block of about a hand's size, in the hand's place.
bool GripSearch::is_fist(const Shell& shell) const {
    const Vec3 size = shell.box.size();
    const float longest = shell.box.longest_side();
    return std::min({size.x, size.y, size.z}) > 0.6F * longest && longest > 0.5F * arm_.hand_length &&
           longest < 2 * arm_.hand_length && distance(shell.box.centre(), arm_.grip) < 0.6F * longest;
}

/// The cheapest cut is often round the wrist. The hand must move with the thing, but stay when that is swapped.
void GripSearch::split_off_fist(HeldThing& thing) const {
    constexpr float knuckles = 0.12F;  // In hand lengths, beyond the hand's capsules.
    const auto is_held = [&](std::uint32_t point) {
        const std::uint32_t shell = surface_.shell_of[point];
        return !is_fist(surface_.shells[shell]) && (shell != hand_shell_ || evidence_[point].on_shaft ||
                                                    evidence_[point].arm_gap > knuckles * arm_.hand_length);
    };
    const auto fist = std::ranges::stable_partition(thing.points, is_held);
    thing.fist.assign(fist.begin(), fist.end());
    thing.points.erase(fist.begin(), fist.end());
}

std::optional<Grip> GripSearch::run(std::vector<bool>& taken) {
    gather_evidence();
    std::vector<std::pair<SurfacePart, int>> carried;
    float loose_reach = 0, fused_reach = 0;
    for (SurfacePart& part : connected_parts(skin_, candidates(taken))) {
        const std::optional<int> carrier = carrier_of(part);
        if (!carrier) continue;
        float& reach = part.boundary.empty() ? loose_reach : fused_reach;
        for (const std::uint32_t point : part.points) reach = std::max(reach, evidence_[point].arm_gap);
        carried.emplace_back(std::move(part), *carrier);
    }
    // A thing that is a shell of its own has no part that is fused to the body: that is an arm which was fitted badly.
    const bool loose = loose_reach > fused_reach;
    if (loose) std::erase_if(carried, [](const auto& entry) { return !entry.first.boundary.empty(); });

    HeldThing thing{arm_.side};
    std::vector<Triangle> triangles;
    float farthest = 0;
    for (const auto& [part, carrier] : carried) {
        for (const std::uint32_t point : part.points) {
            taken[thing.points.emplace_back(point)] = true;
            // A sword outreaches the armour that was taken with it.
            if (evidence_[point].arm_gap > farthest) thing.on_forearm = carrier == arm_.forearm.joint;
            farthest = std::max(farthest, evidence_[point].arm_gap);
        }
        triangles.insert(triangles.end(), part.triangles.begin(), part.triangles.end());
        for (const BoundaryEdge& edge : part.boundary) {
            if (is_bridge(edge)) {
                thing.bridges.push_back(edge);
            } else if (arm_.hand_clearance(skin_.points[edge.outer]) <= evidence_[edge.outer].arm_gap) {
                thing.fused_to_hand = true;
            }
        }
    }
    if (thing.points.empty()) return {};
    add_attached_shells(std::move(triangles), taken, thing);

    const bool in_hand = !thing.on_forearm;
    if (in_hand) split_off_fist(thing);
    if (thing.points.empty()) return {};
    thing.grip = in_hand ? arm_.grip : lerp(arm_.forearm.head, arm_.forearm.tail, 0.5F);
    const auto from_grip = [&](std::uint32_t point) { return distance(skin_.points[point], thing.grip); };
    thing.tip = skin_.points[std::ranges::max(thing.points, {}, from_grip)];
    if (in_hand && shaft_) {
        thing.grip = nearest_on_segment(thing.grip, shaft_->head, shaft_->tail);
        thing.tip = shaft_->tail;
    }
    return measured(std::move(thing), loose);
}

std::optional<Grip> GripSearch::measured(HeldThing thing, bool loose) const {
    Grip grip{.on_shaft = mean_over(thing.points, [](const GripEvidence& here) { return here.on_shaft; }),
              .labelled = mean_over(thing.points, [](const GripEvidence& here) { return here.attachment; })};
    grip.loose = loose;
    for (const std::uint32_t point : thing.points) {
        grip.area += areas_[point];
        const float gap = clearance(arm_.forearm, skin_.points[point]);
        if (gap < arm_.hand_length / 2 && gap <= evidence_[point].arm_gap + contact_gap)
            grip.on_sleeve += areas_[point];
        const Vec3 offset = skin_.points[point] - arm_.palm.head;
        grip.reach = std::max(grip.reach, length(offset));
        grip.spread = std::max(grip.spread, length(cross(offset, normalized(arm_.palm.head - arm_.forearm.head))));
    }
    if (!(grip.area > 0)) return {};
    grip.on_sleeve /= grip.area;
    grip.thing = std::move(thing);
    return grip;
}

}  // namespace

std::optional<Grip> search_grip(const GripScene& scene, const ArmModel& arm, std::vector<bool> taken) {
    return GripSearch(scene, arm).run(taken);
}

}  // namespace sinew
