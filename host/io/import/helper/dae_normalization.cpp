#include <assimp/version.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <vector>

#include "io/import/helper/preparation.hpp"
#include "io/import/helper/xml_text.hpp"
#include "io/io_limits.hpp"
#include "io/text_lines.hpp"

namespace sinew {
namespace {

std::vector<std::string_view> morph_targets(pugi::xml_node morph) {
    return words_of(morph.select_node("source/IDREF_array | source/Name_array").node().child_value());
}

void prepend_source(pugi::xml_node morph, const std::string& id, const char* kind, std::size_t count,
                    const std::string& values) {
    pugi::xml_node source = morph.prepend_child("source"), array = source.append_child(kind);
    pugi::xml_node accessor = source.append_child("technique_common").append_child("accessor");
    source.append_attribute("id") = id.c_str();
    array.append_attribute("id") = (id + "-values").c_str();
    array.append_attribute("count") = count;
    array.text() = values.c_str();
    accessor.append_attribute("source") = ('#' + id + "-values").c_str();
    accessor.append_attribute("count") = count;
}

/// Assimp 5.2 keeps the # on a morph's mesh, and seeks its targets only in the controller's first child. It seeks every
/// morph's weights, which we do not use, under the empty name, and wants one for each target. So all morphs get
/// `count` targets, by repeating their last.
void normalize_morph(pugi::xml_node morph, std::size_t count) {
    const std::vector<std::string_view> targets = morph_targets(morph);
    std::string names, zeros;
    for (std::size_t k = 0; k < count && !targets.empty(); ++k) {
        names.append(targets[std::min(k, targets.size() - 1)]).push_back(' ');
        zeros += "0 ";
    }
    const std::string id = morph.parent().attribute("id").value() + std::string("-sinew-targets");
    const std::string mesh = morph.attribute("source").value();
    morph.attribute("source") = mesh.substr(mesh.starts_with('#')).c_str();
    pugi::xml_node input = morph.parent().insert_child_before("input", morph);
    input.append_attribute("semantic") = "MORPH_TARGET";
    input.append_attribute("source") = ('#' + id).c_str();
    prepend_source(morph, "", "float_array", zeros.size() / 2, zeros);
    prepend_source(morph, id, "IDREF_array", zeros.size() / 2, names);
}

}  // namespace

std::string normalized_dae(std::string text) {
    // Assimp fails on a number that follows a tag after a space.
    const pugi::xml_document document = parse_xml(text, pugi::parse_default | pugi::parse_trim_pcdata);
    const pugi::xml_node root = document.document_element();
    std::size_t faces = 0, most_targets = 0;
    for (const pugi::xpath_node& stated : root.select_nodes("library_geometries/geometry/mesh/*/@count")) {
        check_limit(faces += stated.attribute().as_uint(), limit::triangles, "triangles");
    }
    const pugi::xpath_node_set morphs = root.select_nodes("library_controllers/controller/morph");
    std::map<std::string, std::string> morphed_meshes;
    for (const pugi::xpath_node& found : morphs) {
        const pugi::xml_node morph = found.node();
        morphed_meshes[std::string("#") + morph.parent().attribute("id").value()] = morph.attribute("source").value();
        most_targets = std::max(most_targets, morph_targets(morph).size());
    }
    for (const pugi::xpath_node& found : root.select_nodes("library_controllers/controller/skin")) {
        // Assimp finds no mesh through a morph, and takes a missing bind shape for zeros.
        pugi::xml_node skin = found.node();
        const auto mesh = morphed_meshes.find(skin.attribute("source").value());
        if (mesh != morphed_meshes.end()) skin.attribute("source") = mesh->second.c_str();
        if (skin.child("bind_shape_matrix").empty()) {
            skin.prepend_child("bind_shape_matrix").text() = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1";
        }
    }
    if (aiGetVersionMajor() == 5 && aiGetVersionMinor() == 2) {
        for (const pugi::xpath_node& morph : morphs) normalize_morph(morph.node(), most_targets);
    }
    std::ostringstream normalized;
    normalized.exceptions(std::ios::badbit);
    document.save(normalized, "", pugi::format_raw);
    return std::move(normalized).str();
}

}  // namespace sinew
