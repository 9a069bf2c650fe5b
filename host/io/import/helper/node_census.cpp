#include "io/import/helper/node_census.hpp"

#include "io/io_limits.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

constexpr std::hash<std::string_view> id_hash;

}  // namespace

int NodeCensus::add(std::string_view id) {
    const int node = static_cast<int>(children_.size());
    children_.emplace_back();
    check_limit(children_.size(), limit::nodes, "nodes");
    if (id.empty()) return node;
    if (const auto [known, fresh] = by_id_.emplace(id_hash(id), node); !fresh) known->second = -1;
    return node;
}

int NodeCensus::find(std::string_view id) const {
    const auto found = by_id_.find(id_hash(id));
    return found == by_id_.end() ? -1 : found->second;
}

void NodeCensus::check_links() {
    check_limit(++links_, limit::nodes, "nodes, counting each instance");
}

void NodeCensus::hang(int parent, int child) {
    check_links();
    children_[parent].push_back(child);
}

void NodeCensus::hang(int parent, std::string_view child_id) {
    check_links();
    promised_.emplace_back(parent, id_hash(child_id));
}

void NodeCensus::count(Census& census) {
    for (const auto& [parent, id] : promised_) {
        const auto child = by_id_.find(id);
        if (child != by_id_.end() && child->second >= 0) children_[parent].push_back(child->second);
    }
    promised_.clear();
    struct Tally {
        std::size_t waits_for = 0, copies = 0, depth = 1;
    };
    std::vector<Tally> tallies(children_.size());
    for (const std::vector<int>& children : children_) {
        for (const int child : children) ++tallies[child].waits_for;
    }
    std::vector<int> ready;
    for (int node = 0; node < std::ssize(tallies); ++node) {
        if (tallies[node].waits_for > 0) continue;
        tallies[node].copies = 1;
        ready.push_back(node);
    }
    while (!ready.empty()) {
        const int node = ready.back();
        ready.pop_back();
        const Tally own = tallies[node];
        check_limit(census.nodes += own.copies, limit::nodes, "nodes, counting each instance");
        check_limit(own.depth, limit::node_depth, "levels of nested nodes");
        for (const int child : children_[node]) {
            Tally& below = tallies[child];
            below.copies += own.copies;
            below.depth = std::max(below.depth, own.depth + 1);
            if (--below.waits_for == 0) ready.push_back(child);
        }
    }
    if (std::ranges::any_of(tallies, [](const Tally& tally) { return tally.waits_for > 0 && tally.copies > 0; })) {
        refuse_damaged("one of its nodes is inside itself");
    }
}

}  // namespace sinew
