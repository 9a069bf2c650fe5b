// DAE is XML, and 3MF is XML in a ZIP archive.
#include <algorithm>
#include <utility>
#include <vector>

#include "io/encodings.hpp"
#include "io/import/helper/census.hpp"
#include "io/import/helper/node_census.hpp"
#include "io/import/helper/streams.hpp"
#include "io/import/helper/text_lines.hpp"

namespace sinew {
namespace {

/// Visits each tag that is outside a comment, with the text after it. More of a long text comes with an empty name.
template <typename Visit>
void each_xml_tag(const Stream& xml, const Visit& visit) {
    std::string_view awaited;
    each_run(xml, '<', [&](std::string_view run) {
        if (awaited.empty() && run.starts_with("<!"))
            awaited = run.starts_with("<!--") ? "-->" : (run.starts_with("<![") ? "]]>" : ">");
        if (!awaited.empty()) {
            if (run.find(awaited) != std::string_view::npos) awaited = {};
            return;
        }
        const std::string_view tag = run.starts_with('<') ? run.substr(1) : "";
        std::size_t size = tag.starts_with('/');
        while (size < tag.size() && tag[size] > ' ' && tag[size] != '>' && tag[size] != '/') ++size;
        visit(tag.substr(0, size), run);
    });
}

/// Adds up the triangles of a <vcount>, which lists each polygon's corners. A number may span two pieces.
class PolygonSizes {
public:
    std::size_t triangles_in(std::string_view text) {
        constexpr std::size_t most_corners = std::size_t{1} << 32;
        std::size_t triangles = 0;
        for (const char letter : text) {
            const bool digit = letter >= '0' && letter <= '9';
            if (!digit && corners_ > 2) triangles += corners_ - 2;
            corners_ = digit ? std::min(10 * corners_ + (letter - '0'), most_corners) : 0;
        }
        return triangles;
    }

private:
    std::size_t corners_ = 0;
};

void count_3mf_part(Census& census, const Stream& xml) {
    NodeCensus nodes;
    int object = -1;
    each_xml_tag(xml, [&](std::string_view name, std::string_view tag) {
        if (name == "triangle") return census.add_triangles(1);
        if (name == "vertex") return census.add_vertices(1);
        if (name == "object") object = nodes.add(named_by(tag, "id"));
        if (name == "build") object = nodes.add("");
        // With a path, the id is one of another part's.
        if ((name == "component" || name == "item") && object >= 0 && tag.find(":path=") == std::string_view::npos) {
            nodes.hang(object, named_by(tag, "objectid"));
        }
    });
    nodes.count(census);
}

struct ZipEntry {
    std::size_t size = 0, packed_size = 0, header_at = 0;
    bool deflated = false, model = false;
};

// The offsets are those of PKWARE's APPNOTE.TXT, sections 4.3.7 to 4.3.16 and 4.5.3.
void each_zip_entry(const Skim& archive, const std::function<void(const ZipEntry&)>& visit) {
    constexpr std::size_t in_zip64 = 0xFFFFFFFF, entry_mark = 0x02014B50, entry_size = 46, zip64_field = 1;
    const auto field = [&](std::size_t at, std::size_t size) { return field_at(archive, at, size); };
    const auto last = [&](std::string_view mark) {
        const std::size_t from = archive.size - std::min(archive.size, Skim::longest_piece);
        return from + std::min(archive.piece(from, Skim::longest_piece).rfind(mark), archive.size);
    };
    std::size_t at = field(last("PK\5\6") + 16, 4);
    if (at == in_zip64) at = field(last("PK\6\6") + 48, 8);
    while (field(at, 4) == entry_mark) {
        ZipEntry entry{field(at + 24, 4), field(at + 20, 4), field(at + 42, 4), field(at + 10, 2) != 0};
        const std::size_t name_size = field(at + 28, 2), extra_end = at + entry_size + name_size + field(at + 30, 2);
        entry.model = lower_case(std::string(archive.piece(at + entry_size, name_size))).ends_with(".model");
        for (std::size_t extra = at + entry_size + name_size; extra < extra_end; extra += 4 + field(extra + 2, 2)) {
            if (field(extra, 2) != zip64_field) continue;
            std::size_t wide = extra + 4;
            for (std::size_t* value : {&entry.size, &entry.packed_size, &entry.header_at}) {
                if (*value == in_zip64) *value = field(std::exchange(wide, wide + 8), 8);
            }
        }
        at = extra_end + field(at + 32, 2);
        visit(entry);
    }
}

}  // namespace

void count_dae(Census& census, const Skim& file) {
    NodeCensus nodes;
    std::vector<int> open;
    PolygonSizes polygons;
    bool in_polylist = false, in_sizes = false;  // A skin has a <vcount> too.
    each_xml_tag(stored(file, 0, file.size), [&](std::string_view name, std::string_view tag) {
        if (in_sizes) census.add_triangles(polygons.triangles_in(name.empty() ? tag : " "));
        if (name.empty()) return;
        const bool closed = trimmed(tag).ends_with("/>");
        if (name == "polylist" || name == "/polylist") in_polylist = name == "polylist" && !closed;
        in_sizes = in_polylist && name == "vcount";
        if (in_sizes) census.add_triangles(polygons.triangles_in(tag));
        if (name == "triangles" || name == "polygons") census.add_triangles(leading_number(named_by(tag, "count")));
        if (name == "node") {
            const int node = nodes.add(named_by(tag, "id"));
            if (!open.empty()) nodes.hang(open.back(), node);
            if (!closed) open.push_back(node);
        }
        if (open.empty()) return;
        if (name == "instance_node") nodes.hang(open.back(), named_by(tag, "url"));
        if (name == "/node") open.pop_back();
    });
    nodes.count(census);
}

void count_3mf(Census& census, const Skim& file) {
    each_zip_entry(file, [&](const ZipEntry& entry) { census.add_unpacked(entry.size, file.size); });
    each_zip_entry(file, [&](const ZipEntry& entry) {
        constexpr std::size_t header_size = 30;  // Bytes, before the name and the extra fields.
        if (!entry.model || entry.header_at >= file.size) return;
        const std::size_t at = entry.header_at + header_size + field_at(file, entry.header_at + 26, 2) +
                               field_at(file, entry.header_at + 28, 2);
        count_3mf_part(census, entry.deflated ? inflated(stored(file, at, entry.packed_size), entry.size)
                                              : stored(file, at, entry.size));
    });
}

}  // namespace sinew
