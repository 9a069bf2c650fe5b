#include "skinning/overrides.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <queue>

#include "core/smoothstep.hpp"
#include "surface/orientation.hpp"

namespace sinew {
namespace {

/// How far along the surface the effect of a part fades, in body lengths: about half the width of an elbow's blend.
constexpr float fade_length = 0.03F;

/// Where the joints under repair have this much of the fresh weight, the other joints' weights are fresh too.
constexpr float fully_repaired = 0.25F;

/// One vertex's weights while they are edited.
class Mixture {
public:
    Mixture() = default;
    Mixture(const Weights& weights, std::size_t row) {
        const std::size_t width = weights.influences;
        for (std::size_t slot = row * width; slot < (row + 1) * width; ++slot)
            add(weights.joints[slot], weights.values[slot]);
    }

    void add(std::uint16_t joint, float value) {
        if (!(value > 0)) return;
        const auto found = std::ranges::find(terms_, joint, &Term::joint);
        if (found == terms_.end()) {
            terms_.push_back({joint, value});
        } else {
            found->value += value;
        }
    }
    void add(const Mixture& other, float factor) {
        for (const Term term : other.terms_) add(term.joint, term.value * factor);
    }

    /// Adds `other`, scaled so that it sums to `total`.
    void add_scaled(const Mixture& other, float total) {
        if (other.size() > 0) add(other, total / other.sum());
    }

    /// Moves out the weights of `joints`.
    Mixture take(std::span<const std::uint16_t> joints) {
        Mixture taken;
        std::erase_if(terms_, [&](Term term) {
            const bool listed = std::ranges::count(joints, term.joint) > 0;
            if (listed) taken.terms_.push_back(term);
            return listed;
        });
        return taken;
    }

    /// Keeps the strongest `count` without a step, as `Backend::strongest` does. The sum falls.
    void cut(std::size_t count) {
        sort();
        if (terms_.size() <= count) return;
        const float bar = terms_[0].value > terms_[count].value ? terms_[count].value : 0;
        terms_.resize(count);
        for (Term& term : terms_) term.value -= bar;
        std::erase_if(terms_, [](Term term) { return term.value <= 0; });
    }

    /// There must be a slot for each weight.
    void store(Weights& weights, std::size_t row) {
        sort();
        const std::size_t width = weights.influences;
        for (std::size_t slot = 0; slot < width; ++slot) {
            const Term term = slot < terms_.size() ? terms_[slot] : Term{};
            weights.joints[row * width + slot] = term.joint;
            weights.values[row * width + slot] = term.value;
        }
    }

    [[nodiscard]] std::size_t size() const { return terms_.size(); }
    [[nodiscard]] float sum() const {
        return std::accumulate(terms_.begin(), terms_.end(), 0.0F,
                               [](float sum, Term term) { return sum + term.value; });
    }

private:
    struct Term {
        std::uint16_t joint = 0;
        float value = 0;
    };
    void sort() {
        std::ranges::sort(terms_,
                          [](Term a, Term b) { return a.value != b.value ? a.value > b.value : a.joint < b.joint; });
    }

    std::vector<Term> terms_;
};

struct Nearness {
    float gap = fade_length;   ///< Along edges, up to `fade_length`.
    std::uint32_t source = 0;  ///< The part's nearest point.

