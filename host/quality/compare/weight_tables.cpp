#include "quality/compare/weight_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "io/csv_text.hpp"
#include "io/encodings.hpp"
#include "io/resolver.hpp"
#include "io/text_file.hpp"
#include "rig/joint_edits.hpp"

namespace sinew {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they lie");

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::string_view csv_format = "sinew-weights/1";  // The header of the column of vertex numbers.

[[noreturn]] void refuse_table(const std::filesystem::path& file, const std::string& cause,
                               const MeasuredModel& model) {
    throw Error(ErrorKind::bad_input, file.string(), cause,
                fmt::format("Give {} rows of {} weights, in the order that \"sinew weights\" writes for the model.",
                            model.mesh.points.size(), model.skeleton.joints.size()));
}

/// Splits the header off `data`, and returns it without its spaces. Empty if there is none.
std::string take_npy_header(std::string_view& data) {
    constexpr std::size_t length_offset = 8;  // After the magic and two bytes of version.
    if (data.size() < length_offset + sizeof(std::uint32_t) || !data.starts_with(npy_magic)) return "";
    const bool short_length = data[npy_magic.size()] == 1;
    const std::size_t start = length_offset + (short_length ? 2 : 4);
    const std::size_t size =
        short_length ? number_at<std::uint16_t>(data, length_offset) : number_at<std::uint32_t>(data, length_offset);
    std::string header(data.substr(start, size));
    std::erase(header, ' ');
    data.remove_prefix(std::min(data.size(), start + size));
    return header;
}

/// The joint of each column, and -1 for one that numbers the vertices.
std::vector<int> columns_of_header(const TextFile& text, std::vector<std::string> names, const Skeleton& skeleton) {
    for (std::string& name : names) name = as_utf8(name);
    while (names.size() > 1 && names.back().empty()) names.pop_back();
    std::vector<int> joints = joints_named(names, skeleton);
    bool numbered = false;
    for (std::size_t column = 0; column < names.size(); ++column) {
        if (joints[column] >= 0) continue;
        const std::string name = lower_case(names[column]);
        if ((name.empty() || name == csv_format || name == "vertex") && !std::exchange(numbered, true)) continue;
        if (name.starts_with(csv_format.substr(0, csv_format.find('/') + 1))) {
            text.refuse(fmt::format("states the format \"{}\"", name), "Use a newer sinew.");
        }
        text.refuse(fmt::format("names \"{}\", which is no joint of the model or is named twice", names[column]),
                    "Start the file with a row of the joints' names, or with the first vertex's weights.");
    }
    return joints;
}

}  // namespace

std::string weights_as_npy(const MeasuredModel& model) {
    constexpr std::size_t preamble = 10, data_start = 128;  // The data must start at a multiple of 64 bytes.
    const std::size_t joints = model.skeleton.joints.size();
    std::string file =
        std::string(npy_magic) + std::string{1, 0, data_start - preamble, 0} +
        fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", model.weights.size(), joints);
    file.resize(data_start, ' ');
    file.back() = '\n';
    file.resize(data_start + model.weights.size() * joints * sizeof(float));
    for (std::size_t vertex = 0; vertex < model.weights.size(); ++vertex) {
        for (const auto& [joint, weight] : model.weights[vertex]) {
            std::memcpy(&file[data_start + (vertex * joints + joint) * sizeof(float)], &weight, sizeof(float));
        }
    }
    return file;
}

std::string weights_as_csv(const MeasuredModel& model) {
    std::string text(csv_format);
    for (const Joint& joint : model.skeleton.joints) text += ',' + text_cell(joint.name);
    for (std::size_t vertex = 0; vertex < model.weights.size(); ++vertex) {
        text += '\n' + std::to_string(vertex);
        auto entry = model.weights[vertex].begin();
        for (std::uint32_t joint = 0; joint < model.skeleton.joints.size(); ++joint) {
            const bool present = entry != model.weights[vertex].end() && entry->joint == joint;
            text += present ? fmt::format(",{}", entry++->weight) : ",0";
        }
    }
    return text + '\n';
}

WeightRows read_npy_weights(const std::filesystem::path& file, const MeasuredModel& model) {
    const std::size_t vertices = model.mesh.points.size(), joints = model.skeleton.joints.size();
    const Bytes bytes = read_file(file);
    std::string_view data = bytes.data;
    const std::string header = take_npy_header(data);
    const auto states = [&](const std::string& entry) { return header.find(entry) != std::string::npos; };
    if (!states("'shape':(")) refuse_table(file, "it is not a NumPy array", model);
    const bool doubles = states("'descr':'<f8'"), by_columns = states("'fortran_order':True");
    if (!doubles && !states("'descr':'<f4'")) refuse_table(file, "its numbers are not float32 or float64", model);
    if (!states(fmt::format("'shape':({},{})", vertices, joints))) {
        const std::string shape = header.substr(header.find('(', header.find("'shape':")));
        refuse_table(file, fmt::format("its shape is {:.40})", shape.substr(0, shape.find(')'))), model);
    }
    const std::size_t size = doubles ? sizeof(double) : sizeof(float);
    if (data.size() < vertices * joints * size) refuse_table(file, "it is cut short", model);

    WeightRows rows(vertices);
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
        for (std::uint32_t joint = 0; joint < joints; ++joint) {
            const std::size_t offset = size * (by_columns ? joint * vertices + vertex : vertex * joints + joint);
            add_weight(rows[vertex], joint,
                       doubles ? static_cast<float>(number_at<double>(data, offset)) : number_at<float>(data, offset));
        }
    }
    normalise_rows(file, model.mesh, rows);
    return rows;
}

WeightRows read_csv_weights(const std::filesystem::path& file, const MeasuredModel& model) {
    TextFile text(file);
    std::optional<std::string_view> line = text.next_line();
    if (line && line->starts_with("sep=")) line = text.next_line();
    if (!line) refuse_table(file, "it is empty", model);
    const char separator = separator_in(*line);
    const auto with_point = [&](std::string cell) {
        if (separator != ',') std::ranges::replace(cell, ',', '.');
        return cell;
    };
    std::vector<int> joints(model.skeleton.joints.size());
    std::iota(joints.begin(), joints.end(), 0);
    if (const auto first = cells_of(*line, separator); !number_in(with_point(first[0]))) {
        joints = columns_of_header(text, first, model.skeleton);
        line = text.next_line();
    }

    const std::size_t numbers = std::ranges::find(joints, -1) - joints.begin();
    WeightRows rows(model.mesh.points.size());
    for (std::size_t count = 0; line; line = text.next_line()) {
        std::vector<std::string> cells = cells_of(*line, separator);
        if (std::ranges::all_of(cells, &std::string::empty)) continue;
        while (cells.size() > joints.size() && cells.back().empty()) cells.pop_back();
        if (cells.size() != joints.size()) {
            text.refuse(fmt::format("has {} cells, not {}", cells.size(), joints.size()), "Give one for each joint.");
        }
        const std::size_t vertex =
            text.vertex(numbers < cells.size() ? cells[numbers] : std::to_string(count++), rows.size());
        if (!rows[vertex].empty()) text.refuse(fmt::format("gives vertex {} again", vertex), "Give each one row.");
        for (std::size_t k = 0; k < cells.size(); ++k) {
            if (joints[k] >= 0 && !cells[k].empty())
                add_weight(rows[vertex], joints[k], text.number(with_point(cells[k])));
        }
    }
    normalise_rows(file, model.mesh, rows);
    return rows;
}

}  // namespace sinew
