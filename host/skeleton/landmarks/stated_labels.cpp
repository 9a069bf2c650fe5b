#include "skeleton/landmarks/stated_labels.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"
#include "skeleton/fit/labelled_limbs.hpp"
#include "skeleton/fit/limb_features.hpp"

namespace sinew::skeleton {
namespace {

/// In body lengths: twice the network's usual error. Farther off than this, it has seen some other part as the limb.
constexpr float label_tolerance = 0.06F;

/// How far along a limb its four points lie, as in the labels that the network was trained on.
using LimbFractions = std::array<float, 4>;
constexpr LimbFractions biped_fractions{0, 0.4F, 0.78F, 1}, animal_fractions{0, 0.36F, 0.68F, 1};

/// A person's proportions, in heights of the chin above the groin.
constexpr float hip_height = 0.12F, chest_height = 0.55F, shoulder_height = 0.85F, root_tolerance = 0.25F;

Vec3 in_solid(const Space& space, Vec3 point) {
    return centred(space, point, {}, Box::far);
}

/// The centre line from the core to its point nearest to `target`.
Path line_toward(const Figure& figure, Vec3 target) {
    const Vec3 wanted = map_point(figure.space.to_body, target);
    std::span<const PathPoint> best;
    for (const CentreLine& line : figure.body->lines) {
        const std::span points(line.path.points());
        const auto gap = [&](const PathPoint& p) { return distance(p.at, wanted); };
        const auto nearest = std::ranges::min_element(points, {}, gap);
        if (best.empty() || gap(*nearest) < gap(best.back())) best = {points.begin(), nearest + 1};
    }
    return Path({best.begin(), best.end()}).mapped(figure.space.from_body());
}

/// The longest ray from `from` that stays in the solid, up to `limit`, with a preference for `usual`.
Vec3 longest_ray(const Space& space, Vec3 from, Vec3 usual, float limit) {
    constexpr int rays = 96;
    constexpr float golden_angle = 2.39996F, straightness_worth = 0.6F;
    const Vec3 first = perpendicular(usual), second = cross(usual, first);
    Vec3 best;
    float most = -1;
    for (int k = 0; k < rays; ++k) {
        const float cosine = 1 - static_cast<float>(k) / rays, angle = golden_angle * static_cast<float>(k);
        const Vec3 ray =
            usual * cosine + (first * std::cos(angle) + second * std::sin(angle)) * std::sqrt(1 - cosine * cosine);
        const float run = std::max(space.run(from, ray, limit), 0.3F * limit);
        if (const float merit = run / limit + straightness_worth * cosine; merit > most) {
            most = merit;
            best = ray * run;
        }
    }
    return best;
}

/// Carries a limb on from its point `last` to its tip.
void extend_limb(const Space& space, LimbLabel& label, std::size_t last, const LimbFractions& fractions,
                 bool has_sole) {
    constexpr float slack = 1.25F;
    auto& joints = label.joints;
    const Vec3 bone = joints[last] - joints[last - 1];
    const float rest =
        std::max(length(bone), space.spacing()) * (1 - fractions[last]) / (fractions[last] - fractions[last - 1]);
    const Vec3 usual = has_sole || squared_length(bone) == 0 ? -upward : normalized(bone);
    const Vec3 ray = longest_ray(space, joints[last], usual, slack * rest);
    for (std::size_t k = last + 1; k < 4; ++k)
        joints[k] = joints[last] + ray * ((fractions[k] - fractions[last]) / (1 - fractions[last]));
    if (!has_sole) return;
    // The ray has ended at the heel.
    if (last == 1) joints[2] = lerp(joints[1], joints[3], 0.82F);
    joints[3] += onward * (0.35F * distance(joints[1], joints[2]));
}

/// `stated` must have the limb's root.
void place_limb(const Figure& figure, bool right, const StatedLimb& stated, const LimbFractions& fractions,
                bool has_sole, LimbLabel& label) {
    const auto sided = [&](Vec3 point) { return right ? mirrored(point) : point; };
    const LimbLabel seen = label;
    const auto agrees = [&](std::size_t k) { return distance(label.joints[k], seen.joints[k]) < label_tolerance; };
    std::size_t last = 0;
    for (std::size_t k = 0; k < 4; ++k) {
        if (!stated[k]) continue;
        label.joints[k] = stated[k].value_or(Vec3{});
        if (k > last + 1 && !(agrees(last) && agrees(k))) {
            const Path way = way_between(figure, sided(label.joints[last]), sided(label.joints[k]));
            for (std::size_t between = last + 1; between < k; ++between)
                label.joints[between] =
                    sided(way.at_share((fractions[between] - fractions[last]) / (fractions[k] - fractions[last])));
        }
        last = k;
    }
    if (last > 0 && last < 3 && !(agrees(last) && agrees(last - 1))) {
        extend_limb(right ? figure.space.other_side() : figure.space, label, last, fractions, has_sole);
    } else if (last > 0) {
        for (std::size_t k = last + 1; k < 4; ++k) label.joints[k] += label.joints[last] - seen.joints[last];
    }
    label.stated = true;
}

Vec3 midpoint_of_roots(const Labels& labels, LimbKind kind) {
    return lerp(labels.limb(kind, 0).joints[0], mirrored(labels.limb(kind, 1).joints[0]), 0.5F);
}

/// Moves the head to `head` unless the network's is within `tolerance` of it.
void correct_head(const Space& space, Vec3 head, Vec3 rise, float tolerance, Labels& labels) {
    if (distance(head, labels.head) < tolerance) return;
    labels.head = head;
    labels.skull = head + rise * (space.run(head, rise, 4 * tolerance) / 2);
    labels.head_stated = true;
}

/// Finds the head, the shoulders and the hips from the chin and the groin.
void correct_biped_trunk(const Space& space, const StatedBody& stated, Labels& labels) {
    const Vec3 top = in_solid(space, stated.chin.value_or(labels.head));
    const Vec3 bottom = in_solid(space, stated.groin.value_or(midpoint_of_roots(labels, LimbKind::leg)));
    const float height = std::max(distance(top, bottom), 4 * space.spacing());
    const Vec3 rise = normalized(top - bottom + upward * space.spacing());
    // Both markers may be on the front of the body.
    const auto on_axis = [&](Vec3 marker, float lift) {
        return space.middle(in_solid(space, marker + rise * (lift * height)), onward, 0.6F * height);
    };
    const Vec3 head = on_axis(top, 0.05F), pelvis = on_axis(bottom, hip_height);
    correct_head(space, head, rise, root_tolerance * height, labels);
    for (std::size_t limb = 0; limb < 4; ++limb) {
        const bool arm = limb >= 2, right = limb % 2 == 1;
        const Vec3 out = right ? -leftward : leftward;
        const Vec3 level = arm ? in_solid(space, lerp(pelvis, head, shoulder_height)) : pelvis;
        const float flank = space.run(arm ? in_solid(space, lerp(pelvis, head, chest_height)) : pelvis, out, height);
        float width = arm ? flank : flank / 2;
        // Arms that lie against the body add to its width.
        if (const std::optional<Vec3> middle = stated.limbs[limb][1]) {
            const float reach = dot((right ? mirrored(*middle) : *middle) - level, out);
            width = std::min(width, std::max(0.8F * reach, 0.1F * height));
        }
        const Vec3 root = right ? mirrored(level + out * width) : level + out * width;
        Vec3& seen = labels.limbs[limb].joints[0];
        if (distance(root, seen) > root_tolerance * height) seen = root;
    }
}

/// A head that is not above the shoulders is some other part.
void keep_head_on_shoulders(const Space& space, Labels& labels) {
    const Vec3 shoulders = midpoint_of_roots(labels, LimbKind::arm);
    const Vec3 back = shoulders - midpoint_of_roots(labels, LimbKind::leg);
    correct_head(space, in_solid(space, shoulders + back * 0.3F), normalized(back), 0.6F * length(back), labels);
}

/// Where the way from a foot or a wing's tip to the core enters the trunk.
Vec3 root_above(const Figure& figure, Vec3 tip) {
    const Path way = line_toward(figure, tip).reversed();
    const float trunk = 0.55F * figure.body->core_depth;
    return way.at(way.first(0.3F * way.length(), [&](const PathPoint& p) { return p.depth > trunk; }));
}

}  // namespace

Vec3 centred_marker(const Space& space, Vec3 marker) {
    // No limb is thicker than this, in body lengths. A longer climb is leading into the trunk.
    constexpr float farthest = 0.07F, least_slope = 0.6F;
    const Vec3 start = centred(space, marker, {}, farthest);
    const float step = space.spacing() / 2;
    Vec3 point = start;
    while (distance(point, start) < farthest) {
        const auto slope = [&](Vec3 axis) {
            return space.depth(point + axis * step) - space.depth(point - axis * step);
        };
        const Vec3 next = point + normalized({slope(leftward), slope(upward), slope(onward)}) * step;
        if (space.depth(next) - space.depth(point) < least_slope * step) break;
        point = next;
    }
    return point;
}

Path way_between(const Figure& figure, Vec3 from, Vec3 to) {
    const float gap = distance(from, to);
    if (figure.space.run(from, normalized(to - from), gap) > gap - 2 * figure.space.spacing())
        return Path::through({from, to});
    return Path::through({from})
        .then(route(line_toward(figure, from), line_toward(figure, to)))
        .then(Path::through({to}));
}

Labels with_stated_body(Labels labels, const Figure& figure, Plan plan, const StatedBody& stated) {
    constexpr float head_reach = 0.12F;  // Body lengths from the snout, within which the skull is deepest.
    const bool biped = plan == Plan::biped;
    if (biped && (stated.chin || stated.groin)) correct_biped_trunk(figure.space, stated, labels);
    for (std::size_t limb = 0; limb < labels.limbs.size(); ++limb) {
        StatedLimb points = stated.limbs[limb];
        LimbLabel& label = labels.limbs[limb];
        const bool right = limb % 2 == 1, upright = biped && limb < 4;
        std::size_t outermost = 4;
        for (std::size_t k = 0; k < 4; ++k) outermost = points[k] ? k : outermost;
        if (outermost == 4) continue;
        const Vec3 outer = points[outermost].value_or(Vec3{});
        if (!points[0] && (upright || distance(outer, label.joints[outermost]) < label_tolerance)) {
            points[0] = label.joints[0];
        } else if (!points[0]) {
            points[0] = right ? mirrored(root_above(figure, mirrored(outer))) : root_above(figure, outer);
        }
        place_limb(figure, right, points, upright ? biped_fractions : animal_fractions, upright && limb < 2, label);
    }
    if (biped && !stated.chin) keep_head_on_shoulders(figure.space, labels);
    if (stated.snout && !biped) {
        const Path way = line_toward(figure, *stated.snout).reversed();
        const PathPoint skull = deepest(way, 0, head_reach);
        if (distance(skull.at, labels.skull) > head_reach) {
            labels.skull = skull.at;
            labels.head = way.at(skull.along + skull.depth);
        }
        labels.head_stated = true;
    }
    return labels;
}

}  // namespace sinew::skeleton
