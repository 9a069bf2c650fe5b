#include "datasets/creature.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "datasets/bodies/bodies.hpp"
#include "datasets/damage.hpp"
#include "datasets/shading.hpp"
#include "datasets/surface_nets.hpp"

namespace sinew::datasets {
namespace {

using BodyBuilder = Figure (*)(TraitSampler&);
constexpr std::array<std::pair<const char*, BodyBuilder>, 8> body_builders = {{{"biped", biped},
                                                                               {"quadruped", quadruped},
                                                                               {"hexapod", hexapod},
                                                                               {"octopod", octopod},
                                                                               {"avian", avian},
                                                                               {"serpentine", serpentine},
                                                                               {"aquatic", aquatic},
                                                                               {"none", non_creature}}};

/// Below the least, a thin body is more thickening than shape.
constexpr int least_triangles = 1'000, most_triangles = 20'000'000;

/// An eyeball's rings of latitude, and the points on each.
constexpr std::uint32_t eye_rings = 5, eye_spokes = 12;
constexpr int triangles_an_eye = 2 * eye_rings * eye_spokes;

void add_eyeball(const Figure& figure, const Eye& eye, Creature& creature) {
    Vec3 centre = eye.from;
    while (field_at(figure.shapes, centre + eye.direction * (eye.radius / 2), 1) < 0) {
        centre += eye.direction * (eye.radius / 8);
    }
    Mesh& mesh = creature.mesh;
    const auto first = static_cast<std::uint32_t>(mesh.points.size());
    const auto add = [&](Vec3 normal) {
        mesh.points.push_back(centre + normal * eye.radius);
        creature.normals.push_back(normal);
        creature.colours.push_back({0.08F, 0.07F, 0.1F});
        for (int k = 0; k < known_influences; ++k) {
            creature.weights.joints.push_back(static_cast<std::uint16_t>(k == 0 ? figure.find("head") : 0));
            creature.weights.values.push_back(k == 0 ? 1 : 0);
        }
    };
    add({0, 1, 0});
    add({0, -1, 0});
    const auto at = [&](std::uint32_t ring, std::uint32_t spoke) {
        return first + 2 + ring * eye_spokes + spoke % eye_spokes;
    };
    for (std::uint32_t ring = 0; ring < eye_rings; ++ring) {
        const float down = pi * static_cast<float>(ring + 1) / (eye_rings + 1);
        for (std::uint32_t spoke = 0; spoke < eye_spokes; ++spoke) {
            const float round = 2 * pi * static_cast<float>(spoke) / eye_spokes;
            add({std::sin(down) * std::sin(round), std::cos(down), std::sin(down) * std::cos(round)});
            const std::uint32_t a = at(ring, spoke), b = at(ring, spoke + 1);
            mesh.triangles.push_back({ring == 0 ? first : at(ring - 1, spoke + 1), a, b});
            mesh.triangles.push_back({ring + 1 == eye_rings ? first + 1 : at(ring + 1, spoke), b, a});
        }
    }
}

/// Points +Y along each bone.
void orient_joints(Skeleton& skeleton) {
    for (std::size_t k = 0; k < skeleton.joints.size(); ++k) {
        Joint& joint = skeleton.joints[k];
        const auto child = std::ranges::find(skeleton.joints, static_cast<int>(k), &Joint::parent);
        const Vec3 end = joint.tip ? *joint.tip : child->position;
        joint.orientation = rotation_between({0, 1, 0}, normalized(end - joint.position));
    }
}

/// A miniature's disc, in one piece with the feet.
void add_base(Figure& figure) {
    constexpr float thickness = 0.05F, radius = 0.3F;
    Creature rough;
    mesh_field(figure.shapes, 4 * least_triangles, rough);
    const float floor = std::ranges::min(rough.mesh.points, {}, &Vec3::y).y;
    figure.drum("", {0, floor + 0.008F - thickness, 0}, thickness, radius, radius, {.blend = 0.002F});
}

void stand_on_floor(Creature& creature) {
    const Vec3 lift{0, -std::ranges::min(creature.mesh.points, {}, &Vec3::y).y, 0};
    for (Vec3& point : creature.mesh.points) point += lift;
    for (Joint& joint : creature.skeleton.joints) {
        joint.position += lift;
        if (joint.tip) *joint.tip += lift;
    }
}

}  // namespace

Creature make_creature(const Recipe& recipe) {
    const auto* const builder =
        std::ranges::find(body_builders, recipe.plan, [](const auto& row) { return row.first; });
    if (builder == body_builders.end()) throw std::invalid_argument("there is no plan \"" + recipe.plan + "\"");
    if (recipe.triangles < least_triangles || recipe.triangles > most_triangles) {
        throw std::invalid_argument("a body has from 1,000 to 20,000,000 triangles");
    }
    TraitSampler sampler(recipe);
    Figure figure = builder->second(sampler);
    if (sampler.chance("base", 0)) add_base(figure);

    Creature creature{.plan = recipe.plan, .skeleton = figure.skeleton};
    mesh_field(figure.shapes, recipe.triangles - static_cast<int>(figure.eyes.size()) * triangles_an_eye, creature);
    for (const Eye& eye : figure.eyes) add_eyeball(figure, eye, creature);
    orient_joints(creature.skeleton);
    stand_on_floor(creature);
    damage(sampler, creature);

    creature.traits = sampler.traits();
    creature.mesh.pieces = {{.node = 0,
                             .primitive = 0,
                             .point_count = static_cast<std::uint32_t>(creature.mesh.points.size()),
                             .triangle_count = static_cast<std::uint32_t>(creature.mesh.triangles.size())}};
    return creature;
}

}  // namespace sinew::datasets
