#include "skeleton/separation/fusions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <unordered_map>

#include "kernels/parallel.hpp"
#include "rig/role.hpp"
#include "skeleton/separation/limb_field.hpp"

namespace sinew {
namespace {

/// A point of the zero line, and what lies on either side of it.
struct Knot {
    SeamPoint crossing;
    Vec3 at;
    int next = -1, previous = -1;
    std::vector<std::uint32_t> triangles;
    const Rod *own = nullptr, *other = nullptr;
    bool available = false;  ///< No other cut has taken its triangles.
    bool cuttable = false;
};

std::vector<Knot> zero_line(const FacedSkin& skin, std::span<const float> field) {
    std::vector<Knot> knots;
    std::unordered_multimap<std::uint64_t, int> knots_on;
    // The line passes twice through an edge with four faces, and has a knot for each pass.
    const auto knot = [&](std::uint32_t inner, std::uint32_t outer, std::uint32_t triangle, int Knot::* link) {
        const std::uint64_t edge = std::uint64_t{inner} << 32 | outer;
        int found = static_cast<int>(knots.size());
        for (auto [at, end] = knots_on.equal_range(edge); at != end; ++at) {
            if (knots[at->second].*link < 0) found = std::min(found, at->second);
        }
        if (found == std::ssize(knots)) {
            const float share = field[inner] / (field[inner] - field[outer]);
            const std::vector<Vec3>& points = skin.surface.points;
            knots.push_back({{inner, outer, share}, lerp(points[inner], points[outer], share)});
            knots_on.emplace(edge, found);
        }
        knots[found].triangles.push_back(triangle);
        return found;
    };
    for (std::uint32_t index = 0; index < skin.surface.body_triangles; ++index) {
        const Triangle& t = skin.surface.triangles[index];
        if ((field[t.a] > 0) == (field[t.b] > 0) && (field[t.a] > 0) == (field[t.c] > 0)) continue;
        const std::array corners = skin.signs[index] > 0 ? std::array{t.a, t.b, t.c} : std::array{t.a, t.c, t.b};
        int leaving = -1, entering = -1;
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t from = corners[k], to = corners[(k + 1) % 3];
            if (field[from] > 0 && field[to] <= 0) leaving = knot(from, to, index, &Knot::next);
            if (field[from] <= 0 && field[to] > 0) entering = knot(to, from, index, &Knot::previous);
        }
        if (leaving < 0) continue;
        knots[leaving].next = entering;
        knots[entering].previous = leaving;
    }
    return knots;
}

Vec3 foot_on(const Rod& rod, Vec3 point) {
    return nearest_on_segment(point, rod.head, rod.tail);
}

void judge_knot(const FacedSkin& skin, const LimbLines& lines, int limb, const std::vector<bool>& taken, Knot& knot) {
    std::array<float, 2> least = {1e9F, 1e9F};
    for (const Rod& rod : lines.rods) {
        const bool own = rod.limb == limb;
        const float here = misfit(rod, knot.at, skin.normals[own ? knot.crossing.inner : knot.crossing.outer]);
        if (here >= least[own ? 0 : 1]) continue;
        least[own ? 0 : 1] = here;
        (own ? knot.own : knot.other) = &rod;
    }
    knot.available = knot.own != nullptr && knot.other != nullptr &&
                     std::ranges::none_of(knot.triangles, [&](std::uint32_t triangle) { return taken[triangle]; });
    // A bridge between two limbs belongs to the first.
    knot.cuttable = knot.available && (knot.other->limb < 0 || knot.other->limb > limb) &&
                    lines.should_be_clear(*knot.own, foot_on(*knot.own, knot.at), *knot.other);
}

float along_limb_of(const Knot& knot) {
    return knot.own->along + distance(knot.own->head, foot_on(*knot.own, knot.at));
}

/// The underside of a bridge faces away from the hips, which may then seem to be what the limb has grown onto. A break
/// in a seam is closed unless it leads back toward the body.
void close_breaks(const FreeLimb& limb, std::vector<Knot>& knots) {
    for (const Knot& last : knots) {
        if (!last.cuttable) continue;
        const float least = std::max(along_limb_of(last) - 0.05F * limb.first_bone, limb.free_of_limbs);
        std::vector<int> gap;
        int k = last.next;
        for (; k >= 0 && knots[k].available && !knots[k].cuttable && along_limb_of(knots[k]) > least;
             k = knots[k].next) {
            gap.push_back(k);
        }
        if (k < 0 || !knots[k].cuttable) continue;
        for (const int closed : gap) knots[closed].cuttable = true;
    }
}

/// However far down the limb its own attachment turns out to begin, the first of it is never cut.
void spare_attachment(const FreeLimb& limb, std::vector<Knot>& knots) {
    constexpr float farthest = 0.7F, spared = 0.15F;  // Of the limb's first bone.
    float start = farthest * limb.first_bone;
    for (const Knot& knot : knots) {
        if (knot.own != nullptr) start = std::min(start, along_limb_of(knot));
    }
    for (Knot& knot : knots) knot.cuttable = knot.cuttable && along_limb_of(knot) > start + spared * limb.first_bone;
}

/// The fusion that a run of knots marks, if it is a crease round a solid limb, and not a line across a skirt or round
/// the limb itself.
std::optional<Fusion> fusion_along(std::span<const Knot* const> run, bool closed, const LimbLines& lines,
                                   const Volume& volume) {
    constexpr float most_agreement = 0.45F;  // The cosine between the ways out from the two bones.
    constexpr float most_crosswise = 0.7F;   // The cosine between the cut's normal and the limb.
    constexpr float least_solid = 0.7F;
    constexpr float least_length = 0.15F;  // Of the limb's first bone.
    if (run.size() < 4) return {};
    Fusion fusion{.limb = run.front()->own->limb, .closed = closed};
    std::map<int, float> others;
    Vec3 normal, along_limb;
    float total = 0, agreement = 0, solid = 0, nearest = 1e9F, farthest = 0;
    for (std::size_t k = 0; k < run.size(); ++k) {
        const Knot &knot = *run[k], &next = *run[(k + 1) % run.size()];
        const Vec3 a = foot_on(*knot.own, knot.at), b = foot_on(*knot.other, knot.at);
        const float step = closed || k + 1 < run.size() ? distance(knot.at, next.at) : 0;
        bool filled = true;
        for (float share = 0; share < 1; share += 0.0625F)
            filled &= volume.voxel_holding(lerp(a, b, share)) != no_voxel;
        total += step;
        solid += filled ? step : 0;
        agreement += step * dot(normalized(knot.at - a), normalized(knot.at - b));
        others[knot.other->limb] += step;
        fusion.centre += knot.at * step;
        normal += cross(knot.at - run.front()->at, next.at - run.front()->at);
        along_limb += normalized(knot.own->tail - knot.own->head) * step;
        nearest = std::min(nearest, along_limb_of(knot));
        farthest = std::max(farthest, along_limb_of(knot));
        fusion.seam.push_back(knot.crossing);
    }
    fusion.length = farthest - nearest;
    // A seam that runs down one side of a bridge and not back up the other would cut only a groove.
    const bool returns =
        closed || std::abs(along_limb_of(*run.front()) - along_limb_of(*run.back())) < fusion.length / 2;
    if (total == 0 || !returns || agreement > most_agreement * total || solid < least_solid * total ||
        std::abs(dot(normalized(normal), normalized(along_limb))) > most_crosswise ||
        (!closed && fusion.length < least_length * lines.limbs[fusion.limb].first_bone)) {
        return {};
    }
    fusion.centre = fusion.centre / total;
    fusion.other = std::ranges::max_element(others, {}, [](const auto& entry) { return entry.second; })->first;
    return fusion;
}

}  // namespace

