// FBX has Phong materials. Roughness and metalness go where Blender's importer looks for them.
#include <cmath>

#include "io/export/fbx_parts.hpp"
#include "io/export/losses.hpp"

namespace sinew {
namespace {

FbxFile::Id add_fbx_video(FbxFile& file, const ExportImage& image) {
    const auto [id, video] = file.object("Video", image.name, "Video", "Clip");
    video.add("Type", {"Clip"});
    video.add("Properties70").property("Path", "KString", "XRefUrl", "", {image.name});
    video.add("UseMipMap", {0});
    video.add("Filename", {image.name});
    video.add("RelativeFilename", {image.name});
    video.add("Content", {image.content});
    return id;
}

FbxFile::Id add_fbx_texture(FbxFile& file, const ExportTexture& map, const std::string& image) {
    const auto [id, texture] = file.object("Texture", image, "Texture", "");
    texture.add("Type", {"TextureVideoClip"});
    texture.add("Version", {202});
    texture.add("TextureName", {image + '\0' + '\1' + "Texture"});
    FbxRecord& properties = texture.add("Properties70");
    properties.property("UVSet", "KString", "", "", {fbx_uv_name(map.uv_set)});
    properties.property("WrapModeU", "enum", "", "", {map.wrap[0] == ExportTexture::clamp ? 1 : 0});
    properties.property("WrapModeV", "enum", "", "", {map.wrap[1] == ExportTexture::clamp ? 1 : 0});
    properties.property("UseMaterial", "bool", "", "", {1});
    texture.add("Media", {image + '\0' + '\1' + "Video"});
    texture.add("FileName", {image});
    texture.add("RelativeFilename", {image});
    return id;
}

void fill_phong(FbxRecord& record, const ExportMaterial& material) {
    record.add("Version", {102});
    record.add("ShadingModel", {"phong"});
    record.add("MultiLayer", {0});
    FbxRecord& properties = record.add("Properties70");
    const auto colour = [&](const char* name, double r, double g, double b) {
        properties.property(name, "Color", "", "A", {r, g, b});
    };
    const auto number = [&](const char* name, double value) { properties.property(name, "Number", "", "A", {value}); };
    const auto [red, green, blue, alpha] = material.colour;
    colour("DiffuseColor", red, green, blue);
    number("DiffuseFactor", 1);
    colour("EmissiveColor", material.emissive[0], material.emissive[1], material.emissive[2]);
    number("EmissiveFactor", 1);
    colour("AmbientColor", 0, 0, 0);
    colour("TransparentColor", 1, 1, 1);
    number("TransparencyFactor", 1 - alpha);
    number("Opacity", alpha);
    colour("SpecularColor", 1, 1, 1);
    number("SpecularFactor", 0.25);
    number("Shininess", std::pow(10 * (1 - material.roughness), 2));
    number("ShininessExponent", std::pow(10 * (1 - material.roughness), 2));
    number("ReflectionFactor", material.metallic);
    number("BumpFactor", material.normal_scale);
    properties.property("NormalMap", "Vector3D", "Vector", "", {0.0, 0.0, 0.0});
}

}  // namespace

void add_fbx_materials(FbxScene& fbx, std::vector<std::string>& dropped) {
    std::vector<FbxFile::Id> videos(fbx.scene.images.size());

    for (const ExportMaterial& material : fbx.scene.materials) {
        const FbxFile::Object object = fbx.file.object("Material", material.name, "Material", "");
        fill_phong(object.record, material);
        const auto attach = [&](const ExportTexture& map, const char* property) {
            if (map.image < 0) return;
            if (std::ranges::count(map.wrap, ExportTexture::mirror) > 0)
                note_dropped(dropped, "the mirroring of textures");
            const ExportImage& image = fbx.scene.images[map.image];
            if (videos[map.image] == 0) videos[map.image] = add_fbx_video(fbx.file, image);
            const FbxFile::Id texture = add_fbx_texture(fbx.file, map, image.name);
            fbx.file.connect(videos[map.image], texture);
            fbx.file.connect(texture, object.id, property);
        };
        attach(material.colour_map, "DiffuseColor");
        // Unity makes a material transparent for a texture here, and not for one on the factor.
        if (!material.opaque) attach(material.colour_map, "TransparentColor");
        attach(material.normal_map, "NormalMap");
        attach(material.emissive_map, "EmissiveColor");
        attach(material.roughness_map, "ShininessExponent");
        attach(material.metallic_map, "ReflectionFactor");
        attach(material.occlusion_map, "AmbientColor");
        if (material.cutoff > 0) note_dropped(dropped, "the alpha cutoffs of materials");
        fbx.materials.push_back(object.id);
    }
}

}  // namespace sinew
