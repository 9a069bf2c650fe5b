#include <fmt/core.h>

#include <charconv>

#include "io/encodings.hpp"
#include "io/import/helper/preparation.hpp"
#include "io/io_limits.hpp"
#include "io/refusal.hpp"
#include "io/text_lines.hpp"

namespace sinew {
namespace {

struct PlyProperty {
    std::size_t size = 0;        ///< Bytes in a value.
    std::size_t count_size = 0;  ///< Bytes in the length of a list; 0 for a single value.
};

struct PlyElement {
    std::string name;
    std::size_t count = 0;
    std::vector<PlyProperty> properties;
};

std::size_t ply_type_size(std::string_view type) {
    if (type.ends_with("char") || type.ends_with("int8")) return 1;
    if (type.ends_with("short") || type.ends_with("int16")) return 2;
    if (type.ends_with("int") || type.ends_with("32") || type == "float") return 4;
    if (type == "double" || type == "float64") return 8;
    refuse_damaged(fmt::format("its header has the unknown type \"{}\"", as_utf8(type.substr(0, 40))));
}

std::size_t ply_count(std::string_view word) {
    std::uint32_t count = 0;
    if (std::from_chars(word.data(), word.data() + word.size(), count).ec == std::errc()) return count;
    refuse_damaged(fmt::format("it has \"{}\" where a count belongs", as_utf8(word.substr(0, 40))));
}

[[noreturn]] void refuse_short_ply(const PlyElement& element, std::size_t found) {
    refuse_cut_short(fmt::format("the file ends after {} of the {} \"{}\" entries that its header promises", found,
                                 element.count, element.name));
}

void check_ply_text(const std::vector<PlyElement>& elements, TextLines lines) {
    for (const PlyElement& element : elements) {
        for (std::size_t entry = 0; entry < element.count; ++entry) {
            if (!lines.next()) refuse_short_ply(element, entry);
            std::string_view words = lines.line();
            for (const PlyProperty& property : element.properties) {
                std::string_view word = take_word(words);
                std::size_t more = property.count_size > 0 && !word.empty() ? ply_count(word) : 0;
                for (; more > 0 && !word.empty(); --more) word = take_word(words);
                if (word.empty() && lines.unfinished()) refuse_short_ply(element, entry);
                if (word.empty()) refuse_damaged(fmt::format("line {} has too few numbers", lines.number()));
            }
        }
    }
}

void check_ply_binary(const std::vector<PlyElement>& elements, std::string_view data, bool big_endian) {
    std::size_t at = 0;
    for (const PlyElement& element : elements) {
        for (std::size_t entry = 0; entry < element.count; ++entry) {
            for (const PlyProperty& property : element.properties) {
                if (at + property.count_size > data.size()) refuse_short_ply(element, entry);
                std::uint32_t length = property.count_size == 0;
                for (std::size_t k = 0; k < property.count_size; ++k) {
                    const std::size_t byte = big_endian ? k : property.count_size - 1 - k;
                    length = length << 8 | static_cast<unsigned char>(data[at + byte]);
                }
                at += property.count_size + length * property.size;
            }
            if (at > data.size()) refuse_short_ply(element, entry);
        }
    }
}

struct PlyHeader {
    std::vector<PlyElement> elements;
    std::string encoding, declarations;
};

PlyHeader read_ply_header(TextLines& lines) {
    if (!lines.next() || lower_case(std::string(lines.line())) != "ply") {
        refuse_model("it is not a PLY file, whatever its name says",
                     "Check that this is the model, or export it again.");
    }
    PlyHeader header;
    auto& [elements, encoding, declarations] = header;
    while (lines.next() && lines.line() != "end_header" && !lines.unfinished()) {
        std::string_view words = lines.line();
        const std::string_view keyword = take_word(words), first = take_word(words);
        if (keyword == "format") encoding = first;
        if (keyword == "element") {
            elements.push_back({as_utf8(first), ply_count(take_word(words))});
            // Assimp loses its place at an element that it does not know, but steps over edges.
            const bool used = first == "vertex" || first == "face" || first == "tristrips" || first == "material";
            declarations += fmt::format("element {} {}\n", used ? first : "edge", elements.back().count);
        }
        if (keyword == "property" && !elements.empty()) {
            const std::size_t count_size = first == "list" ? ply_type_size(take_word(words)) : 0;
            elements.back().properties.push_back(
                {ply_type_size(count_size > 0 ? take_word(words) : first), count_size});
        }
        if (keyword == "property" || first == "TextureFile") {
            declarations.append(lines.line()).push_back('\n');
        }
    }
    if (lines.line() != "end_header") refuse_cut_short("the file ends inside its header");
    for (const PlyElement& element : elements) {
        if (element.count > 0 && element.properties.empty()) refuse_damaged("its header has an element with no data");
    }
    return header;
}

void check_ply_sizes(const std::vector<PlyElement>& elements) {
    std::size_t vertices = 0, faces = 0;
    for (const PlyElement& element : elements) {
        if (element.name == "vertex") vertices += element.count;
        if (element.name == "face" || element.name == "tristrips") faces += element.count;
    }
    if (faces == 0) refuse_without_triangles();
    check_limit(faces, limit::triangles, "triangles");
    check_limit(vertices, limit::vertices, "vertices");
}

}  // namespace

Bytes prepared_ply(const Bytes& file) {
    const Bytes text = without_byte_order_mark(file);
    TextLines lines(text.data);
    const auto [elements, encoding, declarations] = read_ply_header(lines);
    const bool binary = encoding.starts_with("binary");
    if (binary) check_ply_binary(elements, lines.rest(), encoding == "binary_big_endian");
    if (!binary) check_ply_text(elements, lines);
    check_ply_sizes(elements);
    const std::string start = fmt::format("ply\nformat {} 1.0\n", encoding);
    if (!binary) return bytes_of(start + declarations + "end_header\n" + tidy_lines(lines.rest()));
    // Assimp takes a first byte that happens to be a line end for a part of the header, so a byte of ours goes first.
    std::string guarded = start + "element edge 1\nproperty uchar guard\n" + declarations + "end_header\n!";
    return bytes_of(std::move(guarded.append(lines.rest())));
}

}  // namespace sinew
