// Adding clips to a model without losing any of the user's.
#include <fmt/core.h>

#include <bit>
#include <set>

#include "io/gltf/clips/clip_storage.hpp"
#include "io/gltf/clips/generated_clips.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/gltf/pruning.hpp"
#include "io/gltf/skin/skeleton_copies.hpp"
#include "io/naming_file.hpp"

namespace sinew {
namespace {

/// FNV-1a over the keys, a number at a time. Node numbers are left out, since other edits change them.
std::string key_checksum(const Clip& clip) {
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const Channel& channel : clip.channels) {
        for (const std::vector<float>* numbers : {&channel.times, &channel.values}) {
            for (const float number : *numbers) hash = (hash ^ std::bit_cast<std::uint32_t>(number)) * 0x100000001B3;
        }
    }
    return fmt::format("{:016x}", hash);
}

/// Whether nothing is lost if `clip` takes the animation's place: it has the same keys, or sinew generated it and
/// nobody has edited it since.
bool is_replaceable(const Document& document, const Json& animation, const Clip& clip) {
    const Clip old = read_clip(document, animation);
    const std::string checksum = key_checksum(old);
    const Json& noted = member(sinew_extras(animation), "checksum");
    return old.channels.size() == list(animation, "channels").size() &&
           (noted == Json(checksum) || key_checksum(clip) == checksum);
}

}  // namespace

Asset without_generated_clips(Context& context, const Asset& asset, std::vector<std::string>& dropped) {
    return naming_file(context.file, [&] {
        if (list(asset.document->json, "animations").empty()) return asset;
        Document document = *asset.document;
        const std::size_t known = dropped.size();
        remove_items(document.json, "animations", [&](const Json& animation) {
            const bool generated =
                sinew_extras(animation).contains("checksum") && is_replaceable(*asset.document, animation, {});
            if (generated) dropped.push_back(fmt::format(R"(the generated clip "{}")", text_member(animation, "name")));
            return generated;
        });
        if (dropped.size() == known) return asset;
        remove_unused_data(document);
        return Asset{std::make_shared<const Document>(std::move(document))};
    });
}

Asset with_added_clips(Context& context, const Asset& asset, std::span<const Clip> clips) {
    return naming_file(context.file, [&] {
        Document document = *asset.document;
        std::set<std::string> names;
        for (const Json& animation : list(document.json, "animations")) names.insert(text_member(animation, "name"));
        for (const Clip& clip : clips) names.insert(clip.name);
        bool replaced = false;
        for (const Clip& given : clips) {
            const Clip clip = with_copies_keyed(asset, given);
            Json* slot = nullptr;
            visit(document.json, "animations/*", [&](Json& animation) {
                if (text_member(animation, "name") != clip.name) return;
                if (slot == nullptr && is_replaceable(document, animation, clip)) {
                    slot = &animation;
                    return;
                }
                std::string name = clip.name + "_original";
                for (int count = 2; !names.insert(name).second; ++count)
                    name = fmt::format("{}_original_{}", clip.name, count);
                animation["name"] = name;
                context.warnings.push_back(
                    fmt::format(R"(The model's own clip "{}" was renamed "{}".)", clip.name, name));
            });
            replaced = replaced || slot != nullptr;
            Json& animation = slot != nullptr ? *slot : document.json["animations"].emplace_back();
            animation = {{"name", clip.name}};
            if (!clip.retargeted) animation["extras"]["sinew"]["checksum"] = key_checksum(clip);
            if (clip.loops) animation["extras"]["sinew"]["loop"] = *clip.loops;
            add_channels(document, animation, clip.channels);
        }
        if (replaced) remove_unused_data(document);
        return Asset{std::make_shared<const Document>(std::move(document))};
    });
}

}  // namespace sinew
