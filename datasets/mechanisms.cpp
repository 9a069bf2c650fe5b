#include "datasets/mechanisms.hpp"

#include <fstream>
#include <stdexcept>

#include "core/rotation.hpp"
#include "datasets/trait_sampler.hpp"

namespace sinew::datasets {
namespace {

constexpr Vec3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};

struct MechanismBuilder : Mechanism {
    TraitSampler& sampler;

    /// Starts a piece, which moves by this joint unless its type is empty.
    void part(const std::string& type = "", Vec3 pivot = {}, Vec3 axis = {}) {
        mesh.pieces.push_back({.first_point = static_cast<std::uint32_t>(mesh.points.size()),
                               .first_triangle = static_cast<std::uint32_t>(mesh.triangles.size())});
        if (!type.empty()) joints.push_back({type, pivot, axis});
    }

    /// A closed shell through rings of `sides` points each.
    void loft(const std::vector<Vec3>& points, std::uint32_t sides) {
        const auto first = static_cast<std::uint32_t>(mesh.points.size());
        const auto last = static_cast<std::uint32_t>(first + points.size() - sides);
        mesh.points.insert(mesh.points.end(), points.begin(), points.end());
        for (std::uint32_t k = 0; k < sides; ++k) {
            const std::uint32_t next = (k + 1) % sides;
            for (std::uint32_t ring = first; ring < last; ring += sides) {
                mesh.triangles.push_back({ring + k, ring + next, ring + sides + next});
                mesh.triangles.push_back({ring + k, ring + sides + next, ring + sides + k});
            }
            if (k == 0 || next == 0) continue;
            mesh.triangles.push_back({first, first + next, first + k});
            mesh.triangles.push_back({last, last + k, last + next});
        }
        Piece& piece = mesh.pieces.back();
        piece.point_count = static_cast<std::uint32_t>(mesh.points.size()) - piece.first_point;
        piece.triangle_count = static_cast<std::uint32_t>(mesh.triangles.size()) - piece.first_triangle;
    }

    void block(Vec3 a, Vec3 b, const Affine& map = {}) {
        std::vector<Vec3> points;
        points.reserve(8);
        for (int k = 0; k < 8; ++k) {
            points.push_back(map_point(map, {(k + 1) % 4 < 2 ? a.x : b.x, k % 4 < 2 ? a.y : b.y, k < 4 ? a.z : b.z}));
        }
        loft(points, 4);
    }

    /// Rings of these radii, evenly spaced from `from` to `to`.
    void lathe(Vec3 from, Vec3 to, const std::vector<float>& radii, std::uint32_t sides = 12) {
        const Vec3 axis = normalized(to - from);
        std::vector<Vec3> points;
        for (std::size_t k = 0; k < radii.size() * sides; ++k) {
            const std::size_t ring = k / sides;
            const Quat rotation =
                rotation_about(axis, 2 * pi * static_cast<float>(k % sides) / static_cast<float>(sides));
            points.push_back(lerp(from, to, static_cast<float>(ring) / static_cast<float>(radii.size() - 1)) +
                             rotate(rotation, perpendicular(axis)) * radii[ring]);
        }
        loft(points, sides);
    }

    void rod(Vec3 from, Vec3 to, float radius) { lathe(from, to, {radius, radius}); }

    void wheels(float half_track, float z, float radius) {
        for (const float side : {1.0F, -1.0F}) {
            const Vec3 hub{side * half_track, radius, z}, out = x_axis * side;
            part("wheel", hub, x_axis);
            rod(hub - out * 0.04F, hub + out * 0.04F, radius);
            rod(hub, hub + out * 0.055F, radius / 2);
        }
    }

    void car() {
        const float radius = sampler.range("wheel", 0.09F, 0.16F), half = sampler.range("width", 0.2F, 0.3F);
        const float axle = sampler.range("wheelbase", 0.3F, 0.45F);
        part();
        block({0.08F - half, radius * 0.8F, -0.6F}, {half - 0.08F, 2.3F * radius, 0.6F});
        block({-half, 2.2F * radius, -0.65F}, {half, 2.2F * radius + 0.1F, 0.65F});
        block({0.03F - half, 2.2F * radius + 0.09F, -0.3F}, {half - 0.03F, 2.2F * radius + 0.28F, 0.2F});
        for (const float z : {axle, -axle}) rod({-half, radius, z}, {half, radius, z}, 0.015F);
        for (const float z : {axle, -axle}) wheels(half + 0.03F, z, radius);
        for (const float side : {1.0F, -1.0F})
            joints.push_back({"hinge", {side * (half + 0.03F), radius, axle}, y_axis});
    }

