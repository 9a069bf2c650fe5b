#include "skeleton/fit/labelled_limbs.hpp"

#include "core/rotation.hpp"
#include "skeleton/fit/limb_features.hpp"

namespace sinew::skeleton {
namespace {

Path line_of(const LimbLabel& label) {
    return Path::through({label.joints.begin(), label.joints.end()});
}

/// The mean distance from the label's outer half to a traced limb's axis, as a share of what the network may be off by.
float misfit(const Limb& limb, const LimbLabel& label) {
    const auto& [root, middle, wrist, tip] = label.joints;
    float sum = 0;
    for (const Vec3 point : {lerp(middle, wrist, 0.3F), lerp(middle, wrist, 0.7F), wrist, lerp(wrist, tip, 0.6F)}) {
        const float along = limb.path.nearest(point);
        const PathPoint near = limb.path.point(std::max(along, limb.exit));
        sum += std::max(distance(point, near.at) - 0.5F * near.depth, 0.0F) / 4;
    }
    return sum / (0.015F + 0.06F * line_of(label).length());
}

/// A line that goes on far beyond the fingertips follows a blade, a staff or a shield.
Limb without_held_thing(Limb limb, const LimbLabel& label, const Space& space) {
    const Vec3 wrist = label.joints[2], tip = label.joints[3];
    const float hand = distance(wrist, tip), grip = limb.path.nearest(wrist);
    if (limb.path.length() - grip < 1.5F * hand + 0.04F) return limb;
    const Vec3 from = limb.path.at(grip), heading = normalized(tip - wrist);
    limb.path = limb.path.between(0, grip).then(Path::through({from + heading * space.run(from, heading, hand)}));
    limb.holding = true;
    return limb;
}

Limb limb_from_label(const Figure& figure, const Space& space, const LimbLabel& label) {
    const auto& [root, middle, wrist, tip] = label.joints;
    const float reach = 0.2F * line_of(label).length();
    const Path stem = figure.stem_near({0, root.y, root.z});
    const Vec3 trunk = space.flipped ? mirrored(stem.end()) : stem.end();
    const Vec3 end = centred(space, wrist, wrist - middle, reach), heading = normalized(tip - wrist);
    const float last_bone = distance(wrist, tip);
    const Vec3 last = label.stated && space.depth(tip) > 0
                          ? tip
                          : end + heading * std::max(space.run(end, heading, 1.2F * last_bone), 0.6F * last_bone);
    const Path line = measured_line(space, {trunk, root, centred(space, middle, wrist - root, reach), end, last});
    Limb limb = measure_limb(line, 0, line.nearest(lerp(root, middle, 0.4F)), space.spacing());
    limb.stem = stem;
    limb.traced = false;
    return limb;
}

}  // namespace

Path measured_line(const Space& space, const std::vector<Vec3>& corners) {
    const Path bare = Path::through(corners);
    std::vector<PathPoint> points;
    for (int k = 0; k <= 48; ++k) {
        const Vec3 at = bare.at_share(static_cast<float>(k) / 48);
        const float depth = std::max(space.depth(at), space.spacing());
        points.push_back({at, depth, depth, depth});
    }
    return Path(std::move(points));
}

Labels tidy_labels(Labels labels, const Surface& surface) {
    auto& limbs = labels.limbs;
    if (limbs[0].joints[0].x + limbs[1].joints[0].x + limbs[2].joints[0].x + limbs[3].joints[0].x < 0) {
        for (std::size_t limb = 0; limb < limbs.size(); limb += 2) std::swap(limbs[limb], limbs[limb + 1]);
        for (LimbLabel& limb : limbs) std::ranges::transform(limb.joints, limb.joints.begin(), mirrored);
        for (TokenLabel& token : labels.tokens) token.swap_sides();
    }
    // The more of the surface is mirrored, the more of a difference between the sides is the network's own noise.
    const float noise = 0.05F * rises(surface.symmetry, 0.6F, 0.95F);
    for (std::size_t limb = 0; limb < limbs.size(); limb += 2) {
        auto &left = limbs[limb].joints, &right = limbs[limb + 1].joints;
        if (!std::ranges::equal(left, right, [&](Vec3 a, Vec3 b) { return distance(a, b) < noise; })) continue;
        for (std::size_t k = 0; k < 4; ++k) left[k] = right[k] = lerp(left[k], right[k], 0.5F);
    }
    if (std::abs(labels.skull.x) < noise) labels.head.x = labels.skull.x = 0;
    return labels;
}

Pair labelled_pair(const SkeletonBuilder& builder, LimbKind kind) {
    const Figure& figure = builder.figure;
    const Labels& labels = builder.labels;
    Pair pair;
    std::array<float, 2> least{1, 1};
    for (std::size_t side = 0; side < 2; ++side) {
        for (const Pair& traced : figure.pairs) {
            const std::optional<Limb>& limb = traced.sides[side];
            const float cost = limb ? misfit(*limb, labels.limb(kind, side)) : Box::far;
            if (cost >= least[side]) continue;
            least[side] = cost;
            pair.sides[side] = limb;
        }
    }
    for (std::size_t side = 0; side < 2; ++side) {
        const LimbLabel& label = labels.limb(kind, side);
        const Space space = side == 0 ? figure.space : figure.space.other_side();
        std::optional<Limb>& limb = pair.sides[side];
        const float other = labels.limb(kind, 1 - side).presence;
        const bool stated = label.stated || (builder.hints.plan && kind != LimbKind::wing);
        const bool lacking = !stated && other > 2 && label.presence < 0.06F * other;
        if (!limb && !lacking) limb = limb_from_label(figure, space, label);
        if (limb && limb->traced && kind == LimbKind::arm) limb = without_held_thing(*limb, label, space);
    }
    if (pair.whole() && labels.limb(kind, 0).joints == labels.limb(kind, 1).joints) {
        // The same limb twice, though a sword or a shield may spoil the line of one.
        const auto spoilt = [&](std::size_t side) { return !pair.sides[side]->traced || pair.sides[side]->holding; };
        const bool alike = distance(pair.sides[0]->tip(), pair.sides[1]->tip()) < 2 * figure.space.spacing();
        if (spoilt(0) && !spoilt(1)) pair.sides[0] = pair.sides[1];
        pair.mirrored = alike || spoilt(0) || spoilt(1) || pair.sides[0]->tip() == pair.sides[1]->tip();
    }
    return pair;
}

Trunk labelled_trunk(const Figure& figure, const Labels& labels, Vec3 hips, Vec3 chest) {
    Trunk trunk = find_trunk(figure, hips, chest);
    const Space& space = figure.space;
    const Vec3 skull = centred(space, labels.skull, onward, 0.1F), from = trunk.line.at(trunk.chest);
    const PathPoint nearest = trunk.line.point(trunk.line.nearest(skull));
    if (space.depth(skull) == 0 ||
        distance(nearest.at, skull) < 1.2F * std::max(nearest.depth, space.depth(skull)) + 0.02F)
        return trunk;
    const Vec3 neck = centred(space, lerp(from, skull, 0.5F), skull - from, 0.15F);
    const Path front = measured_line(space, {from, neck, skull, skull + onward * space.run(skull, onward)});
    trunk.line = trunk.line.between(0, trunk.chest).then(front);
    return trunk;
}

std::optional<float> labelled_head(const Labels& labels, const Trunk& trunk) {
    const PathPoint nearest = trunk.line.point(trunk.line.nearest(labels.head));
    if (distance(nearest.at, labels.head) > 2 * nearest.depth + 0.03F) return {};
    const float front = trunk.line.length() - trunk.chest;
    return std::clamp(nearest.along, trunk.chest + 0.25F * front, trunk.chest + 0.9F * front);
}

Vec3 centred(const Space& space, Vec3 point, Vec3 axis, float reach) {
    if (space.depth(point) < space.spacing() / 2) {
        const Vec3 voxel = space.volume->centre(space.volume->nearest_voxel(map_point(space.to_body, point)));
        const Vec3 inside = map_point(space.from_body(), voxel);
        if (distance(inside, point) > reach) return point;
        point = inside;
    }
    if (squared_length(axis) == 0) return point;
    const Vec3 along = normalized(axis), across = cross(along, std::abs(along.z) < 0.8F ? onward : upward);
    const Vec3 first = normalized(across), second = cross(along, first);
    for (const Vec3 way : {first, second, first, second}) {
        const float out = space.run(point, way, 2 * reach), back = space.run(point, -way, 2 * reach);
        point += way * ((out - back) / 2 * falls((out + back) / 2, 0.7F * reach, reach));
    }
    return point;
}

}  // namespace sinew::skeleton
