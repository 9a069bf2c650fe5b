// From a finished asset to the files that its target wants: a profile changes it, and a format encodes it.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "io/asset.hpp"
#include "io/bytes.hpp"
#include "sinew/delivery.hpp"
#include "sinew/report.hpp"

namespace sinew {

struct Delivery;
struct RigOptions;

struct EncodedFile {
    std::filesystem::path path;
    std::vector<Bytes> parts;
};

struct OutputFormat {
    std::string_view extension;  ///< In lower case, with its dot.
    /// The output, and then any files that go beside it. What the format has no place for goes in `report.dropped`.
    std::vector<EncodedFile> (*encode)(Context&, const Asset&, const Delivery&, Report& report);
    std::string_view profile;  ///< The one that applies when none is named; mostly empty.
};

struct Profile {
    std::string_view name;
    std::vector<std::string_view> extensions;  ///< Of the formats that can carry it.
    /// Makes any asset fit the profile, or refuses it. Each change is a sentence in `report.changes`, and
    /// `report.skeleton` is kept true. May be null.
    Asset (*finish)(Context&, const Asset&, const Delivery&, Report& report);
    /// Supplies the options of `rig` that the user did not state, and refuses those that contradict it. May be null.
    void (*defaults)(const Context&, RigOptions& options, Report& report);
};

std::span<const OutputFormat> output_formats();
std::span<const Profile> export_profiles();

struct Delivery {
    std::filesystem::path output;
    DeliveryOptions options;
    const OutputFormat* format = nullptr;
    const Profile* profile = nullptr;     ///< May be null.
    bool skeleton_was_asked_for = false;  ///< Every joint is there on request, and stays even if it moves no skin.

    [[nodiscard]] bool is(std::string_view name) const { return profile != nullptr && profile->name == name; }
};

/// Refuses an unknown format or profile, and a pair that cannot work.
Delivery plan_delivery(const std::filesystem::path& output, const DeliveryOptions& options);

/// Fits a rig's options to the profile, before the work. A mechanism has nothing to budget.
void budget_rig(const Context& context, Delivery& delivery, RigOptions& options, Report& report);

/// Writes nothing.
std::vector<EncodedFile> deliver(Context& context, const Asset& asset, const Delivery& delivery, Report& report);

}  // namespace sinew
