// The materials, colours and textures of a 3MF file.
#pragma once

#include <array>

#include "io/gltf/document.hpp"
#include "io/import/helper/three_mf_package.hpp"

namespace sinew {

using Rgba = std::array<float, 4>;

/// What a triangle's corner is given: a material, and the value of the vertex attribute that the material reads.
struct CornerProperty {
    int material = -1;
    std::size_t width = 0;  ///< 2 for texture coordinates, 4 for a colour.
    Rgba values{};
};

/// Adds each property group's materials to the document when a triangle first uses it.
class ThreeMfProperties {
public:
    ThreeMfProperties(ThreeMfPackage& package, Document& document, std::vector<std::string>& warnings)
        : package_(package), document_(document), warnings_(warnings) {}

    /// Indices for `operator[]`. A triangle's own properties come before its object's, and its first corner's stand for
    /// those that it leaves out.
    std::array<std::uint32_t, 3> corner_properties(pugi::xml_node triangle, pugi::xml_node object);

    const CornerProperty& operator[](std::uint32_t index) const { return properties_[index]; }

private:
    int add_material(const std::string& name, const Rgba& colour, bool transparent);
    int add_textured_material(pugi::xml_node texture);
    std::vector<std::uint32_t> read_layers(pugi::xml_node group);
    Rgba composite_colour(pugi::xml_node group, pugi::xml_node item);
    const std::vector<std::uint32_t>& group_properties(pugi::xml_node group);

    ThreeMfPackage& package_;
    Document& document_;
    std::vector<std::string>& warnings_;
    std::vector<CornerProperty> properties_{CornerProperty()};  ///< The first is that of a corner with none.
    std::map<pugi::xml_node, std::vector<std::uint32_t>> groups_;
    std::map<pugi::xml_node, int> textured_;  ///< The material of each texture.
};

}  // namespace sinew
