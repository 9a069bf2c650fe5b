// OBJ, FBX, DAE and 3MF state no totals, and Assimp holds many times a file's size before ours can be taken. So these
// files are counted first, a piece at a time. What cannot be made out is left uncounted, and damage is left for the
// reader to name.
#pragma once

#include <string_view>

#include "io/skim.hpp"

namespace sinew {

/// What a file holds at the least. Each function refuses it as soon as a total passes its limit.
struct Census {
    std::size_t vertices = 0, triangles = 0, unpacked_bytes = 0;
    std::size_t nodes = 0;  ///< Counting each instance.

    void add_vertices(std::size_t count);
    void add_triangles(std::size_t count);

    /// Assimp allocates what compressed data claims to hold, so a claim that `packed` bytes cannot meet is refused too.
    void add_unpacked(std::size_t claimed, std::size_t packed);
};

/// Refuses a file that is past a limit. Other formats are not read, nor is an OBJ file too small to pass one.
void take_census(std::string_view format, const Skim& file);

void count_obj(Census& census, const Skim& file);
void count_fbx(Census& census, const Skim& file);
void count_dae(Census& census, const Skim& file);
void count_3mf(Census& census, const Skim& file);

}  // namespace sinew
