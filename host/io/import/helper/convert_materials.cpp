#include <assimp/material.h>

#include <cmath>

#include "io/gltf/lenient_json.hpp"
#include "io/import/helper/conversion.hpp"
#include "io/import/helper/texture_store.hpp"

namespace sinew {
namespace {

/// An image as a material uses it.
struct TextureUse {
    std::string reference;  ///< Empty when there is none that can be used.
    Json mapping = Json::object();

    explicit operator bool() const { return !reference.empty(); }
    [[nodiscard]] Json of(int texture) const {
        Json info = mapping;
        info["index"] = texture;
        return info;
    }
};

float unit_range(float value) {
    return value > 0 ? std::min(value, 1.0F) : 0;
}

class MaterialConverter {
public:
    MaterialConverter(const aiMaterial& source, TextureStore& store, Json& document)
        : source_(source), store_(store), document_(document) {}

    Json convert(bool vertex_colours) {
        material_["name"] = text_of(source_.GetName());
        add_colour(vertex_colours);
        add_metal_and_roughness();
        add_normals();
        add_emission();
        if (const TextureUse occlusion = use({aiTextureType_AMBIENT_OCCLUSION, aiTextureType_LIGHTMAP})) {
            material_["occlusionTexture"] = plain(occlusion);
        }
        if (const TextureUse specular = use({aiTextureType_SPECULAR})) {
            material_["extensions"][declared("KHR_materials_specular")]["specularColorTexture"] = plain(specular);
        }
        // These formats' own viewers show both sides, and single sheets rely on it.
        material_["doubleSided"] = true;
        return std::move(material_);
    }

private:
    const char* declared(const char* extension) {
        declare_extension(document_, extension);
        return extension;
    }

    float number(const char* key, unsigned type, unsigned index, float otherwise) const {
        source_.Get(key, type, index, otherwise);
        return otherwise;
    }

    Json plain(const TextureUse& image) { return image.of(store_.plain(image.reference)); }

    /// The first of these kinds of texture that the material has and that can be found.
    TextureUse use(std::initializer_list<aiTextureType> types) {
        for (const aiTextureType type : types) {
            aiString path;
            if (source_.Get(AI_MATKEY_TEXTURE(type, 0), path) != AI_SUCCESS) continue;
            TextureUse image{path.C_Str()};
            if (image.reference.size() > 2 && image.reference.starts_with('"') && image.reference.ends_with('"')) {
                image.reference = image.reference.substr(1, image.reference.size() - 2);
            }
            if (!store_.find(image.reference)) continue;
            int set = 0;
            source_.Get(AI_MATKEY_UVWSRC(type, 0), set);
            if (set > 0 && set < AI_MAX_NUMBER_OF_TEXTURECOORDS) image.mapping["texCoord"] = set;
            aiUVTransform map;
            source_.Get(AI_MATKEY_UVTRANSFORM(type, 0), map);
            const aiVector2D scale = map.mScaling, offset = map.mTranslation;
            if ((scale != aiVector2D(1, 1) || offset != aiVector2D()) &&
                std::isfinite((scale + offset).SquareLength())) {
                image.mapping["extensions"][declared("KHR_texture_transform")] = {
                    {"scale", {scale.x, scale.y}}, {"offset", {offset.x, 1 - scale.y - offset.y}}};
            }
            return image;
        }
        return {};
    }

    /// A texture or vertex colours stand in for the material's colour, whereas glTF would multiply them by it.
    void add_colour(bool vertex_colours) {
        const TextureUse colour = use({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
        const TextureUse mask = use({aiTextureType_OPACITY});
        aiColor4D tint(1, 1, 1, 1);
        if (!colour && !vertex_colours) source_.Get(AI_MATKEY_COLOR_DIFFUSE, tint);
        // Exporters disagree on which end of the scale is opaque, and nobody means a surface to be invisible.
        float opacity = unit_range(number(AI_MATKEY_OPACITY, 1));
        if (opacity == 0 || mask) opacity = 1;
        Json& surface = material_["pbrMetallicRoughness"];
        surface["baseColorFactor"] = {unit_range(tint.r), unit_range(tint.g), unit_range(tint.b), opacity};
        if (mask && mask.reference != colour.reference) {
            surface["baseColorTexture"] =
                (colour ? colour : mask).of(store_.derived("opacity", {colour.reference, mask.reference}, [&] {
                    return with_opacity(store_.pixels(colour.reference), store_.pixels(mask.reference));
                }));
        } else if (colour) {
            surface["baseColorTexture"] = plain(colour);
        }
        const bool transparent =
            mask && (mask.reference != colour.reference || may_have_alpha(*store_.find(mask.reference)));
        if (opacity < 1 || transparent) material_["alphaMode"] = "BLEND";
    }

    void add_metal_and_roughness() {
        const TextureUse metal = use({aiTextureType_METALNESS}), rough = use({aiTextureType_DIFFUSE_ROUGHNESS});
        // The roughness whose highlight is as wide as a Blinn-Phong exponent's: Walter et al. 2007, section 5.2.
        const float from_shininess = std::pow(2 / (std::max(number(AI_MATKEY_SHININESS, 0), 0.0F) + 2), 0.25F);
        const float stated = number(AI_MATKEY_ROUGHNESS_FACTOR, 0);
        Json& surface = material_["pbrMetallicRoughness"];
        surface["metallicFactor"] = metal ? 1 : unit_range(number(AI_MATKEY_METALLIC_FACTOR, 0));
        surface["roughnessFactor"] = rough ? 1 : unit_range(stated > 0 ? stated : from_shininess);
        if (!metal && !rough) return;
        surface["metallicRoughnessTexture"] =
            (metal ? metal : rough).of(store_.derived("metallic_roughness", {metal.reference, rough.reference}, [&] {
                return metallic_roughness(store_.pixels(metal.reference), store_.pixels(rough.reference));
            }));
    }

    void add_normals() {
        if (const TextureUse normals = use({aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA})) {
            material_["normalTexture"] = plain(normals);
        } else if (const TextureUse bump = use({aiTextureType_HEIGHT})) {
            // The slot for heights holds a normal map as often as not.
            const Pixels image = store_.pixels(bump.reference);
            const auto make = [&] { return normals_from_heights(image); };
            material_["normalTexture"] =
                is_grey(image) ? bump.of(store_.derived("normals", {bump.reference}, make)) : plain(bump);
        }
    }

    void add_emission() {
        aiColor3D emission;
        source_.Get(AI_MATKEY_COLOR_EMISSIVE, emission);
        if (const TextureUse image = use({aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR})) {
            material_["emissiveTexture"] = plain(image);
            emission = {1, 1, 1};
        }
        if (!emission.IsBlack())
            material_["emissiveFactor"] = {unit_range(emission.r), unit_range(emission.g), unit_range(emission.b)};
    }

    const aiMaterial& source_;
    TextureStore& store_;
    Json& document_;
    Json material_;
};

}  // namespace

void convert_materials(Conversion& conversion) {
    const aiScene& scene = conversion.scene;
    Json& json = conversion.document.json;
    TextureStore store(conversion);
    std::vector<int>& indices = conversion.materials = std::vector(scene.mNumMaterials, -1);
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
        const unsigned index = mesh->mMaterialIndex;
        if (index >= scene.mNumMaterials || indices[index] >= 0) continue;
        Json material = MaterialConverter(*scene.mMaterials[index], store, json).convert(mesh->HasVertexColors(0));
        indices[index] = append(json, "materials", std::move(material));
    }
}

}  // namespace sinew
