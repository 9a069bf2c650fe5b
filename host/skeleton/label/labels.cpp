#include "skeleton/label/labels.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"
#include "kernels/backend.hpp"
#include "skeleton/trace/path.hpp"
#include "surface/staged_surface.hpp"

namespace sinew::skeleton {
namespace {

/// The chances of `Count` scores that lie `stride` floats apart.
template <std::size_t Count>
std::array<float, Count> softmax(const float* scores, std::size_t stride) {
    std::array<float, Count> chances{};
    for (std::size_t k = 0; k < Count; ++k) chances[k] = scores[k * stride];
    const float most = std::ranges::max(chances);
    float total = 0;
    for (float& chance : chances) total += chance = std::exp(chance - most);
    for (float& chance : chances) chance /= total;
    return chances;
}

/// The weighted mean of the tokens' votes, in the network's box.
Vec3 voted_position(const Vec3* centres, const float* outputs, std::size_t stride, std::size_t keypoint) {
    constexpr float offset_unit = 0.25F;
    const auto weights = softmax<PointNetwork::tokens>(outputs + 3 * keypoint_count + keypoint, stride);
    Vec3 position;
    for (std::size_t token = 0; token < PointNetwork::tokens; ++token) {
        const float* vote = outputs + token * stride + keypoint;
        const Vec3 offset{vote[0], vote[keypoint_count], vote[2 * keypoint_count]};
        position += (centres[token] + offset * offset_unit) * weights[token];
    }
    return position;
}

/// From a pass's view to the body's space.
Affine view_axes(const Pass& pass) {
    return {cross(pass.up, pass.forward) * (pass.sampling % 2 == 0 ? 1.0F : -1.0F), pass.up, pass.forward, {}};
}

Labels decode(const PointNetwork& network, const Vec3* centres, const float* outputs, const Extent& box,
              const Affine& from_view, bool reflected) {
    const std::size_t stride = network.outputs();
    const auto keypoint = [&](std::size_t index) {
        return box.centre() + voted_position(centres, outputs, stride, index) * (box.longest_side() / 2);
    };
    Labels labels{.head = keypoint(0), .skull = keypoint(1)};
    for (std::size_t limb = 0; limb < labels.limbs.size(); ++limb) {
        for (std::size_t k = 0; k < 4; ++k) {
            const Vec3 joint = keypoint(2 + 4 * limb + k);
            labels.limbs[limb].joints[k] = limb % 2 == 0 ? joint : mirrored(joint);
        }
    }
    std::array<float, whole_outputs> whole{};
    for (std::size_t token = 0; token < PointNetwork::tokens; ++token) {
        const float* own = outputs + token * stride;
        const auto parts = softmax<part_count>(own + 4 * keypoint_count, 1);
        const Vec3 centre = box.centre() + centres[token] * (box.longest_side() / 2);
        labels.tokens.push_back({map_point(from_view, centre), parts});
        for (std::size_t limb = 0; limb < labels.limbs.size(); ++limb) {
            labels.limbs[limb].presence += parts[4 + 3 * limb + 1] + parts[4 + 3 * limb + 2];
        }
        for (std::size_t k = 0; k < whole_outputs; ++k)
            whole[k] += own[network.own_outputs() + k] / PointNetwork::tokens;
    }
    std::copy_n(whole.begin(), class_count, labels.classes.begin());
    std::copy_n(whole.begin() + class_count, view_count, labels.views.begin());
    if (reflected) {
        labels.head = mirrored(labels.head);
        labels.skull = mirrored(labels.skull);
        for (std::size_t limb = 0; limb < labels.limbs.size(); limb += 2)
            std::swap(labels.limbs[limb], labels.limbs[limb + 1]);
        std::swap(labels.views[1], labels.views[3]);
        for (TokenLabel& token : labels.tokens) token.swap_sides();
    }
    return labels;
}

}  // namespace

Labeller::Labeller(Backend& backend, const PointNetwork& network, const Surface& surface)
    : backend_(backend), network_(network), surface_(staged_surface(backend, surface)), samples_(surface.samples) {}

std::vector<Labels> Labeller::label(std::span<const Pass> passes) {
    const std::size_t first = done_.size();
    for (const Pass& pass : passes) {
        if (std::ranges::find(done_, pass) == done_.end()) done_.push_back(pass);
    }
    std::vector<NetworkView> views;
    for (const Pass& pass : std::span(done_).subspan(first)) views.push_back({inverse(view_axes(pass)), pass.sampling});
    const Inference seen = views.empty() ? Inference{} : backend_.infer(network_, *surface_, views);
    for (std::size_t k = 0; k < views.size(); ++k) {
        const std::size_t token = k * PointNetwork::tokens;
        results_.push_back(decode(network_, &seen.centres[token], &seen.outputs[token * network_.outputs()],
                                  seen.boxes[k], view_axes(done_[first + k]), views[k].seed % 2 == 1));
    }
    std::vector<Labels> found;
    for (const Pass& pass : passes) found.push_back(results_[std::ranges::find(done_, pass) - done_.begin()]);
    return found;
}

Labels mean_of(std::span<const Labels> labels) {
    const float share = 1 / static_cast<float>(labels.size());
    Labels mean;
    for (const Labels& one : labels) {
        for (std::size_t k = 0; k < class_count; ++k) mean.classes[k] += one.classes[k] * share;
        for (std::size_t k = 0; k < view_count; ++k) mean.views[k] += one.views[k] * share;
        mean.tokens.insert(mean.tokens.end(), one.tokens.begin(), one.tokens.end());
        mean.head += one.head * share;
        mean.skull += one.skull * share;
        for (std::size_t limb = 0; limb < mean.limbs.size(); ++limb) {
            mean.limbs[limb].presence += one.limbs[limb].presence * share;
            for (std::size_t k = 0; k < 4; ++k) mean.limbs[limb].joints[k] += one.limbs[limb].joints[k] * share;
        }
    }
    return mean;
}

}  // namespace sinew::skeleton
