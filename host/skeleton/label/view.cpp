#include "skeleton/label/view.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"
#include "core/smoothstep.hpp"

namespace sinew::skeleton {
namespace {

// Log odds, on the scale of the network's own.
constexpr float clear_lead = 2.5F;  // No further pass is worth its time.
constexpr float z_up_prior = -2, other_up_prior = -4, usual_front_prior = 0.3F, across_mirror_prior = -3;

/// Below this symmetry the best mirror plane is an accident of the pose, and the file's axes are a better guide.
constexpr float least_symmetry = 0.6F;

float upright_odds(const Labels& labels) {
    const float most = std::ranges::max(std::span(labels.views).first(4));
    float sum = 0;
    for (std::size_t turns = 0; turns < 4; ++turns) sum += std::exp(labels.views[turns] - most);
    return most + std::log(sum) - labels.views[4];
}

class ViewSearch {
public:
    ViewSearch(Labeller& labeller, const Surface& surface, std::optional<Vec3> forward)
        : labeller_(labeller), symmetry_(surface.symmetry), stated_forward_(forward) {
        const Quat to_body = inverse(surface.frame.orientation);
        file_y_ = rotate(to_body, {0, 1, 0});
        file_z_ = rotate(to_body, {0, 0, 1});
        const Affine frame =
            symmetry_ < least_symmetry ? Affine{cross(file_y_, file_z_), file_y_, file_z_, {}} : Affine{};
        axes_ = {frame.y, -frame.y, frame.z, -frame.z, frame.x, -frame.x};
    }

    [[nodiscard]] Vec3 nearest_axis(Vec3 direction) const {
        return std::ranges::max(axes_, {}, [&](Vec3 axis) { return dot(axis, direction); });
    }

    Vec3 find_up() {
        const Vec3 y_up = nearest_axis(file_y_), z_up = nearest_axis(file_z_);
        std::vector<std::pair<Vec3, float>> ups{{y_up, 0}, {z_up, z_up_prior}};
        for (const Vec3 axis : std::span(axes_).first(4)) {
            if (axis != y_up && axis != z_up) ups.emplace_back(axis, other_up_prior);
        }
        if (stated_forward_) {
            std::erase_if(
                ups, [&](const auto& up) { return std::abs(dot(up.first, nearest_axis(*stated_forward_))) > 0.5F; });
        }
        Vec3 best = ups[0].first;
        float most = -Box::far;
        for (const auto& [up, prior] : ups) {
            const float odds = upright_odds(mean_of(from_both_ends(up, usual_front(up))));
            if (odds + prior > most) std::tie(best, most) = std::pair(up, odds + prior);
            if (most > clear_lead + prior) break;
        }
        return best;
    }

    Vec3 find_forward(Vec3 up) {
        const Vec3 front = usual_front(up), side = cross(up, front);
        if (stated_forward_) return front;
        const std::array<Vec3, 4> ways{front, side, -front, -side};
        std::array<float, 4> odds{};
        for (std::size_t way = 0; way < 4; ++way) {
            odds[way] = usual_front_prior * dot(ways[way], file_front(up)) +
                        across_mirror_prior * std::abs(ways[way].x) * smoothstep(symmetry_, 0.7F, 0.95F);
        }
        std::size_t best = 0;
        for (std::size_t from = 0; from < 2; ++from) {
            const std::vector<Labels> seen = from_both_ends(up, ways[from]);
            for (std::size_t way = 0; way < 4; ++way) {
                odds[way] += (seen[0].views[(way + 4 - from) % 4] + seen[1].views[(way + 6 - from) % 4]) / 2;
            }
            best = static_cast<std::size_t>(std::ranges::max_element(odds) - odds.begin());
            if (std::ranges::count_if(odds, [&](float rival) { return rival > odds[best] - clear_lead; }) == 1) break;
        }
        return ways[best];
    }

private:
    /// glTF stands on Y and faces +Z. Files that stand on Z, as Blender's do, face -Y.
    [[nodiscard]] Vec3 file_front(Vec3 up) const { return std::abs(dot(up, file_y_)) > 0.7F ? file_z_ : -file_y_; }

    /// The stated front, or else one that leaves the mirror between left and right.
    [[nodiscard]] Vec3 usual_front(Vec3 up) const {
        return std::ranges::max(axes_, {}, [&](Vec3 axis) {
            const float merit =
                stated_forward_ ? dot(axis, *stated_forward_) : dot(axis, file_front(up)) - 2 * std::abs(axis.x);
            return std::abs(dot(axis, up)) > 0.5F ? -Box::far : merit;
        });
    }

    std::vector<Labels> from_both_ends(Vec3 up, Vec3 front) {
        return labeller_.label(std::array{Pass{up, front, 0}, Pass{up, -front, 1}});
    }

    Labeller& labeller_;
    float symmetry_;
    std::optional<Vec3> stated_forward_;
    Vec3 file_y_, file_z_;
    std::array<Vec3, 6> axes_;
};

}  // namespace

Pass find_view(Labeller& labeller, const Surface& surface, std::optional<Vec3> up, std::optional<Vec3> forward) {
    ViewSearch search(labeller, surface, forward);
    const Vec3 found = up ? search.nearest_axis(*up) : search.find_up();
    return {found, search.find_forward(found)};
}

}  // namespace sinew::skeleton
