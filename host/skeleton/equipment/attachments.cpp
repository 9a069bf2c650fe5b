#include "skeleton/equipment/attachments.hpp"

#include <algorithm>
#include <array>

#include "core/smoothstep.hpp"
#include "kernels/parallel.hpp"
#include "rig/role.hpp"
#include "skeleton/label/model_file.hpp"

namespace sinew {
namespace {

/// The coordinate axis that is nearest to a direction.
Vec3 nearest_axis(Vec3 way) {
    constexpr std::array<Vec3, 6> axes{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
    return std::ranges::max(axes, {}, [&](Vec3 axis) { return dot(axis, way); });
}

}  // namespace

std::vector<skeleton::TokenLabel> tokens_of_figure(Backend& backend, const Surface& surface, const Skeleton& skeleton) {
    const int left = find_joint(skeleton, BodyPart::thigh, left_side),
              right = find_joint(skeleton, BodyPart::thigh, right_side);
    const int head = find_joint(skeleton, BodyPart::head), foot = find_joint(skeleton, BodyPart::foot, left_side);
    if (left < 0 || right < 0 || head < 0 || foot < 0) return {};
    const auto at = [&](int joint) { return skeleton.joints[joint].position; };
    const Vec3 up = nearest_axis(at(head) - at(foot)), across = at(left) - at(right);
    const Vec3 forward = cross(nearest_axis(across - up * dot(across, up)), up);
    if (forward == Vec3{}) return {};
    std::array<skeleton::Pass, 4> passes{};
    for (std::uint32_t k = 0; k < passes.size(); ++k) passes[k] = {up, forward, k};
    return skeleton::mean_of(skeleton::Labeller(backend, built_in_model(), surface).label(passes)).tokens;
}

std::vector<float> attachment_shares(const Surface& surface, std::span<const float> areas,
                                     std::span<const skeleton::TokenLabel> tokens) {
    constexpr float reach = 0.08F;                   // Body lengths: about two tokens' spacing.
    constexpr float doubtful = 0.25F, sure = 0.55F;  // Chances. A boot or a hat has the first.
    constexpr std::size_t kind = skeleton::TokenLabel::attachment;
    std::vector<float> shares(surface.points.size());
    Box region;
    for (const skeleton::TokenLabel& token : tokens) {
        if (token.chances[kind] > sure) region.add(token.position);
    }
    if (region.empty()) return shares;
    region = region.expanded(reach);
    std::vector<std::pair<Vec3, float>> near;
    for (const skeleton::TokenLabel& token : tokens) {
        if (region.expanded(reach).contains(token.position)) near.emplace_back(token.position, token.chances[kind]);
    }
    parallel_each(shares.size(), 4096, [&](std::size_t point) {
        if (!region.contains(surface.points[point])) return;
        float sum = 0, total = 1e-6F;
        for (const auto& [position, chance] : near) {
            const float rest = std::max(1 - squared_length(position - surface.points[point]) / (reach * reach), 0.0F);
            sum += rest * rest * rest * chance;
            total += rest * rest * rest;
        }
        shares[point] = smoothstep(sum / total, doubtful, sure);
    });

    std::vector<float> means(surface.shells.size());
    for (std::size_t point = 0; point < shares.size(); ++point) {
        const std::uint32_t shell = surface.shell_of[point];
        means[shell] += shares[point] * areas[point] / std::max(surface.shells[shell].area, 1e-12F);
    }
    float whole = 0, loose = 0;
    for (std::size_t shell = 0; shell < means.size(); ++shell) {
        whole += means[shell] * surface.shells[shell].area;
        loose += means[shell] > 0.5F ? means[shell] * surface.shells[shell].area : 0;
    }
    for (std::size_t point = 0; 2 * loose > whole && point < shares.size(); ++point)
        shares[point] = means[surface.shell_of[point]];
    return shares;
}

}  // namespace sinew
