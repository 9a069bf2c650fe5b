#include "io/import/helper/texture_store.hpp"

#include <fmt/core.h>

#include "sinew/error.hpp"

namespace sinew {
namespace {

bool fits_gltf(const Bytes& image) {
    const std::string type = image_media_type(image.data);
    return type == "image/png" || type == "image/jpeg";
}

Bytes embedded_image(const aiTexture& texture) {
    if (texture.mHeight == 0) return {.data = {reinterpret_cast<const char*>(texture.pcData), texture.mWidth}};
    Pixels image{static_cast<int>(texture.mWidth), static_cast<int>(texture.mHeight), {}};
    for (const aiTexel& texel : std::span(texture.pcData, std::size_t{texture.mWidth} * texture.mHeight)) {
        image.values.push_back({texel.r, texel.g, texel.b, texel.a});
    }
    return encode_png(image);
}

std::string image_name(const std::string& reference) {
    const std::string file = reference.substr(reference.find_last_of("/\\") + 1);
    return as_utf8(file.substr(0, file.rfind('.')));
}

}  // namespace

std::optional<Bytes> TextureStore::load(const std::string& reference) {
    bool seen = false;
    const auto usable = [&](const Bytes& image) {
        seen = true;
        return fits_gltf(image) || decode_image(image);
    };
    if (const aiTexture* texture = conversion_.scene.GetEmbeddedTexture(reference.c_str())) {
        if (Bytes image = embedded_image(*texture); usable(image)) return image;
    }
    // Models are often published with their textures converted, and the names inside them left as they were.
    const std::string stem = std::filesystem::path(reference).replace_extension().string();
    for (const std::string& name : {reference, stem + ".png", stem + ".jpg", stem + ".jpeg", stem + ".tga"}) {
        const auto found = conversion_.resolver.find(name, Resolver::Kind::image);
        if (!found) continue;
        try {
            if (Bytes image = conversion_.resolver.open(*found); usable(image)) return image;
        } catch (const Error&) {
            seen = true;
        }
    }
    conversion_.warnings.push_back(
        seen ? fmt::format("The texture \"{}\" cannot be read. Save it as PNG under the same name.", as_utf8(reference))
             : "The texture " + not_found_message(reference));
    return std::nullopt;
}

const Bytes* TextureStore::find(const std::string& reference) {
    if (reference.empty()) return nullptr;
    if (!files_.contains(reference)) files_[reference] = load(reference);
    const std::optional<Bytes>& file = files_[reference];
    return file ? &*file : nullptr;
}

Pixels TextureStore::pixels(const std::string& reference) {
    const Bytes* file = find(reference);
    return (file ? decode_image(*file) : std::nullopt).value_or(Pixels());
}

int TextureStore::add(const std::string& name, const Bytes& image) {
    Document& document = conversion_.document;
    const int view = add_view(document, image);
    const int source = append(document.json, "images",
                              {{"name", name}, {"mimeType", image_media_type(image.data)}, {"bufferView", view}});
    return append(document.json, "textures", {{"source", source}});
}

int TextureStore::plain(const std::string& reference) {
    const auto [entry, fresh] = textures_.try_emplace({"", {reference}});
    const Bytes& file = *find(reference);
    if (fresh) entry->second = add(image_name(reference), fits_gltf(file) ? file : encode_png(pixels(reference)));
    return entry->second;
}

int TextureStore::derived(const std::string& purpose, const std::vector<std::string>& references,
                          const std::function<Pixels()>& make) {
    const auto [entry, fresh] = textures_.try_emplace({purpose, references});
    const std::string& first = references.front().empty() ? references.back() : references.front();
    if (fresh) entry->second = add(image_name(first) + '_' + purpose, encode_png(make()));
    return entry->second;
}

}  // namespace sinew
