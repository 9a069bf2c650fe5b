#include <algorithm>
#include <cstdint>

#include "io/import/helper/census.hpp"

namespace sinew {
namespace {

/// How often two neighbouring letters pass `test`. The sums are bytes, so that the compiler can take many at once.
template <class Test>
std::size_t count_pairs(std::string_view text, Test test) {
    constexpr std::size_t stretch = 240;  // Letters: whole vectors, and no more than a byte can count.
    std::size_t count = 0;
    for (std::size_t from = 1; from < text.size(); from += stretch) {
        std::uint8_t here = 0;
        const std::size_t end = std::min(from + stretch, text.size());
        for (std::size_t at = from; at < end; ++at) here += test(text[at - 1], text[at]);
        count += here;
    }
    return count;
}

/// Lines that begin with `letter`. Those of `text` all end in LF.
std::size_t lines_with(std::string_view text, char letter) {
    return text.starts_with(letter) + count_pairs(text, [=](char a, char b) { return (a == '\n') & (b == letter); });
}

std::size_t corners_in(std::string_view faces) {
    return count_pairs(faces, [](char a, char b) { return (a == ' ') & (b >= '-'); });
}

std::size_t least_triangles(std::string_view text) {
    const std::size_t faces = lines_with(text, 'f');
    if (faces == 0) return 0;
    // Nearly always, a stretch of the file is nothing but faces.
    const auto is_other = [](char a, char b) {
        return ((a == '\n') & (b != 'f')) | ((a == '\r') & (b != '\n')) | ((a == 'f') & (b != ' ')) | (b == '#');
    };
    if (text.starts_with('f') && count_pairs(text, is_other) == 0) {
        return std::max(corners_in(text), 3 * faces) - 2 * faces;
    }
    std::size_t triangles = 0;
    for (std::size_t end = 0; !text.empty(); text.remove_prefix(end + 1)) {
        end = text.find('\n');
        if (!text.starts_with("f ")) continue;
        std::string_view face = text.substr(0, end);
        for (const char stop : {'#', '\r'}) face = face.substr(0, face.find(stop));
        triangles += std::max<std::size_t>(corners_in(face), 3) - 2;
    }
    return triangles;
}

std::size_t least_vertices(std::string_view text) {
    const std::size_t lines = lines_with(text, 'v');
    if (lines == 0) return 0;
    // Normals, texture coordinates and curves' points begin with "v" too.
    return lines - std::min(lines, count_pairs(text, [](char a, char b) { return (a == 'v') & (b != ' '); }));
}

}  // namespace

// Only lines that are plainly laid out count, and it stops at one that is longer than a piece.
void count_obj(Census& census, const Skim& file) {
    for (std::size_t from = 0; from < file.size;) {
        std::string_view text = file.piece(from, Skim::longest_piece);
        text = text.substr(0, text.rfind('\n') + 1);
        if (text.empty()) return;
        census.add_vertices(least_vertices(text));
        census.add_triangles(least_triangles(text));
        from += text.size();
    }
}

}  // namespace sinew
