#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/rotation.hpp"
#include "core/smoothstep.hpp"
#include "skeleton/plausibility/assessment.hpp"
#include "skeleton/plausibility/main_limbs.hpp"

namespace sinew {
namespace {

using skeleton::LimbKind;
using skeleton::TokenLabel;

/// The negative logarithm of a chance. A person's word multiplies its odds, as if it were wrong once in twenty times.
float surprisal(float chance, bool stated) {
    constexpr float stated_odds = 20, least_chance = 1e-6F;
    const float for_it = std::max(chance, least_chance) * (stated ? stated_odds : 1);
    return std::log1p(std::max(1 - chance, 0.0F) / for_it);
}

Vec3 nearest_on_bones(Vec3 point, std::span<const BoneLine> bones) {
    Vec3 nearest;
    float least = Box::far;
    for (const BoneLine& bone : bones) {
        const Vec3 on_bone = nearest_on_segment(point, bone.from, bone.to);
        if (const float gap = squared_length(point - on_bone); gap < least)
            std::tie(least, nearest) = std::pair(gap, on_bone);
    }
    return nearest;
}

void judge_whole(const Anatomy& anatomy, const Rig& rig, Stated stated, Vec3 centre, Doubts& doubts) {
    const auto own = std::ranges::find(anatomy.ranking, rig.plan, &PlanScore::plan);
    const Plan rival = anatomy.ranking[own == anatomy.ranking.begin() ? 1 : 0].plan;
    doubts.raise(Doubt::wrong_plan, {surprisal(own->score, stated.plan), likeness_of(rival), "", centre});

    const auto views = view_chances(anatomy);
    const float upright = views[0] + views[1] + views[2] + views[3];
    constexpr std::array turns{"to its left", "the other way", "to its right"};
    const char* turn = turns[std::max_element(&views[1], &views[4]) - &views[1]];
    doubts.raise(Doubt::not_upright, {surprisal(upright, stated.up), "", "", centre});
    // Any side of an octopus or a jellyfish will do for its front.
    if (rig.plan != Plan::octopod && upright > 0)
        doubts.raise(Doubt::wrong_facing, {surprisal(views[0] / upright, stated.forward), turn, "", centre});
    // Any stick passes for a snake, and any tree for a creature of no plan.
    if (!stated.plan && (rig.plan == Plan::serpentine || rig.plan == Plan::other))
        doubts.raise(Doubt::generic_plan, {1, "", "", centre});
}

/// The network's keypoints on an animal's leg are not its joints, so they are compared with the bones as lines.
void judge_limb_placement(const Prediction& prediction, const Rig& rig, float body_length, Doubts& doubts) {
    const Anatomy& anatomy = prediction.anatomy;
    const Vec3 left = cross(anatomy.up, anatomy.forward);
    const std::vector<BoneLine> bones = bone_segments(rig);
    for (const MainLimb& limb : main_limbs(rig)) {
        if (!limb.present()) continue;
        std::vector<BoneLine> own = bones;
        std::erase_if(own, [&](const BoneLine& bone) { return !rig.carries(limb.joints[0], bone.joint); });
        if (own.empty()) continue;
        const skeleton::LimbLabel& label = anatomy.labels->limb(limb.kind, limb.side);
        const Affine from_view{limb.side == 0 ? left : -left, anatomy.up, anatomy.forward, {}};
        float gap = 0;
        for (const Vec3 seen : {label.joints[1], label.joints[2]}) {
            const Vec3 keypoint = prediction.frame.to_world(map_point(from_view, seen));
            gap += distance(keypoint, nearest_on_bones(keypoint, own)) / 2;
        }
        const Vec3 middle = rig.position(limb.joints[1]);
        doubts.raise(Doubt::misplaced_limb, {gap / body_length, limb.name, limb.roles[1].text(), middle});
    }
}

void judge_coverage(const VoxelizedMesh& body, const Prediction& prediction, const Rig& rig, Doubts& doubts) {
    constexpr float girth = 1.5F;               // A limb's skin lies within this many inscribed radii of its bone,
    constexpr float near = 0.06F, far = 0.14F;  // and this many body lengths more for a paw or a sleeve.
    const BodyFrame& frame = body.surface.frame;
    const std::vector<BoneLine> bones = bone_segments(rig);
    // Counted as covered in every limb, so that a few stray labels say little.
    const float prior_tokens = 0.02F * static_cast<float>(prediction.anatomy.labels->tokens.size());
    // A wing's membrane is far from its bones, so wings are left out.
    for (const LimbKind kind : {LimbKind::leg, LimbKind::arm}) {
        for (std::size_t side = 0; side < 2; ++side) {
            DoubtMeasure measure{0,
                                 std::string(side == 0 ? "left " : "right ") + (kind == LimbKind::leg ? "leg" : "arm")};
            float worst = 0, tokens = prior_tokens;
            for (const TokenLabel& token : prediction.anatomy.labels->tokens) {
                const float* segments = &token.chances[TokenLabel::limb_part(kind, side, 0)];
                if (segments[0] + segments[1] + segments[2] < 0.5F) continue;
                const Vec3 position = prediction.frame.to_world(token.position);
                const Vec3 on_bone = frame.to_body(nearest_on_bones(position, bones));
                const float gap = distance(frame.to_body(position), on_bone) - girth * body.volume.depth_at(on_bone);
                measure.value += smoothstep(gap, near, far);
                ++tokens;
                if (gap > worst) std::tie(worst, measure.position) = std::pair(gap, position);
            }
            measure.value /= tokens;
            doubts.raise(Doubt::boneless_part, measure);
        }
    }
}

void judge_limb_count(const Rig& rig, Vec3 centre, Doubts& doubts) {
    DoubtMeasure missing{.position = centre};
    for (const MainLimb& limb : main_limbs(rig)) {
        if (limb.present()) continue;
        missing.subject += (missing.value > 0 ? " or the " : "") + limb.name;
        ++missing.value;
    }
    if (rig.plan == Plan::hexapod || rig.plan == Plan::octopod) {
        const auto legs = std::ranges::count_if(rig.skeleton.joints, [](const Joint& joint) {
            const Role role = role_of(joint);
            return role.number == 1 && role.is(BodyPart::leg, BodyPart::claw, BodyPart::tentacle, BodyPart::limb);
        });
        // Artists often give such a body fewer legs than nature does.
        constexpr int fewest_legs = 4;
        missing = {static_cast<float>(fewest_legs - legs), "legs, or some of them", "", centre};
    }
    doubts.raise(Doubt::missing_limb, missing);
}

float log_ratio(float a, float b, float least) {
    return std::abs(std::log(std::max(a, least) / std::max(b, least)));
}

void judge_proportions(const Rig& rig, float body_length, Doubts& doubts) {
    const float least = 0.02F * body_length;  // Shorter bones are within the error of placing their ends.
    const auto span = [&](const MainLimb& limb, std::size_t bone) {
        return limb.joints[bone + 1] < 0
                   ? 0
                   : distance(rig.position(limb.joints[bone]), rig.position(limb.joints[bone + 1]));
    };
    const std::vector<MainLimb> limbs = main_limbs(rig);
    for (std::size_t k = 0; k < limbs.size(); ++k) {
        const MainLimb &limb = limbs[k], &twin = limbs[k ^ 1U];
        if (!limb.present()) continue;
        DoubtMeasure measure{0, limb.name, limb.roles[1].text(), rig.position(limb.joints[1])};
        if (rig.plan == Plan::biped && limb.joints[2] >= 0) {
            measure.value = log_ratio(span(limb, 0), span(limb, 1), least);
            doubts.raise(Doubt::odd_proportions, measure);
        }
        const float own = span(limb, 0) + span(limb, 1);
        if (!twin.present() || own > span(twin, 0) + span(twin, 1)) continue;
        measure.value = log_ratio(own, span(twin, 0) + span(twin, 1), least);
        doubts.raise(Doubt::unpaired_limbs, measure);
    }
}

void judge_containment(const VoxelizedMesh& body, const Rig& rig, Doubts& doubts) {
    using enum BodyPart;
    const Volume& volume = body.volume;
    for (const Joint& joint : rig.skeleton.joints) {
        if (!role_of(joint).is(spine, neck, head, upper_arm, forearm, hand, thigh, shin, foot, leg)) continue;
        const Vec3 at = body.surface.frame.to_body(joint.position);
        if (volume.voxel_holding(at) != no_voxel) continue;
        const float gap = distance(at, volume.centre(volume.nearest_voxel(at)));
        doubts.raise(Doubt::joint_outside, {gap, joint.name, joint.role, joint.position});
    }
}

/// One foot may be raised, and a tail or a staff may reach lower than the feet, so the measure is the share of the
/// body that lies below its lowest leg bone.
void judge_floor_contact(const VoxelizedMesh& body, const Rig& rig, Doubts& doubts) {
    if (rig.plan != Plan::biped && rig.plan != Plan::quadruped) return;
    const std::vector<BoneLine> bones = bone_segments(rig);
    DoubtMeasure measure;
    for (const MainLimb& limb : main_limbs(rig)) {
        if (!limb.present() || (rig.plan == Plan::biped && limb.kind != LimbKind::leg)) continue;
        for (const BoneLine& bone : bones) {
            if (rig.carries(limb.joints[0], bone.joint) &&
                (measure.role.empty() || dot(bone.to - measure.position, rig.up) < 0))
                measure = {0, limb.name, limb.roles[1].text(), bone.to};
        }
    }
    if (measure.role.empty()) return;
    constexpr float sole = 0.05F;  // Body lengths below the lowest bone.
    constexpr std::uint32_t most_voxels = 1000;
    const BodyFrame& frame = body.surface.frame;
    const Vec3 up = rotate(inverse(frame.orientation), rig.up);
    const float floor = dot(frame.to_body(measure.position), up) - sole;
    const auto count = static_cast<std::uint32_t>(body.volume.cells.size());
    float seen = 0;
    for (std::uint32_t voxel = 0; voxel < count; voxel += count / most_voxels + 1, ++seen)
        measure.value += dot(body.volume.centre(voxel), up) < floor ? 1 : 0;
    measure.value /= seen;
    doubts.raise(Doubt::off_the_floor, measure);
}

}  // namespace

std::array<float, skeleton::view_count> view_chances(const Anatomy& anatomy) {
    std::array chances = anatomy.labels->views;
    const float most = std::ranges::max(chances);
    float total = 0;
    for (float& chance : chances) total += chance = std::exp(chance - most);
    for (float& chance : chances) chance /= total;
    return chances;
}

Doubts skeleton_doubts(const VoxelizedMesh& body, const Prediction& prediction, const Rig& rig, Stated stated) {
    const BodyFrame& frame = body.surface.frame;
    const Vec3 centre = frame.to_world(body.surface.box.centre());
    Doubts doubts;
    if (!stated.joints) {
        judge_whole(prediction.anatomy, rig, stated, centre, doubts);
        judge_limb_placement(prediction, rig, frame.length, doubts);
        if (!stated.omissions) judge_coverage(body, prediction, rig, doubts);
        doubts.raise(Doubt::asymmetry, {1 - body.surface.symmetry, "", "", centre});
    }
    if (!stated.omissions) judge_limb_count(rig, centre, doubts);
    judge_proportions(rig, frame.length, doubts);
    judge_containment(body, rig, doubts);
    judge_floor_contact(body, rig, doubts);
    return doubts;
}

}  // namespace sinew
