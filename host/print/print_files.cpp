#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "io/zip_archive.hpp"
#include "kernels/vec_math.hpp"
#include "print/printing.hpp"

namespace sinew {
namespace {

/// A joint's name may hold anything, even bytes that are no text.
std::string attribute_text(std::string name) {
    std::ranges::replace_if(name, [](char c) { return c < ' ' || c > '~' || c == '"' || c == '&' || c == '<'; }, '_');
    return name;
}

/// As in `<vertex x="1" y="2" z="3"/>`, given each name with what comes before its value.
template <typename Number>
void put_element(std::string& xml, const std::array<const char*, 3>& leads, const std::array<Number, 3>& values) {
    std::array<char, 32> digits{};
    for (std::size_t k = 0; k < 3; ++k) {
        xml.append(leads[k]).append(digits.data(), std::to_chars(digits.begin(), digits.end(), values[k]).ptr);
    }
    xml += "\"/>\n";
}

}  // namespace

std::string stl_file(const Mesh& solids) {
    std::string bytes = "sinew: millimetres, Z up";
    bytes.resize(80, ' ');
    bytes += bytes_of(std::array{static_cast<std::uint32_t>(solids.triangles.size())}).data;
    for (const Triangle& t : solids.triangles) {
        const Vec3 a = solids.points[t.a], b = solids.points[t.b], c = solids.points[t.c];
        const std::array facet{normalized(cross(b - a, c - a)), a, b, c};
        bytes.append(reinterpret_cast<const char*>(facet.data()), sizeof facet).append(2, '\0');
    }
    return bytes;
}

std::string three_mf_file(const Mesh& solids) {
    const std::string declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    std::string model = declaration +
                        R"(<model unit="millimeter" xml:lang="en-US" )"
                        R"(xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"><resources>)";
    std::string components;
    int id = 0;
    for (const Piece& piece : solids.pieces) {
        model += fmt::format(R"(<object id="{}" type="model" name="{}"><mesh><vertices>)", ++id,
                             attribute_text(piece.node_name));
        for (std::uint32_t k = piece.first_point; k < piece.first_point + piece.point_count; ++k) {
            const Vec3 p = solids.points[k];
            put_element<float>(model, {R"(<vertex x=")", R"(" y=")", R"(" z=")"}, {p.x, p.y, p.z});
        }
        model += "</vertices><triangles>";
        for (std::uint32_t k = piece.first_triangle; k < piece.first_triangle + piece.triangle_count; ++k) {
            const Triangle& t = solids.triangles[k];
            put_element<std::uint32_t>(model, {R"(<triangle v1=")", R"(" v2=")", R"(" v3=")"},
                                       {t.a - piece.first_point, t.b - piece.first_point, t.c - piece.first_point});
        }
        model += "</triangles></mesh></object>\n";
        components += fmt::format(R"(<component objectid="{}"/>)", id);
    }
    if (id > 1)
        model += fmt::format(R"(<object id="{}" type="model" name="figure"><components>{}</components></object>)", ++id,
                             components);
    model += fmt::format(R"(</resources><build><item objectid="{}"/></build></model>)", id);

    std::vector<NamedBytes> parts;
    const auto add = [&](const char* name, std::string text) { parts.push_back({name, bytes_of(std::move(text))}); };
    add("[Content_Types].xml",
        declaration +
            R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">)"
            R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
            R"(<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>)");
    add("_rels/.rels", declaration +
                           R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">)"
                           R"(<Relationship Target="/3D/3dmodel.model" Id="rel0" )"
                           R"(Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)");
    add("3D/3dmodel.model", std::move(model));
    return std::string(encode_zip(parts, ZipLayout::deflated).data);
}

}  // namespace sinew
