// What a batch has done: a record on each line, only ever added to. docs/batch.md gives the format.
#pragma once

#include <cstddef>
#include <fstream>
#include <string>
#include <unordered_map>
#include <vector>

#include "kernels/descriptor.hpp"
#include "tools/farm/farm_files.hpp"

namespace sinew::farm {

/// In the output folder. It holds the journals, and work in progress.
inline constexpr const char* state_folder = ".sinew";

/// All the journals in a folder, of which at most one is written. Only each record's place is kept in memory.
class Journal {
public:
    /// `own` is the name of the one to lock and add to. If it is empty, nothing is created or changed.
    Journal(const fs::path& folder, const std::string& own);

    /// The latest record for an output, or null.
    Json find(const std::string& output);
    [[nodiscard]] bool has(const std::string& output) const { return places_.contains(output); }

    /// Whole or not at all, and on the disk when this returns.
    void add(Json record);

private:
    struct Place {
        std::size_t file = 0, offset = 0;
        double time = 0;
    };

    /// Returns the size of its whole lines.
    std::size_t index(const fs::path& file);
    void open_own(const fs::path& file);
    void append(const std::string& line);

    std::vector<fs::path> files_;  ///< The own one is the last.
    std::unordered_map<std::string, Place> places_;
    Descriptor own_;
    std::size_t own_size_ = 0;
};

}  // namespace sinew::farm
