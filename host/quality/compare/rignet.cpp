#include "quality/compare/rignet.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "io/encodings.hpp"
#include "io/io_limits.hpp"
#include "io/text_file.hpp"
#include "rig/joint_edits.hpp"

namespace sinew {
namespace {

using Words = std::vector<std::string_view>;

Vec3 point_from(const TextFile& text, const Words& words, std::size_t first) {
    if (words.size() < first + 3) text.refuse("has too few coordinates", "Give x, y and z.");
    return {text.number(words[first]), text.number(words[first + 1]), text.number(words[first + 2])};
}

/// The rig numbers the file's own "v" lines, so the general importer, which reorders them, cannot be used.
Mesh read_numbered_obj(const std::filesystem::path& file) {
    TextFile text(file);
    Mesh mesh;
    while (const auto line = text.next_line()) {
        const Words words = words_of(line->substr(0, line->find('#')));
        if (words[0] == "v") mesh.points.push_back(point_from(text, words, 1));
        if (words[0] != "f") continue;
        const auto corner = [&](std::size_t k) {
            const auto count = static_cast<double>(mesh.points.size());
            const double number = number_in(words[k].substr(0, words[k].find('/'))).value_or(0);
            if (number == 0 || std::abs(number) > count || number != std::floor(number)) {
                text.refuse("names a vertex that no earlier line gives", "Export the mesh again.");
            }
            return static_cast<std::uint32_t>(number > 0 ? number - 1 : count + number);
        };
        for (std::size_t k = 3; k < words.size(); ++k) mesh.triangles.push_back({corner(1), corner(k - 1), corner(k)});
    }
    if (mesh.triangles.empty()) throw Error(ErrorKind::bad_input, file.string(), "it has no faces", "Export it again.");
    mesh.pieces.push_back({.mesh_name = file.stem().string(),
                           .point_count = static_cast<std::uint32_t>(mesh.points.size()),
                           .triangle_count = static_cast<std::uint32_t>(mesh.triangles.size())});
    return mesh;
}

/// Joints by name, in the order of their lines.
class NamedJoints {
public:
    void add(const TextFile& text, const Words& words) {
        const Vec3 position = point_from(text, words, 2);
        if (joints_.size() == limit::joints) text.refuse("is past the 10,000 joints that sinew takes", "Remove some.");
        if (!indices_.try_emplace(std::string(words[1]), joints_.size()).second) {
            text.refuse(fmt::format("gives the joint \"{}\" again", words[1]), "Give each joint its own name.");
        }
        joints_.push_back({.name = as_utf8(words[1]), .position = position});
    }

    [[nodiscard]] int find(const TextFile& text, std::string_view name) const {
        const auto place = indices_.find(name);
        if (place != indices_.end()) return place->second;
        text.refuse(fmt::format("names the joint \"{}\", which has no \"joints\" line", name), "Add one for it.");
    }

    void link(const TextFile& text, const Words& words) {
        if (words.size() != 3) text.refuse("does not name two joints", "Write: hier PARENT CHILD.");
        const int parent = find(text, words[1]), child = find(text, words[2]);
        int above = parent;
        while (above >= 0 && above != child) above = joints_[above].parent;
        if (above == child || (joints_[child].parent >= 0 && joints_[child].parent != parent)) {
            text.refuse(fmt::format("gives \"{}\" a second parent, or makes it its own ancestor", words[2]),
                        "Make the \"hier\" lines a tree.");
        }
        joints_[child].parent = parent;
    }

