#include "tools/farm/staging.hpp"

#include <random>
#include <set>

#include "tools/farm/asset_route.hpp"

namespace sinew::farm {
namespace {

bool is_occupied(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

bool stays_inside(const fs::path& name) {
    return name.is_relative() && !name.empty() && *name.lexically_normal().begin() != "..";
}

/// The files of a record that are still in `folder`, each with the hash that the batch gave it.
Json files_still_there(const Json& record, const fs::path& folder) {
    Json files = Json::object();
    for (const char* member : {"earlier", "wrote"}) {
        if (!record.contains(member)) continue;
        for (const auto& [name, hash] : record[member].items()) {
            const fs::path file = folder / path_in(name);
            // A power cut may have undone the move that was to replace an earlier file.
            if (is_occupied(file) && !(files.contains(name) && files[name] == file_hash(file))) files[name] = hash;
        }
    }
    return files;
}

/// Changes the record so that it replaces no file of the user's.
void spare_users_files(Json& record, const fs::path& folder) {
    const Json wrote = record["wrote"];
    Json& result = record["result"];
    for (const auto& [name, hash] : wrote.items()) {
        const fs::path file = folder / path_in(name);
        if (!is_occupied(file)) continue;
        const std::string found = file_hash(file), earlier = record["earlier"].value(name, "");
        if (hash == found || (!found.empty() && found == earlier)) continue;
        if (hash == earlier) {  // The batch has nothing newer to put there.
            record["edited"][name] = found;
            const std::string reason = result.value("reason", "");
            result["reason"] = name + " has been edited, and is kept. This result is of the batch's own version." +
                               (reason.empty() ? "" : " " + reason);
            if (result["status"] == "pass") result["status"] = "warn";
            continue;
        }
        result = empty_result(result["input"], "error",
                              name + (earlier.empty() ? " was not written by this batch" : " has been edited") +
                                  ", and is kept. Move or delete it to get the new output.");
        record["wrote"] = Json::object();
        record["again"] = "work";
        record.erase("edited");
        return;
    }
}

}  // namespace

Staging::Staging(fs::path place, fs::path tree, std::span<const BatchAsset> assets, Journal& journal)
    : place_(std::move(place)),
      tree_(std::move(tree)),
      journal_(journal),
      run_(std::to_string(std::random_device{}())) {
    std::error_code failure;
    std::set<std::string> begun;
    for (const fs::directory_entry& entry : fs::directory_iterator(place_, failure)) begun.insert(entry.path().stem());
    for (const BatchAsset& asset : assets) {
        if (!begun.contains(hash_of(asset.output))) continue;
        const Json record = journal.find(asset.output);
        if (record.contains("staging") && fs::exists(place_ / path_in(record["staging"]), failure)) publish(record);
    }
    fs::remove_all(place_, failure);
    if (fs::create_directory(place_, failure); failure) refuse_write(place_, failure);
}

Staging::~Staging() {
    std::error_code ignored;
    if (!committing_) fs::remove_all(place_, ignored);
}

fs::path Staging::folder_for(const BatchAsset& asset) const {
    return place_ / (hash_of(asset.output) + "." + run_);
}

void Staging::commit(const BatchAsset& asset, Json record) {
    if (!record.contains("staging")) record["staging"] = folder_for(asset).filename().string();
    const fs::path folder = (tree_ / asset.output).parent_path();
    record["earlier"] = files_still_there(journal_.find(asset.output), folder);
    spare_users_files(record, folder);
    journal_.add(record);
    committing_ = true;
    publish(record);
    committing_ = false;
}

void Staging::publish(const Json& record) const {
    const fs::path from = place_ / path_in(record["staging"]).filename();
    const fs::path to = (tree_ / path_in(record["output"])).parent_path();
    const Json earlier = record.value("earlier", Json::object());
    // Checked here too, since a later run may be the one to finish these moves.
    const auto is_replaceable = [&](const std::string& name) {
        const fs::path file = to / path_in(name);
        return stays_inside(path_in(name)) &&
               (!is_occupied(file) || (earlier.contains(name) && earlier[name] == file_hash(file)));
    };
    std::error_code failure;
    std::set<fs::path> changed_folders;
    for (const auto& file : record["wrote"].items()) {
        const fs::path name = path_in(file.key());
        if (!fs::exists(from / name, failure) || !is_replaceable(file.key())) continue;
        fs::create_directories((to / name).parent_path(), failure);
        if (!failure) fs::rename(from / name, to / name, failure);
        if (failure) refuse_write(to / name, failure);
        changed_folders.insert((to / name).parent_path());
    }
    for (const fs::path& folder : changed_folders) sync_to_disk(folder);
    // An input that fails or is skipped may be only half copied, so only a new model supersedes the earlier files.
    const bool has_model = !record["result"].value("output", "").empty();
    for (const auto& file : earlier.items()) {
        if (has_model && !record["wrote"].contains(file.key()) && is_replaceable(file.key())) {
            fs::remove(to / path_in(file.key()), failure);
        }
    }
    fs::remove_all(from, failure);
}

}  // namespace sinew::farm
