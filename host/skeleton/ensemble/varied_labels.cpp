#include "skeleton/ensemble/varied_labels.hpp"

#include <random>

#include "core/rotation.hpp"
#include "skeleton/trace/path.hpp"

namespace sinew::skeleton {
namespace {

/// About one standard deviation of what the network was trained with: in degrees about each axis, and as a share of the
/// height and of the depth. The stretch is small enough for normals to be mapped as directions are.
constexpr float most_tilt = 3, most_stretch = 0.1F;

Affine axes_of_pass(const Pass& pass) {
    return {cross(pass.up, pass.forward), pass.up, pass.forward, {}};
}

void map_labels(const Affine& map, Labels& labels) {
    labels.head = map_point(map, labels.head);
    labels.skull = map_point(map, labels.skull);
    for (std::size_t limb = 0; limb < labels.limbs.size(); ++limb) {
        for (Vec3& joint : labels.limbs[limb].joints)
            joint = limb % 2 == 0 ? map_point(map, joint) : mirrored(map_point(map, mirrored(joint)));
    }
}

}  // namespace

std::vector<Labels> varied_labels(Labeller& labeller, Pass view, std::uint32_t count) {
    std::minstd_rand random(1);
    const auto draw = [&] {
        return static_cast<float>(random()) / static_cast<float>(std::minstd_rand::max()) * 2 - 1;
    };
    std::vector<Pass> passes(count);
    Vec3 tilt, stretch;
    for (std::uint32_t k = 0; k < count; ++k) {
        // In pairs of opposites, so that whatever is linear in the change cancels.
        tilt = k % 2 == 0 ? Vec3{draw(), draw(), draw()} * radians(most_tilt) : -tilt;
        stretch = k % 2 == 0 ? Vec3{0, draw(), draw()} * most_stretch : -stretch;
        const Quat rotation = rotation_about(normalized(tilt), length(tilt));
        passes[k] = {rotate(rotation, view.up) * (1 + stretch.y), rotate(rotation, view.forward) * (1 + stretch.z), k};
    }
    std::vector<Labels> labels = labeller.label(passes);
    for (std::uint32_t k = 0; k < count; ++k)
        map_labels(inverse(axes_of_pass(view)) * axes_of_pass(passes[k]), labels[k]);
    return labels;
}

}  // namespace sinew::skeleton
