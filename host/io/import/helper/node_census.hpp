#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/import/helper/census.hpp"

namespace sinew {

/// A file's nodes, and what hangs from what. Assimp copies a node for each path to it, so that a few dozen in a file
/// can stand for billions.
class NodeCensus {
public:
    /// Returns its index. `id` may be empty. One that two nodes have is not found, since readers differ on which is
    /// meant.
    int add(std::string_view id);

    [[nodiscard]] int find(std::string_view id) const;  ///< -1 if there is none.

    void hang(int parent, int child);

    /// The child may come later in the file, or never.
    void hang(int parent, std::string_view child_id);

    /// Adds the copies, and checks their depth. Refuses a loop that hangs from a root.
    void count(Census& census);

private:
    void check_links();

    std::vector<std::vector<int>> children_;
    std::unordered_map<std::size_t, int> by_id_;  ///< By hash, since an id may be long.
    std::vector<std::pair<int, std::size_t>> promised_;
    std::size_t links_ = 0;
};

}  // namespace sinew
