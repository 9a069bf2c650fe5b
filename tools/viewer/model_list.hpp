// What `sinew view` has to show: one model, or a batch's results.
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "sinew/convert.hpp"
#include "tools/farm/past_batch.hpp"
#include "tools/server/http.hpp"
#include "tools/viewer/page.hpp"

namespace sinew::viewer {

class ModelList {
public:
    /// `input` is a model, or a batch's output folder. Throws `Error` if it is neither.
    ModelList(const fs::path& input, ConvertOptions options);

    /// The list, for `page_with`.
    [[nodiscard]] Json listing() const;

    /// Serves the addresses in the list, and no others. page/work/given.ts describes them.
    [[nodiscard]] std::optional<server::Response> answer(const server::Request& request);

private:
    struct Item {
        std::string name, status, reason, route, plan;
        fs::path model, thumbnail;                ///< Empty if there is none.
        const farm::BatchAsset* asset = nullptr;  ///< If the batch's input is at hand. `model` is then that.
    };

    void read_results(const fs::path& folder);
    [[nodiscard]] Item item_of(const Json& result) const;
    [[nodiscard]] Item item_at(std::size_t index) const;
    [[nodiscard]] Json entry(std::size_t index) const;
    [[nodiscard]] server::Response converted(const Item& item) const;
    [[nodiscard]] server::Response redo(std::size_t index, const server::Request& request);

    ConvertOptions options_;
    fs::path folder_;  ///< Of a batch, and canonical.
    std::optional<farm::PastBatch> batch_;
    std::vector<Item> items_;  ///< The worst first.
    std::size_t total_ = 1;
    mutable std::mutex items_mutex_;
    std::mutex redo_mutex_;
};

}  // namespace sinew::viewer
