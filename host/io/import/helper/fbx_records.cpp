#include "io/import/helper/fbx_records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include <cstring>
#include "io/import/helper/text_lines.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

constexpr std::size_t first_record = 27;

/// The bytes in each number of a record's header.
std::size_t word_size(std::string_view file) {
    constexpr std::size_t version_at = 23, first_wide_version = 7500;
    return field_at(file, version_at, 4) >= first_wide_version ? 8 : 4;
}

/// An object's name goes with its class, as in "Model::hips". Assimp drops that word, but keeps any other, so a mark of
/// the same length can take its place and no offset in the file changes.
constexpr std::string_view model_class = "Model";
constexpr char mark_start = '~';

struct FbxModel {
    std::string_view name;
    const char* class_word;
    bool bone;
};

bool is_bone_type(std::string_view type) {
    return type == "LimbNode" || type == "Limb" || type == "Root";
}

std::vector<FbxModel> binary_models(std::string_view file) {
    std::vector<FbxModel> models;
    const auto data_of = [&](const FbxProperty& property) { return file.substr(property.at, property.size); };
    each_fbx_record(file, [&](std::string_view record, std::span<const FbxProperty> properties) {
        constexpr std::string_view ending("\0\1Model", 7);
        if (record != model_class || properties.size() < 3) return;
        const std::string_view whole = data_of(properties[1]);
        if (!whole.ends_with(ending)) return;
        models.push_back({whole.substr(0, whole.size() - ending.size()), whole.end() - model_class.size(),
                          is_bone_type(data_of(properties[2]))});
    });
    return models;
}

/// From lines such as: Model: 12, "Model::hips", "LimbNode" {
std::vector<FbxModel> text_models(std::string_view file) {
    constexpr std::string_view opening = "\"Model::";
    std::vector<FbxModel> models;
    for (TextLines lines(file); lines.next();) {
        const std::string_view line = lines.line();
        const std::size_t at = line.starts_with("Model:") ? line.find(opening) : std::string_view::npos;
        if (at == std::string_view::npos) continue;
        const std::string_view rest = line.substr(at + opening.size()), front = line.substr(0, line.rfind('"'));
        models.push_back(
            {rest.substr(0, rest.find('"')), &line[at + 1], is_bone_type(front.substr(front.rfind('"') + 1))});
    }
    return models;
}

}  // namespace

std::size_t field_at(std::string_view data, std::size_t at, std::size_t size) {
    std::size_t number = 0;
    if (at < data.size()) std::memcpy(&number, &data[at], std::min(size, data.size() - at));
    return number;
}

bool is_binary_fbx(std::string_view start) {
    return start.starts_with("Kaydara FBX Binary");
}

// Each top-level record begins with the offset of its end, and a zero closes the list.
void check_binary_fbx(std::string_view data) {
    if (data.starts_with("Kaydara FBX Binary   ")) {
        refuse_damaged("its zero bytes have become spaces, as they do when a text editor saves a binary file");
    }
    const std::size_t word = word_size(data);
    for (std::size_t at = first_record; at < data.size() && data.size() - at >= 8;) {
        const std::size_t end = field_at(data, at, word);
        if (end == 0) return;
        if (end <= at) refuse_damaged(fmt::format("the record at byte {} ends before it begins", at));
        at = end;
    }
    refuse_cut_short(fmt::format("the file ends at byte {}, before its last record", data.size()));
}

void each_fbx_record(std::string_view file,
                     const std::function<void(std::string_view, std::span<const FbxProperty>)>& visit) {
    constexpr std::size_t most_properties = 8;
    const auto field = [&](std::size_t at, std::size_t size) { return field_at(file, at, size); };
    const std::size_t word = word_size(file);
    std::vector<FbxProperty> properties;
    std::string name;
    // A record is its end, its number of properties, their size, its name, the properties and then its children.
    for (std::size_t at = first_record, outer_end = 0; at < file.size(); properties.clear()) {
        if (at >= outer_end) outer_end = field(at, word);
        if (outer_end == 0) return;
        std::size_t count = field(at + word, word);
        name = file.substr(std::min(at + 3 * word + 1, file.size()), field(at + 3 * word, 1));
        for (at += 3 * word + 1 + name.size(); count > 0 && at < file.size(); --count) {
            FbxProperty property{.type = static_cast<char>(field(at++, 1))};
            const auto is_one_of = [&](std::string_view types) { return std::ranges::count(types, property.type) > 0; };
            const auto take = [&](std::size_t header, std::size_t size) {
                property.at = std::min(at + header, file.size());
                property.size = std::min(size, file.size() - property.at);
                at += header + size;
            };
            const std::size_t width = is_one_of("DLdl") ? 8 : (is_one_of("FIfi") ? 4 : 1 + is_one_of("Y"));
            if (is_one_of("SR")) {
                take(4, field(at, 4));
            } else if (is_one_of("bcdfil")) {
                property.unpacked = width * field(at, 4);
                property.deflated = field(at + 4, 4) != 0;
                take(12, field(at + 8, 4));
            } else if (is_one_of("CDFILY")) {
                take(0, width);
            } else {
                return;
            }
            if (properties.size() < most_properties) properties.push_back(property);
        }
        visit(name, properties);
    }
}

Bytes with_bones_told_apart(const Bytes& file, bool binary) {
    const std::vector<FbxModel> models = binary ? binary_models(file.data) : text_models(file.data);
    std::map<std::string_view, int> uses;
    for (const FbxModel& model : models) ++uses[model.name];
    std::string marked;
    std::size_t count = 0;
    for (const FbxModel& model : models) {
        if (!model.bone || uses[model.name] == 1) continue;
        if (marked.empty()) marked = file.data;
        char* const mark = &marked[model.class_word - file.data.data()];
        mark[0] = mark_start;
        for (std::size_t k = 1, rest = count++; k < model_class.size(); ++k, rest /= 26)
            mark[k] = static_cast<char>('a' + rest % 26);
    }
    return marked.empty() ? file : bytes_of(std::move(marked));
}

std::string without_bone_mark(const std::string& name) {
    const bool marked = name.starts_with(mark_start) && name.find("::") == model_class.size();
    return marked ? name.substr(model_class.size() + 2) : name;
}

}  // namespace sinew
