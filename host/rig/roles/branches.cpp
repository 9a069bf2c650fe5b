#include "rig/roles/branches.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace sinew {
namespace {

/// In body lengths: how far from the mirror a joint's skin must lie for the joint to have a side.
constexpr float least_offset = 0.012F;

/// Twins are sought among this many joints, which bounds a search that takes the square of it.
constexpr std::size_t most_twin_candidates = 600;

struct Mirror {
    Vec3 normal;
    float offset = 0;

    [[nodiscard]] float side(Vec3 point) const { return dot(normal, point) - offset; }
    [[nodiscard]] Vec3 image(Vec3 point) const { return point - normal * (2 * side(point)); }
};

/// The joint on the other side that is most like this one, and their mismatch, in body lengths.
std::pair<int, float> twin_of(const Rig& rig, const SkinBounds& bounds, std::span<const int> joints,
                              const Mirror& mirror, int joint) {
    const float size = bounds.box.longest_side();
    const SkinPatch& skin = bounds.carried[joint];
    const float side = mirror.side(skin.centre);
    std::pair<int, float> best{-1, Box::far};
    if (std::abs(side) < least_offset * size) return best;
    for (const int other : joints) {
        const SkinPatch& theirs = bounds.carried[other];
        if (mirror.side(theirs.centre) * side >= 0 || theirs.share > 3 * skin.share || skin.share > 3 * theirs.share) {
            continue;
        }
        // A limb may be posed apart from its twin, or its joint may be misplaced, but seldom both.
        const float pivots = distance(mirror.image(rig.position(joint)), rig.position(other));
        const float skins = distance(mirror.image(skin.centre), theirs.centre);
        const float mismatch = std::min(pivots + 0.15F * skins, 2 * skins + 0.15F * pivots) / size;
        if (mismatch < best.second && !rig.carries(joint, other) && !rig.carries(other, joint)) {
            best = {other, mismatch};
        }
    }
    return best;
}

/// The upright plane that pairs the most skin. Each pair of siblings proposes one.
Mirror find_mirror(const Rig& rig, const SkinBounds& bounds, std::span<const int> joints) {
    constexpr std::size_t most_mirrors = 24;
    constexpr float tolerance = 0.03F;
    constexpr float x_axis_prior = 1.15F;  // Most files have X across the body.
    SkinPatch all;
    for (const SkinPatch& patch : bounds.own) all.add(patch);
    std::vector<Mirror> mirrors{{{1, 0, 0}, all.centre.x}};
    for (const int a : joints) {
        for (const int b : joints) {
            if (a >= b || rig.axes[a].carrier != rig.axes[b].carrier) continue;
            const Vec3 first = bounds.carried[a].centre, second = bounds.carried[b].centre, gap = first - second;
            if (mirrors.size() == most_mirrors || !(std::abs(gap.y) < 0.2F * length(gap))) continue;
            const Vec3 normal = normalized({gap.x, 0, gap.z});
            mirrors.push_back({normal, dot(normal, lerp(first, second, 0.5F))});
        }
    }
    Mirror best = mirrors.front();
    float most = 0;
    for (const Mirror& mirror : mirrors) {
        float paired = 0;
        for (const int joint : joints) {
            const float mismatch = twin_of(rig, bounds, joints, mirror, joint).second;
            paired += std::max(0.0F, 1 - mismatch / tolerance) * std::sqrt(bounds.own[joint].share);
        }
        paired *= std::abs(mirror.normal.x) > 0.99F ? x_axis_prior : 1;
        if (paired > most) std::tie(most, best) = std::pair(paired, mirror);
    }
    if (most == 0 && bounds.box.size().x > bounds.box.size().z) return {{0, 0, 1}, all.centre.z};
    if (std::abs(best.normal.x) > 0.9995F) best = {{1, 0, 0}, best.offset / best.normal.x};
    return best;
}

/// Several legs may hang on one short anchor.
void add_branches(const Rig& rig, const SkinBounds& bounds, const Mirror& mirror, int root, LimbLayout& layout) {
    std::vector<int> legs;
    for (const int child : layout.children[root]) {
        if (layout.reaches[child] > 0.6F * layout.reaches[root]) legs.push_back(child);
    }
    if (legs.size() < 3) legs = {root};
    for (const int start : legs) {
        Branch limb{.joints = layout.longest_chain(rig, start),
                    .length = layout.reaches[start],
                    .share = bounds.carried[start].share,
                    .side = mirror.side(bounds.carried[start].centre) > 0 ? 1 : -1};
        limb.tip = rig.axes[limb.joints.back()].end;
        limb.lowest = limb.tip.y;
        for (const int joint : limb.joints) limb.lowest = std::min(limb.lowest, rig.position(joint).y);
        layout.branches.push_back(std::move(limb));
    }
}

void pair_branches(const Rig& rig, const Mirror& mirror, std::vector<Branch>& limbs) {
    for (std::size_t a = 0; a < limbs.size(); ++a) {
        if (limbs[a].side < 0) continue;
        float least = 0.6F * limbs[a].length;
        for (std::size_t b = 0; b < limbs.size(); ++b) {
            if (limbs[b].side > 0 || limbs[b].twin >= 0) continue;
            const Vec3 start = mirror.image(rig.position(limbs[a].joints.front()));
            const float roots = distance(start, rig.position(limbs[b].joints.front()));
            const float tips = distance(mirror.image(limbs[a].tip), limbs[b].tip);
            const float mismatch = std::min(roots + 0.2F * tips, tips + 0.2F * roots);
            if (mismatch < least) std::tie(least, limbs[a].twin) = std::pair(mismatch, static_cast<int>(b));
        }
        if (limbs[a].twin >= 0) limbs[limbs[a].twin].twin = static_cast<int>(a);
    }
}

}  // namespace

