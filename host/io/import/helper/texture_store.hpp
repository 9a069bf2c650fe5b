#pragma once

#include <functional>

#include "io/import/helper/conversion.hpp"
#include "io/import/helper/pixels.hpp"

namespace sinew {

/// Finds the images that materials name, and adds each texture to the document once.
class TextureStore {
public:
    explicit TextureStore(Conversion& conversion) : conversion_(conversion) {}

    /// The image's file, from inside the model or through the resolver. Null, with one warning, if it cannot be used.
    const Bytes* find(const std::string& reference);

    /// White if the reference is empty or cannot be used.
    Pixels pixels(const std::string& reference);

    /// The texture of an image that `find` has found: its own bytes if it is PNG or JPEG, or else a PNG of it.
    int plain(const std::string& reference);

    /// The texture that `make` computes from the images named in `references`, for the given purpose.
    int derived(const std::string& purpose, const std::vector<std::string>& references,
                const std::function<Pixels()>& make);

private:
    std::optional<Bytes> load(const std::string& reference);
    int add(const std::string& name, const Bytes& image);

    Conversion& conversion_;
    std::map<std::string, std::optional<Bytes>> files_;
    std::map<std::pair<std::string, std::vector<std::string>>, int> textures_;
};

}  // namespace sinew
