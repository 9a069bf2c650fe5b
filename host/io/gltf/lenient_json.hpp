// Reading materials and extensions, which are not validated: whatever is missing or of the wrong type has its default.
#pragma once

#include "io/gltf/document.hpp"

namespace sinew {

inline const Json& extension_of(const Json& holder, std::string_view name) {
    return member(member(holder, "extensions"), name);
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

}  // namespace sinew
