#include "rig/naming/bone_names.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "rig/naming/standard.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

/// From a name, in lower case and with no prefix, to its role.
using Glossary = std::map<std::string, std::string>;

std::string folded_name(std::string name) {
    for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    if (name.ends_with(".l") || name.ends_with(".r")) name[name.size() - 2] = '_';  // Blender's way with sides.
    return name;
}

std::vector<Glossary> make_glossaries() {
    std::vector<Glossary> glossaries;
    for (const Standard& standard : built_in_standards()) {
        if (standard.name == "unreal5") continue;  // It is read as "unreal" is, with a role for each of its spine's.
        Glossary& glossary = glossaries.emplace_back();
        for (const StandardBone& bone : standard.bones) {
            glossary[folded_name(bone.name.substr(bone.name.find(':') + 1))] = bone.role;
        }
        // Unreal 5's mannequin has a longer spine and neck.
        if (standard.name != "unreal") continue;
        glossary.insert({{"spine_04", "spine_4"}, {"spine_05", "spine_5"}, {"neck_02", "neck_2"}});
    }
    return glossaries;
}

/// Whether a word starts here: after a mark or a digit, or at a capital.
bool starts_word(const std::string& name, std::size_t at) {
    if (at == 0) return true;
    const auto before = static_cast<unsigned char>(name[at - 1]), here = static_cast<unsigned char>(name[at]);
    return std::isalpha(before) == 0 || (std::islower(before) != 0 && std::isupper(here) != 0);
}

/// Some exporters number every node, as in "mixamorig:Hips_01". Those numbers differ, unlike a standard's own.
std::vector<std::string> without_serial_numbers(std::span<const std::string> names) {
    std::vector<std::string> bare(names.begin(), names.end());
    std::set<std::string> serials;
    for (std::string& name : bare) {
        const std::size_t mark = name.find_last_not_of("0123456789");
        if (mark == std::string::npos || name[mark] != '_' || mark + 1 == name.size()) continue;
        serials.insert(name.substr(mark));
        name.resize(mark);
    }
    const bool numbered = names.size() > 4 && 10 * serials.size() >= 8 * names.size();
    return numbered && !is_role(names.back()) ? bare : std::vector(names.begin(), names.end());
}

}  // namespace

std::vector<Role> roles_of_names(std::span<const std::string> names) {
    constexpr std::size_t longest_name = 32;  // No standard has a longer one.
    static const std::vector<Glossary> glossaries = make_glossaries();
    const std::vector<std::string> bare = without_serial_numbers(names);

    // What each glossary makes of the names that have each prefix. One past the last glossary is sinew's own.
    using Matches = std::vector<std::pair<std::size_t, std::string>>;
    std::map<std::pair<std::string, std::size_t>, Matches> candidates;
    for (std::size_t bone = 0; bone < bare.size(); ++bone) {
        const std::string folded = folded_name(bare[bone]);
        for (std::size_t at = folded.size() - std::min(folded.size(), longest_name); at < folded.size(); ++at) {
            if (!starts_word(bare[bone], at)) continue;
            const std::string prefix = folded.substr(0, at), rest = folded.substr(at);
            for (std::size_t k = 0; k < glossaries.size(); ++k) {
                const auto found = glossaries[k].find(rest);
                if (found != glossaries[k].end()) candidates[{prefix, k}].emplace_back(bone, found->second);
            }
            if (is_role(rest)) candidates[{prefix, glossaries.size()}].emplace_back(bone, rest);
        }
    }

    // Ties go to the first, which has the shortest prefix. With that prefix, other standards fill the best one's gaps.
    std::vector<Role> roles(names.size());
    const auto best = std::ranges::max_element(candidates, {}, [](const auto& entry) { return entry.second.size(); });
    if (best == candidates.end()) return roles;
    std::set<std::string> given;
    const auto take = [&](const Matches& matches) {
        for (const auto& [bone, role] : matches) {
            if (roles[bone].empty() && given.insert(role).second) roles[bone] = parse_role(role);
        }
    };
    take(best->second);
    for (const auto& [key, matches] : candidates) {
        if (key.first == best->first.first) take(matches);
    }
    return roles;
}

}  // namespace sinew
