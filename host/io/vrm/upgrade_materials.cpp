// The properties of Unity's MToon shader as VRMC_materials_mtoon.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "io/export/losses.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/vrm/upgrade.hpp"

namespace sinew {
namespace {

/// A property, and where it goes in a material: a JSON pointer, or a key of the extension.
struct ToonProperty {
    const char *name, *pointer;
};

constexpr ToonProperty toon_textures[] = {
    {"_MainTex", "/pbrMetallicRoughness/baseColorTexture"},
    {"_BumpMap", "/normalTexture"},
    {"_EmissionMap", "/emissiveTexture"},
    {"_ShadeTexture", "shadeMultiplyTexture"},
    {"_SphereAdd", "matcapTexture"},
    {"_RimTexture", "rimMultiplyTexture"},
    {"_OutlineWidthTexture", "outlineWidthMultiplyTexture"},
    {"_UvAnimMaskTexture", "uvAnimationMaskTexture"},
};
constexpr ToonProperty toon_colours[] = {
    {"_Color", "/pbrMetallicRoughness/baseColorFactor"},
    {"_EmissionColor", "/emissiveFactor"},
    {"_ShadeColor", "shadeColorFactor"},
    {"_RimColor", "parametricRimColorFactor"},
    {"_OutlineColor", "outlineColorFactor"},
};

Json& toon_property(Json& material, const ToonProperty& property) {
    if (property.pointer[0] == '/') return material[Json::json_pointer(property.pointer)];
    return material["extensions"]["VRMC_materials_mtoon"][property.pointer];
}

float toon_number(const Json& old, const char* name, float otherwise) {
    return number_or(member(member(old, "floatProperties"), name), otherwise);
}

bool has_keyword(const Json& old, const char* name) {
    return member(member(old, "keywordMap"), name) == Json(true);
}

bool is_blended(const Json& old) {
    return has_keyword(old, "_ALPHABLEND_ON") || toon_number(old, "_BlendMode", 0) >= 2;
}

/// MToon 1.0 keeps only the order of Unity's render queues: up from 0 with depth writes, and otherwise up to 0.
int render_queue_offset(const Json& properties, const Json& old) {
    constexpr int most = 9;
    const auto writes_depth = [](const Json& one) { return toon_number(one, "_ZWrite", 0) == 1; };
    const float own = number_or(member(old, "renderQueue"), 0);
    std::set<float> beyond;
    for (const Json& other : properties) {
        const float queue = number_or(member(other, "renderQueue"), 0);
        if (is_blended(other) && writes_depth(other) == writes_depth(old) &&
            (writes_depth(old) ? queue < own : queue > own))
            beyond.insert(queue);
    }
    return std::min(static_cast<int>(beyond.size()), most) * (writes_depth(old) ? 1 : -1);
}

Json toon_factors(const Json& properties, const Json& old) {
    const auto number = [&](const char* name, float otherwise = 0) { return toon_number(old, name, otherwise); };
    // Light fades in between these cosines. MToon 1.0 gives the middle and the width of that band.
    const float dark = number("_ShadeShift"), lit = std::lerp(1.0F, dark, number("_ShadeToony", 0.9F));
    const float outline = number("_OutlineWidthMode");
    return {{"specVersion", "1.0"},
            {"transparentWithZWrite", is_blended(old) && number("_ZWrite") == 1},
            {"renderQueueOffsetNumber", is_blended(old) ? render_queue_offset(properties, old) : 0},
            {"shadingShiftFactor", -(dark + lit) / 2},
            {"shadingToonyFactor", std::clamp(1 - (lit - dark) / 2, 0.0F, 1.0F)},
            {"giEqualizationFactor", std::clamp(1 - number("_IndirectLightIntensity", 0.1F), 0.0F, 1.0F)},
            {"rimLightingMixFactor", number("_RimLightingMix")},
            {"parametricRimFresnelPowerFactor", number("_RimFresnelPower", 1)},
            {"parametricRimLiftFactor", number("_RimLift")},
            {"outlineWidthMode", outline == 1 ? "worldCoordinates" : (outline == 2 ? "screenCoordinates" : "none")},
            {"outlineWidthFactor", number("_OutlineWidth") / 100},  // It was in centimetres.
            {"outlineLightingMixFactor", number("_OutlineColorMode") == 1 ? number("_OutlineLightingMix", 1) : 0},
            {"uvAnimationScrollXSpeedFactor", number("_UvAnimScrollX")},
            {"uvAnimationScrollYSpeedFactor", -number("_UvAnimScrollY")},
            {"uvAnimationRotationSpeedFactor", 2 * std::numbers::pi * number("_UvAnimRotation")}};
}

void upgrade_toon_textures(Json& json, Json& material, const Json& old) {
    const Json& tiling = list(member(old, "vectorProperties"), "_MainTex");  // Offset, then scale.
    const bool tiled = tiling.size() == 4 && tiling != Json::array({0, 0, 1, 1});
    for (const ToonProperty& property : toon_textures) {
        const int texture = checked_index(json, "textures", member(member(old, "textureProperties"), property.name));
        if (texture < 0) continue;
        const std::string_view name = property.name;
        Json& slot = toon_property(material, property) = {{"index", texture}};
        if (name == "_BumpMap") slot["scale"] = toon_number(old, "_BumpScale", 1);
        if (!tiled || name == "_SphereAdd") continue;
        slot["extensions"]["KHR_texture_transform"] = texture_transform(
            number_or(tiling[2], 1), number_or(tiling[3], 1), number_or(tiling[0], 0), number_or(tiling[1], 0));
        declare_extension(json, "KHR_texture_transform");
    }
}

}  // namespace

Json linear_colour(const Json& colour, std::size_t count) {
    Json linear = Json::array();
    for (std::size_t k = 0; k < count; ++k) {
        const double value =
            std::clamp(colour.is_array() && k < colour.size() ? number_or(colour[k], 1) : 1, 0.0F, 1.0F);
        linear.push_back(
            k == 3 ? value
                   : (value <= 0.04045 ? value / 12.92 : std::min(std::pow((value + 0.055) / 1.055, 2.4), 1.0)));
    }
    return linear;
}

Json texture_transform(float scale_u, float scale_v, float offset_u, float offset_v) {
    return {{"scale", Json::array({scale_u, scale_v})}, {"offset", Json::array({offset_u, 1 - scale_v - offset_v})}};
}

void upgrade_vrm_materials(Json& json, const Json& properties, std::vector<std::string>& dropped) {
    for (std::size_t k = 0; k < std::min(properties.size(), list(json, "materials").size()); ++k) {
        const Json& old = properties[k];
        const std::string shader = text_member(old, "shader");
        if (shader != "VRM/MToon" && !shader.starts_with("VRM/Unlit")) continue;
        Json& material = json["materials"][k];
        material["extensions"]["KHR_materials_unlit"] = Json::object();  // For readers that know no MToon.
        declare_extension(json, "KHR_materials_unlit");
        if (shader != "VRM/MToon") continue;
        declare_extension(json, "VRMC_materials_mtoon");
        material["extensions"]["VRMC_materials_mtoon"] = toon_factors(properties, old);
        upgrade_toon_textures(json, material, old);
        for (const ToonProperty& property : toon_colours) {
            const Json& colour = member(member(old, "vectorProperties"), property.name);
            if (colour.is_array())
                toon_property(material, property) = linear_colour(colour, &property == toon_colours ? 4 : 3);
        }
        const bool masked =
            !is_blended(old) && (has_keyword(old, "_ALPHATEST_ON") || toon_number(old, "_BlendMode", 0) == 1);
        material["alphaMode"] = is_blended(old) ? "BLEND" : (masked ? "MASK" : "OPAQUE");
        material.erase("alphaCutoff");
        if (masked) material["alphaCutoff"] = toon_number(old, "_Cutoff", 0.5F);
        material["doubleSided"] = toon_number(old, "_CullMode", 2) != 2;
        for (const char* name : {"_ReceiveShadowTexture", "_ShadingGradeTexture"}) {
            if (member(old, "textureProperties").contains(name))
                note_dropped(dropped, std::string("MToon's ") + name + ", which VRM 1.0 lacks");
        }
    }
}

}  // namespace sinew
