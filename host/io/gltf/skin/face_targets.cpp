#include "io/gltf/skin/face_targets.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>

#include "io/encodings.hpp"
#include "io/gltf/skin/rig_additions.hpp"

namespace sinew {
namespace {

struct FaceName {
    std::string_view standard;
    bool sided;
    std::string_view others;  ///< In lower case, separated by spaces, without the side.
};

/// The other names are those of VRoid, VRChat, Oculus's visemes, MMD, Mixamo and Character Creator.
constexpr FaceName face_names[] = {
    {"eyeBlink", true, "blink eyeclose eyeclosed eyesclosed wink"},
    {"blink", false, "eyeblink eyesblink eyeclose eyeclosed eyesclosed blinkboth まばたき"},
    {"eyeWide", true, "eyeswide"},
    {"eyeLookUp", true, ""},
    {"eyeLookDown", true, ""},
    {"eyeLookIn", true, ""},
    {"eyeLookOut", true, ""},
    {"lookUp", false, "eyeslookup"},
    {"lookDown", false, "eyeslookdown"},
    {"lookLeft", false, "eyeslookleft"},
    {"lookRight", false, "eyeslookright"},
    {"jawOpen", false, "mouthopen openmouth"},
    {"jawForward", false, ""},
    {"jaw", true, ""},
    {"mouthSmile", true, "smile"},
    {"mouthFrown", true, "frown"},
    {"mouthStretch", true, ""},
    {"mouthPucker", false, "pucker kiss"},
    {"mouthFunnel", false, ""},
    {"browDown", true, "browsdown browdrop"},
    {"browOuterUp", true, "browsup browraiseouter"},
    {"browInnerUp", false, ""},
    {"aa", false, "a ah あ"},
    {"ih", false, "i い"},
    {"ou", false, "u uu oo う"},
    {"ee", false, "e eh え"},
    {"oh", false, "o お"},
    {"happy", false, "joy alljoy smile mouthsmile 笑い"},
    {"angry", false, "anger allangry 怒り"},
    {"sad", false, "sorrow allsorrow"},
    {"relaxed", false, "fun allfun"},
    {"surprised", false, "surprise allsurprised"},
};

/// In lower case, without punctuation or what exporters put in front: a deformer's name, a maker's tag, a number.
std::string bare_shape_name(const std::string& name) {
    std::string bare;
    for (const char letter : lower_case(name)) {
        const auto code = static_cast<unsigned char>(letter);
        if (code >= 0x80 || std::isalpha(code) != 0) bare += letter;
    }
    for (const std::string_view tag :
         {"blendshapes", "blendshape", "aavi", "ak", "fclmth", "fcl", "vrcv", "vrc", "viseme", "mth"}) {
        if (bare.starts_with(tag)) bare.erase(0, tag.size());
    }
    return bare;
}

bool is_named(const FaceName& row, std::string_view stem) {
    return stem == lower_case(std::string(row.standard)) ||
           (!stem.empty() &&
            (' ' + std::string(row.others) + ' ').find(' ' + std::string(stem) + ' ') != std::string::npos);
}

}  // namespace

std::string standard_face_name(const std::string& name) {
    constexpr std::pair<std::string_view, const char*> sides[] = {
        {"left", "Left"}, {"l", "Left"}, {"right", "Right"}, {"r", "Right"}};
    // A dot may end a prefix, as in "Face.Blink", or begin a side, as in "Blink.L".
    for (const std::string& text : {name, name.substr(name.find('.') + 1), name.substr(name.rfind('.') + 1)}) {
        const std::string bare = bare_shape_name(text);
        for (const FaceName& row : face_names) {
            if (!row.sided && is_named(row, bare)) return std::string(row.standard);
            for (const auto& [ending, side] : sides) {
                if (row.sided && bare.ends_with(ending) && is_named(row, bare.substr(0, bare.size() - ending.size())))
                    return std::string(row.standard) + side;
            }
        }
    }
    return {};
}

FaceTargets face_targets(Context& context, const Asset& asset) {
    FaceTargets found;
    for (const NodeMorphs& morphs : stored_morphs(context, asset)) {
        for (int index = 0; index < std::ssize(morphs.names); ++index) {
            const std::string &name = morphs.names[index], standard = standard_face_name(name);
            if (!standard.empty()) found[standard].push_back({morphs.node, index, name});
        }
    }
    for (auto& [standard, targets] : found) {
        const bool exact = std::ranges::count(targets, standard, &FaceTarget::name) > 0;
        const std::string chosen = exact ? standard : targets.front().name;
        std::erase_if(targets, [&](const FaceTarget& target) { return target.name != chosen; });
    }
    return found;
}

}  // namespace sinew
