// From a finished asset to the files that its target wants: a profile changes it, and a format encodes it.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/asset.hpp"
#include "io/bytes.hpp"
#include "rig/rig.hpp"
#include "sinew/delivery.hpp"
#include "sinew/mechanism.hpp"

namespace sinew {

struct Delivery;
struct RigOptions;

using Sentences = std::vector<std::string>;

/// A finished model on its way out. Whatever changes `asset` keeps the rest true of it.
struct Export {
    Asset asset;
    Plan plan = Plan::other;
    Skeleton skeleton;   ///< In the world.
    int influences = 0;  ///< The limit on joints for one vertex; 0 if the job did not look at the weights.
    std::vector<Articulation> articulations;  ///< Of a mechanism: one for each joint.
    std::optional<PrintMeasures> print;

    Sentences changes;                          ///< What a profile or the placing did to it.
    std::vector<std::string> dropped;           ///< What went with an old skin, or has no place in the format.
    std::vector<std::string> clips, one_shots;  ///< The names of the new clips, and of those that do not loop.

    bool new_rig = false;        ///< `rig` made it, with the profile's defaults.
    bool stated_joints = false;  ///< Every joint is there on request, and stays even if it moves no skin.

    /// Takes the plan and the skeleton. Unless a limit is given, a mechanism's vertex follows one joint.
    void describe(const Rig& rig, int most_influences = 0);
};

struct EncodedFile {
    std::filesystem::path path;
    std::vector<Bytes> parts;
};

struct OutputFormat {
    std::string_view extension;  ///< In lower case, with its dot.
    /// The output, and then any files that go beside it.
    std::vector<EncodedFile> (*encode)(Context&, const Delivery&, Export&);
    std::string_view profile;  ///< The one that applies when none is named; mostly empty.
};

struct Profile {
    std::string_view name;
    std::vector<std::string_view> extensions;  ///< Of the formats that can carry it.
    /// Makes any model fit the profile, or refuses it. May be null.
    void (*finish)(Context&, const Delivery&, Export&);
    /// Supplies the options of `rig` that the user did not state, and refuses those that contradict it. May be null.
    void (*defaults)(const Context&, RigOptions&, Sentences& changes);
    int most_influences = max_influences;
};

std::span<const OutputFormat> output_formats();
std::span<const Profile> export_profiles();

struct Delivery {
    std::filesystem::path output;
    DeliveryOptions options;
    const OutputFormat* format = nullptr;
    const Profile* profile = nullptr;  ///< May be null.

    [[nodiscard]] bool is(std::string_view name) const { return profile != nullptr && profile->name == name; }
};

/// Refuses an unknown format, and one that cannot carry the profile. `options::validate` has passed the options.
Delivery plan_delivery(const std::filesystem::path& output, const DeliveryOptions& options);

/// Fits the options for a creature to the profile, before the work, and says what that changes.
Sentences apply_profile_defaults(const Context& context, const Delivery& delivery, RigOptions& options);

/// Sizes and places the model, fits it to the profile and encodes it. Writes nothing.
std::vector<EncodedFile> deliver(Context& context, const Delivery& delivery, Export& model);

}  // namespace sinew
