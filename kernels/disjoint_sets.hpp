#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace sinew {

/// Union-find in which a set's root is its lowest member, so that labels do not depend on the order of the joins.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0U); }

    std::uint32_t root(std::uint32_t member) {
        while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
        return member;
    }

    /// Returns whether they were in different sets.
    bool join(std::uint32_t a, std::uint32_t b) {
        a = root(a);
        b = root(b);
        parent_[std::max(a, b)] = std::min(a, b);
        return a != b;
    }

    /// Each member's set, with the sets numbered from 0 in the order of their lowest members.
    std::vector<std::uint32_t> labels(std::uint32_t& set_count) {
        std::vector<std::uint32_t> label(parent_.size());
        set_count = 0;
        for (std::uint32_t k = 0; k < label.size(); ++k) label[k] = parent_[k] == k ? set_count++ : label[parent_[k]];
        return label;
    }

private:
    std::vector<std::uint32_t> parent_;
};

}  // namespace sinew