    void chest() {
        const float deep = sampler.range("depth", 0.22F, 0.4F), high = sampler.range("height", 0.3F, 0.6F);
        const float front = sampler.chance("reversed", 0.5F) ? -1 : 1;
        part();
        block({-0.5F, 0, -deep}, {0.5F, high, deep});
        part("hinge", {0, high, -front * deep}, x_axis);
        block({-0.5F, high, -deep}, {0.5F, high + sampler.range("lid", 0.05F, 0.3F), deep});
        block({-0.05F, high - 0.08F, front * deep}, {0.05F, high + 0.04F, front * (deep + 0.04F)});
    }

    void door() {
        const float half = sampler.range("width", 0.2F, 0.32F), side = sampler.chance("left", 0.5F) ? -1 : 1;
        part();
        for (const float x : {half, -half - 0.3F}) block({x, 0, -0.05F}, {x + 0.3F, 1.2F, 0.05F});
        block({-half, 1, -0.05F}, {half, 1.2F, 0.05F});
        part("hinge", {-side * half, 0.5F, 0}, y_axis);
        block({0.004F - half, 0, -0.02F}, {half - 0.004F, 0.996F, 0.02F});
        rod({side * (half - 0.07F), 0.5F, -0.06F}, {side * (half - 0.07F), 0.5F, 0.06F}, 0.02F);
    }

    void windmill() {
        const int blades = static_cast<int>(sampler.range("blades", 2, 6.9F));
        const Vec3 hub{0, sampler.range("height", 0.7F, 1), 0.3F};
        part();
        lathe({}, {0, hub.y + 0.15F, 0}, {0.25F, 0.14F}, 8);
        rod({0, hub.y, 0}, hub, 0.025F);
        part("wheel", hub, z_axis);
        rod(hub - z_axis * 0.02F, hub + z_axis * 0.03F, 0.05F);
        for (int k = 0; k < blades; ++k) {
            const float angle =
                sampler.range("phase", 0, 1) + 2 * pi * static_cast<float>(k) / static_cast<float>(blades);
            block({-0.01F, 0.03F, -0.01F}, {0.08F, 0.5F, 0.01F}, rigid_transform(rotation_about(z_axis, angle), hub));
        }
    }

    void tank() {
        const Vec3 ring{0, 0.3F, sampler.range("turret", -0.2F, 0.05F)};
        part();
        block({-0.3F, 0.06F, -0.6F}, {0.3F, ring.y, 0.6F});
        for (int k = -2; k <= 2; ++k) wheels(0.34F, 0.24F * static_cast<float>(k), 0.1F);
        part("hinge", ring, y_axis);
        lathe(ring, ring + y_axis * 0.16F, {sampler.range("ring", 0.16F, 0.25F), 0.14F});
        rod(ring + y_axis * 0.1F, ring + Vec3{0, 0.1F, 0.8F}, 0.02F);
    }

    void cabinet() {
        const float half = sampler.range("width", 0.25F, 0.45F), deep = sampler.range("depth", 0.2F, 0.3F);
        part();
        block({-half, 0, -deep}, {half, 0.5F, deep});
        block({-half, 0.75F, -deep}, {half, 0.8F, deep});
        block({-half, 0.5F, -deep}, {half, 0.75F, 0.03F - deep});
        for (const float x : {-half, half - 0.03F}) block({x, 0.5F, 0.03F - deep}, {x + 0.03F, 0.75F, deep});
        part("slider", {0, 0.625F, 0}, z_axis);
        block({0.033F - half, 0.503F, 0.033F - deep}, {half - 0.033F, 0.747F, deep});
        rod({0, 0.62F, deep}, {0, 0.62F, deep + 0.04F}, 0.02F);
    }

