#include "skeleton/body_options.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "core/rotation.hpp"
#include "skeleton/label/model_file.hpp"

namespace sinew {

std::optional<Vec3> parse_axis(const std::string& name) {
    const std::string letter = name.substr(name.starts_with('+') || name.starts_with('-') ? 1 : 0);
    const int axis = letter.size() == 1 ? std::tolower(static_cast<unsigned char>(letter[0])) - 'x' : -1;
    if (axis < 0 || axis > 2) return {};
    const float sign = name[0] == '-' ? -1 : 1;
    return Vec3{axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
}

std::string axis_name(Vec3 direction) {
    const std::array parts{direction.x, direction.y, direction.z};
    const auto* const longest = std::ranges::max_element(parts, {}, [](float part) { return std::abs(part); });
    return {*longest < 0 ? '-' : '+', "xyz"[longest - parts.begin()]};
}

Hints hints_of(const BodyOptions& options, const BodyFrame& frame) {
    const auto in_body = [&](const std::string& name) {
        const std::optional<Vec3> axis = parse_axis(name);
        return axis ? std::optional(rotate(inverse(frame.orientation), *axis)) : axis;
    };
    return {parse_plan(options.plan), in_body(options.up), in_body(options.forward), options.fingers};
}

void check_options(const Context& context, const BodyOptions& options) {
    const Hints hints = hints_of(options, {});
    if (hints.up && hints.forward && dot(*hints.up, *hints.forward) != 0) {
        context.refuse("up and forward lie on the same axis", "Give two different axes.");
    }
}

Anatomy recognise_body(Context& context, const VoxelizedMesh& body, const BodyOptions& options) {
    return context.stage("recognise", [&] {
        Hints hints = hints_of(options, body.surface.frame);
        if (!options.model.empty()) hints.model = std::make_shared<const PointNetwork>(read_model_file(options.model));
        return recognise(*context.backend, body.surface, body.volume, hints);
    });
}

void refuse_non_creature(const Context& context, const Anatomy& anatomy) {
    throw Error(ErrorKind::nothing_to_rig, context.file, "this is no creature: " + anatomy.reason,
                "Name its body plan with --plan, which is mechanical for a machine, or add --force for a skeleton with "
                "no template.");
}

Skeleton fit_body(Context& context, const VoxelizedMesh& body, const Anatomy& anatomy, const BodyOptions& options) {
    return context.stage("skeleton", [&] {
        return fit_skeleton(body.surface, body.volume, anatomy, hints_of(options, body.surface.frame));
    });
}

Stance world_stance(const VoxelizedMesh& body, const Anatomy& anatomy, bool on_axes) {
    const Surface& surface = body.surface;
    const Quat to_world = surface.frame.orientation;
    Stance stance = squared_stance(rotate(to_world, anatomy.up), rotate(to_world, anatomy.forward));
    const auto rounded = [](Vec3 v) {
        return Vec3{std::round(0.7F * v.x), std::round(0.7F * v.y), std::round(0.7F * v.z)};
    };
    const Stance square{rounded(stance.up), rounded(stance.forward)};
    if (on_axes && squared_length(square.left()) == 1) stance = square;
    const Vec3 up = rotate(inverse(to_world), stance.up);
    float lowest_height = Box::far;
    for (std::size_t k = 0; k < surface.points.size(); ++k) {
        if (!surface.shells[surface.shell_of[k]].stray)
            lowest_height = std::min(lowest_height, dot(surface.points[k], up));
    }
    stance.floor = dot(surface.frame.to_world(up * lowest_height), stance.up);
    return stance;
}

}  // namespace sinew
