// An FBX mesh lists its polygons' corners in one array, and the last of each polygon is negative.
#include <algorithm>

#include "io/import/helper/census.hpp"
#include "io/import/helper/fbx_records.hpp"
#include "io/import/helper/node_census.hpp"
#include "io/import/helper/streams.hpp"
#include "io/import/helper/text_lines.hpp"
#include "io/io_limits.hpp"

namespace sinew {
namespace {

/// The triangles beyond a third of the corners. That third is counted first, since it takes no look at the data.
std::size_t further_triangles(std::size_t corners, std::size_t polygons) {
    return corners - corners / 3 - std::min(2 * polygons, corners - corners / 3);
}

void hang_model(NodeCensus& nodes, int child, int parent) {
    if (child >= 0 && parent >= 0) nodes.hang(parent, child);
}

std::size_t further_triangles(const Skim& file, const FbxProperty& array) {
    constexpr std::size_t zlib_header = 2;  // Bytes.
    const Stream numbers = array.deflated ? inflated(stored(file, array.at + zlib_header, array.size), array.unpacked)
                                          : stored(file, array.at, std::min(array.size, array.unpacked));
    std::size_t corners = 0, polygons = 0;
    for (std::string_view block; !(block = numbers()).empty(); corners += block.size() / 4) {
        for (std::size_t at = 3; at < block.size(); at += 4) polygons += static_cast<unsigned char>(block[at]) >> 7;
    }
    return further_triangles(corners, polygons);
}

void count_binary_fbx(Census& census, NodeCensus& nodes, const Skim& file) {
    const auto data_of = [&](const FbxProperty& property) { return file.piece(property.at, property.size); };
    const auto is_corners = [](std::string_view record, std::span<const FbxProperty> properties) {
        return record == "PolygonVertexIndex" && !properties.empty() && properties[0].type == 'i';
    };
    std::size_t corners = 0;
    bool in_mesh = false;  // A blend shape has vertices too.
    each_fbx_record(file, [&](std::string_view record, std::span<const FbxProperty> properties) {
        for (const FbxProperty& property : properties) census.add_unpacked(property.unpacked, property.size);
        if (properties.empty()) return;
        const FbxProperty& first = properties[0];
        if (record == "Geometry") in_mesh = data_of(properties.back()) == "Mesh";
        if (record == "Vertices" && in_mesh) census.add_vertices(first.unpacked / (3 * sizeof(double)));
        if (is_corners(record, properties)) {
            corners += first.unpacked / 4;
            census.add_triangles(first.unpacked / 4 / 3);
        }
        if (record == "Model" && first.type == 'L') nodes.add(data_of(first));
        if (record == "C" && properties.size() >= 3 && data_of(first) == "OO") {
            const int child = nodes.find(data_of(properties[1]));
            hang_model(nodes, child, nodes.find(data_of(properties[2])));
        }
    });
    if (corners <= limit::triangles) return;
    each_fbx_record(file, [&](std::string_view record, std::span<const FbxProperty> properties) {
        if (is_corners(record, properties)) census.add_triangles(further_triangles(file, properties[0]));
    });
}

std::string_view take_value(std::string_view& values) {
    const std::string_view value = values.substr(0, values.find(','));
    values.remove_prefix(std::min(value.size() + 1, values.size()));
    return trimmed(value);
}

void count_text_fbx(Census& census, NodeCensus& nodes, const Skim& file) {
    std::size_t corners = 0, polygons = 0;  // Of the array that is open.
    bool in_mesh = false;
    each_run(stored(file, 0, file.size), '\n', [&](std::string_view line) {
        std::string_view values = line.starts_with('\n') ? line : "";
        const std::string_view record = corners > 0 ? "" : take_word(values);
        // Such as: PolygonVertexIndex: *12 {
        const auto array_size = [&] {
            return trimmed(values).starts_with('*') ? leading_number(trimmed(values).substr(1)) : 0;
        };
        if (record == "Geometry:") in_mesh = line.find("\"Mesh\"") != std::string_view::npos;
        if (record == "Vertices:" && in_mesh) census.add_vertices(array_size() / 3);
        if (record == "PolygonVertexIndex:") census.add_triangles((corners = array_size()) / 3);
        if (record == "Model:" && line.find("\"Model::") != std::string_view::npos) nodes.add(take_value(values));
        if (record == "C:" && take_value(values) == "\"OO\"") {
            const int child = nodes.find(take_value(values));
            hang_model(nodes, child, nodes.find(take_value(values)));
        }
        if (corners == 0) return;
        polygons += std::ranges::count(line, '-');
        if (line.find('}') == std::string_view::npos) return;
        census.add_triangles(further_triangles(corners, polygons));
        corners = polygons = 0;
    });
}

}  // namespace

void count_fbx(Census& census, const Skim& file) {
    NodeCensus nodes;
    (is_binary_fbx(file.piece(0, 32)) ? count_binary_fbx : count_text_fbx)(census, nodes, file);
    nodes.count(census);
}

}  // namespace sinew
