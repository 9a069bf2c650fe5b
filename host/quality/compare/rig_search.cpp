#include "quality/compare/rig_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/csv_text.hpp"
#include "io/encodings.hpp"
#include "io/output_file.hpp"
#include "io/text_file.hpp"
#include "quality/compare/measures.hpp"
#include "quality/compare/rignet.hpp"
#include "quality/compare/weight_tables.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

constexpr std::array skinned_extensions{".glb", ".gltf", ".vrm", ".fbx", ".dae"};

bool may_hold_rig(const fs::path& file) {
    const std::string extension = lower_case(file.extension().string());
    if (extension != ".txt") return std::ranges::count(skinned_extensions, extension) > 0;
    try {
        return is_rignet_file(file);
    } catch (const Error&) {
        return true;  // So that the reason why it cannot be read is reported.
    }
}

}  // namespace

std::vector<fs::path> find_rig_files(const fs::path& folder, std::span<const fs::path> excluded) {
    std::vector<fs::path> files;
    try {
        for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
            const fs::path& path = entry->path();
            const bool hidden = path.filename().string().starts_with('.');
            if (std::error_code ignored; entry->is_directory(ignored)) {
                const auto is_this = [&](const fs::path& other) { return same_file(path, other); };
                if (hidden || std::ranges::any_of(excluded, is_this)) entry.disable_recursion_pending();
            } else if (!hidden && may_hold_rig(path)) {
                files.push_back(path.lexically_relative(folder));
            }
        }
    } catch (const fs::filesystem_error& error) {
        throw Error(ErrorKind::bad_input, (error.path1().empty() ? folder : error.path1()).string(),
                    "it cannot be listed: " + error.code().message(),
                    "Give a folder of rigged models that you may read.");
    }
    std::ranges::sort(files);
    return files;
}

fs::path find_precomputed(const fs::path& folder, const fs::path& model) {
    std::vector<std::string> endings{".npy", ".csv", ".txt", "_rig.txt"};
    endings.insert(endings.end(), skinned_extensions.begin(), skinned_extensions.end());
    for (const fs::path& place : {folder / model.parent_path(), folder}) {
        for (const std::string& ending : endings) {
            fs::path file = place / (model.stem().string() + ending);
            if (std::error_code ignored; fs::exists(file, ignored)) return file;
        }
    }
    throw Error(ErrorKind::bad_input, folder.string(), fmt::format("it has no weights for {}", model.string()),
                fmt::format("Add {}.npy, .csv, .txt or .glb.", model.stem().string()));
}

WeightRows read_precomputed(Context& context, const MeasuredModel& artist) {
    const fs::path file = context.file;
    if (file.extension() == ".npy") return read_npy_weights(file, artist);
    if (file.extension() == ".csv") return read_csv_weights(file, artist);
    const bool meshless = file.extension() == ".txt" && !rignet_mesh_file(file);
    const MeasuredModel rig = meshless ? read_rignet_model(file, artist.mesh) : read_skinned_model(context);
    std::optional<WeightRows> rows = weights_at_artist(context, artist, rig);
    if (!rows) context.refuse("it is not bound to the artist's skeleton", "Keep the joints' names or their places.");
    return std::move(*rows);
}

std::map<std::string, double> read_precomputed_seconds(const fs::path& folder) {
    std::map<std::string, double> seconds;
    if (std::error_code ignored; !fs::exists(folder / "seconds.csv", ignored)) return seconds;
    TextFile text(folder / "seconds.csv");
    while (const auto line = text.next_line()) {
        const std::vector<std::string> cells = cells_of(*line, separator_in(*line));
        if (cells.size() != 2) text.refuse("does not have two cells", "Write a model's name, a comma and its seconds.");
        if (lower_case(cells[1]) == "seconds") continue;
        if (text.number(cells[1]) < 0) text.refuse("gives a negative time", "Correct it.");
        seconds[cells[0]] = *number_in(cells[1]);
    }
    return seconds;
}

}  // namespace sinew
