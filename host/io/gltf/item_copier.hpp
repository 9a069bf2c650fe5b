#pragma once

#include <map>

#include "io/gltf/document.hpp"

namespace sinew {

/// Copies meshes, cameras and lights from one document to another, with all that they refer to, and each once.
class ItemCopier {
public:
    ItemCopier(const Document& source, Document& target) : source_(source), target_(target) {}

    /// `array` is a JSON pointer, such as "/meshes". Returns the index of the copy.
    int copy(const std::string& array, int index);

    /// Lists the extensions inside `json` in the target as the source lists them.
    void declare_extensions(const Json& json);

private:
    void copy_textures(Json& material);
    void declare(const std::string& extension);

    const Document& source_;
    Document& target_;
    std::map<std::pair<std::string, int>, int> copies_;
};

}  // namespace sinew
