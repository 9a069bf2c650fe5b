// An asset's files are made in a folder of their own, recorded in the journal, and only then moved into the tree. So a
// kill leaves either a folder with no record, which is deleted, or a record, whose moves are finished next time.
#pragma once

#include <span>
#include <string>

#include "tools/farm/batch_assets.hpp"
#include "tools/farm/journal.hpp"

namespace sinew::farm {

class Staging {
public:
    /// Finishes or deletes what an earlier run left in `place`. The journal's lock must be held.
    Staging(fs::path place, fs::path tree, std::span<const BatchAsset> assets, Journal& journal);
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    /// Deletes all that has no record.
    ~Staging();

    /// No earlier run used this name.
    [[nodiscard]] fs::path folder_for(const BatchAsset& asset) const;
    [[nodiscard]] fs::path draft() const { return place_ / "draft"; }

    /// Records the asset and moves its files into the tree. A file is replaced or deleted only if it has the hash that
    /// the journal gives it. The record gains "earlier", the files of earlier runs that were there, and "edited", the
    /// hashes of those that the user has changed. If a file of the user's is in the way, its result becomes an error.
    /// The record's "staging" may name a folder that begins as `folder_for` does, and has no further dot.
    void commit(const BatchAsset& asset, Json record);

private:
    void publish(const Json& record) const;

    fs::path place_, tree_;
    Journal& journal_;
    std::string run_;
    bool committing_ = false;
};

}  // namespace sinew::farm
