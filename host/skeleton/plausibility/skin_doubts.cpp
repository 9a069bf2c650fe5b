#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/corner_batch.hpp"
#include "kernels/parallel.hpp"
#include "skeleton/plausibility/assessment.hpp"
#include "skeleton/plausibility/main_limbs.hpp"

namespace sinew {
namespace {

/// The R2 sequence (Roberts 2018), folded into a triangle.
Vec3 spread_barycentric(std::size_t index) {
    const auto coordinate = [&](double step) {
        const double turns = 0.5 + step * static_cast<double>(index);
        return static_cast<float>(turns - std::floor(turns));
    };
    const float u = coordinate(0.7548776662), v = coordinate(0.5698402910);
    return u + v > 1 ? Vec3{1 - u, 1 - v, u + v - 1} : Vec3{u, v, 1 - u - v};
}

/// Twice each triangle's area, or 0 beyond the figure. `sums` gets their sum for each batch.
std::vector<float> figure_areas(const Mesh& mesh, const std::vector<bool>& figure, std::vector<double>& sums) {
    std::vector<float> areas(mesh.triangles.size());
    sums.resize((areas.size() + batch_size - 1) / batch_size);
    parallel_each(sums.size(), 128, [&](std::size_t batch) {
        const std::span triangles = std::span(mesh.triangles).subspan(batch * batch_size);
        const CornerBatch corners(mesh.points.data(), triangles);
        float* const own = &areas[batch * batch_size];
        for (std::size_t k = 0; k < corners.size; ++k)
            own[k] = length(cross(corners.b[k] - corners.a[k], corners.c[k] - corners.a[k]));
        for (std::size_t k = 0; k < corners.size && !figure.empty(); ++k) own[k] = figure[triangles[k].a] ? own[k] : 0;
        sums[batch] = std::reduce(own, own + corners.size, 0.0);
    });
    return areas;
}

std::vector<SkinSamples::Sample> even_samples(const Mesh& mesh, const std::vector<bool>& figure) {
    constexpr std::size_t count = 2048;  // A limb with a five-hundredth of the skin still has a few.
    std::vector<double> sums;
    const std::vector<float> areas = figure_areas(mesh, figure, sums);
    const double stride = std::accumulate(sums.begin(), sums.end(), 0.0) / count;
    std::vector<SkinSamples::Sample> samples;
    if (!std::isnormal(stride)) return samples;
    samples.reserve(count);
    double ahead = stride / 2;  // Of area, to the next sample.
    for (std::size_t batch = 0; batch < sums.size(); ahead -= sums[batch++]) {
        const std::size_t end = std::min((batch + 1) * batch_size, areas.size());
        double passed = 0;
        for (std::size_t k = batch * batch_size; ahead <= sums[batch] && k < end; ++k) {
            for (passed += areas[k]; ahead <= passed; ahead += stride)
                samples.push_back({mesh.triangles[k], spread_barycentric(samples.size())});
        }
    }
    return samples;
}

/// For each joint, 1 if it is `joint` or carried by it, and else 0.
std::vector<float> joints_below(const Rig& rig, int joint) {
    std::vector<float> below(rig.size());
    for (int k = 0; k < std::ssize(below); ++k) below[k] = rig.carries(joint, k) ? 1 : 0;
    return below;
}

/// The sample's weight on those joints.
float weight_on(std::span<const float> joints, const Weights& weights, const SkinSamples::Sample& sample) {
    const auto at_point = [&](std::size_t point) {
        float sum = 0;
        for (std::size_t slot = point * weights.influences; slot < (point + 1) * weights.influences; ++slot)
            sum += joints[weights.joints[slot]] * std::max(0.0F, weights.values[slot]);
        return sum;
    };
    const auto [a, b, c] = sample.triangle;
    return dot(sample.barycentric, {at_point(a), at_point(b), at_point(c)});
}

std::size_t nearest_of(std::span<const Vec3> points, Vec3 position) {
    std::size_t nearest = 0;
    float least = INFINITY;
    for (std::size_t k = 0; k < points.size(); ++k) {
        const float gap = squared_length(points[k] - position);
        if (gap < least) [[unlikely]] {
            least = gap;
            nearest = k;
        }
    }
    return nearest;
}

/// Those of the samples that the network takes for the outer part of a limb.
std::vector<SkinSamples::OnLimb> samples_on_limbs(const Mesh& mesh, std::span<const SkinSamples::Sample> samples,
                                                  const Prediction& prediction) {
    constexpr float sure = 0.7F;
    std::vector<SkinSamples::OnLimb> on_limbs;
    std::vector<Vec3> points;
    points.reserve(samples.size());
    for (const auto& [t, at] : samples)
        points.push_back(mesh.points[t.a] * at.x + mesh.points[t.b] * at.y + mesh.points[t.c] * at.z);
    for (const skeleton::TokenLabel& token : prediction.anatomy.labels->tokens) {
        for (const skeleton::LimbKind kind : {skeleton::LimbKind::leg, skeleton::LimbKind::arm}) {
            for (std::size_t side = 0; side < 2; ++side) {
                const std::size_t middle = skeleton::TokenLabel::limb_part(kind, side, 1);
                if (token.chances[middle] + token.chances[middle + 1] < sure) continue;
                on_limbs.push_back({nearest_of(points, prediction.frame.to_world(token.position)), kind, side});
            }
        }
    }
    return on_limbs;
}

}  // namespace

Assessment assess_skeleton(const Mesh& mesh, const std::vector<bool>& figure, const VoxelizedMesh& body,
                           const Prediction& prediction, const Rig& rig, Stated stated) {
    SkinSamples skin{even_samples(mesh, figure)};
    if (!stated.joints && !skin.samples.empty()) skin.on_limbs = samples_on_limbs(mesh, skin.samples, prediction);
    return {skeleton_doubts(body, prediction, rig, stated), std::move(skin), stated, prediction};
}

void add_skin_doubts(const SkinSamples& skin, const Rig& rig, Doubts& doubts) {
    constexpr float ample_share = 0.005F;  // Of the skin, beyond a knee or an elbow.
    constexpr float prior_samples = 2;     // Counted as following the limb, so that one stray label says little.
    if (skin.samples.empty()) return;
    for (const MainLimb& limb : main_limbs(rig)) {
        if (!limb.present()) continue;
        DoubtMeasure measure{0, limb.name, limb.roles[1].text(), rig.position(limb.joints[1])};
        const std::vector<float> whole = joints_below(rig, limb.joints[0]), outer = joints_below(rig, limb.joints[1]);

        float moved = 0;
        for (const SkinSamples::Sample& sample : skin.samples) moved += weight_on(outer, rig.weights, sample);
        measure.value = 1 - moved / static_cast<float>(skin.samples.size()) / ample_share;
        // A bird's legs may be twigs.
        if (rig.plan != Plan::avian) doubts.raise(Doubt::idle_limb, measure);

        float foreign = 0, count = prior_samples;
        for (const SkinSamples::OnLimb& on : skin.on_limbs) {
            if (on.kind != limb.kind || on.side != limb.side) continue;
            foreign += 1 - weight_on(whole, rig.weights, skin.samples[on.sample]);
            ++count;
        }
        measure.value = foreign / count;
        doubts.raise(Doubt::foreign_skin, measure);
    }
}

}  // namespace sinew
