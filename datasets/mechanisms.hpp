// Test mechanisms with known joints, made from a seed.
#pragma once

#include <array>
#include <filesystem>

#include "core/mesh.hpp"

namespace sinew::datasets {

inline constexpr std::array<const char*, 9> mechanism_kinds = {"car",     "chest", "door",  "windmill", "tank",
                                                               "cabinet", "lamp",  "gears", "crane"};

struct KnownJoint {
    std::string type;
    Vec3 pivot, axis;
};

/// One or two units long and resting on y = 0. Y is up, and it faces +Z.
struct Mechanism {
    Mesh mesh;  ///< A piece for each part, of closed shells, with no name and no origin.
    std::vector<KnownJoint> joints;
};

/// Throws `std::invalid_argument` for a kind that does not exist.
Mechanism make_mechanism(const std::string& kind, std::uint32_t seed);

/// An object for each piece.
void write_obj(const Mechanism& mechanism, const std::filesystem::path& file);

}  // namespace sinew::datasets
