#include "tools/server/uploads.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <future>

#include "io/encodings.hpp"
#include "io/posix.hpp"
#include "sinew/choices.hpp"
#include "tools/server/http.hpp"
#include "tools/server/service_worker.hpp"

namespace sinew::server {
namespace {

constexpr int unpacking_workers = 2;
/// Unpacking holds one block at a time.
constexpr std::size_t unpacking_bytes = 256'000'000;

void save_body(const Request& request, const fs::path& file, std::uint64_t max_bytes) {
    fs::create_directory(file.parent_path());
    const Descriptor saved(::open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE));
    if (saved.number() < 0) throw storage_problem();
    read_decoded_body(request, max_bytes, [&](std::string_view piece) {
        if (!write_all(saved.number(), piece)) throw storage_problem();
    });
    if (fs::is_empty(file)) {
        throw Problem(400, "bad_request", "the upload is empty", "Send the file's bytes as the request's body.");
    }
}

std::string extension_of(const std::string& name) {
    return lower_case(fs::path(name).extension());
}

/// The one that was asked for; or the only file; or the model that lies nearer the root than any other.
Json main_file(const Json& files, const std::string& asked) {
    if (!asked.empty()) {
        const auto named = [text = farm::text_of(asked)](const Json& file) { return file["name"] == text; };
        if (const auto found = std::find_if(files.begin(), files.end(), named); found != files.end()) {
            return (*found)["name"];
        }
        throw Problem(422, "no_such_file", "the upload has no file \"" + asked + "\"",
                      "Give \"main\" the model's path in the archive.");
    }
    if (files.size() == 1) return files[0]["name"];
    const std::vector<std::string> formats = choices().input_formats;
    std::multimap<std::ptrdiff_t, std::string> models;
    for (const Json& file : files) {
        const std::string name = file["name"];
        if (std::ranges::count(formats, extension_of(name)) > 0) models.emplace(std::ranges::count(name, '/'), name);
    }
    return !models.empty() && models.count(models.begin()->first) == 1 ? Json(models.begin()->second) : Json();
}

}  // namespace

Uploads::Uploads(const ServerOptions& options, Store& store)
    : max_bytes_(options.upload_bytes),
      store_(store),
      unpackers_({.command = {"/proc/self/exe", farm::worker_flag, service_role},
                  .workers = unpacking_workers,
                  .seconds = options.job_seconds,
                  .bytes = unpacking_bytes}) {}

Upload Uploads::receive(const Request& request, const std::string& key) {
    const std::string name = request.parameter("name"), main = request.parameter("main");
    if (!is_plain_name(name)) {
        throw Problem(400, "bad_request", "\"name\" is missing, or is not a plain file name of up to 200 bytes",
                      "Add it to the URL, as in ?name=knight.fbx.");
    }
    if (lower_case(request.header("content-type")).starts_with("multipart/")) {
        throw Problem(415, "bad_request", "the upload is a form", "Send the file's bytes as the whole body.");
    }
    Draft received(store_.versions()), unpacked(store_.versions());
    save_body(request, received.path() / name, max_bytes_);
    const std::string fingerprint =
        key.empty() ? "" : farm::hash_of(farm::file_hash(received.path() / name) + name + "/" + main);
    const bool is_archive = extension_of(name) == ".zip";
    if (is_archive) unpack(received, name, unpacked);

    Draft& draft = is_archive ? unpacked : received;
    VersionMetadata metadata{.files = draft.seal()};
    metadata.main = main_file(metadata.files, main);
    const std::string id = store_.add_upload(draft, metadata, {key, fingerprint});
    return {id, id == draft.id()};
}

void Uploads::unpack(const Draft& archive, const std::string& name, const Draft& result) {
    Json task;
    task["folder"] = farm::text_of(store_.versions());
    task["archive"] = farm::text_of(archive.id() + "/" + name);
    task["result"] = result.id();
    task["bytes"] = unpacked_per_uploaded * max_bytes_;
    const auto ending = std::make_shared<std::promise<farm::JobResult>>();
    std::future<farm::JobResult> future = ending->get_future();
    unpackers_.submit({task.dump(), [ending](farm::JobResult it) { ending->set_value(std::move(it)); }});
    const farm::JobResult ended = future.get();
    if (!is_error_reply(ended.reply)) return;
    Problem problem = problem_of(ended);
    problem.file = name;
    throw problem;
}

}  // namespace sinew::server
