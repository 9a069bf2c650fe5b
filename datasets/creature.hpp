// Test creatures with known skeletons, made from a seed.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/mesh.hpp"
#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"

namespace sinew::datasets {

inline constexpr std::array<const char*, 7> body_plans = {"biped", "quadruped",  "hexapod", "octopod",
                                                          "avian", "serpentine", "aquatic"};

/// Named choices, such as {"pose", "a"} or {"girth", "1.2"}. docs/datasets.md lists them.
using Traits = std::map<std::string, std::string>;

struct Recipe {
    std::string plan = "biped";  ///< One of `body_plans`, or "none" for an object.
    std::uint32_t seed = 0;      ///< Picks each trait that is not given. Seed 0 is the plainest body, undamaged.
    /// Met within a few percent, before any damage. Parts too thin for the count are thickened, so they never break
    /// off; fingers need about 40,000 to stand apart.
    int triangles = 10'000;
    Traits traits;
};

/// About one unit long and resting on y = 0. Y is up, it faces +Z, and its left is +X.
struct Creature {
    std::string plan;
    Traits traits;              ///< Every choice that shaped it.
    Mesh mesh;                  ///< One piece; closed, welded and wound outward unless it is damaged.
    std::vector<Vec3> normals;  ///< For each point.
    std::vector<Vec3> colours;  ///< For each point, in sRGB from 0 to 1.
    Skeleton skeleton;          ///< Each joint's name is its role. An object has no joints.
    Weights weights;            ///< Plausible ones, from the shapes that the body is made of.
};

/// Throws `std::invalid_argument` for a plan, trait or value that does not exist.
Creature make_creature(const Recipe& recipe);

enum class Skin { bare, known };

/// Writes a GLB. It shares no code with the engine's writer, so that each can test the other's reader.
void write_glb(const Creature& creature, const std::filesystem::path& file, Skin skin = Skin::bare);

}  // namespace sinew::datasets
