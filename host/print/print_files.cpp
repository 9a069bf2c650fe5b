#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "kernels/vec_math.hpp"
#include "print/printing.hpp"

namespace sinew {
namespace {

void put_field(std::string& bytes, std::size_t value, int size) {
    for (int k = 0; k < size; ++k) bytes += static_cast<char>(value >> 8 * k);
}

/// A zip archive of deflated files, each under 4 GB.
class Package {
public:
    void add(const std::string& name, const std::string& content) {
        constexpr std::size_t version = 20, deflated = 8, first_day = 0x21;
        const auto* data = reinterpret_cast<const Bytef*>(content.data());
        uLongf size = compressBound(content.size());
        std::string packed(size, '\0');
        if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, data, content.size(), Z_BEST_SPEED) != Z_OK) {
            throw std::bad_alloc();
        }
        packed = packed.substr(2, size - 6);  // Without zlib's own header and checksum.
        std::string entry;
        for (const std::size_t field : {version, 0UL, deflated, 0UL, first_day}) put_field(entry, field, 2);
        for (const std::size_t field : {crc32_z(0, data, content.size()), packed.size(), content.size()})
            put_field(entry, field, 4);
        put_field(entry, name.size(), 4);
        put_field(directory_.append("PK\1\2"), version, 2);
        put_field(directory_.append(entry).append(10, '\0'), bytes_.size(), 4);
        directory_ += name;
        bytes_.append("PK\3\4").append(entry).append(name).append(packed);
        ++count_;
    }

    std::string close() {
        const std::size_t start = bytes_.size();
        bytes_.append(directory_).append("PK\5\6").append(4, '\0');
        put_field(bytes_, count_ << 16 | count_, 4);
        put_field(bytes_, directory_.size(), 4);
        put_field(bytes_, start, 6);
        return std::move(bytes_);
    }

private:
    std::string bytes_, directory_;
    std::size_t count_ = 0;
};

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
    put_field(bytes, solids.triangles.size(), 4);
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

    Package package;
    package.add(
        "[Content_Types].xml",
        declaration +
            R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">)"
            R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
            R"(<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>)");
    package.add("_rels/.rels",
                declaration +
                    R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">)"
                    R"(<Relationship Target="/3D/3dmodel.model" Id="rel0" )"
                    R"(Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)");
    package.add("3D/3dmodel.model", model);
    return package.close();
}

}  // namespace sinew
