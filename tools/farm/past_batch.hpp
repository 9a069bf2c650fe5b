// The latest run in a batch's output folder, so that one of its assets can be corrected and done again.
#pragma once

#include <map>
#include <optional>

#include "tools/farm/batch.hpp"

namespace sinew::farm {

/// All that `rig` is told about one asset, with its briefs merged in.
struct AssetOptions {
    Json brief;                             ///< The options that a brief may state. Paths are from the input's folder.
    Json inherited;                         ///< What `brief` would be with no brief beside the input.
    Json stated;                            ///< The keys of the brief beside the input.
    Json others;                            ///< The options that no brief may state.
    std::map<std::string, fs::path> files;  ///< For each key of `brief` that names one.
};

class PastBatch {
public:
    /// Nothing if the folder does not say where its inputs are, or they have gone. A folder that has been moved is not
    /// believed, since it may come from anyone.
    static std::optional<PastBatch> in(const fs::path& folder);

    /// The asset of a result, or null.
    [[nodiscard]] const BatchAsset* asset_of(const Json& result) const;

    [[nodiscard]] fs::path input_of(const BatchAsset& asset) const { return tree_.root / asset.name; }
    [[nodiscard]] AssetOptions options_for(const BatchAsset& asset) const;
    [[nodiscard]] Json texture_folders(const BatchAsset& asset) const {
        return listed_options(asset, options_.shared).value("textures", Json::array());
    }

    /// Writes the input's `own_brief`, and the landmarks beside it unless they are empty. Then it does the asset again,
    /// rewrites the summary and returns the new result.
    [[nodiscard]] Json redo(const BatchAsset& asset, const std::string& brief, const std::string& landmarks) const;

private:
    BatchOptions options_;
    AssetTree tree_;
};

}  // namespace sinew::farm
