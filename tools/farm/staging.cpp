#include "tools/farm/staging.hpp"

#include <random>
#include <set>

namespace sinew::farm {

Staging::Staging(fs::path place, fs::path tree, std::span<const BatchAsset> assets, Journal& journal)
    : place_(std::move(place)),
      tree_(std::move(tree)),
      journal_(journal),
      run_(std::to_string(std::random_device{}())) {
    std::error_code trouble;
    std::set<std::string> begun;
    for (const fs::directory_entry& entry : fs::directory_iterator(place_, trouble)) begun.insert(entry.path().stem());
    for (const BatchAsset& asset : assets) {
        if (!begun.contains(hash_of(asset.output))) continue;
        const Json record = journal.find(asset.output);
        if (record.contains("staging") && fs::exists(place_ / path_in(record["staging"]), trouble)) publish(record);
    }
    fs::remove_all(place_, trouble);
    if (fs::create_directory(place_, trouble); trouble) refuse_write(place_, trouble);
}

Staging::~Staging() {
    std::error_code unseen;
    if (!committing_) fs::remove_all(place_, unseen);
}

fs::path Staging::folder_for(const BatchAsset& asset) const {
    return place_ / (hash_of(asset.output) + "." + run_);
}

void Staging::commit(const BatchAsset& asset, Json record) {
    if (!record.contains("staging")) record["staging"] = folder_for(asset).filename().string();
    // An input that cannot be read at all may be on a disk that is only away, so its old outputs stay.
    const bool input_is_there = record["read"].value(text_of(fs::path(asset.name).filename()), "") != "";
    const Json before = journal_.find(asset.output)["wrote"];
    for (auto file = before.begin(); input_is_there && file != before.end(); ++file) {
        if (!record["wrote"].contains(file.key())) record["removed"].push_back(file.key());
    }
    journal_.add(record);
    committing_ = true;
    publish(record);
    committing_ = false;
}

void Staging::publish(const Json& record) const {
    const fs::path from = place_ / path_in(record["staging"]).filename();
    const fs::path to = (tree_ / path_in(record["output"])).parent_path();
    const auto stays_inside = [](const fs::path& name) {
        return name.is_relative() && !name.empty() && *name.lexically_normal().begin() != "..";
    };
    std::error_code trouble;
    for (const Json& name : record.value("removed", Json::array())) {
        if (stays_inside(path_in(name))) fs::remove(to / path_in(name), trouble);
    }
    for (auto file = record["wrote"].begin(); file != record["wrote"].end(); ++file) {
        const fs::path name = path_in(file.key());
        if (!stays_inside(name) || !fs::exists(from / name, trouble)) continue;
        fs::create_directories((to / name).parent_path(), trouble);
        if (!trouble) fs::rename(from / name, to / name, trouble);
        if (trouble) refuse_write(to / name, trouble);
    }
    fs::remove_all(from, trouble);
}

}  // namespace sinew::farm
