#include "quality/pose_test/reach.hpp"

#include <algorithm>
#include <map>

#include "kernels/parallel.hpp"
#include "quality/pose_test/bone_lines.hpp"

namespace sinew {
namespace {

/// A weight below this is never blamed.
constexpr float faint_weight = 0.05F;

/// Marks the points that their strongest joint owns, however far off it is: those that are joined to its own part of
/// the body by skin that it also holds, as long hair is, and small things that it alone holds close by, as a sword.
std::vector<bool> owned_points(const Subject& subject, const BoneLines& lines, std::span<const BoneSpot> homes) {
    constexpr float close_by = 0.12F;  // In body lengths.
    const std::size_t count = subject.points.size();
    constexpr int unseen = -1, mixed = -2;
    std::vector<int> shell_holders(std::ranges::max(subject.shells) + 1, unseen);
    for (std::size_t point = 0; point < count; ++point) {
        int& holder = shell_holders[subject.shells[point]];
        holder = holder == unseen || holder == subject.holder(point) ? subject.holder(point) : mixed;
    }
    std::vector<bool> owned(count);
    std::vector<std::uint32_t> pending;
    for (std::uint32_t point = 0; point < count; ++point) {
        const int holder = subject.holder(point);
        owned[point] = homes[point].joint == holder ||
                       (shell_holders[subject.shells[point]] == holder && lines.spot(holder, point).gap < close_by);
        if (owned[point]) pending.push_back(point);
    }
    while (!pending.empty()) {
        const std::uint32_t point = pending.back();
        pending.pop_back();
        for (const std::uint32_t other : subject.neighbours[point]) {
            if (owned[other] || subject.holder(other) != subject.holder(point)) continue;
            owned[other] = true;
            pending.push_back(other);
        }
    }
    return owned;
}

/// For each point, the nearest of the bones that hold a fair part of it; or none, if that is not where it lies.
std::vector<BoneSpot> anchors_of(const Subject& subject, const BoneLines& lines, std::span<const BoneSpot> homes) {
    const Weights& weights = subject.rig.weights;
    std::vector<BoneSpot> anchors(homes.size());
    for (std::size_t point = 0; point < homes.size(); ++point) {
        for (std::size_t slot = point * weights.influences, end = slot + weights.influences;
             slot < end && weights.values[slot] > 0.15F; ++slot) {
            const int joint = subject.helped(weights.joints[slot]);
            const BoneSpot spot = joint == homes[point].joint ? homes[point] : lines.spot(joint, point);
            if (spot.cost < std::min(anchors[point].cost, 1.5F * homes[point].cost + 1e-6F)) anchors[point] = spot;
        }
    }
    return anchors;
}

/// A wing or a fin, whose skin is meant to run on into the body.
constexpr int membrane = -2;

/// For each joint, the first joint of the limb that it is in; or -1 on the trunk, or `membrane`.
std::vector<int> limb_roots(const Rig& rig) {
    std::vector<int> roots(rig.size(), -1);
    for (const int joint : rig.order) {
        const Role role = rig.role(joint);
        const int carrier = rig.axes[joint].carrier;
        if (carrier >= 0) roots[joint] = roots[carrier];
        // On four legs, the upper bones lie within the flank.
        const bool sunk = role.is(BodyPart::clavicle, BodyPart::pelvis) ||
                          (rig.plan != Plan::biped && role.is(BodyPart::upper_arm, BodyPart::thigh));
        if (role.is(BodyPart::wing, BodyPart::hindwing, BodyPart::feather, BodyPart::fin, BodyPart::fluke))
            roots[joint] = membrane;
        if (roots[joint] == -1 && !sunk && (role.side != 0 || role.pair != 0)) roots[joint] = joint;
    }
    return roots;
}

std::vector<Webbing> find_webs(const Subject& subject, const BoneLines& lines, std::span<const BoneSpot> anchors,
                               std::span<const Lump> carried) {
    constexpr float least_way = 0.2F;  // In body lengths: more than between two fingers.
    constexpr float detour = 3;        // More than round an armpit or a crotch.
    const std::vector<int> limbs = limb_roots(subject.rig);
    std::map<std::pair<int, int>, Webbing> webs;
    for (const Triangle& t : subject.triangles) {
        for (const auto& [from, to, third] :
             {std::tuple(t.a, t.b, t.c), std::tuple(t.b, t.c, t.a), std::tuple(t.c, t.a, t.b)}) {
            const BoneSpot &one = anchors[from], &other = anchors[to];
            if (one.joint < 0 || other.joint < 0 || limbs[one.joint] == limbs[other.joint]) continue;
            if (limbs[one.joint] == membrane || limbs[other.joint] == membrane) continue;
            const float direct = one.gap + other.gap + distance(subject.points[from], subject.points[to]) / 2;
            // A wide trunk makes any way seem short, so there the limb's own thickness is the measure.
            const BoneSpot& limb = limbs[one.joint] < 0 ? other : one;
            const bool down_the_flank = subject.rig.plan == Plan::biped &&
                                        std::min(limbs[one.joint], limbs[other.joint]) < 0 &&
                                        distance(limb.place, subject.rig.position(limbs[limb.joint])) >
                                            std::max(least_way / 3, detour * limb.gap);
            if (!down_the_flank && lines.way(one, other) < std::max(least_way, detour * direct)) continue;
            const auto [joint, trunk] = std::ranges::minmax(
                {one.joint, other.joint}, {}, [&](int k) { return std::tuple(limbs[k] < 0, carried[k].share, k); });
            Webbing& web = webs.try_emplace({joint, trunk}, Webbing{joint, trunk}).first->second;
            const Vec3 middle = lerp(subject.points[from], subject.points[to], 0.5F);
            const float piece = distance(middle, subject.points[third]) / 3;
            web.length += piece;
            if (web.length > 0) web.centre = lerp(web.centre, middle, piece / web.length);
            web.points.insert(web.points.end(), {from, to});
        }
    }
    std::vector<Webbing> found;
    found.reserve(webs.size());
    for (auto& entry : webs) found.push_back(std::move(entry.second));
    return found;
}

void find_far_weights(const Subject& subject, const BoneLines& lines, std::span<const BoneSpot> homes,
                      ReachSurvey& survey) {
    constexpr float least_way = 0.08F;  // In body lengths.
    constexpr float web_reach = 0.12F;  // Weights that cross a web this near are the web's fault.
    const Weights& weights = subject.rig.weights;
    const std::vector<bool> owned = owned_points(subject, lines, homes);
    for (std::uint32_t point = 0; point < homes.size(); ++point) {
        const BoneSpot& home = homes[point];
        if (subject.areas[point] == 0) continue;
        for (std::size_t first = std::size_t{point} * weights.influences, slot = first;
             slot < first + weights.influences && weights.values[slot] > faint_weight; ++slot) {
            const int joint = subject.helped(weights.joints[slot]);
            if (joint == home.joint || (slot == first && owned[point])) continue;
            const BoneSpot spot = lines.spot(joint, point);
            if (spot.cost < 2.5F * home.cost || lines.between(home, spot) < std::max(least_way, 2 * home.gap)) continue;
            // Skin that another joint owns lies on no bone of its own, so it is judged from that joint.
            if (owned[point] && subject.holder(point) != home.joint &&
                lines.between(lines.spot(subject.holder(point), point), spot) < std::max(least_way, 2 * home.gap)) {
                continue;
            }
            const auto explains = [&](const Webbing& web) {
                const auto near = [&](int end) { return lines.between({end, subject.rig.position(end)}, spot) == 0; };
                return distance(web.centre, subject.points[point]) < web_reach && (near(web.joint) || near(web.other));
            };
            if (std::ranges::any_of(survey.webs, explains)) continue;
            const auto shares = [&](std::uint32_t other) { return subject.weight(joint, other) > faint_weight; };
            const bool lone = weights.values[slot] > 0.5F && std::ranges::none_of(subject.neighbours[point], shares);
            survey.far_weights.push_back({point, joint, weights.values[slot], home.joint, lone});
        }
    }
}

}  // namespace

ReachSurvey survey_reach(const Subject& subject) {
    const Rig& rig = subject.rig;
    const std::size_t count = subject.points.size(), width = subject.rig.weights.influences;
    SkinBounds flesh{.own = std::vector<Lump>(rig.size())};
    for (std::size_t slot = 0; slot < count * width; ++slot) {
        flesh.own[subject.helped(subject.rig.weights.joints[slot])].add(
            {subject.areas[slot / width] * subject.rig.weights.values[slot], subject.points[slot / width]});
    }
    gather_skin_bounds(rig, flesh);
    std::vector<int> working, idle;
    for (const int joint : rig.order) {
        if (rig.axes[joint].driven || !rig.skeleton.joints[joint].deforms) continue;
        if (flesh.own[joint].share > 0) working.push_back(joint);
        if (flesh.carried[joint].share == 0) idle.push_back(joint);
    }
    const BoneLines lines(subject);
    std::vector<BoneSpot> homes(count);
    std::vector<int> wanted(count);
    parallel_each(count, 2048, [&](std::size_t point) {
        homes[point] = lines.nearest(working, point, lines.spot(subject.holder(point), point));
        wanted[point] = lines.nearest(idle, point, {.cost = 0.4F * homes[point].cost}).joint;
    });

    ReachSurvey survey{.held = flesh.own, .unmoved = std::vector<Lump>(rig.size())};
    for (std::size_t point = 0; point < count; ++point) {
        survey.homes.push_back(homes[point].joint);
        int top = wanted[point];
        if (top < 0) continue;
        while (rig.axes[top].carrier >= 0 && flesh.carried[rig.axes[top].carrier].share == 0) {
            top = rig.axes[top].carrier;
        }
        survey.unmoved[top].add({subject.areas[point], subject.points[point]});
    }
    survey.webs = find_webs(subject, lines, anchors_of(subject, lines, homes), flesh.carried);
    find_far_weights(subject, lines, homes, survey);
    return survey;
}

}  // namespace sinew
