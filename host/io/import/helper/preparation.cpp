#include "io/import/helper/preparation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/encodings.hpp"
#include "io/io_limits.hpp"
#include "io/refusal.hpp"
#include "io/text_lines.hpp"

namespace sinew {
namespace {

[[noreturn]] void refuse_other_format(const char* format) {
    refuse_model(fmt::format("it is not {} file, whatever its name says", format),
                 "Check that this is the model, or export it again.");
}

/// Assimp passes over a vertex that it cannot parse, after which every face would join the wrong ones.
void check_obj_vertex(std::string_view numbers, std::size_t line) {
    std::size_t count = 0;
    for (std::string_view word; !(word = take_word(numbers)).empty(); ++count) {
        if (word.find_first_not_of("0123456789+-.,eE") == std::string_view::npos) continue;
        refuse_damaged(fmt::format("line {} has \"{}\" where a number belongs", line, as_utf8(word.substr(0, 40))));
    }
    if (count < 3 || count == 5 || count > 7) {
        refuse_damaged(fmt::format("the vertex on line {} has {} numbers", line, count));
    }
}

/// Assimp takes ".5" for no number at all.
void append_with_leading_zeros(std::string& text, std::string_view line) {
    for (std::size_t at = 1; at < line.size(); ++at) {
        if (line[at] != '.' || !is_blank(line[at - 1])) continue;
        text.append(line.substr(0, at)).push_back('0');
        line.remove_prefix(std::exchange(at, 0));
    }
    text.append(line);
}

bool is_obj_geometry(std::string_view keyword) {
    return keyword == "v" || keyword == "vt" || keyword == "vn" || keyword == "f";
}

void check_obj(std::string_view text) {
    std::size_t vertices = 0, triangles = 0;
    for (TextLines lines(text); lines.next();) {
        std::string_view rest = lines.line().substr(0, lines.line().find('#'));
        const std::string_view keyword = take_word(rest);
        if (is_obj_geometry(keyword) && lines.unfinished() && count_words(rest) < (keyword == "vt" ? 2U : 3U)) {
            refuse_cut_short(fmt::format("the file ends in the middle of line {}", lines.number()));
        }
        if (keyword == "v" && !rest.ends_with('\\')) check_obj_vertex(rest, lines.number());
        if (keyword == "v") check_limit(++vertices, limit::vertices, "vertices");
        if (keyword == "f") triangles += std::max<std::size_t>(count_words(rest), 3) - 2;
        check_limit(triangles, limit::triangles, "triangles");
    }
    if (vertices == 0) refuse_model("it has no vertices, so it is not an OBJ model", "Check that this is the model.");
    if (triangles == 0) refuse_without_triangles();
}

Bytes prepared_obj(const Bytes& file) {
    const Bytes text = without_byte_order_mark(file);
    check_obj(text.data);
    std::string tidy;
    tidy.reserve(text.data.size() + 1);
    for (TextLines lines(text.data); lines.next(); tidy.push_back('\n')) {
        std::string_view line = lines.line(), rest = line;
        const std::string_view keyword = take_word(rest);
        if (is_obj_geometry(keyword)) {
            line = trimmed(line.substr(0, line.find('#')));
            // Some scanners write an alpha after the colour.
            if (keyword == "v" && count_words(line) == 8) line = line.substr(0, line.find_last_of(" \t"));
            append_with_leading_zeros(tidy, line);
        } else if (keyword == "o") {
            std::ranges::replace_copy_if(trimmed(rest), std::back_inserter(tidy += "o "), is_blank, escaped_space);
        } else if (!line.starts_with('#')) {
            tidy.append(line);
        }
    }
    return bytes_of(std::move(tidy));
}

Bytes prepared_stl(const Bytes& file) {
    constexpr std::size_t header = 84, facet = 50;  // Bytes, in a binary file.
    const std::size_t size = file.data.size();
    const std::uint32_t claimed = size < header ? 0 : number_at<std::uint32_t>(file.data, header - sizeof claimed);
    const std::size_t whole = header + claimed * facet;
    if (size != whole) {
        const Bytes text = without_byte_order_mark(file);
        const std::string_view start = text.data.substr(0, 1024);
        if (start.find('\0') == std::string_view::npos) {
            if (!lower_case(std::string(trimmed(start))).starts_with("solid")) refuse_other_format("an STL");
            std::string tidy = lower_case(tidy_lines(text.data));
            const std::size_t end = tidy.rfind("endsolid"), last_facet = tidy.rfind("endfacet");
            if (end == std::string::npos || (last_facet != std::string::npos && end < last_facet)) {
                refuse_cut_short("the file ends before its \"endsolid\" line");
            }
            if (last_facet == std::string::npos) refuse_without_triangles();
            return bytes_of(std::move(tidy));
        }
    }
    if (size < whole) {
        refuse_cut_short(fmt::format("the file ends at byte {}, but its header promises {} triangles", size, claimed));
    }
    if (claimed == 0) refuse_without_triangles();
    check_limit(claimed, limit::triangles, "triangles");
    return file.slice(0, whole);
}

Bytes prepared_dae(const Bytes& file) {
    const Bytes text = without_byte_order_mark(file);
    if (text.data.find("<COLLADA") == std::string_view::npos) refuse_other_format("a COLLADA");
    if (text.data.rfind("</COLLADA") == std::string_view::npos) refuse_cut_short("the file ends inside its XML");
    return bytes_of(normalized_dae(std::string(file.data)));
}

}  // namespace

Bytes prepared(std::string_view format, const Bytes& file) {
    if (format == "obj") return prepared_obj(file);
    if (format == "stl") return prepared_stl(file);
    if (format == "ply") return prepared_ply(file);
    if (format == "dae") return prepared_dae(file);
    return bytes_of(tidy_lines(without_byte_order_mark(file).data));
}

}  // namespace sinew
