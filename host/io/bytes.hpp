#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sinew {

/// Immutable bytes. Copies and slices share them.
struct Bytes {
    std::shared_ptr<const void> owner;
    std::string_view data;

    /// The range must lie within the data.
    [[nodiscard]] Bytes slice(std::size_t offset, std::size_t size = std::string_view::npos) const {
        return {owner, data.substr(offset, size)};
    }
};

/// Takes over a vector or a string.
template <typename Array>
Bytes bytes_of(Array array) {
    const auto owner = std::make_shared<const Array>(std::move(array));
    return {owner, {reinterpret_cast<const char*>(owner->data()), owner->size() * sizeof(*owner->data())}};
}

}  // namespace sinew
