// The weights W solve A W = S. With Λ from A Λ = ∂loss/∂W, a change in the system changes the loss by Λ · (dS − dA W),
// so one more solve gives the gradient in every parameter at once.
#include "bench/fitting/gradient.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/smoothstep.hpp"
#include "kernels/backend.hpp"

namespace sinew::fitting {
namespace {

/// The cost of a unit of L1 distance between weights, which speaks for joints that the poses hardly move.
constexpr float weight_cost = 0.5F;

/// Each percent of error makes the next cost this much more, up to `worst_error` percent.
constexpr float error_growth = 0.25F, worst_error = 10;

/// Adds one node's loss, and returns its slope in each of `weights`, which are on the bones of `used`.
std::vector<float> node_slopes(const Sample& sample, std::size_t node, std::span<const std::size_t> used,
                               std::span<const float> weights, float& loss) {
    const std::size_t count = sample.artist.bones.size();
    const float share = sample.shares[node], pose_share = share / static_cast<float>(sample.pose_count());
    std::vector<float> excess(used.size()), slopes(used.size());
    for (std::size_t k = 0; k < used.size(); ++k) {
        excess[k] = weights[k] - sample.artist.values[node * count + used[k]];
        slopes[k] = share * weight_cost * excess[k] / std::hypot(excess[k], 0.02F);
    }
    std::vector<Vec3> images(used.size());
    for (std::size_t pose = 0; pose < sample.pose_count(); ++pose) {
        Vec3 gap;
        for (std::size_t k = 0; k < used.size(); ++k) {
            images[k] = map_point(sample.poses[pose * count + used[k]], sample.artist.graph.positions[node]) * 100;
            gap += images[k] * excess[k];
        }
        const float error = std::sqrt(squared_length(gap) + 1e-3F);
        loss += pose_share * error;
        const Vec3 pull = gap * (pose_share * (1 + error_growth * std::min(error, worst_error)) / error);
        for (std::size_t k = 0; k < used.size(); ++k) slopes[k] += dot(pull, images[k] - images[0]);
    }
    return slopes;
}

/// Back through the floor and the rigid shells. Returns the loss's slope in `solved`.
std::vector<float> solution_slopes(const Sample& sample, const Tuning& tuning, std::span<const float> solved,
                                   Slope& slope) {
    const SkinGraph& graph = sample.artist.graph;
    const std::size_t count = sample.artist.bones.size();
    const std::vector<ShellOwner> owners = shell_owners(graph, sample.measured, tuning, solved);
    std::vector<float> slopes(solved.size()), by_margin(owners.size()), soft, weights;
    std::vector<std::size_t> used;
    for (std::size_t node = 0; node < graph.size(); ++node) {
        const ShellOwner owner = owners[graph.shells[node]];
        const float rigid = smoothstep(owner.margin, -rigid_band, rigid_band);
        used.assign(1, owner.bone);
        for (std::size_t bone = 0; bone < count; ++bone) {
            const std::size_t at = node * count + bone;
            if (bone != owner.bone && (solved[at] > tuning.floor || sample.artist.values[at] > 0)) used.push_back(bone);
        }
        soft.clear();
        for (const std::size_t bone : used) soft.push_back(std::max(solved[node * count + bone] - tuning.floor, 0.0F));
        const float sum = std::accumulate(soft.begin(), soft.end(), 1e-20F);
        weights.clear();
        for (float& value : soft) weights.push_back((1 - rigid) * (value /= sum));
        weights[0] += rigid;

        const std::vector<float> by_weight = node_slopes(sample, node, used, weights, slope.loss);
        const float mean = std::inner_product(soft.begin(), soft.end(), by_weight.begin(), 0.0F);
        for (std::size_t k = 0; k < used.size(); ++k) {
            if (soft[k] == 0) continue;
            slopes[node * count + used[k]] = (1 - rigid) * (by_weight[k] - mean) / sum;
            slope.gradient.floor -= slopes[node * count + used[k]];
        }
        // The slope of a step twice as wide, so that shells just outside the band are still drawn to the right side.
        const float t = std::clamp(owner.margin / (4 * rigid_band) + 0.5F, 0.0F, 1.0F);
        by_margin[graph.shells[node]] += (by_weight[0] - mean) * 6 * t * (1 - t) / (4 * rigid_band);
    }
    for (std::size_t node = 0; node < graph.size(); ++node) {
        const std::uint32_t shell = graph.shells[node];
        const ShellVote vote = sample.measured.candidates.shells[shell];
        const float by_weight = by_margin[shell] * graph.areas[node] / vote.area;
        slopes[node * count + owners[shell].bone] += by_weight;
        slope.gradient.rigid_threshold -= by_weight;
        slope.gradient.rigid_need -= by_weight * vote.needed;
    }
    return slopes;
}

SparseRows sparse_rows(std::span<const float> values, std::uint32_t columns) {
    SparseRows rows{columns};
    for (std::size_t first = 0; first < values.size(); first += columns) {
        for (std::uint32_t column = 0; column < columns; ++column) {
            if (values[first + column] == 0) continue;
            rows.indices.push_back(column);
            rows.values.push_back(values[first + column]);
        }
        rows.starts.push_back(static_cast<std::uint32_t>(rows.indices.size()));
    }
    return rows;
}

template <std::size_t size>
void add_scaled(std::array<float, size>& sum, const std::array<float, size>& features, float factor) {
    for (std::size_t k = 0; k < size; ++k) sum[k] += factor * features[k];
}

}  // namespace

Slope slope_of(Backend& backend, const Sample& sample, const Tuning& tuning) {
    const SkinGraph& graph = sample.artist.graph;
    const auto count = static_cast<std::uint32_t>(sample.artist.bones.size());
    const Csr<Source> sources = heat_sources(graph, sample.measured, tuning);
    const std::vector<Spring> springs = contact_springs(graph, sample.measured, tuning);
    LinearSystem system = diffusion_system(graph, sources, springs, count);
    const std::vector<float> solved = backend.values(*backend.solve(system));
    Slope slope;
    system.right_sides = sparse_rows(solution_slopes(sample, tuning, solved, slope), count);
    const std::vector<float> adjoint = backend.values(*backend.solve(system));

    std::vector<float> shares, by_heat;
    for (std::size_t node = 0; node < graph.size(); ++node) {
        const std::span<const Candidate> candidates = sample.measured.candidates.of[node];
        const float* row = &adjoint[node * count];
        const float mean = std::inner_product(row, row + count, &solved[node * count], 0.0F);
        by_heat.clear();
        for (const Source source : sources[node]) by_heat.push_back((row[source.bone] - mean) * source.heat);
        const float total = std::accumulate(by_heat.begin(), by_heat.end(), 0.0F);
        shares.resize(candidates.size());
        bone_probabilities(candidates, tuning, shares);
        for (std::size_t k = 0; k < candidates.size(); ++k) {
            add_scaled(slope.gradient.heat, candidates[k].features, by_heat[k]);
            add_scaled(slope.gradient.choice, candidates[k].features, by_heat[k] - total * shares[k]);
        }
    }
    for (std::size_t index = 0; index < springs.size(); ++index) {
        const Spring& spring = springs[index];
        const auto stretch = [&](std::span<const float> values, std::size_t bone) {
            float gap = values[spring.node * count + bone];
            for (int k = 0; k < 3; ++k)
                gap -= spring.anchor.barycentric[k] * values[spring.anchor.rows[k] * count + bone];
            return gap;
        };
        float work = 0;
        for (std::size_t bone = 0; bone < count; ++bone) work += stretch(adjoint, bone) * stretch(solved, bone);
        add_scaled(slope.gradient.spring, sample.measured.contacts[index].features, -work * spring.stiffness);
    }
    return slope;
}

}  // namespace sinew::fitting
