// An FBX file is a tree of named records, each with a list of values. Binary and text files spell the same tree.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sinew::fbx {

/// Views the file's bytes, and decodes a value only when asked. What a record lacks is empty or `otherwise`.
struct Record {
    std::string_view name;
    std::string_view data;  ///< Its values, as the file spells them.
    bool binary = false;
    std::vector<Record> children;

    /// The first of that name.
    [[nodiscard]] const Record& child(std::string_view wanted) const;

    /// Each value as the file spells it, with its quotes or its type's letter.
    [[nodiscard]] std::vector<std::string_view> values() const;

    [[nodiscard]] std::string_view text(std::size_t index = 0) const;
    [[nodiscard]] double number(std::size_t index = 0, double otherwise = 0) const;

    /// An object's ID, which needs all 64 bits.
    [[nodiscard]] std::int64_t id(std::size_t index = 0) const;

    /// The numbers of an array.
    [[nodiscard]] std::vector<double> array() const;
};

/// A record without a name, whose children are the file's top-level records. Refuses a damaged file.
Record parse_records(std::string_view file);

}  // namespace sinew::fbx
