// Which assets a batch has, what each output is called, and each asset's options.
#pragma once

#include <string>
#include <vector>

#include "tools/farm/farm_files.hpp"

namespace sinew::farm {

/// Plain strings, since there may be millions.
struct BatchAsset {
    std::string name;     ///< The input, from the root of the tree.
    std::string output;   ///< From the output folder. No two are alike, even in case, so it is the asset's identity.
    std::string options;  ///< Its own, as a JSON object, or empty.
};

struct AssetTree {
    fs::path root;                   ///< Absolute.
    std::vector<BatchAsset> assets;  ///< Sorted by name.
};

/// The models under a folder, or those in a list. `extension` is that of the outputs, with its dot.
AssetTree find_assets(const fs::path& input, const fs::path& output_folder, const std::string& extension);

/// Refuses an input whose extension is that of a format which sinew does not read.
void check_format(const fs::path& input);

/// Whether `check_format` refuses it, but a readable model of the same name lies beside it: knight.fbx for
/// knight.blend.
bool has_readable_export(const fs::path& input);

/// Whether this option of `rig` is one that the batch sets itself, or that names one file to write.
bool is_batchs_own(const std::string& key);

/// Makes every path among these options of `rig` absolute.
void anchor_paths(Json& options, const fs::path& folder);

/// The brief that is for this input alone: spot.obj.brief.json for spot.obj.
fs::path own_brief(const fs::path& input);

/// That one if it exists, or else spot.brief.json; empty if there is neither.
fs::path brief_beside(const fs::path& input);

/// A brief's members, with its paths made absolute. Empty for a file that the job will refuse.
Json read_brief(const fs::path& file);

/// `options`, overridden by the asset's line in the list.
Json listed_options(const BatchAsset& asset, Json options);

/// `shared`, overridden by the brief beside the asset and by its line in the list. Only an `own_brief` wins over that.
Json options_of(const AssetTree& tree, const BatchAsset& asset, const Json& shared);

}  // namespace sinew::farm
