// A swimmer: a streamlined body that tapers to a tail, with fins and no legs.
#include <array>
#include <optional>

#include "skeleton/fit/plans.hpp"
#include "skeleton/trace/bends.hpp"
#include "skeleton/trace/limbs.hpp"
#include "skeleton/trace/trunk.hpp"

namespace sinew::skeleton {
namespace {

/// The middles of the body's slices from tail to snout, each weighted toward its thickest part, so that fins, a lure
/// and barbels do not lead it astray. Nothing for a body that is too curved to be sliced along one axis.
std::optional<Path> line_of_slices(const Figure& figure) {
    constexpr std::size_t count = 32;
    constexpr float least_snout = 0.2F;  // Of the core's depth. What is thinner and ahead is a lure or a barbel.
    const Space& space = figure.space;
    const Volume& volume = *space.volume;
    const Affine to_view = space.from_body();
    struct Slice {
        Vec3 moment;
        float weight = 0, depth = 0;
    };
    std::array<Slice, count> slices{};
    for (std::uint32_t voxel = 0; voxel < volume.cells.size(); ++voxel) {
        const Vec3 at = map_point(to_view, volume.centre(voxel));
        const float place = (at.z - figure.box.low.z) / std::max(figure.box.size().z, space.spacing()) * count;
        Slice& slice = slices[static_cast<std::size_t>(std::clamp(place, 0.0F, count - 1.0F))];
        const float weight = volume.depth(voxel) * volume.depth(voxel);
        slice = {slice.moment + at * weight, slice.weight + weight, std::max(slice.depth, volume.depth(voxel))};
    }
    std::vector<PathPoint> points;
    for (const Slice& slice : slices) {
        if (slice.weight > 0) points.push_back({.at = slice.moment / slice.weight, .depth = slice.depth});
    }
    while (!points.empty() && points.back().depth < least_snout * figure.body->core_depth) points.pop_back();
    // The middle of a slice is in the water behind the fork of a tail and within an open mouth, and nowhere else.
    const auto in_water = [&](const PathPoint& p) { return space.depth(p.at) == 0; };
    const auto third = std::ssize(points) / 3;
    if (points.size() < count / 2 || std::any_of(points.begin() + third, points.end() - third, in_water)) return {};
    points.erase(points.begin(), std::find_if(points.rend() - third, points.rend(), in_water).base());
    return Path(std::move(points));
}

/// Whether the point is in an open mouth, or in the jaw above one.
bool gapes(const Space& space, const PathPoint& p) {
    const float step = space.spacing();
    const Vec3 below = p.at - upward * (space.run(p.at, -upward) + step);
    for (int k = 1; static_cast<float>(k) * step < 2 * p.depth; ++k) {
        if (space.depth(below - upward * (static_cast<float>(k) * step)) > step / 2) return true;
    }
    return space.depth(p.at) == 0;
}

Trunk find_fish_trunk(const Figure& figure) {
    constexpr float head_share = 0.86F;  // Of the way from the tail: where artists have their foremost joint.
    const Path stem = figure.stem_near(figure.ends.front().start());
    const std::optional<Path> sliced = line_of_slices(figure);
    const Path line = sliced ? *sliced : figure.reach(stem, -onward).reversed().then(figure.reach(stem, onward));
    const float length = line.length();
    const float hips = std::clamp(centre_of_mass(line) - 0.08F * length, 0.45F * length, 0.6F * length);
    const float mouth = line.first(0.7F * length, [&](const PathPoint& p) { return gapes(figure.space, p); });
    const float head = std::min(head_share * length, mouth - 0.08F * length);
    return {line, hips, (hips + head) / 2, head};
}

/// The fin on the back that stands highest above the trunk, from the trunk to its tip.
Path find_dorsal_fin(const Figure& figure, const Trunk& trunk, float sign) {
    Path fin;
    float most = 0;
    for (const Path& end : figure.ends) {
        const PathPoint near = trunk.line.point(trunk.line.nearest(end.end()));
        const float height = sign * (end.end().y - near.at.y) - 1.2F * near.depth;
        if (height <= most || near.along < 0.25F * trunk.line.length() || near.along > 0.85F * trunk.line.length())
            continue;
        const Vec3 root = lerp(near.at, end.end(), 1 - height / (sign * (end.end().y - near.at.y)));
        if (figure.space.depth(lerp(root, end.end(), 0.4F)) > 0.3F * near.depth + figure.space.spacing()) continue;
        most = height;
        fin = Path::through({root, end.end()});
    }
    return fin;
}

}  // namespace

void fit_aquatic(SkeletonBuilder& builder) {
    const Figure& figure = builder.figure;
    const Trunk trunk = find_fish_trunk(figure);
    draw_trunk(builder, trunk, {.spine_bones = 6, .neck_bone = 0, .tail_bone = 0.07F});
    std::vector<const Pair*> fins;
    const Pair* flukes = nullptr;
    for (const Pair& pair : figure.pairs) {
        const Limb& limb = pair.limb();
        const bool on_snout = trunk.line.nearest(limb.base()) > 0.88F * trunk.line.length();
        if (!pair.whole() || limb.shaft < (on_snout ? 0.08F : 0.02F) || fins.size() == 4) continue;
        if (trunk.line.nearest(limb.base()) > 0.2F * trunk.line.length()) {
            fins.push_back(&pair);
        } else if (flukes == nullptr) {
            flukes = &pair;
        }
    }
    // Pectorals first, though a ray has lobes ahead of them.
    if (!fins.empty())
        std::stable_sort(fins.begin() + 1, fins.end(),
                         [](const Pair* a, const Pair* b) { return a->limb().root().z > b->limb().root().z; });
    for (std::size_t k = 0; k < fins.size(); ++k) {
        const int bones = bones_in(fins[k]->limb().free_length(), 0.085F, 4);
        draw_chains(builder, *fins[k], "fin_" + std::to_string(k + 1), bones, bones);
    }
    builder.leave_no_spares();
    if (flukes != nullptr) draw_chains(builder, *flukes, "fluke", 1, 2);
    if (const Path fin = find_dorsal_fin(figure, trunk, 1); fin.length() > 0.04F) {
        builder.numbered_chain("dorsal", cut_evenly(fin, bones_in(fin.length(), 0.1F, 2)),
                               builder.trunk_bone_near(fin.start()));
    }
}

}  // namespace sinew::skeleton
