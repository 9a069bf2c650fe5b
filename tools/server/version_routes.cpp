#include <algorithm>

#include "io/encodings.hpp"
#include "tools/server/archives.hpp"
#include "tools/server/routes.hpp"

namespace sinew::server {
namespace {

[[noreturn]] void refuse_missing_version() {
    throw Problem(404, "not_found", "there is no such version", "It may have expired, or been deleted.");
}

Json version_named(const Call& call) {
    Json version = call.service.store.version(call.words[0]);
    if (version.is_null()) refuse_missing_version();
    return version;
}

/// None is a type that a browser would run.
std::string type_of_file(const fs::path& name) {
    static const std::map<std::string, std::string> types = {
        {".glb", "model/gltf-binary"}, {".gltf", "model/gltf+json"}, {".usdz", "model/vnd.usdz+zip"},
        {".json", json_type},          {".png", "image/png"},        {".jpg", "image/jpeg"},
        {".zip", "application/zip"}};
    const auto found = types.find(lower_case(name.extension()));
    return found == types.end() ? "application/octet-stream" : found->second;
}

Response attachment(const fs::path& file, const fs::path& name) {
    Response response = file_response(file, type_of_file(name));
    // `curl -J` reads only the plain form.
    std::string plain = name;
    std::ranges::replace_if(plain, [](char it) { return it < ' ' || it > '~' || it == '"' || it == '%'; }, '_');
    response.headers["Content-Disposition"] =
        "attachment; filename=\"" + plain + "\"; filename*=UTF-8''" + percent_encoded(farm::text_of(name));
    response.headers["Content-Security-Policy"] = "sandbox; default-src 'none'";
    return response;
}

}  // namespace

Response download(Store& store, const Json& version, const Json& name) {
    for (const Json& file : version["files"]) {
        if (file["name"] != name) continue;
        const fs::path path = farm::path_in(name);
        return attachment(store.versions() / farm::path_in(version["id"]) / path, path.filename());
    }
    throw Problem(404, "not_found", name.is_null() ? "the version has no main file" : "the version has no such file",
                  "Ask for one of its \"files\" by name.");
}

Response post_upload(const Call& call) {
    const Upload upload = call.service.uploads.receive(call.request, call.key());
    const Json version = call.service.store.version(upload.id);
    if (version.is_null()) refuse_missing_version();
    Response response = json_response(201, version);
    response.headers["Location"] = "/v1/versions/" + upload.id;
    return response;
}

Response get_version(const Call& call) {
    return json_response(200, version_named(call));
}

Response delete_version(const Call& call) {
    if (!call.service.store.remove_version(call.words[0])) refuse_missing_version();
    return {.status = 204};
}

Response get_content(const Call& call) {
    const Json version = version_named(call);
    return download(call.service.store, version, version["main"]);
}

Response get_file(const Call& call) {
    return download(call.service.store, version_named(call), call.words[1]);
}

Response get_archive(const Call& call) {
    return download_all(call.service.store, version_named(call));
}

Response download_all(Store& store, const Json& version) {
    const fs::path& versions = store.versions();
    const Draft scratch(versions);
    pack_archive(scratch.path(), versions / farm::path_in(version["id"]), version["files"]);
    const fs::path stem = farm::path_in(version[version["main"].is_null() ? "id" : "main"]).stem();
    return attachment(scratch.path(), stem.string() + ".zip");
}

}  // namespace sinew::server
