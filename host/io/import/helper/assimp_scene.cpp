#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <fmt/core.h>

#include <assimp/Importer.hpp>
#include <map>
#include <span>

#include "io/encodings.hpp"
#include "io/import/helper/conversion.hpp"
#include "io/import/helper/preparation.hpp"
#include "io/refusal.hpp"
#include "io/text_lines.hpp"

namespace sinew {
namespace {

/// Assimp knows the model by a plain name of ours, so that the real one's letters and extension cannot confuse it.
class ResolvedFiles : public Assimp::IOSystem {
public:
    static constexpr std::string_view stem = "sinew-model.";

    ResolvedFiles(const std::string& format, Bytes model, Resolver& resolver, std::vector<std::string>& warnings)
        : resolver_(resolver), warnings_(warnings), takes_materials_(format == "obj") {
        files_[std::string(stem) + format] = std::move(model);
    }

    bool Exists(const char* name) const override { return files_.contains(name) || find_materials(name); }
    [[nodiscard]] char getOsSeparator() const override { return '/'; }
    void Close(Assimp::IOStream* stream) override { delete stream; }

    Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
        if (!files_.contains(name)) {
            const auto found = find_materials(name);
            if (!found) return nullptr;
            files_[name] = prepared("mtl", resolver_.open(*found));
        }
        const std::string_view data = files_[name].data;
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(data.data()), data.size());
    }

private:
    /// A file that is missing is often there under the model's own name, after both were renamed.
    std::optional<std::filesystem::path> find_materials(std::string_view name) const {
        if (!takes_materials_ || name.find(stem) != std::string_view::npos) return std::nullopt;
        if (name.starts_with("./")) name.remove_prefix(2);
        if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
        for (const std::string& candidate : {std::string(name), resolver_.model().stem().string() + ".mtl"}) {
            if (auto found = resolver_.find(candidate, Resolver::Kind::data)) return found;
        }
        const std::string warning = "The material file " + not_found_message(std::string(name));
        if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(warning);
        return std::nullopt;
    }

    Resolver& resolver_;
    std::vector<std::string>& warnings_;
    bool takes_materials_;
    std::map<std::string, Bytes, std::less<>> files_;
};

[[noreturn]] void refuse_as_assimp_does(const Assimp::Importer& importer) {
    constexpr std::size_t longest = 200;  // Bytes. Some messages quote the file at length.
    std::string reason(trimmed(std::string_view(importer.GetErrorString()).substr(0, longest)));
    if (reason.find("bad_alloc") != std::string::npos) throw std::bad_alloc();
    std::ranges::replace_if(reason, [](unsigned char letter) { return letter < ' '; }, ' ');
    while (reason.ends_with('.')) reason.pop_back();
    refuse_damaged(reason.empty() ? "it cannot be read" : fmt::format("it cannot be read ({})", as_utf8(reason)));
}

void check_faces(const aiScene& scene) {
    bool has_surface = scene.mNumMeshes == 0;  // A file may hold only a skeleton.
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
            has_surface = has_surface || face.mNumIndices >= 3;
            for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
                if (index < mesh->mNumVertices) continue;
                refuse_damaged(fmt::format("an index is out of range: a face names vertex {} of a mesh that has {}",
                                           index, mesh->mNumVertices));
            }
        }
    }
    if (!has_surface) refuse_without_triangles();
}

}  // namespace

std::unique_ptr<const aiScene> read_assimp_scene(const std::string& format, Bytes model, Resolver& resolver,
                                                 std::vector<std::string>& warnings) {
    Assimp::Importer importer;
    importer.SetIOHandler(new ResolvedFiles(format, std::move(model), resolver, warnings));
    importer.SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene* scene = importer.ReadFile(std::string(ResolvedFiles::stem) + format, 0);
    if (!scene || !scene->mRootNode) refuse_as_assimp_does(importer);
    check_faces(*scene);
    if (!importer.ApplyPostProcessing(aiProcess_Triangulate)) refuse_as_assimp_does(importer);
    return std::unique_ptr<const aiScene>(importer.GetOrphanedScene());
}

}  // namespace sinew
