#include "skeleton/fit/appendages.hpp"

#include <map>

#include "core/rotation.hpp"
#include "skeleton/fit/labelled_limbs.hpp"
#include "skeleton/fit/limb_features.hpp"
#include "skeleton/trace/bends.hpp"
#include "skeleton/trace/limbs.hpp"

namespace sinew::skeleton {
namespace {

struct Skull {
    int bone;
    Vec3 centre;
    float radius;
};

Skull find_skull(const SkeletonBuilder& builder) {
    const int bone = builder.find({BodyPart::head});
    Skull skull{bone, {}, 0};
    for (int k = 0; bone >= 0 && k <= 8; ++k) {
        const Vec3 at = lerp(builder.bones[bone].at, builder.bones[bone].aim, 0.15F + 0.07F * static_cast<float>(k));
        if (const float depth = builder.figure.space.depth(at); depth > skull.radius) skull = {bone, at, depth};
    }
    return skull;
}

bool grows_from_head(const SkeletonBuilder& builder, const Limb& limb) {
    return builder.trunk_bone_near(limb.base()) == builder.find({BodyPart::head});
}

struct Ball {
    Vec3 centre;
    float radius = 0;
};

/// The sphere on which a shell's points lie, or one of no radius if it is a lens, a stud or anything else.
Ball ball_through(const std::vector<Vec3>& points, float size) {
    const auto count = static_cast<float>(points.size());
    Vec3 mean, moment;
    for (const Vec3 point : points) mean += point / count;
    Affine scatter{{}, {}, {}, {}};
    for (const Vec3 point : points) {
        const Vec3 p = (point - mean) / size;
        scatter = {scatter.x + p * p.x, scatter.y + p * p.y, scatter.z + p * p.z, {}};
        moment += p * (squared_length(p) / 2);
    }
    if (dot(scatter.x, cross(scatter.y, scatter.z)) < 1e-6F * count * count * count) return {};
    Ball ball{mean + map_vector(inverse(scatter), moment) * size};
    for (const Vec3 point : points) ball.radius += distance(point, ball.centre) / count;
    float misfit = 0;
    for (const Vec3 point : points) misfit += std::abs(distance(point, ball.centre) - ball.radius) / count;
    return misfit < 0.07F * ball.radius && ball.radius < 0.65F * size ? ball : Ball{};
}

void draw_eyes(SkeletonBuilder& builder, const Skull& skull) {
    const Surface& surface = *builder.figure.surface;
    const Affine to_view = builder.figure.space.from_body();
    const DraftBone head = builder.bones[skull.bone];
    std::map<std::uint32_t, std::vector<Vec3>> in_face;
    for (std::uint32_t k = 0; k < surface.shells.size(); ++k) {
        const Shell& shell = surface.shells[k];
        const Vec3 at = map_point(to_view, shell.box.centre());
        if (shell.point_count >= 12 && shell.area > 0 && shell.box.longest_side() < 1.2F * skull.radius &&
            distance(at, nearest_on_segment(at, head.at, head.aim)) < 1.4F * skull.radius &&
            at.z > skull.centre.z - 0.2F * skull.radius && at.y > skull.centre.y - 0.6F * skull.radius) {
            in_face[k] = {};
        }
    }
    if (in_face.empty() || in_face.size() > 200) return;
    for (std::size_t k = 0; k < surface.points.size(); ++k) {
        if (const auto found = in_face.find(surface.shell_of[k]); found != in_face.end())
            found->second.push_back(map_point(to_view, surface.points[k]));
    }
    std::vector<Ball> balls;
    balls.reserve(in_face.size());
    for (const auto& [shell, points] : in_face)
        balls.push_back(ball_through(points, surface.shells[shell].box.longest_side()));
    Ball eye;
    for (const Ball& ball : balls) {
        const auto is_twin = [&](const Ball& other) {
            return distance(mirrored(other.centre), ball.centre) < 0.5F * other.radius;
        };
        if (ball.radius > eye.radius && ball.centre.x > 0.7F * ball.radius && std::ranges::any_of(balls, is_twin))
            eye = ball;
    }
    if (eye.radius == 0) return;
    builder.on_both_sides({{Limb{}, Limb{}}, true}, [&](const Space&, const Limb&) {
        builder.chain({"eye"}, {eye.centre, eye.centre + onward * eye.radius}, skull.bone);
    });
}

void draw_ears(SkeletonBuilder& builder, const Skull& skull) {
    // A person's hair and hat have tufts and corners, so on an upright head only a long ear counts.
    const DraftBone head = builder.bones[skull.bone];
    const bool upright = normalized(head.aim - head.at).y > 0.8F;
    const auto like_ear = [&](const Pair& pair) {
        const Limb& limb = pair.limb();
        const Vec3 heading = normalized(limb.tip() - limb.root());
        const bool horn = limb.flatness < 1.15F && limb.free_length() > 7 * limb.thickness;
        const bool fits = pair.whole() && !builder.drawn(pair) && grows_from_head(builder, limb) && !horn &&
                          heading.z < 0.6F && limb.root().y > skull.centre.y - 0.3F * skull.radius;
        if (upright) return fits && limb.shaft > 1.2F * skull.radius && heading.y > 0.5F ? 1.0F : 0.0F;
        return fits ? 1.0F : 0.0F;
    };
    const Choice ears =
        choose_pair(builder.figure, like_ear, [](const Limb& limb) { return bulk(limb) * limb.flatness; });
    if (ears.pair != nullptr)
        draw_chains(builder, *ears.pair, "ear", bones_in(ears.pair->limb().free_length(), 0.07F, 3), 3);
}

struct Gape {
    Vec3 upper, lower;  ///< The middle of each jaw.
};

/// Where a line down through the face crosses solid, air, and a shorter run of solid, the mouth is open.
std::optional<Gape> gape_at(const Space& space, Vec3 point, Vec3 dorsal, float reach) {
    std::vector<std::pair<float, float>> runs;  // From the top down.
    const float step = space.spacing() / 2;
    const int steps = static_cast<int>(reach / step);
    for (int k = steps; k >= -steps; --k) {
        const float height = static_cast<float>(k) * step;
        if (space.depth(point + dorsal * height) < 0.3F * space.spacing()) continue;
        if (runs.empty() || runs.back().second - height > 1.5F * step) runs.emplace_back(height, height);
        runs.back().second = height;
    }
    if (runs.size() < 2) return {};
    const auto size = [](const std::pair<float, float>& run) { return run.first - run.second; };
    const auto upper =
        std::max_element(runs.begin(), runs.end() - 1, [&](const auto& a, const auto& b) { return size(a) < size(b); });
    const auto& lower = runs.back();
    // Solid that goes on downward is the chest or a leg, and a thin run above a thick one is a horn.
    if (lower.second < step - reach || size(lower) < step || size(lower) > 1.3F * size(*upper) + step) return {};
    return Gape{point + dorsal * ((upper->first + upper->second) / 2),
                point + dorsal * ((lower.first + lower.second) / 2)};
}

void draw_jaw(SkeletonBuilder& builder, const Skull& skull) {
    constexpr int stations = 16;
    DraftBone& head = builder.bones[skull.bone];
    const Vec3 snout = head.aim - head.at, dorsal = normalized(cross(snout, head.hinge));
    if (normalized(snout).y > 0.8F) return;
    std::vector<Gape> gapes;
    for (int k = stations / 3; k <= stations; ++k) {
        const Vec3 point = head.at + snout * (static_cast<float>(k) / stations);
        if (const auto gape =
                gape_at(builder.figure.space, point, dorsal, std::max(2.2F * skull.radius, 1.3F * length(snout))))
            gapes.push_back(*gape);
    }
    if (gapes.size() < 3) return;
    const Gape& lips = gapes.back();
    if (distance(head.aim, lips.lower) < distance(head.aim, lips.upper))
        head.aim = head.at + normalized(lips.upper - head.at) * length(snout);
    const Vec3 hinge = lerp(head.at, gapes.front().lower, 0.65F);
    builder.chain({"jaw"}, {builder.figure.space.sunk(hinge, head.at, builder.figure.space.spacing()), lips.lower},
                  skull.bone, head.hinge);
}

}  // namespace

void draw_face(SkeletonBuilder& builder) {
    const Skull skull = find_skull(builder);
    if (skull.bone < 0) return;
    draw_jaw(builder, skull);
    draw_eyes(builder, skull);
    draw_ears(builder, skull);
}

void draw_spare_limbs(SkeletonBuilder& builder) {
    if (is_stated(builder.labels, LimbKind::wing) && builder.find({BodyPart::wing, left_side, 1}) < 0 &&
        builder.find({BodyPart::wing, right_side, 1}) < 0)
        draw_wing(builder, labelled_pair(builder, LimbKind::wing), "wing");
    int spare = 0;
    for (const Pair& pair : builder.figure.pairs) {
        const Limb& limb = pair.limb();
        // What hangs alone is a sword or a scabbard, what is on the head is hair or a hat, and a flat thing that
        // hangs down is a cape or a coat.
        if (builder.drawn(pair) || !pair.whole() || grows_from_head(builder, limb) || limb.shaft < 0.2F) continue;
        // A limb that was placed from the network's joints may have a line of its own that went astray.
        if (builder.has_bone_by(limb.free_part().at_share(0.5F), 1.5F * limb.thickness + 0.01F)) continue;
        const Vec3 heading = normalized(limb.tip() - limb.root());
        const bool raised = heading.y > -0.3F, flat = roundness(limb) < 0.7F;
        const bool on_back = limb.root().y > limb.base().y && limb.tip().y > limb.base().y + 0.3F * limb.free_length();
        if ((flat && raised && heading.z > -0.85F) || on_back) {
            if (builder.find({BodyPart::hindwing, left_side, 1}) < 0)
                draw_wing(builder, pair, builder.find({BodyPart::wing, left_side, 1}) < 0 ? "wing" : "hindwing");
        } else if ((!flat || (builder.find({BodyPart::wing, left_side, 1}) >= 0 && trailing(limb) > 0)) && spare < 6) {
            do ++spare;
            while (builder.find({BodyPart::limb, left_side, 1, spare}) >= 0);
            draw_chains(builder, pair, "limb_" + std::to_string(spare), 3, 4);
        }
    }
}

}  // namespace sinew::skeleton