std::vector<Fusion> find_fusions(const Surface& surface, const Volume& volume, const LimbLines& lines) {
    if (lines.limbs.empty()) return {};
    const FacedSkin skin = faced_skin(surface, volume);
    const std::vector<Misfits> misfits = misfits_of(skin, lines);
    std::vector<std::vector<Knot>> zero_lines(lines.limbs.size());
    parallel_each(zero_lines.size(), 1, [&](std::size_t limb) {
        zero_lines[limb] = zero_line(skin, limb_field(skin, misfits, static_cast<int>(limb)));
    });
    std::vector<Fusion> fusions;
    std::vector<bool> taken(surface.triangles.size());
    for (int limb = 0; limb < std::ssize(lines.limbs); ++limb) {
        std::vector<Knot>& knots = zero_lines[limb];
        for (Knot& knot : knots) judge_knot(skin, lines, limb, taken, knot);
        close_breaks(lines.limbs[limb], knots);
        spare_attachment(lines.limbs[limb], knots);
        // Runs with a start come first. What is left after them is loops.
        for (const bool closed : {false, true}) {
            for (int first = 0; first < std::ssize(knots); ++first) {
                const int before = knots[first].previous;
                if (!closed && before >= 0 && knots[before].cuttable) continue;
                std::vector<const Knot*> run;
                for (int k = first; k >= 0 && std::exchange(knots[k].cuttable, false); k = knots[k].next) {
                    run.push_back(&knots[k]);
                }
                std::optional<Fusion> fusion = fusion_along(run, closed, lines, volume);
                if (!fusion) continue;
                fusions.push_back(std::move(*fusion));
                for (const Knot* knot : run) {
                    for (const std::uint32_t triangle : knot->triangles) taken[triangle] = true;
                }
            }
        }
    }
    return fusions;
}

