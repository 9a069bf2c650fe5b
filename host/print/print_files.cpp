#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "io/zip_archive.hpp"
#include "kernels/vec_math.hpp"
#include "print/printing.hpp"

namespace sinew {
namespace {

std::string xml_text(const std::string& text) {
    std::string escaped;
    for (const unsigned char c : text) {
        if (c == '&' || c == '<' || c == '>')
            escaped += fmt::format("&#{};", c);
        else
            escaped += c < ' ' ? ' ' : static_cast<char>(c);
    }
    return escaped;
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

std::string three_mf_file(const Mesh& solids, const std::string& copyright) {
    const std::string declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    std::string model = declaration + R"(<model unit="millimeter" xml:lang="en-US" )"
                                      R"(xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">)";
    if (!copyright.empty()) model += R"(<metadata name="Copyright">)" + xml_text(copyright) + "</metadata>";
    model += R"(<resources><object id="1" type="model" name="figure"><mesh><vertices>)";
    for (const Vec3 p : solids.points)
        put_element<float>(model, {R"(<vertex x=")", R"(" y=")", R"(" z=")"}, {p.x, p.y, p.z});
    model += "</vertices><triangles>";
    for (const Triangle& t : solids.triangles) {
        put_element<std::uint32_t>(model, {R"(<triangle v1=")", R"(" v2=")", R"(" v3=")"}, {t.a, t.b, t.c});
    }
    model += R"(</triangles></mesh></object></resources><build><item objectid="1"/></build></model>)";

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