    [[nodiscard]] float share() const { return 1 - smoothstep(gap, 0, fade_length); }
};

std::vector<Nearness> nearness_to(const Surface& surface, const Fans& fans, std::span<const std::uint32_t> part) {
    std::vector<Nearness> near(surface.points.size());
    using Entry = std::pair<float, std::uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    const auto spread = [&](std::uint32_t point) {
        for (const std::uint32_t index : fans[point]) {
            const Triangle& triangle = surface.triangles[index];
            for (const std::uint32_t next : {triangle.a, triangle.b, triangle.c}) {
                const float gap = near[point].gap + distance(surface.points[point], surface.points[next]);
                if (gap >= near[next].gap) continue;
                near[next] = {gap, near[point].source};
                queue.emplace(gap, next);
            }
        }
    };
    for (const std::uint32_t point : part) near[point] = {0, point};
    for (const std::uint32_t point : part) spread(point);
    while (!queue.empty()) {
        const auto [gap, point] = queue.top();
        queue.pop();
        if (gap == near[point].gap) spread(point);
    }
    return near;
}

/// For each shell that the part touches, the joint with most weight on that area.
std::map<std::uint32_t, std::uint16_t> holders_of(const Surface& surface, const Fans& fans, const RigidPoints& part,
                                                  const Weights& weights) {
    std::map<std::uint32_t, Mixture> sums;
    for (const std::uint32_t point : part.points) {
        float area = 1e-12F;
        for (const std::uint32_t index : fans[point]) {
            const auto [a, b, c] = surface.triangles[index];
            area += length(cross(surface.points[b] - surface.points[a], surface.points[c] - surface.points[a]));
        }
        sums[surface.shell_of[point]].add(Mixture(weights, point), area);
    }
    std::map<std::uint32_t, std::uint16_t> holders;
    Weights strongest{1, {0}, {0}};
    for (auto& [shell, sum] : sums) {
        sum.cut(1);
        sum.store(strongest, 0);
        holders[shell] = part.joint.value_or(strongest.joints[0]);
    }
    return holders;
}

/// The named joints get their fresh weights. Other joints give way in proportion, or take up what was freed as the
/// fresh weights would have it; and the more of the vertex the named joints hold, the fresher these are too.
Mixture renewed(Mixture old_rest, Mixture fresh_rest, std::span<const std::uint16_t> only) {
    old_rest.take(only);
    Mixture row = fresh_rest.take(only);
    const float room = fresh_rest.sum();
    const float kept = std::min(old_rest.sum(), room) * (1 - smoothstep(row.sum(), 0, fully_repaired));
    row.add_scaled(old_rest, kept);
    row.add_scaled(fresh_rest, room - kept);
    return row;
}

}  // namespace

void make_rigid(const Surface& surface, std::span<const RigidPoints> parts, Weights& weights) {
    if (parts.empty()) return;
    const Fans fans = make_fans(surface.points.size(), surface.triangles);
    std::vector<bool> settled(surface.points.size());
    for (const RigidPoints& part : parts) {
        const auto holders = holders_of(surface, fans, part, weights);
        const std::vector<Nearness> near = nearness_to(surface, fans, part.points);
        for (std::size_t point = 0; point < near.size(); ++point) {
            const float share = near[point].share();
            if (share == 0 || (settled[point] && near[point].gap > 0)) continue;
            settled[point] = near[point].gap == 0;
            Mixture mixed, row;
            mixed.add(Mixture(weights, point), 1 - share);
            mixed.add(holders.at(surface.shell_of[near[point].source]), share);
            mixed.cut(weights.influences);
            row.add_scaled(mixed, 1);
            row.store(weights, point);
        }
    }
}

Weights repair_weights(const Surface& surface, const Weights& old, const Weights& fresh, const Repair& repair) {
    const std::size_t count = surface.welded.size();
    const int width = std::max(old.influences, fresh.influences);
    Weights result{width, std::vector<std::uint16_t>(count * width), std::vector<float>(count * width)};
    const std::vector<Nearness> locks =
        nearness_to(surface, make_fans(surface.points.size(), surface.triangles), repair.locked_points);
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        Mixture before(old, vertex), target(fresh, vertex);
        before.store(result, vertex);
        if (before.size() == 0) {
            target.store(result, vertex);
            continue;
        }
        const float locked = locks[surface.welded[vertex]].share();
        const bool concerned = repair.only.empty() || Mixture(before).take(repair.only).size() > 0 ||
                               Mixture(target).take(repair.only).size() > 0;
        if (locked == 1 || !concerned) continue;

        Mixture free;
        free.add(repair.only.empty() ? target : renewed(before, target, repair.only), 1 - locked);
        free.add(before, locked);
        free.take(repair.locked_joints);
        Mixture row = before.take(repair.locked_joints);
        if (free.size() == 0 || before.size() == 0) continue;  // Nothing can take the rest, or there is no rest.
        free.cut(std::max(fresh.influences - static_cast<int>(row.size()), 1));
        row.add_scaled(free, 1 - row.sum());
        row.store(result, vertex);
    }
    return result;
}

}  // namespace sinew
