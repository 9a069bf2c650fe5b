// The files by which a user directs a rig. docs/control.md gives their formats.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "rig/naming/standard.hpp"

namespace sinew {

struct Landmarks {
    std::vector<std::pair<std::string, Vec3>> pins;  ///< A joint's name or role, and its place in the world.
    std::optional<bool> mirror;                      ///< If not stated, as the body is symmetric or not.
    bool whole_skeleton = false;                     ///< They come from a skeleton file.

    std::vector<std::pair<std::string, Vec3>> markers;         ///< Points on the body, such as "chin".
    std::vector<std::pair<std::string, Vec3>> ends;            ///< A role, and where its bone ends.
    std::vector<std::pair<std::string, std::string>> parents;  ///< A role, and the role that it hangs from.
};

/// From a landmarks file, or a skeleton file, all of whose joints are pinned.
Landmarks read_landmarks(const std::filesystem::path& file);

/// From a studio's map.
Standard read_standard(const std::filesystem::path& file);

/// Refuses `word`, with the nearest of `valid`, unless it is one of them. `what` is as in "naming standard".
void check_choice(const std::string& file, const std::string& what, const std::string& word,
                  const std::vector<std::string>& valid);

}  // namespace sinew
