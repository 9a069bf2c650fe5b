#include "skeleton/trace/body.hpp"

#include <algorithm>

#include "skeleton/trace/cross_section.hpp"

namespace sinew::skeleton {
namespace {

/// Tells the trunk from the limbs: the trunk is what lies about the mirror plane.
struct Midline {
    float spacing;
    float always_deep;  ///< A twisted body leaves the plane, so there anything this deep is trunk too.

    [[nodiscard]] bool holds(const PathPoint& p) const {
        return std::abs(p.at.x) < 0.45F * p.depth + 0.8F * spacing || p.depth > always_deep;
    }
    [[nodiscard]] bool clear_of(const PathPoint& p) const {
        return std::abs(p.at.x) > p.depth + spacing && p.depth < always_deep;
    }

    /// The arc length at which a line leaves the trunk, whether or not it comes back, as clasped hands do.
    [[nodiscard]] float departure(const Path& path) const {
        float last = 0;
        for (const PathPoint& p : path.points()) {
            if (clear_of(p)) return last;
            if (holds(p)) last = p.along;
        }
        return last;
    }
};

/// `path` up to its last point within `length`, so that its points are still those of every line that shares them.
Path leading_part(const Path& path, float length, bool centred) {
    std::vector<PathPoint> points;
    for (PathPoint p : path.points()) {
        if (p.along > length) break;
        if (centred) p.at.x = 0;
        points.push_back(p);
    }
    return Path(std::move(points));
}

/// `stem`, carried straight on to the skin.
Path run_to_skin(const Volume& volume, const Path& stem) {
    std::vector<PathPoint> points = stem.points();
    const PathPoint last = points.back();
    const Vec3 heading = stem.direction(last.along - 1.5F * last.depth - 3 * volume.grid.spacing, last.along);
    if (squared_length(heading) == 0) return stem;
    const float run = run_inside(volume, last.at, heading, 3 * last.depth);
    for (int step = 1; static_cast<float>(step) * volume.grid.spacing < run; ++step) {
        PathPoint p = last;
        p.at += heading * (static_cast<float>(step) * volume.grid.spacing);
        p.depth = volume.depth_at(p.at);
        p.wide = p.girth = p.depth;
        points.push_back(p);
    }
    return Path(std::move(points));
}

/// A line ends in the farthest corner of a square stump. This one runs straight on to the middle of its end.
Path without_corner(const Volume& volume, const Path& line, float exit) {
    constexpr float corner_length = 1.9F;  // In depths: a little more than the half diagonal of a cube.
    const float end = line.length(), spacing = volume.grid.spacing;
    const PathPoint last =
        line.point(line.first(exit, [&](const PathPoint& p) { return end - p.along < corner_length * p.depth; }));
    const bool square = last.depth > 2.5F * spacing && distance(last.at, line.end()) > 1.4F * last.depth + spacing &&
                        line.point(last.along - last.depth).depth < 1.15F * last.depth &&
                        last.along - exit > 0.5F * last.depth;
    if (!square) return line;
    const Path straight = run_to_skin(volume, line.between(0, last.along));
    // A short foot also ends in a corner, but there the limb has no flat end to run to.
    return distance(straight.end(), line.end()) < 1.7F * last.depth ? straight : line;
}

/// Whether a line that leaves the mirror only runs to a corner of something that spans it, such as a fan of tail
/// feathers or a cape.
bool spans_mirror(const Volume& volume, const Path& line, float from) {
    constexpr int samples = 16;
    int gaps = 0;
    for (int k = 0; k < samples; ++k) {
        const PathPoint p = line.point(from + (line.length() - from) * (static_cast<float>(k) + 0.5F) / samples);
        const float spacing = volume.grid.spacing;
        const auto differs = [&](float share) {
            const float depth = volume.depth_at({share * p.at.x, p.at.y, p.at.z});
            return depth <= std::max(0.75F * p.depth - spacing / 2, 0.0F) || depth > 1.6F * p.depth + 2 * spacing;
        };
        gaps += static_cast<int>(std::ranges::any_of(std::array{0.0F, 0.35F, 0.7F}, differs));
    }
    // A limb that points straight out has the trunk between it and its twin, all the way.
    const Vec3 travel = line.end() - line.at(from);
    return gaps <= 2 && std::abs(travel.x) < 0.8F * length(travel);
}

bool has_mirror_image(const Volume& volume, const Limb& limb, float side) {
    constexpr int samples = 24;
    int missing = 0;
    for (int k = 0; k < samples; ++k) {
        const PathPoint p = limb.path.point(limb.exit + limb.free_length() * (static_cast<float>(k) + 0.5F) / samples);
        const float there = volume.depth_at({-side * p.at.x, p.at.y, p.at.z});
        missing += static_cast<int>(there <= std::max(0.6F * p.depth - volume.grid.spacing, 0.0F));
    }
    return missing <= 2;
}

struct LimbCandidate {
    Limb limb;
    int line, side;  ///< `side` is 0 for +x and 1 for -x.
    bool has_image;
    bool taken = false, alone = false;
};

/// How unlike two limbs on opposite sides are, in body lengths.
float mismatch(const Limb& a, const Limb& b) {
    return distance(a.base(), b.base()) + distance(a.root(), b.root()) + 0.15F * distance(a.tip(), b.tip()) +
           0.3F * std::abs(a.free_length() - b.free_length());
}

std::vector<Pair> pair_up(std::vector<LimbCandidate>& candidates, float spacing) {
    constexpr float most_mismatch = 0.33F;
    std::vector<Pair> pairs;
    const auto same_limb = [&](const Limb& a, const Limb& b) {
        const PathPoint middle = b.path.point(b.exit + 0.6F * b.free_length());
        return distance(a.path.at(a.path.nearest(middle.at)), middle.at) < middle.girth + 2 * spacing;
    };
    for (LimbCandidate& candidate : candidates) {
        if (candidate.taken || !candidate.has_image) continue;
        const LimbCandidate* model = &candidate;
        candidate.taken = true;
        for (LimbCandidate& other : candidates) {
            if (other.taken || other.side == candidate.side || !same_limb(candidate.limb, other.limb)) continue;
            other.taken = true;
            // Always the same side of two that are alike, so that a small change to the mesh changes little.
            if (model->side == 1 && other.limb.free_length() > 0.9F * candidate.limb.free_length()) model = &other;
        }
        // A limb whose image lies within a longer one, such as the empty hand across from a sword, is paired below.
        const bool dwarfed = std::ranges::any_of(candidates, [&](const LimbCandidate& other) {
            return !other.has_image && other.side != candidate.side && same_limb(other.limb, candidate.limb) &&
                   other.limb.free_length() > candidate.limb.free_length();
        });
        if (dwarfed) {
            candidate.taken = false;
        } else {
            pairs.push_back({{model->limb, model->limb}, true});
        }
    }
    for (LimbCandidate& candidate : candidates) {
        if (candidate.taken) continue;
        candidate.taken = true;
        LimbCandidate* partner = nullptr;
        float least = most_mismatch;
        for (LimbCandidate& other : candidates) {
            if (other.taken || other.side == candidate.side) continue;
            if (other.limb.free_length() < 0.4F * candidate.limb.free_length()) continue;
            if (const float cost = mismatch(candidate.limb, other.limb); cost < least) {
                least = cost;
                partner = &other;
            }
        }
        Pair& pair = pairs.emplace_back();
        pair.sides[candidate.side] = candidate.limb;
        candidate.alone = partner == nullptr;
        if (candidate.alone) continue;
        partner->taken = true;
        pair.sides[partner->side] = partner->limb;
    }
    std::ranges::stable_sort(pairs, std::greater{}, [](const Pair& pair) { return pair.limb().free_length(); });
    return pairs;
}

}  // namespace

const Limb& Pair::limb() const {
    if (!whole()) return sides[0] ? *sides[0] : *sides[1];
    return *sides[sides[1]->free_length() > sides[0]->free_length() ? 1 : 0];
}

Limb measure_limb(const Path& line, float base, float exit, float spacing) {
    constexpr float steepest_shaft = 0.27F;  // The corner of a cube tapers at 0.58.
    constexpr int samples = 24;
    Limb limb;
    limb.path = line.between(base, line.length());
    limb.exit = exit - base;
    const float free = limb.free_length();
    for (int k = 0; k < samples; ++k) {
        const PathPoint p = limb.path.point(limb.exit + free * (static_cast<float>(k) + 0.5F) / samples);
        const float span = std::max(2.5F * spacing, 0.7F * p.depth);
        const PathPoint before = limb.path.point(p.along - span), after = limb.path.point(p.along + span);
        const float taper = (before.depth - after.depth) / std::max(after.along - before.along, spacing);
        limb.shaft += free / samples * std::clamp(0.5F + 5 * (steepest_shaft - taper), 0.0F, 1.0F);
    }
    limb.thickness = limb.path.mean(limb.exit, limb.path.length()).depth;
    const PathPoint middle = limb.path.mean(limb.exit + 0.3F * free, limb.exit + 0.85F * free);
    // A wing with a thick leading edge has little volume in its feathers, but its cross-section shows them.
    const float outline = limb.path.mean(limb.exit + 0.45F * free, limb.exit + 0.8F * free).wide;
    limb.flatness = std::max((middle.girth + spacing / 2) / (middle.depth + spacing / 2),
                             std::min(std::sqrt((outline + spacing / 2) / (middle.depth + spacing / 2)),
                                      1.25F * middle.girth / middle.depth));
    return limb;
}

Path route(const Path& from, const Path& to) {
    const auto [last_of_from, last_of_to] =
        std::ranges::mismatch(from.points(), to.points(), {}, &PathPoint::at, &PathPoint::at);
    std::vector<PathPoint> points(from.points().rbegin(), std::make_reverse_iterator(last_of_from));
    points.insert(points.end(), last_of_to - (last_of_to == to.points().begin() ? 0 : 1), to.points().end());
    return Path(std::move(points));
}

Body trace_body(Backend& backend, const Surface& surface, const Volume& volume) {
    const float spacing = volume.grid.spacing;
    Body body;
    body.symmetric =
        surface.symmetry > 0.6F;  // A sword and a shield take a third of it, and leave the trunk as it was.
    const std::uint32_t core = core_voxel(volume, body.symmetric);
    body.core_depth = volume.depth(core);
    body.lines = trace_centre_lines(backend, volume, core);
    const Midline midline{spacing, body.symmetric ? Box::far : 0.62F * body.core_depth};

    std::vector<float> bases;
    std::vector<PathPoint> trunk{body.lines[0].path.points()[0]};
    for (const CentreLine& line : body.lines) {
        bases.push_back(midline.departure(line.path));
        for (const PathPoint& p : line.path.points()) {
            if (p.along > line.fork && p.along <= bases.back()) trunk.push_back(p);
        }
        if (body.symmetric && spans_mirror(volume, line.path, bases.back())) bases.back() = line.path.length();
    }
    const auto out_of_trunk = [&](const PathPoint& p) {
        return std::ranges::none_of(
            trunk, [&](const PathPoint& ball) { return squared_length(p.at - ball.at) < ball.depth * ball.depth; });
    };

    std::vector<LimbCandidate> candidates;
    std::vector<int> sprout_of(body.lines.size(), -1);
    for (int k = 0; k < static_cast<int>(body.lines.size()); ++k) {
        const CentreLine& line = body.lines[k];
        const float exit = line.path.first(bases[k], out_of_trunk), length = line.path.length();
        const int side = line.path.mean(exit, length).at.x < 0 ? 1 : 0;
        const Affine to_plus_x = side == 1 ? mirror_map : Affine{};
        const bool on_limb =
            line.fork > exit && (midline.clear_of(line.path.point(line.fork)) || line.fork - exit > length - line.fork);
        if (on_limb && sprout_of[line.parent] >= 0) {
            sprout_of[k] = sprout_of[line.parent];
            candidates[sprout_of[k]].limb.digits.push_back(line.path.between(line.fork, length).mapped(to_plus_x));
        } else if (length - exit > std::max(3 * spacing, 0.025F) && midline.clear_of(line.path.point(length))) {
            Limb limb =
                measure_limb(without_corner(volume, line.path, exit).mapped(to_plus_x), bases[k], exit, spacing);
            limb.stem = leading_part(line.path, bases[k], body.symmetric);
            const bool has_image = has_mirror_image(volume, limb, side == 1 ? -1 : 1);
            sprout_of[k] = static_cast<int>(candidates.size());
            candidates.push_back({std::move(limb), k, side, has_image});
        }
        if (on_limb) continue;
        // A limb's line turns toward it well before it leaves the trunk, and the trunk does not turn with it.
        const float slack = sprout_of[k] >= 0 ? 2.5F * line.path.point(bases[k]).depth : 0;
        const float last = line.path.best(std::max(bases[k] - slack, 0.0F), bases[k],
                                          [](const PathPoint& p) { return p.depth + 0.1F * p.along; });
        body.ends.push_back(run_to_skin(volume, leading_part(line.path, last, body.symmetric)));
    }
    // The core may lie in a round head, beyond which nothing stands out.
    const Path& longest = body.lines[0].path;
    const Path approach = leading_part(longest, 1.5F * body.core_depth, body.symmetric).reversed();
    if (approach.length() > body.core_depth)
        body.ends.push_back(run_to_skin(volume, approach).between(approach.length(), Box::far));
    body.pairs = pair_up(candidates, spacing);
    // A limb with no partner may be a tail or a neck that bends to one side.
    for (const LimbCandidate& candidate : candidates) {
        if (!candidate.alone) continue;
        const Path& line = body.lines[candidate.line].path;
        body.ends.push_back(candidate.limb.stem.then(line.between(bases[candidate.line], line.length())));
    }
    return body;
}

}  // namespace sinew::skeleton
