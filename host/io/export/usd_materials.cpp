// Materials as UsdPreviewSurface networks.
#include <algorithm>
#include <set>

#include "io/export/unique_names.hpp"
#include "io/export/usd_parts.hpp"

namespace sinew {
namespace {

class UsdMaterial {
public:
    UsdMaterial(UsdText& usd, const ExportScene& scene, const std::string& prefix, std::string path)
        : usd_(usd), scene_(scene), prefix_(prefix), path_(std::move(path)) {}

    /// `shows_colours` takes the colour from the vertices, where there is no texture.
    void write(const ExportMaterial& material, bool shows_colours) {
        using Four = std::array<float, 4>;
        const auto [red, green, blue] = material.emissive;
        usd_.line("token outputs:surface.connect = " + output("Surface", "surface"));
        texture("Colour", material.colour_map, true, material.colour);
        texture("Normal", material.normal_map, false, {2, 2, 2, 1}, Four{-1, -1, -1, 0});
        texture("Finish", material.metallic_roughness_map, false, {1, material.roughness, material.metallic, 1});
        const float strength = material.occlusion_strength;
        texture("Occlusion", material.occlusion_map, false, {strength, 1, 1, 1}, {1 - strength, 0, 0, 0});
        texture("Glow", material.emissive_map, true, {red, green, blue, 1});
        for (const std::size_t set : uv_sets_) reader(usd_uv_name(set), "float2", usd_uv_name(set));
        shows_colours = shows_colours && material.colour_map.image < 0;
        if (shows_colours) reader("Tint", "float3", "displayColor");

        shader("Surface", "UsdPreviewSurface");
        if (shows_colours) usd_.line("color3f inputs:diffuseColor.connect = " + output("Tint", "result"));
        input("color3f inputs:diffuseColor", usd_tuple(std::span(material.colour).first(3)), material.colour_map,
              "Colour", "rgb");
        input("color3f inputs:emissiveColor", usd_tuple(material.emissive), material.emissive_map, "Glow", "rgb");
        input("normal3f inputs:normal", "(0, 0, 1)", material.normal_map, "Normal", "rgb");
        input("float inputs:roughness", usd_value(material.roughness), material.metallic_roughness_map, "Finish", "g");
        input("float inputs:metallic", usd_value(material.metallic), material.metallic_roughness_map, "Finish", "b");
        input("float inputs:occlusion", "1", material.occlusion_map, "Occlusion", "r");
        if (!material.opaque)
            input("float inputs:opacity", usd_value(material.colour[3]), material.colour_map, "Colour", "a");
        if (material.cutoff > 0) usd_.line("float inputs:opacityThreshold = " + usd_value(material.cutoff));
        usd_.line("token outputs:surface");
        usd_.close();
    }

private:
    [[nodiscard]] std::string output(const std::string& node, const char* name) const {
        return '<' + path_ + '/' + node + ".outputs:" + name + '>';
    }

    void shader(const std::string& name, const std::string& kind) {
        usd_.define("Shader", name);
        usd_.line("uniform token info:id = " + usd_value(kind));
    }

    void input(const std::string& name, const std::string& value, const ExportTexture& map, const char* node,
               const char* channel) {
        usd_.line(name + " = " + value);
        if (map.image >= 0) usd_.line(name + ".connect = " + output(node, channel));
    }

    void reader(const std::string& name, const std::string& type, const std::string& primvar) {
        shader(name, "UsdPrimvarReader_" + type);
        usd_.line("string inputs:varname = " + usd_value(primvar));
        usd_.line(type + " outputs:result");
        usd_.close();
    }

    void texture(const char* name, const ExportTexture& map, bool srgb, const std::array<float, 4>& scale,
                 const std::array<float, 4>& bias = {}) {
        if (map.image < 0) return;
        const auto wrap = [](std::size_t code) -> std::string {
            return code == ExportTexture::repeat ? "repeat" : (code == ExportTexture::clamp ? "clamp" : "mirror");
        };
        uv_sets_.insert(map.uv_set);
        shader(name, "UsdUVTexture");
        usd_.line("asset inputs:file = @./" + prefix_ + scene_.images[map.image].name + '@');
        usd_.line("token inputs:sourceColorSpace = " + usd_value(std::string(srgb ? "sRGB" : "raw")));
        usd_.line("float2 inputs:st.connect = " + output(usd_uv_name(map.uv_set), "result"));
        usd_.line("token inputs:wrapS = " + usd_value(wrap(map.wrap[0])));
        usd_.line("token inputs:wrapT = " + usd_value(wrap(map.wrap[1])));
        usd_.line("float4 inputs:scale = " + usd_tuple(scale));
        usd_.line("float4 inputs:bias = " + usd_tuple(bias));
        for (const char channel : {'r', 'g', 'b', 'a'}) usd_.line(std::string("float outputs:") + channel);
        usd_.line("float3 outputs:rgb");
        usd_.close();
    }

    UsdText& usd_;
    const ExportScene& scene_;
    const std::string& prefix_;
    std::string path_;
    std::set<std::size_t> uv_sets_;
};

}  // namespace

std::vector<std::string> write_usd_materials(UsdText& usd, const ExportScene& scene, const std::string& prefix) {
    std::vector<bool> shows_colours(scene.materials.size());
    for (const ExportMesh& mesh : scene.meshes) {
        for (const int material : mesh.materials)
            shows_colours[material] = shows_colours[material] || mesh.shows_colours;
    }
    std::vector<std::string> paths;
    UniqueNames names;
    usd.define("Scope", "Materials");
    for (const ExportMaterial& material : scene.materials) {
        const std::string name = names.claim(identifier_for(material.name));
        paths.push_back("/Model/Materials/" + name);
        usd.define("Material", name);
        UsdMaterial(usd, scene, prefix, paths.back()).write(material, shows_colours[paths.size() - 1]);
        usd.close();
    }
    usd.close();
    return paths;
}

}  // namespace sinew
