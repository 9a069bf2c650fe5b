#include "io/import/helper/fbx/objects.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "io/encodings.hpp"
#include "io/refusal.hpp"

namespace sinew::fbx {

std::string Object::name() const {
    // A binary file has "hips\0\1Model" where a text file has "Model::hips".
    const std::string_view whole = record->text(1);
    if (record->binary) return as_utf8(whole.substr(0, whole.find('\0')));
    const std::size_t mark = whole.find("::");
    std::string text(mark == std::string_view::npos ? whole : whole.substr(mark + 2));
    constexpr std::string_view quote = "&quot;";
    for (std::size_t at = 0; (at = text.find(quote, at)) != std::string::npos;) text.replace(at, quote.size(), 1, '"');
    return as_utf8(text);
}

double Object::number(std::string_view property, double otherwise, std::size_t component) const {
    constexpr std::size_t first_value = 4;  // After the name, two words for the type, and the flags.
    for (const Record* holder : {record, defaults}) {
        for (const Record& entry : holder->child("Properties70").children) {
            if (entry.text() != property) continue;
            const double value = entry.number(first_value + component, otherwise);
            if (!std::isfinite(value)) refuse_damaged("a transform or a setting in it is NaN or infinite");
            return value;
        }
    }
    return otherwise;
}

Vector Object::vector(std::string_view property, double otherwise) const {
    return {number(property, otherwise, 0), number(property, otherwise, 1), number(property, otherwise, 2)};
}

std::vector<const Object*> Object::sources(std::string_view type) const {
    std::vector<const Object*> found;
    for (const auto& [source, property] : inputs) {
        if (property.empty() && (source->kind == type || source->subclass == type)) found.push_back(source);
    }
    return found;
}

File::File(const Bytes& file) : bytes(file) {
    if (!file.data.starts_with("Kaydara FBX Binary")) {
        bytes = without_byte_order_mark(file);
        if (bytes.data.find("FBXHeaderExtension") == std::string_view::npos) {
            refuse_model("it is not an FBX file, whatever its name says",
                         "Check that this is the model, or export it again.");
        }
    }
    top = parse_records(bytes.data);
    const Record &header = top.child("FBXHeaderExtension"), &settings = top.child("GlobalSettings");
    if (header.child("FBXVersion").number(0, 7000) < 7000) {
        refuse_model("it is in a version of FBX from before 2011", "Export it again as a newer FBX, or as GLB.");
    }
    if (top.child("Connections").name.empty()) refuse_cut_short("the file ends before it connects its objects");
    constexpr double old_ticks = 127;  // The FBX SDK has had a choice of two units of time since 2020.
    const bool old = header.child("OtherFlags").child("TCDefinition").number(0, old_ticks) == old_ticks;
    ticks_a_second = old ? 46'186'158'000 : 141'120'000;

    std::unordered_map<std::string_view, const Record*> templates;
    for (const Record& type : top.child("Definitions").children) {
        templates.emplace(type.text(), &type.child("PropertyTemplate"));
    }
    all.push_back({&settings, &settings});
    std::unordered_map<std::int64_t, std::size_t> by_id{{0, 0}};
    for (const Record& record : top.child("Objects").children) {
        if (!by_id.emplace(record.id(), all.size()).second) continue;
        const auto defaults = templates.find(record.name);
        all.push_back({&record, defaults == templates.end() ? &record : defaults->second, record.name, record.text(2)});
    }
    for (const Record& link : top.child("Connections").children) {
        if (link.text() != "OO" && link.text() != "OP") continue;
        const auto source = by_id.find(link.id(1)), destination = by_id.find(link.id(2));
        if (source == by_id.end() || destination == by_id.end()) continue;
        all[destination->second].inputs.push_back({&all[source->second], link.text(3)});
        if (link.text() == "OP") all[source->second].driven = {&all[destination->second], link.text(3)};
    }
}

}  // namespace sinew::fbx