std::vector<int> LimbLayout::longest_chain(const Rig& rig, int joint) const {
    std::vector<int> chain{joint};
    while (!children[chain.back()].empty()) {
        const Vec3 from = rig.position(chain.back());
        chain.push_back(std::ranges::max(children[chain.back()], {}, [&](int child) {
            return distance(from, rig.position(child)) + reaches[child];
        }));
    }
    return chain;
}

LimbLayout find_limbs(const Rig& rig, const SkinBounds& bounds) {
    constexpr float twin_tolerance = 0.06F, lone_offset = 0.1F;  // In body lengths.
    LimbLayout layout{.children = std::vector<std::vector<int>>(rig.size()),
                      .reaches = std::vector<float>(rig.size()),
                      .central = std::vector<bool>(rig.size())};
    std::vector<int> live;
    for (std::size_t k = rig.size(); k-- > 0;) {
        const int joint = rig.order[k], carrier = rig.axes[joint].carrier;
        if (bounds.carried[joint].share == 0 || rig.axes[joint].driven) continue;
        live.push_back(joint);
        const Vec3 start = rig.position(joint);
        if (layout.children[joint].empty()) layout.reaches[joint] = distance(start, rig.axes[joint].end);
        if (carrier < 0) continue;
        layout.children[carrier].push_back(joint);
        const float reach = layout.reaches[joint] + distance(start, rig.position(carrier));
        layout.reaches[carrier] = std::max(layout.reaches[carrier], reach);
    }
    std::ranges::stable_sort(live, std::greater{}, [&](int joint) { return bounds.carried[joint].share; });
    const auto heaviest = std::span(live).first(std::min(live.size(), most_twin_candidates));
    const Mirror mirror = find_mirror(rig, bounds, heaviest);
    layout.across = mirror.normal;

    // A skeleton that never forks below its root is one line, however it coils.
    const bool line = std::ranges::all_of(
        live, [&](int joint) { return layout.children[joint].size() < (joint == live.front() ? 3U : 2U); });
    const float size = bounds.box.longest_side();
    for (const int joint : rig.order) {
        const int carrier = rig.axes[joint].carrier;
        if (bounds.carried[joint].share == 0 || rig.axes[joint].driven) continue;
        if (carrier >= 0 && !layout.central[carrier]) continue;
        const bool twinned = twin_of(rig, bounds, heaviest, mirror, joint).second < twin_tolerance;
        // A limb that has lost its twin still branches off, where a coiled tail only carries on.
        const bool lone = carrier >= 0 && layout.children[carrier].size() > 1 &&
                          std::abs(mirror.side(bounds.carried[joint].centre)) > lone_offset * size &&
                          std::abs(mirror.side(rig.position(carrier))) < least_offset * 2 * size &&
                          bounds.carried[joint].share < 0.25F;
        if ((twinned || lone) && !line) {
            add_branches(rig, bounds, mirror, joint, layout);
        } else {
            layout.central[joint] = true;
        }
    }
    pair_branches(rig, mirror, layout.branches);
    return layout;
}

}  // namespace sinew