    /// Orders parents before children. `indices` receives each joint's new index.
    [[nodiscard]] Skeleton in_order(std::vector<int>& indices) const {
        Skeleton skeleton;
        indices.resize(joints_.size());
        std::ranges::transform(joints_, indices.begin(), &Joint::parent);
        for (const int joint : parents_first(indices)) {
            indices[joint] = static_cast<int>(skeleton.joints.size());
            int& parent = skeleton.joints.emplace_back(joints_[joint]).parent;
            if (parent >= 0) parent = indices[parent];
        }
        return skeleton;
    }

private:
    std::vector<Joint> joints_;
    std::map<std::string, int, std::less<>> indices_;
};

bool is_rignet_keyword(std::string_view word) {
    return word == "joints" || word == "root" || word == "hier" || word == "skin";
}

/// Lines may come in any order, so the file is scanned once for each keyword.
template <typename Take>
void each_line_of_kind(TextFile text, std::string_view keyword, const Take& take) {
    while (const auto line = text.next_line()) {
        const Words words = words_of(*line);
        if (!is_rignet_keyword(words[0])) {
            text.refuse("is not part of a rig in RigNet's format", "Start each line with joints, root, hier or skin.");
        }
        if (words[0] == keyword) take(text, words);
    }
}

}  // namespace

bool is_rignet_file(const std::filesystem::path& file) {
    TextFile text(file);
    const auto line = text.next_line();
    return line && is_rignet_keyword(words_of(*line)[0]);
}

std::optional<std::filesystem::path> rignet_mesh_file(const std::filesystem::path& file) {
    constexpr std::string_view rig_folder = "rig_info", rig_suffix = "_rig";
    const std::filesystem::path folder = std::filesystem::absolute(file).lexically_normal().parent_path();
    std::vector folders{file.parent_path()};
    if (const std::string name = folder.filename().string(); name.starts_with(rig_folder)) {
        folders.push_back(folder.parent_path() / ("obj" + name.substr(rig_folder.size())));
    }
    std::vector stems{file.stem().string()};
    if (stems[0].ends_with(rig_suffix)) stems.push_back(stems[0].substr(0, stems[0].size() - rig_suffix.size()));
    for (const std::filesystem::path& place : folders) {
        for (const std::string& stem : stems) {
            for (const char* extension : {".obj", ".OBJ"}) {
                std::error_code ignored;
                if (is_regular_file(place / (stem + extension), ignored)) return place / (stem + extension);
            }
        }
    }
    return std::nullopt;
}

MeasuredModel read_rignet_model(const std::filesystem::path& file) {
    if (!is_rignet_file(file)) {
        throw Error(ErrorKind::bad_input, file.string(), "it is not a rig in RigNet's text format",
                    "Such a file has lines that start with joints, root, hier and skin.");
    }
    const std::optional<std::filesystem::path> mesh_file = rignet_mesh_file(file);
    if (!mesh_file) {
        throw Error(ErrorKind::bad_input, file.string(), "there is no OBJ file of the same name for this rig",
                    "Put it beside the rig, or in a folder obj beside the rig's folder rig_info.");
    }
    MeasuredModel model = read_rignet_model(file, read_numbered_obj(*mesh_file));
    model.sources.push_back(*mesh_file);
    return model;
}

MeasuredModel read_rignet_model(const std::filesystem::path& file, Mesh mesh) {
    const TextFile whole(file);
    NamedJoints joints;
    each_line_of_kind(whole, "joints", [&](const TextFile& text, const Words& words) { joints.add(text, words); });
    each_line_of_kind(whole, "hier", [&](const TextFile& text, const Words& words) { joints.link(text, words); });
    std::vector<int> indices;
    MeasuredModel model{{{}, std::move(mesh)}, joints.in_order(indices), {}, {file}};
    model.weights.resize(model.mesh.points.size());
    each_line_of_kind(whole, "skin", [&](const TextFile& text, const Words& words) {
        if (words.size() % 2 != 0)
            text.refuse("is cut short", "Write: skin VERTEX JOINT WEIGHT JOINT WEIGHT and so on.");
        WeightRow& row = model.weights[text.vertex(words[1], model.weights.size())];
        for (std::size_t k = 2; k < words.size(); k += 2) {
            add_weight(row, indices[joints.find(text, words[k])], text.number(words[k + 1]));
        }
    });
    normalise_rows(file, model.mesh, model.weights);
    return model;
}

}  // namespace sinew
