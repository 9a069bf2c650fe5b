#include "io/gltf/scene/base_colours.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "io/gltf/accessors.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/gltf/scene/scene.hpp"
#include "io/import/importer.hpp"

namespace sinew {
namespace {

Vec3 product_of(Vec3 a, Vec3 b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}

Vec3 numbers_of(const Json& values, float otherwise) {
    const auto [x, y, z] = numbers_or<3>(values, {otherwise, otherwise, otherwise});
    return {x, y, z};
}

/// -1 if the slot has no image in the document.
int image_view_of(const Json& json, const Json& slot) {
    const Json &texture = item_at(json, "textures", member(slot, "index")),
               &image = item_at(json, "images", member(texture, "source"));
    const Json& webp = item_at(json, "images", member(extension_of(texture, "EXT_texture_webp"), "source"));
    return index_member(image.is_null() ? webp : image, "bufferView");
}

Vec3 texel_at(const RgbaImage& image, const Json& transform, Vec3 uv) {
    const Vec3 scaled = product_of(uv, numbers_of(list(transform, "scale"), 1));
    const float angle = number_or(member(transform, "rotation"), 0), c = std::cos(angle), s = std::sin(angle);
    uv = Vec3{c * scaled.x + s * scaled.y, c * scaled.y - s * scaled.x, 0} + numbers_of(list(transform, "offset"), 0);
    if (image.width == 0 || !std::isfinite(uv.x + uv.y)) return {1, 1, 1};
    const auto wrapped = [](float value, std::size_t size) {
        return std::min(static_cast<std::size_t>((value - std::floor(value)) * static_cast<float>(size)), size - 1);
    };
    const std::size_t first = 4 * (wrapped(uv.y, image.height) * image.width + wrapped(uv.x, image.width));
    const auto level = [&](std::size_t k) {
        return static_cast<float>(static_cast<std::uint8_t>(image.rows.data[first + k])) / 255;
    };
    return {level(0), level(1), level(2)};
}

}  // namespace

std::vector<Vec3> base_colours(const Asset& asset, const Mesh& mesh, std::span<const MeshSurfacePoint> spots) {
    const Document& document = *asset.document;
    const Json& json = document.json;
    std::vector<Vec3> colours(spots.size());
    std::map<int, RgbaImage> images{{-1, {}}};
    for (const Piece& piece : mesh.pieces) {
        const auto is_here = [&](const MeshSurfacePoint& spot) {
            return spot.triangle - piece.first_triangle < piece.triangle_count;
        };
        if (std::ranges::none_of(spots, is_here)) continue;
        const Json& primitive = primitive_of(json, index_member(json["nodes"][piece.node], "mesh"), piece.primitive);
        const Json& pbr = member(item_at(json, "materials", member(primitive, "material")), "pbrMetallicRoughness");
        const Json &slot = member(pbr, "baseColorTexture"), &transform = extension_of(slot, "KHR_texture_transform");
        const int view = image_view_of(json, slot);
        if (!images.contains(view)) images[view] = as_rgba(document.views[view]);
        const Json& set = member(transform.contains("texCoord") ? transform : slot, "texCoord");
        const auto attribute = [&](const std::string& name) {
            return attribute_values(document, index_member(member(primitive, "attributes"), name), piece.point_count, 3,
                                    1);
        };
        const std::vector<float> uvs = attribute("TEXCOORD_" + (set.is_number_unsigned() ? set.dump() : "0")),
                                 tints = attribute("COLOR_0");
        const Vec3 factor = numbers_of(list(pbr, "baseColorFactor"), 1);
        for (std::size_t k = 0; k < spots.size(); ++k) {
            if (!is_here(spots[k])) continue;
            const Triangle& t = mesh.triangles[spots[k].triangle];
            const auto blended = [&](const std::vector<float>& values) {
                const auto at = [&](std::size_t point) {
                    const float* const value = &values[3 * (point - piece.first_point)];
                    return Vec3{value[0], value[1], value[2]};
                };
                return at(t.a) * spots[k].barycentric.x + at(t.b) * spots[k].barycentric.y +
                       at(t.c) * spots[k].barycentric.z;
            };
            const Vec3 linear = lowest(highest(product_of(factor, blended(tints)), {}), {1, 1, 1});
            colours[k] = product_of({std::sqrt(linear.x), std::sqrt(linear.y), std::sqrt(linear.z)},
                                    texel_at(images[view], transform, blended(uvs)));
        }
    }
    return colours;
}

}  // namespace sinew