    void lamp() {
        const Vec3 centre{0, 0.4F, 0}, tip = centre + Vec3{sampler.range("lean", -0.2F, 0.2F), 0.55F, 0};
        const auto cap = [&](float radius, float top) {
            std::vector<float> radii(9);
            for (std::size_t k = 0; k < radii.size(); ++k) {
                const float y = -0.98F + (top + 0.98F) * static_cast<float>(k) / 8;
                radii[k] = radius * std::sqrt(1 - y * y);
            }
            lathe(centre - y_axis * (0.98F * radius), centre + y_axis * (top * radius), radii, 16);
        };
        part();
        lathe({}, {0, 0.32F, 0}, {0.3F, 0.03F, 0.02F});
        cap(0.085F, 0.3F);
        part("ball", centre, normalized(tip - centre));
        cap(0.08F, 0.98F);
        lathe(centre, tip, {0.015F, 0.015F, 0.015F, 0.015F, 0.1F});
    }

    void gears() {
        const float large = sampler.range("large", 0.24F, 0.3F), small = sampler.range("small", 0.12F, 0.18F);
        part();
        block({-0.6F, 0, -0.1F}, {0.6F, 0.9F, -0.03F});
        for (const float x : {-large, small}) rod({x, 0.5F, -0.05F}, {x, 0.5F, 0.06F}, 0.015F);
        for (const float x : {-large, small}) {
            part("wheel", {x, 0.5F, 0}, z_axis);
            lathe({x, 0.5F, 0}, {x, 0.5F, 0.04F}, {std::abs(x), std::abs(x)}, 24);
        }
    }

    void crane() {
        const Vec3 pin{0, 0.6F, -0.3F}, foot{0, 0.2F, 0.05F};
        const Affine boom = rigid_transform(rotation_about(x_axis, -sampler.range("raised", 0.2F, 0.6F)), pin);
        const Vec3 eye = map_point(boom, {0, -0.04F, 0.6F});
        part();
        block({-0.25F, 0, -0.5F}, {0.25F, 0.2F, 0.3F});
        for (const float x : {0.045F, -0.085F}) block({x, 0.2F, -0.36F}, {x + 0.04F, 0.66F, -0.24F});
        part("hinge", pin, x_axis);
        block({-0.04F, -0.04F, -0.06F}, {0.04F, 0.04F, sampler.range("boom", 0.9F, 1.2F)}, boom);
        part("piston", foot, normalized(eye - foot));
        rod(foot, lerp(foot, eye, 0.65F), 0.03F);
        part("piston", eye, normalized(foot - eye));
        rod(lerp(foot, eye, 0.35F), eye, 0.016F);
    }
};

}  // namespace

Mechanism make_mechanism(const std::string& kind, std::uint32_t seed) {
    constexpr std::array builders = {&MechanismBuilder::car,      &MechanismBuilder::chest, &MechanismBuilder::door,
                                     &MechanismBuilder::windmill, &MechanismBuilder::tank,  &MechanismBuilder::cabinet,
                                     &MechanismBuilder::lamp,     &MechanismBuilder::gears, &MechanismBuilder::crane};
    const Recipe recipe{.plan = kind, .seed = seed};
    TraitSampler sampler(recipe);
    MechanismBuilder builder{{}, sampler};
    for (std::size_t k = 0; k < builders.size(); ++k) {
        if (kind == mechanism_kinds[k]) (builder.*builders[k])();
    }
    if (builder.joints.empty()) throw std::invalid_argument("there is no mechanism \"" + kind + '"');
    return {std::move(builder.mesh), std::move(builder.joints)};
}

void write_obj(const Mechanism& mechanism, const std::filesystem::path& file) {
    const Mesh& mesh = mechanism.mesh;
    std::ofstream stream(file);
    for (const Vec3 p : mesh.points) stream << "v " << p.x << ' ' << p.y << ' ' << p.z << '\n';
    int number = 0;
    for (const Piece& piece : mesh.pieces) {
        stream << "o piece" << ++number << '\n';
        for (const auto [a, b, c] : mesh.triangles_of(piece))
            stream << "f " << a + 1 << ' ' << b + 1 << ' ' << c + 1 << '\n';
    }
    if (!stream.flush()) throw std::runtime_error(file.string() + " cannot be written");
}

}  // namespace sinew::datasets
