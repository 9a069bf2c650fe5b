#include "surface/part_selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <set>

namespace sinew {
namespace {

/// An error message lists at most this many of the model's names.
constexpr std::size_t max_names_listed = 12;

/// Parses comma-separated finite numbers. Empty if the text holds anything else.
std::vector<float> parse_numbers(const std::string& text) {
    std::vector<float> numbers;
    const char* const end = text.data() + text.size();
    for (const char* at = text.data();; ++at) {
        float number = 0;
        while (at != end && *at == ' ') ++at;
        const auto [parsed, error] = std::from_chars(at, end, number);
        if (error != std::errc{} || !std::isfinite(number) || (parsed != end && *parsed != ',')) return {};
        numbers.push_back(number);
        if (parsed == end) return numbers;
        at = parsed;
    }
}

/// `kind` is "node", "mesh", "material", or empty for all three.
std::vector<std::string> names_of_piece(const Piece& piece, const std::string& kind) {
    std::vector<std::string> names;
    if (kind.empty() || kind == "node") names.push_back(piece.node_name);
    if (kind.empty() || kind == "mesh") names.push_back(piece.mesh_name);
    if (kind.empty() || kind == "material") names.push_back(piece.material_name);
    return names;
}

void select_by_name(const Context& context, const Mesh& mesh, const Surface& surface, const std::string& kind,
                    const std::string& pattern, std::vector<bool>& selected) {
    std::set<std::string> known;
    bool found = false;
    for (const Piece& piece : mesh.pieces) {
        const std::vector<std::string> names = names_of_piece(piece, kind);
        known.insert(names.begin(), names.end());
        if (std::ranges::none_of(names, [&](const std::string& name) { return matches_pattern(pattern, name); }))
            continue;
        found = true;
        // Primitives may share one vertex array, so select only the vertices that the piece's triangles use.
        for (const Triangle& triangle : mesh.triangles_of(piece)) {
            for (const std::uint32_t corner : {triangle.a, triangle.b, triangle.c})
                selected[surface.welded[corner]] = true;
        }
        if (piece.triangle_count > 0) continue;
        for (std::uint32_t k = 0; k < piece.point_count; ++k) selected[surface.welded[piece.first_point + k]] = true;
    }
    if (found) return;

    known.erase("");
    std::vector<std::string> listed(known.begin(), known.end());
    if (listed.size() > max_names_listed) {
        listed.resize(max_names_listed);
        listed.emplace_back("and more");
    }
    context.refuse(fmt::format("no {} is named \"{}\"", kind.empty() ? "node, mesh or material" : kind, pattern),
                   listed.empty() ? "None has a name, so choose by shell:, box: or sphere:."
                                  : fmt::format("The names are: {}.", fmt::join(listed, ", ")));
}

std::uint32_t select_shell(const Context& context, const Surface& surface, const std::string& text) {
    const std::vector<float> numbers = parse_numbers(text);
    if (numbers.size() == 3) {
        const Vec3 position = surface.frame.to_body(Vec3{numbers[0], numbers[1], numbers[2]});
        const auto nearest =
            std::ranges::min_element(surface.points, {}, [position](Vec3 p) { return distance(p, position); });
        return surface.shell_of[nearest - surface.points.begin()];
    }
    const std::size_t count = surface.shells.size();
    if (numbers.size() != 1 || numbers[0] != std::floor(numbers[0]) || numbers[0] < 1 ||
        numbers[0] > static_cast<float>(count)) {
        context.refuse(fmt::format("there is no part \"shell:{}\"", text),
                       fmt::format("Write shell:N, with N from 1 to {}, or shell:X,Y,Z.", count));
    }
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t shell) { return -surface.shells[shell].area; });
    return order[static_cast<std::size_t>(numbers[0]) - 1];
}

void select_region(const Context& context, const Mesh& mesh, const Surface& surface, const std::string& kind,
                   const std::string& text, std::vector<bool>& selected) {
    const std::vector<float> numbers = parse_numbers(text);
    const bool box = kind == "box";
    if (numbers.size() != (box ? 6U : 4U)) {
        context.refuse(fmt::format("the part \"{}:{}\" is malformed", kind, text),
                       box ? "Write box:X0,Y0,Z0,X1,Y1,Z1." : "Write sphere:X,Y,Z,RADIUS.");
    }
    const Vec3 first{numbers[0], numbers[1], numbers[2]};
    const Vec3 second = box ? Vec3{numbers[3], numbers[4], numbers[5]} : first;
    for (std::size_t index = 0; index < mesh.points.size(); ++index) {
        const Vec3 point = mesh.points[index];
        const bool inside = box ? Box{lowest(first, second), highest(first, second)}.contains(point)
                                : distance(point, first) <= numbers[3];
        if (inside) selected[surface.welded[index]] = true;
    }
}

}  // namespace

bool matches_pattern(const std::string& pattern, const std::string& name) {
    std::size_t p = 0, n = 0, star = std::string::npos, resume = 0;
    while (n < name.size()) {
        if (p < pattern.size() && pattern[p] == '*') {
            star = p++;
            resume = n;
        } else if (p < pattern.size() && pattern[p] == name[n]) {
            ++p;
            ++n;
        } else if (star != std::string::npos) {
            p = star + 1;
            n = ++resume;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', p) == std::string::npos;
}

std::vector<std::uint32_t> select_part(const Context& context, const Mesh& mesh, const Surface& surface,
                                       const std::string& selector) {
    if (selector.empty()) context.refuse("a part has an empty name", "Name a node, a mesh or a material.");
    const std::size_t colon = selector.find(':');
    const std::string kind = colon == std::string::npos ? "" : selector.substr(0, colon);
    const std::string rest = selector.substr(colon + 1);

    std::vector<bool> selected(surface.points.size());
    if (kind == "shell") {
        const std::uint32_t shell = select_shell(context, surface, rest);
        for (std::size_t point = 0; point < selected.size(); ++point)
            selected[point] = surface.shell_of[point] == shell;
    } else if (kind == "box" || kind == "sphere") {
        select_region(context, mesh, surface, kind, rest, selected);
    } else if (kind == "node" || kind == "mesh" || kind == "material") {
        select_by_name(context, mesh, surface, kind, rest, selected);
    } else {
        select_by_name(context, mesh, surface, "", selector, selected);  // A name may contain a colon.
    }

    std::vector<std::uint32_t> points;
    for (std::uint32_t point = 0; point < selected.size(); ++point) {
        if (selected[point]) points.push_back(point);
    }
    if (points.empty()) {
        context.refuse(fmt::format("the part \"{}\" holds no vertex", selector),
                       "Give its place in the model's own world space and units.");
    }
    return points;
}

}  // namespace sinew