std::vector<Fusion> find_held_fusions(const VoxelizedMesh& body, const Skeleton& skeleton, const LimbLines& lines,
                                      std::span<const HeldThing> things, const std::vector<Fusion>& others) {
    constexpr float least_bridged = 0.7F;  // Of a loop. One that runs more along the arm is the grip.
    const std::size_t count = body.surface.points.size();
    std::vector<bool> taken(count);
    std::vector<Fusion> fusions;
    const auto take = [&](const Fusion& fusion) {
        for (const SeamPoint& point : fusion.seam) taken[point.inner] = taken[point.outer] = true;
    };
    std::ranges::for_each(others, take);
    for (const HeldThing& thing : things) {
        const auto limb =
            std::ranges::find(lines.limbs, find_joint(skeleton, BodyPart::upper_arm, thing.side), &FreeLimb::joint);
        if (thing.bridges.empty() || limb == lines.limbs.end()) continue;
        std::vector<float> field(count, -1);
        for (const std::uint32_t point : thing.points) field[point] = 1;
        for (const std::uint32_t point : thing.fist) field[point] = 1;
        std::vector<bool> bridged(count);
        for (const BoundaryEdge& edge : thing.bridges) bridged[edge.outer] = true;
        std::vector<Knot> knots = zero_line(faced_skin(body.surface, body.volume), field);
        for (Knot& knot : knots) knot.available = !taken[knot.crossing.inner] && !taken[knot.crossing.outer];
        for (int first = 0; first < std::ssize(knots); ++first) {
            Fusion fusion{.limb = static_cast<int>(limb - lines.limbs.begin()), .closed = true};
            int k = first;
            for (; k >= 0 && std::exchange(knots[k].available, false); k = knots[k].next)
                fusion.seam.push_back(knots[k].crossing);
            const auto on_bridge =
                std::ranges::count_if(fusion.seam, [&](const SeamPoint& point) { return bridged[point.outer]; });
            if (k != first || fusion.seam.size() < 3 || on_bridge < least_bridged * fusion.seam.size()) continue;
            take(fusions.emplace_back(std::move(fusion)));
        }
    }
    return fusions;
}

}  // namespace sinew
