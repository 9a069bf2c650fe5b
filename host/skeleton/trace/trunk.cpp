#include "skeleton/trace/trunk.hpp"

#include "skeleton/fit/limb_features.hpp"
#include "skeleton/trace/bends.hpp"

namespace sinew::skeleton {
namespace {

/// A line wanders in a thick body, where any way is as deep as another, so there it is smoothed the most.
Path eased(const Path& line) {
    std::vector<PathPoint> points = line.points();
    for (PathPoint& p : points) {
        const float span = std::min({1.2F * p.depth, p.along, line.length() - p.along});
        p.at = line.mean(p.along - span, p.along + span).at;
    }
    return Path(std::move(points));
}

Vec3 lifted(const Space& space, const Path& line, float along, float lift) {
    const PathPoint p = line.point(along);
    const Vec3 dorsal = normalized(cross(line.direction(along - p.depth - 0.02F, along + p.depth + 0.02F), leftward));
    if (lift == 0 || squared_length(dorsal) == 0) return p.at;
    // A fin or a wing above the back is no part of the back.
    const float above = space.run(p.at, dorsal, 2 * p.depth), below = space.run(p.at, -dorsal, 2 * p.depth);
    return p.at + dorsal * (above - (1 - lift) * (above + below) / 2);
}

}  // namespace

Trunk find_trunk(const Figure& figure, Vec3 hips, Vec3 chest) {
    constexpr float clearly_longer = 1.15F;
    const Vec3 middle = lerp(hips, chest, 0.5F);
    // A neck may rise straight from the chest, and an insect's abdomen may hang straight down.
    const Vec3 ahead = normalized(normalized(chest - hips) + Vec3{0, 0.25F, 1});
    const auto through = [&](const Path& stem) {
        return figure.reach(stem, -ahead).reversed().then(figure.reach(stem, ahead));
    };
    const Path nearest = figure.stem_near(middle);
    Path line = through(nearest);
    // The lines to the legs and to the tail may run side by side through a thick body, and only one has the tail.
    const float leeway = distance(nearest.end(), middle) + nearest.points().back().depth;
    float to_beat = clearly_longer * distance(line.start(), line.end());
    for (const Path& end : figure.ends) {
        const auto beside =
            std::ranges::min_element(end.points(), {}, [&](const PathPoint& p) { return distance(p.at, middle); });
        if (distance(beside->at, middle) > leeway || beside->at == nearest.end()) continue;
        Path other = through(Path({end.points().begin(), beside + 1}));
        if (const float span = distance(other.start(), other.end()); span > to_beat) {
            to_beat = span;
            line = std::move(other);
        }
    }
    line = eased(line);
    const float rear = line.nearest(hips), front = line.nearest(chest);
    return {line, std::min(rear, front), std::max(rear, front)};
}

float head_start(const Path& line, float earliest) {
    constexpr float head_length = 3.0F;  // In radii of the skull: between a cat's 2 and a horse's 4.5.
    PathPoint skull = line.point(line.length());
    for (float along = line.length(); along > earliest; along -= 0.004F) {
        const PathPoint p = line.point(along);
        if (p.depth > skull.depth) skull = p;
        const bool narrowing = p.depth < 0.88F * skull.depth && skull.along - along > 0.6F * skull.depth;
        if (narrowing && skull.depth > 0.45F * deepest(line, earliest, along).depth) return along;
        // A beak or a thin snout is as long as that too, but something much thicker comes soon behind it.
        const float behind = deepest(line, std::max(along - std::max(3 * skull.depth, 0.07F), earliest), along).depth;
        // A skull that ends in a neck is followed to that neck, however long its beak.
        const PathPoint crest = deepest(line, std::max(along - 1.5F * skull.depth, earliest), along);
        const bool necked = line.point(crest.along - 1.3F * crest.depth).depth < 0.85F * crest.depth &&
                            crest.along - crest.depth > earliest;
        if (line.length() - along > head_length * skull.depth && skull.depth > 0.6F * behind && !necked) return along;
    }
    return earliest;
}

void draw_tail(SkeletonBuilder& builder, const Path& rear, float bone_length) {
    const float start = 0.8F * rear.points().front().depth;
    if (rear.length() < std::max(1.5F * rear.points().front().depth, 0.05F)) return;
    const Path tail = rear.between(std::min(start, bone_length), rear.length());
    builder.numbered_chain(
        "tail", cut_evenly(tail, bones_in(tail.length(), std::max(bone_length, tail.mean(0, tail.length()).depth), 16)),
        0);
}

void draw_trunk(SkeletonBuilder& builder, const Trunk& trunk, const TrunkStyle& style) {
    const Space& space = builder.figure.space;
    const Path& line = trunk.line;
    const float front = line.length() - trunk.chest;
    const float earliest = trunk.chest + 0.42F * front;
    const float head = trunk.head ? *trunk.head : head_start(line, earliest);
    const float neck = style.neck_bone > 0
                           ? trunk.chest + std::min(0.45F * (head - trunk.chest), 0.5F * line.point(trunk.chest).depth)
                           : head;
    std::vector<std::string> roles = numbered("spine", style.spine_bones);
    roles.insert(roles.begin(), "hips");
    std::vector<Vec3> corners;
    const auto divide = [&](float from, float to, int bones, float lift) {
        for (int k = 0; k < bones; ++k) {
            corners.push_back(
                lifted(space, line, from + (to - from) * static_cast<float>(k) / static_cast<float>(bones), lift));
        }
    };
    divide(trunk.hips, neck, style.spine_bones + 1, style.lift);
    if (style.neck_bone > 0) {
        // With one bone, a neck cannot carry the head forward and keep it level.
        const int least = head - neck > style.neck_bone / 2 ? 2 : 1;
        const int bones =
            std::max(bones_in(head - neck, std::max(style.neck_bone, 0.5F * line.point(neck).depth), 6), least);
        for (const std::string& role : numbered("neck", bones)) roles.push_back(role);
        divide(neck, head, bones, 0.7F * style.lift);
    }
    roles.emplace_back("head");
    corners.push_back(lifted(space, line, head, style.lift / 2));
    // The line of a round head may end in an ear or a horn.
    const PathPoint skull = deepest(line, head + 0.3F * (line.length() - head), line.length());
    const Vec3 face = skull.at + onward * space.run(skull.at, onward);
    corners.push_back(face.z > line.end().z + 0.3F * skull.depth && line.end().y > face.y ? face : line.end());
    builder.chain(roles, corners, -1);
    draw_tail(builder, trunk.rear(), style.tail_bone);
}

}  // namespace sinew::skeleton
