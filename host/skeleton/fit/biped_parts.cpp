#include "skeleton/fit/biped_parts.hpp"

namespace sinew::shape {
namespace {

/// Points at even steps between corners, measured in the solid.
Path measured_line(const Space& space, const std::vector<Vec3>& corners) {
    const Path bare = Path::through(corners);
    std::vector<PathPoint> points;
    for (int k = 0; k <= 32; ++k) {
        const Vec3 at = bare.at_share(static_cast<float>(k) / 32);
        const float depth = std::max(space.depth(at), space.spacing());
        points.push_back({at, depth, depth, depth});
    }
    return Path(std::move(points));
}

Pair supplied_pair(const Figure& figure, const std::vector<Vec3>& corners) {
    const Path line = measured_line(figure.space, corners);
    Limb limb = measure_limb(line, 0, distance(corners[0], corners[1]), figure.space.spacing());
    limb.stem = figure.stem_near(corners[0]);
    return {{limb, limb}, true};
}

/// Two legs side by side in a robe that reaches the floor.
Pair legs_in_robe(const Figure& figure) {
    const Space& space = figure.space;
    const Vec3 core = figure.ends.front().start();
    const Vec3 pelvis = figure.stem_near({0, figure.floor() + 0.45F * figure.box.size().y, core.z}).end();
    const float half = 0.45F * std::min(space.run(pelvis, leftward), 1.5F * space.depth(pelvis) + space.spacing());
    const Vec3 heel{pelvis.x + half, figure.floor() + space.spacing(), pelvis.z};
    return supplied_pair(figure, {pelvis, pelvis + Vec3{half, -half, 0}, heel});
}

/// The point of the body farthest to the left, at the height of `middle` and not far before or behind it.
Vec3 outermost(const Figure& figure, Vec3 middle) {
    const float spacing = figure.space.spacing();
    for (int out = static_cast<int>((figure.box.high.x - middle.x) / spacing); out > 0; --out) {
        Box solid;
        for (int step = -8; step <= 8; ++step) {
            const Vec3 at = middle + Vec3{static_cast<float>(out) * spacing, 0, static_cast<float>(step) * 0.008F};
            if (figure.space.depth(at) > 0.3F * spacing) solid.add(at);
        }
        if (!solid.empty()) return solid.centre();
    }
    return middle;
}

/// Arms that hang against the sides, found from the outline below the neck.
Pair arms_at_sides(const Figure& figure, const Path& column) {
    const float tall = figure.box.size().y;
    const float neck = find_upright_head(figure, column, figure.floor() + 0.5F * tall).narrowest.at.y;
    const float stature = std::max(neck - figure.floor(), 0.1F), radius = 0.028F * stature;
    std::vector<Vec3> corners;
    for (const float share : {0.91F, 0.91F, 0.8F, 0.7F, 0.6F, 0.51F}) {
        const float y = figure.floor() + share * stature;
        Vec3 at = column.at(column.nearest({0, y, column.start().z}));
        at.y = y;
        if (!corners.empty()) {
            at = outermost(figure, at);
            at.x = std::max(at.x - radius, corners.back().x + (corners.size() == 1 ? radius : 0));
        }
        corners.push_back(at);
    }
    return supplied_pair(figure, corners);
}

/// The way up the middle of the body that gets highest while it is still thick, which a raised arm never is.
Path find_column(const Figure& figure, const Path& pelvis) {
    Path column = figure.reach(pelvis, upward);
    float most = -Box::far;
    for (const Path& end : figure.ends) {
        const Path way = route(pelvis, end);
        float merit = -Box::far;
        for (const PathPoint& p : way.points()) merit = std::max(merit, p.at.y + 2.5F * p.depth - 2 * std::abs(p.at.x));
        // Of the ways through the skull, the one that goes on to the crown and not down a ponytail.
        merit += 0.05F * way.end().y;
        if (merit <= most || way.length() < 0.1F) continue;
        most = merit;
        column = way;
    }
    const float top = column.best(0, column.length(), [](const PathPoint& p) { return p.at.y; });
    return top > 0.05F ? column.between(0, top)
                       : measured_line(figure.space, {pelvis.end(), pelvis.end() + upward * 0.1F});
}

/// An arm ends where it suddenly turns into something long and far thinner: a blade, a staff or a shield.
Limb empty_handed(const Limb& arm, const Space& space) {
    constexpr float shortest_arm = 0.14F, shortest_thing = 0.13F;
    const Path& path = arm.path;
    const float upper = path.mean(arm.exit, arm.exit + shortest_arm).depth;
    const float grip = path.first(arm.exit + shortest_arm, [&](const PathPoint& p) {
        if (path.length() - p.along < shortest_thing || path.point(p.along - 2 * upper).depth < 0.6F * upper)
            return false;
        const PathPoint thing = path.mean(p.along + upper, path.length());
        const bool thin = deepest(path, p.along + upper, path.length()).depth < 0.55F * upper &&
                          path.point(p.along + upper).depth < 0.4F * upper;
        const bool blade = thing.wide > 2 * thing.depth && thing.depth < 0.6F * upper &&
                           path.direction(p.along, p.along + upper).x < 0.3F;
        return (thin || blade) && dot(path.direction(arm.exit, p.along - upper),
                                      path.direction(p.along, path.length())) < (thin ? 0.7F : 0.3F);
    });
    if (grip >= path.length()) return arm;
    // The line has already turned toward the thing when it gets thin.
    const float fist = path.best(grip - 3 * upper, grip, [](const PathPoint& p) { return p.depth + 0.15F * p.along; });
    const Vec3 from = path.at(fist), heading = path.direction(fist - 2 * upper, fist);
    const Path bare = path.between(0, fist).then(
        measured_line(space, {from, from + heading * space.run(from, heading, 1.3F * upper)}));
    Limb limb = measure_limb(bare, 0, arm.exit, space.spacing());
    limb.stem = arm.stem;
    limb.holding = true;
    limb.flatness = std::min(
        limb.flatness, measure_limb(path.between(0, (arm.exit + fist) / 2), 0, arm.exit, space.spacing()).flatness);
    return limb;
}

Pair without_held_things(const Figure& figure, Pair arms) {
    for (std::size_t side = 0; side < 2; ++side) {
        if (arms.sides[side])
            arms.sides[side] = empty_handed(*arms.sides[side], side == 0 ? figure.space : figure.space.other_side());
    }
    if (arms.mirrored || !arms.whole()) return arms;
    // If one arm's image lies in the body, the other is the same arm under a shield or a gauntlet.
    const auto flesh = [&](std::size_t side) {
        const Limb& arm = *arms.sides[side];
        const Space other = side == 0 ? figure.space.other_side() : figure.space;
        const Path free = arm.free_part();
        const bool has_image = std::ranges::all_of(free.between(0, 0.85F * free.length()).points(),
                                                   [&](const PathPoint& p) { return other.depth(p.at) > 0; });
        const bool whole = free.length() > 0.6F * arms.sides[1 - side]->free_length();
        return has_image && whole ? free.mean(0, free.length()).girth : Box::far;
    };
    const std::size_t barer = flesh(0) <= flesh(1) ? 0 : 1;
    if (flesh(barer) < Box::far) return {{arms.sides[barer], arms.sides[barer]}, true};
    const std::size_t shorter = arms.sides[0]->free_length() < arms.sides[1]->free_length() ? 0 : 1;
    const float reach = arms.sides[shorter]->free_length();
    Limb& laden = *arms.sides[1 - shorter];
    if (laden.free_length() > 1.2F * reach) laden.path = laden.path.between(0, laden.exit + reach);
    return arms;
}

/// Where a hanging hand touches the thigh, its line ends at the wrist. An arm is about half as long as its shoulder is
/// high.
void restore_hanging_hands(const Figure& figure, Pair& arms) {
    for (std::size_t side = 0; side < 2; ++side) {
        if (!arms.sides[side]) continue;
        Limb& arm = *arms.sides[side];
        const Space space = side == 0 ? figure.space : figure.space.other_side();
        const float end = arm.path.length() - 2 * arm.thickness;
        const Vec3 heading = arm.path.direction(end - 0.5F * arm.free_length(), end), from = arm.path.at(end);
        const float missing = from.y - figure.floor() - 0.48F * (arm.base().y - figure.floor());
        const float run = space.run(from, heading, missing);
        if (heading.y < -0.9F && run > 3 * arm.thickness)
            arm.path = arm.path.between(0, end).then(measured_line(space, {from, from + heading * run}));
    }
}

}  // namespace

Head find_upright_head(const Figure& figure, const Path& column, float shoulder_height) {
    const float from = column.first(0, [&](const PathPoint& p) { return p.at.y >= shoulder_height; });
    const auto size = [](const PathPoint& p) { return 0.7F * p.depth + 0.3F * std::min(p.wide, 2 * p.depth); };
    // The neck is where the body is narrowest for what is still to come.
    Head head{column.point(from + 0.2F * (column.length() - from)),
              column.point(from + 0.5F * (column.length() - from))};
    PathPoint skull = column.points().back();
    float most = 0.5F * figure.space.spacing();
    for (auto p = column.points().rbegin(); p != column.points().rend() && p->along >= from; ++p) {
        if (p->depth >= skull.depth) skull = *p;
        if (size(skull) - size(*p) <= most) continue;
        most = size(skull) - size(*p);
        head = {*p, skull};
    }
    head.crown = head.skull.at + upward * figure.space.run(head.skull.at, upward, 1.4F * head.skull.depth);
    return head;
}

BipedParts find_biped_parts(const Figure& figure) {
    constexpr float hidden_legs = 0.5F, hidden_arms = 0.25F;
    BipedParts parts;
    const auto like_legs = [&](const Pair& pair) {
        const Limb& limb = pair.limb();
        const float steepness = (limb.base().y - lowest_point(limb).y) / limb.path.length();
        return standing(figure, pair, 0.06F) * rises(steepness, 0.3F, 0.55F) *
               falls(limb.base().y - figure.floor(), 0.7F, 0.8F);
    };
    // An ape's knuckles also reach the ground, but from higher up.
    const Choice legs = choose_pair(
        figure, like_legs, [&](const Limb& limb) { return limb.thickness / (limb.base().y - figure.floor() + 0.3F); });
    parts.legs = legs.truth > 0.2F ? *legs.pair : legs_in_robe(figure);
    parts.leg_truth = std::max(
        legs.truth,
        hidden_legs * rises(figure.box.size().y, 0.6F, 0.8F) *
            falls(parts.leg().base().y - figure.floor() - figure.space.run(parts.leg().base(), -upward), 0.1F, 0.3F));
    parts.column = find_column(figure, parts.leg().stem);

    const Vec3 pelvis = parts.leg().base();
    const float top = parts.column.end().y;
    const auto like_arms = [&](const Pair& pair) {
        const Pair bare = without_held_things(figure, pair);
        const Limb& limb =
            bare.whole() ? std::ranges::min(*bare.sides[0], *bare.sides[1], {}, &Limb::flatness) : bare.limb();
        if (&pair == legs.pair && legs.truth > 0.2F) return 0.0F;
        const float height = std::max(limb.base().y, limb.root().y);
        const float above =
            deepest(parts.column, parts.column.nearest(limb.base()) + limb.path.points().front().depth, 2).depth;
        return roundness(limb) * (1 - trailing(limb)) * rises(limb.shaft, 0.04F, 0.13F) *
               rises(height - pelvis.y, 0, 0.06F) * rises(top - height, 0.02F, 0.08F) * rises(above, 0, 0.02F) *
               rises(limb.tip().x - limb.base().x, 0.03F, 0.08F) * (pair.whole() ? 1 : 0.7F);
    };
    // The brim of a hat is as long as an arm, but thinner and higher.
    const Choice arms = choose_pair(figure, like_arms, [&](const Limb& limb) {
        return limb.shaft * limb.thickness * (0.3F + 0.7F * rises(top - limb.base().y, 0.1F, 0.4F)) / limb.flatness;
    });
    parts.arms = arms.truth > 0.15F ? without_held_things(figure, *arms.pair) : arms_at_sides(figure, parts.column);
    restore_hanging_hands(figure, parts.arms);
    parts.arm_truth = std::max(arms.truth, hidden_arms * (1 + rises(parts.leg().shaft, 0.2F, 0.35F) *
                                                                  falls(figure.box.size().z, 0.3F, 0.45F)));
    return parts;
}

}  // namespace sinew::shape
