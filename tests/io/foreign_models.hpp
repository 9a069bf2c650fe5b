// The tetrahedron in the binary forms of STL and PLY.
#pragma once

#include <bit>

#include "tests/io/model_files.hpp"

namespace sinew::test {

template <typename Value>
std::string raw(Value value, bool reversed = false) {
    std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
    if (reversed) std::ranges::reverse(bytes);
    return bytes;
}

/// Its header starts with "solid", as several CAD programs write it.
inline std::string binary_stl() {
    std::string file = "solid body" + std::string(70, ' ') + raw(4);
    for (const Triangle& t : faces) {
        file += raw(Vec3{}) + raw(corners[t.a]) + raw(corners[t.b]) + raw(corners[t.c]) + raw(short{0});
    }
    return file;
}

/// In little-endian order, the first byte after its header is a line feed.
inline std::string binary_ply(bool big_endian = false) {
    std::string file = std::string("ply\nformat binary_") + (big_endian ? "big" : "little") +
                       "_endian 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
                       "element face 4\nproperty list uchar uint vertex_indices\nend_header\n";
    for (const Vec3 p : corners) {
        for (const float value : {p.x + std::bit_cast<float>(int{'\n'}), p.y, p.z}) file += raw(value, big_endian);
    }
    for (const Triangle& t : faces) file += '\3' + raw(t.a, big_endian) + raw(t.b, big_endian) + raw(t.c, big_endian);
    return file;
}

}  // namespace sinew::test
