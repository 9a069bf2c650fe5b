#include "io/import/helper/three_mf_properties.hpp"

#include <algorithm>
#include <cstdlib>

#include "io/encodings.hpp"
#include "io/import/helper/pixels.hpp"

namespace sinew {
namespace {

/// From "#RRGGBB" or "#RRGGBBAA" in sRGB, to linear. White if there is none.
Rgba three_mf_colour(std::string_view text) {
    Rgba colour{1, 1, 1, 1};
    for (std::size_t k = 0; k < 4 && 2 * k + 3 <= text.size(); ++k) {
        const auto level = static_cast<float>(std::strtol(std::string(text.substr(2 * k + 1, 2)).c_str(), nullptr, 16));
        colour[k] = k < 3 ? linear_from_srgb(level / 255) : std::max(level, 0.0F) / 255;
    }
    // As in the other formats, nobody means a surface to be invisible.
    if (colour[3] == 0) colour[3] = 1;
    return colour;
}

}  // namespace

int ThreeMfProperties::add_material(const std::string& name, const Rgba& colour, bool transparent) {
    Json material{{"name", as_utf8(name)},
                  {"pbrMetallicRoughness", {{"baseColorFactor", colour}, {"metallicFactor", 0}}},
                  {"doubleSided", true}};
    if (transparent) material["alphaMode"] = "BLEND";
    return append(document_.json, "materials", std::move(material));
}

int ThreeMfProperties::add_textured_material(pugi::xml_node texture) {
    const std::string path = texture.attribute("path").value(),
                      name = as_utf8(std::filesystem::path(path).stem().string());
    const Bytes image = bytes_of(package_.content(path));
    const std::string type = image_media_type(image.data);
    const int material = add_material(name, {1, 1, 1, 1}, false);
    if (type != "image/png" && type != "image/jpeg") {
        warnings_.push_back(fmt::format("The texture \"{}\" is missing from the file, or damaged.", as_utf8(path)));
        return material;
    }
    const auto wrapping = [&](const char* attribute) {
        constexpr int repeat = 10497, mirrored_repeat = 33648, clamp_to_edge = 33071;
        const std::string_view style = texture.attribute(attribute).as_string("wrap");
        return style == "wrap" ? repeat : (style == "mirror" ? mirrored_repeat : clamp_to_edge);
    };
    Json& json = document_.json;
    const int source =
        append(json, "images", {{"name", name}, {"mimeType", type}, {"bufferView", add_view(document_, image)}});
    const int sampler =
        append(json, "samplers", {{"wrapS", wrapping("tilestyleu")}, {"wrapT", wrapping("tilestylev")}});
    const int index = append(json, "textures", {{"source", source}, {"sampler", sampler}});
    json["materials"][material]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = index;
    return material;
}

/// Of a layered property, the uppermost texture counts, or else the uppermost layer.
std::vector<std::uint32_t> ThreeMfProperties::read_layers(pugi::xml_node group) {
    std::vector<const std::vector<std::uint32_t>*> layers;
    for (const double id : numbers_in(group, "pids")) {
        const pugi::xml_node layer = package_.resource(group, fmt::format("{}", id).c_str());
        if (local_name(layer) == "multiproperties") refuse_damaged("its layered properties are nested");
        layers.push_back(&group_properties(layer));
    }
    std::vector<std::uint32_t> chosen;
    for (const pugi::xml_node item : group) {
        std::vector<double> indices = numbers_in(item, "pindices");
        indices.resize(layers.size());
        std::uint32_t& top = chosen.emplace_back();
        for (std::size_t k = 0; k < layers.size(); ++k) {
            const std::uint32_t own = (*layers[k])[checked_index(indices[k], layers[k]->size())];
            if (properties_[own].width == 2 || properties_[top].width != 2) top = own;
        }
    }
    return chosen;
}

/// The display colour of a mixture of base materials.
Rgba ThreeMfProperties::composite_colour(pugi::xml_node group, pugi::xml_node item) {
    const pugi::xml_node bases = package_.resource(group, group.attribute("matid").value());
    const std::vector<pugi::xml_node> materials(bases.begin(), bases.end());
    const std::vector<double> indices = numbers_in(group, "matindices"), amounts = numbers_in(item, "values");
    Rgba mixed{1, 1, 1, 1};
    double total = 0;
    for (std::size_t k = 0; k < std::min(indices.size(), amounts.size()); ++k) {
        if (amounts[k] <= 0) continue;
        const pugi::xml_node base = materials[checked_index(indices[k], materials.size())];
        const Rgba colour = three_mf_colour(base.attribute("displaycolor").value());
        const auto fraction = static_cast<float>(amounts[k] / (total += amounts[k]));
        for (int c = 0; c < 4; ++c) mixed[c] += fraction * (colour[c] - mixed[c]);
    }
    return mixed;
}

/// A property group's items, as indices into `properties_`.
const std::vector<std::uint32_t>& ThreeMfProperties::group_properties(pugi::xml_node group) {
    const auto [known, fresh] = groups_.try_emplace(group);
    std::vector<std::uint32_t>& items = known->second;
    if (!fresh) return items;
    const std::string_view kind = local_name(group);
    if (kind == "multiproperties") return items = read_layers(group);
    int material = -1;
    if (kind == "texture2dgroup") {
        const pugi::xml_node texture = package_.resource(group, group.attribute("texid").value());
        if (!textured_.contains(texture)) textured_[texture] = add_textured_material(texture);
        material = textured_[texture];
    } else if (kind != "basematerials") {
        material = add_material("Colours", {1, 1, 1, 1}, false);
    }
    for (const pugi::xml_node item : group) {
        items.push_back(properties_.size());
        if (kind == "basematerials") {
            const Rgba colour = three_mf_colour(item.attribute("displaycolor").value());
            properties_.push_back({add_material(item.attribute("name").value(), colour, colour[3] < 1)});
        } else if (kind == "texture2dgroup") {
            // glTF's V runs down the image.
            const auto u = static_cast<float>(number_in(item, "u")), v = static_cast<float>(number_in(item, "v"));
            properties_.push_back({material, 2, {u, 1 - v}});
        } else {
            const Rgba colour = kind == "compositematerials" ? composite_colour(group, item)
                                                             : three_mf_colour(item.attribute("color").value());
            if (colour[3] < 1) document_.json["materials"][material]["alphaMode"] = "BLEND";
            properties_.push_back({material, 4, colour});
        }
    }
    return items;
}

std::array<std::uint32_t, 3> ThreeMfProperties::corner_properties(pugi::xml_node triangle, pugi::xml_node object) {
    const bool own = !triangle.attribute("p1").empty();
    const char* id = object.attribute("pid").value();
    if (own) id = triangle.attribute("pid").as_string(id);
    if (*id == '\0') return {};
    const std::vector<std::uint32_t>& items = group_properties(package_.resource(object, id));
    const std::uint32_t first = own ? triangle.attribute("p1").as_uint() : object.attribute("pindex").as_uint();
    const auto property = [&](const char* corner) {
        return items[checked_index(triangle.attribute(corner).as_uint(first), items.size())];
    };
    return {property("p1"), property("p2"), property("p3")};
}

}  // namespace sinew
