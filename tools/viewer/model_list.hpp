// What `sinew view` has to show: one model, or a batch's results.
#pragma once

#include <optional>
#include <vector>

#include "sinew/convert.hpp"
#include "tools/server/http.hpp"
#include "tools/viewer/page.hpp"

namespace sinew::viewer {

class ModelList {
public:
    /// `input` is a model, or a batch's output folder. Throws `Error` if it is neither.
    ModelList(const fs::path& input, ConvertOptions options);

    /// The list, for `page_with`.
    [[nodiscard]] Json listing() const;

    /// Serves the addresses in the list, and no others. A model is read anew each time, as a GLB with its textures.
    [[nodiscard]] std::optional<server::Response> answer(const server::Request& request) const;

private:
    struct Item {
        std::string name, status, reason;
        fs::path model, thumbnail;  ///< Empty if there is none.
    };

    void read_results(const fs::path& folder);

    ConvertOptions options_;
    std::vector<Item> items_;  ///< The worst first.
    std::size_t total_ = 1;
    bool batch_ = false;
};

}  // namespace sinew::viewer
