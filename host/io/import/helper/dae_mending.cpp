#include "io/import/helper/dae_mending.hpp"

#include <assimp/version.h>
#include <fmt/core.h>

#include <map>
#include <vector>

#include "io/import/helper/text_lines.hpp"

namespace sinew {
namespace {

/// Calls `visit` with each run of text up to the end of a tag. Assimp fails on a number that follows a tag after a
/// space, so the runs are trimmed.
template <typename Visit>
void each_tag(std::string_view text, const Visit& visit) {
    for (std::size_t end = 0; (end = text.find('>')) != std::string_view::npos; text.remove_prefix(end + 1)) {
        visit(trimmed(text.substr(0, end + 1)));
    }
}

struct MorphController {
    std::string_view mesh;
    std::vector<std::string_view> targets;
};

std::map<std::string_view, MorphController> morph_controllers(std::string_view text) {
    std::map<std::string_view, MorphController> morphs;
    std::string_view controller;
    each_tag(text, [&](std::string_view tag) {
        if (tag.starts_with("<controller ")) controller = named_by(tag, "id");
        if (tag.starts_with("<morph ")) morphs[controller].mesh = named_by(tag, "source");
        if (!morphs.contains(controller) || !(tag.ends_with("</IDREF_array>") || tag.ends_with("</Name_array>")))
            return;
        std::string_view names = tag.substr(0, tag.rfind('<'));
        for (std::string_view name; !(name = take_word(names)).empty();) morphs[controller].targets.push_back(name);
    });
    return morphs;
}

std::string dae_source(std::string_view id, std::string_view kind, std::size_t count, const std::string& values) {
    return fmt::format(R"(<source id="{0}"><{1} id="{0}-values" count="{2}">{3}</{1}><technique_common>)"
                       R"(<accessor source="#{0}-values" count="{2}"/></technique_common></source>)",
                       id, kind, count, values);
}

/// Assimp 5.2 keeps the # on a morph's mesh, and seeks its targets only in the controller's first child. It seeks every
/// morph's weights, which we do not use, under the empty name, and wants one for each target. So all morphs get
/// `count` targets, by repeating their last.
std::string morph_start(std::string_view controller, const MorphController& morph, std::size_t count) {
    std::string names, zeros;
    for (std::size_t k = 0; k < count && !morph.targets.empty(); ++k) {
        names.append(morph.targets[std::min(k, morph.targets.size() - 1)]).push_back(' ');
        zeros += "0 ";
    }
    const std::string id = std::string(controller) + "-sinew-targets";
    return fmt::format(R"(<input semantic="MORPH_TARGET" source="#{}"/><morph source="{}">)", id, morph.mesh) +
           dae_source(id, "IDREF_array", zeros.size() / 2, names) +
           dae_source("", "float_array", zeros.size() / 2, zeros);
}

}  // namespace

std::string mended_dae(std::string_view text) {
    const bool assimp_5_2 = aiGetVersionMajor() == 5 && aiGetVersionMinor() == 2;
    const std::map<std::string_view, MorphController> morphs = morph_controllers(text);
    std::size_t most_targets = 0;
    for (const auto& [name, morph] : morphs) most_targets = std::max(most_targets, morph.targets.size());
    std::string mended;
    mended.reserve(text.size());
    std::string_view controller;
    each_tag(text, [&](std::string_view tag) {
        if (tag.starts_with("<controller ")) controller = named_by(tag, "id");
        if (tag.starts_with("<skin ")) {
            // Assimp finds no mesh through a morph, and takes a missing bind shape for zeros. One that the file has
            // comes later, and replaces ours.
            const std::string_view source = named_by(tag, "source");
            mended += fmt::format(R"(<skin source="#{}">)", morphs.contains(source) ? morphs.at(source).mesh : source);
            mended += "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>";
        } else if (assimp_5_2 && tag.starts_with("<morph ")) {
            mended += morph_start(controller, morphs.at(controller), most_targets);
        } else {
            mended += tag;
        }
    });
    return mended;
}

}  // namespace sinew
