#include "skeleton/fit/block_figure.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/rotation.hpp"

namespace sinew::skeleton {
namespace {

constexpr float same_corner = 0.002F;  // In body lengths.

/// The cuboids that have a shell's points for corners, and its edges for the three at their lowest corner.
std::vector<Box> cuboids_in(const Surface& surface, std::uint32_t shell) {
    std::vector<std::uint32_t> corners;
    for (std::uint32_t point = 0; point < surface.points.size(); ++point) {
        if (surface.shell_of[point] == shell) corners.push_back(point);
    }
    std::vector<Triangle> faces;
    std::ranges::copy_if(surface.triangles, std::back_inserter(faces),
                         [&](const Triangle& t) { return surface.shell_of[t.a] == shell; });
    const auto has_corner = [&](Vec3 at) {
        return std::ranges::any_of(corners,
                                   [&](std::uint32_t k) { return distance(surface.points[k], at) < same_corner; });
    };
    std::vector<Box> cuboids;
    for (const std::uint32_t corner : corners) {
        const Vec3 low = surface.points[corner];
        std::vector<float> xs, ys, zs;
        for (const Triangle& t : faces) {
            if (t.a != corner && t.b != corner && t.c != corner) continue;
            for (const std::uint32_t other : {t.a, t.b, t.c}) {
                const Vec3 step = surface.points[other] - low;
                const auto take = [&](std::vector<float>& sides, float side) {
                    const bool along =
                        side > same_corner && squared_length(step) - side * side < same_corner * same_corner;
                    if (along && std::ranges::count(sides, side) == 0) sides.push_back(side);
                };
                take(xs, step.x);
                take(ys, step.y);
                take(zs, step.z);
            }
        }
        for (std::size_t k = 0; k < xs.size() * ys.size() * zs.size(); ++k) {
            const float x = xs[k % xs.size()], y = ys[k / xs.size() % ys.size()], z = zs[k / xs.size() / ys.size()];
            const std::array<Vec3, 4> far{
                {low + Vec3{x, y, 0}, low + Vec3{x, 0, z}, low + Vec3{0, y, z}, low + Vec3{x, y, z}}};
            if (std::ranges::all_of(far, has_corner)) cuboids.push_back({low, far.back()});
        }
    }
    return cuboids;
}

/// The union of the blocks that pass a test.
template <typename Test>
Box union_of(const std::vector<Box>& blocks, const Test& test) {
    Box box;
    for (const Box& block : blocks) {
        if (test(block)) box.add(block);
    }
    return box;
}

}  // namespace

std::vector<Box> find_blocks(const Surface& surface) {
    constexpr std::size_t most_shells = 64, most_corners = 200, most_triangles = 20'000;
    std::vector<Box> blocks;
    if (surface.shells.size() > most_shells || surface.triangles.size() > most_triangles) return blocks;
    for (std::uint32_t index = 0; index < surface.shells.size(); ++index) {
        const Shell& shell = surface.shells[index];
        if (shell.stray) continue;
        std::vector<Box> cuboids;
        if (shell.point_count > 8 && shell.point_count <= most_corners) cuboids = cuboids_in(surface, index);
        if (cuboids.empty()) cuboids.push_back(shell.box);
        blocks.insert(blocks.end(), cuboids.begin(), cuboids.end());
    }
    return blocks;
}

std::optional<BlockFigure> read_block_figure(const std::vector<Box>& blocks, const Space& space) {
    constexpr float off_centre = 0.02F;  // All lengths are in the body's, which is its height or its span.
    std::vector<Box> seen;
    Box whole;
    for (const Box& block : blocks) {
        Box& box = seen.emplace_back();
        for (const Vec3 corner : {block.low, block.high}) box.add(map_point(space.from_body(), corner));
        whole.add(box);
    }
    const auto central = [](const Box& box) { return std::abs(box.centre().x) < off_centre; };
    const auto on_left = [&](const Box& box) {
        return box.centre().x > off_centre && std::ranges::any_of(seen, [&](const Box& other) {
                   return distance(mirrored(other.centre()), box.centre()) < off_centre;
               });
    };
    const auto shortest_side = [](const Box& box) { return std::min({box.size().x, box.size().y, box.size().z}); };
    const float floor = whole.low.y, height = whole.size().y;

    Box head{{}, {}};
    for (const Box& box : seen) {
        const bool skull = central(box) && box.low.y > floor + 0.4F * height && box.high.y > floor + 0.85F * height &&
                           box.longest_side() < 1.8F * shortest_side(box);
        if (skull && shortest_side(box) > shortest_side(head)) head = box;
    }
    if (shortest_side(head) < 0.1F * height) return {};
    const Box torso = union_of(seen, [&](const Box& box) {
        return central(box) && box.centre().y < head.low.y && box.low.y > floor + 0.1F * height &&
               box.size().z > 0.06F * height;
    });
    if (torso.empty() || torso.size().y < 0.15F * height || torso.size().z > 1.25F * torso.size().x) return {};
    const Box leg = union_of(seen, [&](const Box& box) {
        return on_left(box) && box.centre().y < torso.low.y && box.centre().x < torso.high.x;
    });
    const Box arm = union_of(seen, [&](const Box& box) {
        return on_left(box) && box.centre().x > torso.high.x && box.centre().y < head.low.y;
    });
    if (leg.empty() || arm.empty()) return {};
    // Only one pair of legs crosses the middle of the body, where a table or a beast has a gap.
    const bool one_pair = std::ranges::any_of(seen, [&](const Box& box) {
        return on_left(box) && box.centre().y < torso.low.y && box.centre().x < torso.high.x &&
               box.low.z < leg.centre().z && box.high.z > leg.centre().z;
    });
    const bool stands = one_pair && leg.low.y < floor + off_centre && leg.size().y > 0.12F * height &&
                        leg.size().z < 1.3F * leg.size().y;
    const bool reaches = std::abs(arm.high.y - torso.high.y) < 0.12F * height && arm.low.y > floor + 0.08F * height &&
                         std::max(arm.size().x, arm.size().y) > 1.4F * arm.size().z;
    if (!stands || !reaches) return {};
    return BlockFigure{head, torso, arm, leg};
}

void draw_block_figure(SkeletonBuilder& builder, const BlockFigure& figure) {
    const auto& [head, torso, arm, leg] = figure;
    const float hip = std::max(leg.high.y, torso.low.y) - 0.15F * leg.size().x, nape = head.low.y;
    const auto on_spine = [&](float share) { return Vec3{0, std::lerp(torso.low.y, nape, share), torso.centre().z}; };
    const Vec3 skull{0, nape, std::clamp(torso.centre().z, head.low.z, head.high.z)};
    builder.chain({"hips", "spine_1", "spine_2", "spine_3", "neck_1", "head"},
                  {on_spine(0),
                   on_spine(0.2F),
                   on_spine(0.43F),
                   on_spine(0.66F),
                   on_spine(0.95F),
                   skull,
                   {0, head.high.y, skull.z}},
                  -1);

    const bool hangs = arm.size().y > arm.size().x;
    const float radius = std::min(arm.size().x, arm.size().y) / 2, z = arm.centre().z;
    const Vec3 shoulder{hangs ? arm.centre().x : arm.low.x, arm.high.y - radius, z};
    const Vec3 fingers = hangs ? Vec3{shoulder.x, arm.low.y, z} : Vec3{arm.high.x, shoulder.y, z};
    const auto on_leg = [&](float share, float ahead) {
        return Vec3{leg.centre().x, std::lerp(hip, leg.low.y, share), leg.centre().z + ahead * leg.size().z};
    };
    Pair both{.mirrored = true};
    both.sides[0] = Limb{.path = Path::through({shoulder, fingers})};
    builder.on_both_sides(both, [&](const Space&, const Limb&) {
        const int hand = builder.chain({"clavicle", "upper_arm", "forearm", "hand"},
                                       {{0.3F * torso.high.x, shoulder.y, torso.centre().z},
                                        shoulder,
                                        lerp(shoulder, fingers, 0.42F),
                                        lerp(shoulder, fingers, 0.8F),
                                        fingers},
                                       builder.find({BodyPart::spine, 0, 3}), cross(fingers - shoulder, onward));
        builder.bones[hand - 3].hinge = cross(leftward, onward);
        // The knee is a little ahead, so that an IK solver need not guess which way it bends.
        builder.chain({"thigh", "shin", "foot", "toe"},
                      {on_leg(0, 0), on_leg(0.46F, 0.03F), on_leg(0.86F, 0), on_leg(0.96F, 0.27F), on_leg(0.96F, 0.5F)},
                      0);
    });
}

}  // namespace sinew::skeleton
