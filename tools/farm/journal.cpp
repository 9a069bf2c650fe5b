#include "tools/farm/journal.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>

#include "io/posix.hpp"
#include "io/refusal.hpp"

namespace sinew::farm {
namespace {

constexpr std::string_view journal_head = R"({"format":"sinew-journal/1"})";

bool is_record(const Json& record) {
    const auto has = [&](const char* key, bool (Json::*is)() const) {
        return record.contains(key) && (record[key].*is)();
    };
    return has("output", &Json::is_string) && has("key", &Json::is_string) && has("time", &Json::is_number) &&
           has("read", &Json::is_object) && has("wrote", &Json::is_object) && has("result", &Json::is_object);
}

}  // namespace

Journal::Journal(const fs::path& folder, const std::string& own) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        const std::string name = entry.path().filename().string();
        if (name.starts_with("journal") && name.ends_with(".jsonl") && name != own) index(entry.path());
    }
    if (!own.empty()) open_own(folder / own);
}

void Journal::open_own(const fs::path& file) {
    own_ = Descriptor(::open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, DEFFILEMODE));
    if (own_.number() < 0) refuse_write(file);
    if (!lock_file(own_.number())) {
        refuse_input(file, "another batch is using it",
                     "Wait for that one, or give each its own --shard or output folder.");
    }
    own_size_ = index(file);
    if (::ftruncate(own_.number(), static_cast<off_t>(own_size_)) != 0) refuse_write(file);
    if (own_size_ > 0) return;
    append(std::string(journal_head));
    sync_to_disk(file.parent_path());
    sync_to_disk(file.parent_path().parent_path());
}

std::size_t Journal::index(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream) refuse_input(file, "it cannot be opened", "Check that you may read it.");
    const std::size_t number = files_.size();
    files_.push_back(file);
    std::size_t offset = 0;
    for (std::string line; std::getline(stream, line) && !stream.eof(); offset += line.size() + 1) {
        if (offset == 0 && line != journal_head) {
            refuse_input(file, "it is not a journal that this version reads",
                         "Use the version of sinew that wrote it, or delete it to do its assets again.");
        }
        const Json record = Json::parse(line, nullptr, false);
        if (!is_record(record)) continue;
        const Place place{number, offset, record["time"].get<double>()};
        Place& latest = places_.try_emplace(path_in(record["output"]).string(), place).first->second;
        if (latest.file == number || latest.time <= place.time) latest = place;
    }
    return offset;
}

Json Journal::find(const std::string& output) {
    const auto place = places_.find(output);
    if (place == places_.end()) return {};
    std::ifstream stream(files_[place->second.file], std::ios::binary);
    std::string line;
    std::getline(stream.seekg(static_cast<std::streamoff>(place->second.offset)), line);
    const Json record = Json::parse(line, nullptr, false);
    return is_record(record) ? record : Json();
}

void Journal::add(Json record) {
    const double now = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
    const Place place{files_.size() - 1, own_size_, now};
    record["time"] = now;
    append(record.dump());
    places_[path_in(record["output"]).string()] = place;
}

void Journal::append(const std::string& line) {
    // Half a line is cut off when the journal is next opened.
    if (!write_all(own_.number(), line + "\n") || (::fdatasync(own_.number()) != 0 && errno != EINVAL)) {
        refuse_write(files_.back());
    }
    own_size_ += line.size() + 1;
}

}  // namespace sinew::farm
