// Reading materials and extensions, which are not validated: whatever is missing or of the wrong type has its default.
#pragma once

#include "io/gltf/document.hpp"

namespace sinew {

inline const Json& extension_of(const Json& holder, std::string_view name) {
    return member(member(holder, "extensions"), name);
}

/// What sinew has noted of it.
inline const Json& sinew_extras(const Json& holder) {
    return member(member(holder, "extras"), "sinew");
}

/// Adds the name to the list of used extensions, unless it is there.
inline void declare_extension(Json& json, std::string_view name) {
    const Json& used = list(json, "extensionsUsed");
    if (std::find(used.begin(), used.end(), Json(name)) == used.end()) append(json, "extensionsUsed", name);
}

/// -1 unless `index` is one into the document's `array`.
inline int checked_index(const Json& json, std::string_view array, const Json& index) {
    return index.is_number_integer() && index >= 0 && index < list(json, array).size() ? index.get<int>() : -1;
}

inline float number_or(const Json& value, float otherwise) {
    return value.is_number() ? value.get<float>() : otherwise;
}

/// Null unless `index` is one into the document's `array`.
inline const Json& item_at(const Json& json, std::string_view array, const Json& index) {
    const int checked = checked_index(json, array, index);
    return checked < 0 ? member(list(json, array), "") : list(json, array)[checked];
}

template <std::size_t size>
std::array<float, size> numbers_or(const Json& values, std::array<float, size> numbers) {
    if (!values.is_array()) return numbers;
    for (std::size_t k = 0; k < std::min(size, values.size()); ++k) numbers[k] = number_or(values[k], numbers[k]);
    return numbers;
}

}  // namespace sinew
