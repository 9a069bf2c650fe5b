#include <cmath>

#include <fmt/core.h>
#include <map>
#include "io/encodings.hpp"
#include "io/export/losses.hpp"
#include "io/export/scene_builder.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/import/importer.hpp"

namespace sinew {
namespace {

/// The material's textures, in the order of `ExportMaterial`.
std::array<const Json*, 5> texture_slots(const Json& material) {
    const Json &pbr = member(material, "pbrMetallicRoughness"),
               &old = extension_of(material, "KHR_materials_pbrSpecularGlossiness");
    return {old.is_null() ? &member(pbr, "baseColorTexture") : &member(old, "diffuseTexture"),
            &member(material, "normalTexture"), &member(pbr, "metallicRoughnessTexture"),
            &member(material, "occlusionTexture"), &member(material, "emissiveTexture")};
}

std::size_t uv_set_of(const Json& slot) {
    return size_member(extension_of(slot, "KHR_texture_transform"), "texCoord", size_member(slot, "texCoord"));
}

/// The scene's image for the document's, as PNG or JPEG; -1 if it is missing or cannot be decoded.
int use_image(SceneBuilder& builder, const Json& index) {
    constexpr std::size_t longest = 48;  // Characters: room is left for the model's own name.
    const Document& document = builder.scene.document;
    const Json& image = item_at(document.json, "images", index);
    const int view = index_member(image, "bufferView");
    if (view < 0) return -1;
    int& exported = builder.image_indices[index.get<int>()];
    if (exported >= 0) return exported;
    const std::string type = image_media_type(document.views[view].data);
    const bool jpeg = type == "image/jpeg";
    const Bytes content = jpeg || type == "image/png" ? document.views[view] : as_png(document.views[view]);
    if (content.data.empty()) return -1;
    const std::string name = name_or(text_member(image, "name"), "image");
    // Lower case, for the file systems that ignore it.
    const std::string stem =
        builder.image_names.claim(lower_case(identifier_for(name.substr(0, std::min(name.rfind('.'), longest)))));
    builder.exported.images.push_back({stem + (jpeg ? ".jpg" : ".png"), content});
    return exported = static_cast<int>(builder.exported.images.size()) - 1;
}

ExportTexture use_texture(SceneBuilder& builder, const Json& slot, const std::string& material) {
    if (slot.is_null()) return {};
    const Document& document = builder.scene.document;
    const Json& texture = item_at(document.json, "textures", member(slot, "index"));
    int exported = use_image(builder, member(texture, "source"));
    if (exported < 0) exported = use_image(builder, member(extension_of(texture, "EXT_texture_webp"), "source"));
    if (exported < 0) {
        note_dropped(builder.dropped, "a texture of \"" + material + "\" that is missing or is not PNG, JPEG or WebP");
        return {};
    }
    const Json& sampler = item_at(document.json, "samplers", member(texture, "sampler"));
    return {
        exported,
        uv_set_of(slot),
        {size_member(sampler, "wrapS", ExportTexture::repeat), size_member(sampler, "wrapT", ExportTexture::repeat)}};
}

}  // namespace

int use_material(SceneBuilder& builder, int material) {
    int& index = material < 0 ? builder.material_indices.back() : builder.material_indices[material];
    if (index >= 0) return index;
    const Json& source = item_at(builder.scene.document.json, "materials", material);
    const Json &pbr = member(source, "pbrMetallicRoughness"),
               &old = extension_of(source, "KHR_materials_pbrSpecularGlossiness");
    ExportMaterial exported{.name = builder.material_names.claim(name_or(text_member(source, "name"), "Material"))};
    exported.colour =
        numbers_or(old.is_null() ? member(pbr, "baseColorFactor") : member(old, "diffuseFactor"), exported.colour);
    exported.emissive = numbers_or(member(source, "emissiveFactor"), exported.emissive);
    const Json& strength = member(extension_of(source, "KHR_materials_emissive_strength"), "emissiveStrength");
    for (float& part : exported.emissive) part *= number_or(strength, 1);
    exported.normal_scale = number_or(member(member(source, "normalTexture"), "scale"), 1);
    exported.occlusion_strength = number_or(member(member(source, "occlusionTexture"), "strength"), 1);
    const bool plain = material < 0 || !old.is_null() || !extension_of(source, "KHR_materials_unlit").is_null();
    exported.metallic = plain ? 0 : number_or(member(pbr, "metallicFactor"), 1);
    exported.roughness = old.is_null() ? number_or(member(pbr, "roughnessFactor"), 1)
                                       : 1 - number_or(member(old, "glossinessFactor"), 1);
    const std::string alpha = text_member(source, "alphaMode");
    exported.opaque = alpha != "BLEND" && alpha != "MASK";
    if (exported.opaque) exported.colour[3] = 1;
    if (alpha == "MASK") exported.cutoff = number_or(member(source, "alphaCutoff"), 0.5F);
    exported.two_sided = member(source, "doubleSided") == Json(true);
    const std::array maps{&exported.colour_map, &exported.normal_map, &exported.metallic_roughness_map,
                          &exported.occlusion_map, &exported.emissive_map};
    std::map<std::size_t, Json> transforms;  // The first for each UV set, which is the one that is baked.
    for (std::size_t k = 0; k < maps.size(); ++k) {
        const Json &slot = *texture_slots(source)[k], &transform = extension_of(slot, "KHR_texture_transform");
        *maps[k] = use_texture(builder, slot, exported.name);
        if (!slot.is_null() && transforms.try_emplace(uv_set_of(slot), transform).first->second != transform)
            note_dropped(builder.dropped, "the texture transforms of \"" + exported.name + "\" after its first");
    }
    builder.exported.materials.push_back(std::move(exported));
    return index = static_cast<int>(builder.exported.materials.size()) - 1;
}

void split_packed_maps(ExportScene& scene, std::vector<std::string>& dropped) {
    std::map<std::tuple<int, int, float>, int> made;
    const auto split = [&](ExportTexture map, const std::string& use, ImageChannel channel) {
        if (map.image < 0) return map;
        const auto [entry, fresh] = made.try_emplace({map.image, channel.index, channel.scale}, -1);
        if (fresh) {
            const ExportImage packed = scene.images[map.image];
            if (const Bytes grey = as_png(packed.content, channel); grey.data.empty()) {
                note_dropped(dropped, "the damaged image " + packed.name);
            } else {
                entry->second = static_cast<int>(scene.images.size());
                // No other image has a hyphen in its name.
                scene.images.push_back({fmt::format("{}-{}.png", use, entry->second), grey});
            }
        }
        map.image = entry->second;
        return map;
    };
    for (ExportMaterial& material : scene.materials) {
        const float strength = material.occlusion_strength;
        material.occlusion_map = split(material.occlusion_map, "occlusion", {0, strength, 1 - strength});
        material.roughness_map = split(material.metallic_roughness_map, "roughness", {1, material.roughness});
        material.metallic_map = split(material.metallic_roughness_map, "metallic", {2, material.metallic});
    }
}

double srgb_from_linear(double value) {
    return value <= 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
}

void bake_texture_transform(const Json& json, int material, std::size_t set, std::vector<float>& coordinates) {
    for (const Json* slot : texture_slots(item_at(json, "materials", material))) {
        if (slot->is_null() || uv_set_of(*slot) != set) continue;
        const Json& transform = extension_of(*slot, "KHR_texture_transform");
        const auto offset = numbers_or<2>(member(transform, "offset"), {0, 0}),
                   scale = numbers_or<2>(member(transform, "scale"), {1, 1});
        const float angle = number_or(member(transform, "rotation"), 0), sine = std::sin(angle),
                    cosine = std::cos(angle);
        for (std::size_t at = 0; at < coordinates.size(); at += 2) {
            const float u = coordinates[at] * scale[0], v = coordinates[at + 1] * scale[1];
            coordinates[at] = offset[0] + cosine * u + sine * v;
            coordinates[at + 1] = offset[1] - sine * u + cosine * v;
        }
        return;
    }
}

}  // namespace sinew
