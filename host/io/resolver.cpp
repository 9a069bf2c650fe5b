#include "io/resolver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "io/encodings.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

/// The entry of `folder` with this name; failing that, the first that differs from it only in case.
std::optional<fs::path> entry_named(const fs::path& folder, const std::string& name) {
    std::error_code error;
    if (!may_read(folder) || !may_read(folder / name)) return {};
    if (fs::exists(folder / name, error)) return folder / name;
    const std::string wanted = lower_case(name);
    std::optional<fs::path> first;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const fs::path& path = entry->path();
        if (lower_case(path.filename()) == wanted && (!first || path < *first)) first = path;
    }
    return first;
}

/// The canonical path of a regular file; empty if there is none.
fs::path file_under(const fs::path& folder, std::span<const fs::path> parts) {
    std::optional<fs::path> path = folder;
    for (const fs::path& part : parts) {
        if (path) path = entry_named(*path, part);
    }
    std::error_code error;
    return path && fs::is_regular_file(*path, error) ? fs::canonical(*path, error) : fs::path();
}

}  // namespace

Resolver::Resolver(fs::path model, std::vector<fs::path> texture_folders)
    : model_(std::move(model)), texture_folders_(std::move(texture_folders)) {
    std::error_code error;
    const auto add = [&](const fs::path& folder) {
        const fs::path real = fs::canonical(folder, error);
        if (!error && may_read(real) && std::ranges::count(data_folders_, real) == 0) data_folders_.push_back(real);
    };
    add(fs::absolute(model_, error).parent_path());
    add(fs::canonical(model_, error).parent_path());
    model_folders_ = data_folders_;
    std::ranges::for_each(texture_folders_, add);
}

const std::vector<fs::path>& Resolver::folders(Kind kind) const {
    if (kind == Kind::data) return data_folders_;
    if (image_folders_) return *image_folders_;
    std::vector<fs::path>& found = image_folders_.emplace(data_folders_);
    std::error_code error;
    // A symbolic link of such a name may have come with the model, and lead anywhere.
    const auto add_usual = [&](const fs::path& folder, const std::string& name) {
        const std::optional<fs::path> usual = entry_named(folder, name);
        if (usual && fs::is_directory(fs::symlink_status(*usual, error))) found.push_back(*usual);
    };
    for (const fs::path& folder : model_folders_) {
        add_usual(folder, model_.stem().string() + ".fbm");
        // Where model sites, 3ds Max and Maya put textures.
        for (const char* name : {"textures", "texture", "tex", "maps", "sourceimages"}) {
            add_usual(folder, name);
            add_usual(folder.parent_path(), name);
        }
    }
    return found;
}

std::optional<fs::path> Resolver::find(std::string reference, Kind kind) const {
    constexpr std::size_t longest_reference = 4096;  // Bytes: PATH_MAX.
    constexpr std::size_t deepest_reference = 16;  // Parts of a path. Each one that is tried may list several folders.
    if (reference.size() > longest_reference || reference.find('\0') != std::string::npos) return std::nullopt;
    std::ranges::replace(reference, '\\', '/');
    const auto allowed = [&](const fs::path& file) {
        return std::ranges::any_of(folders(kind), [&](const fs::path& root) { return is_inside(file, root); });
    };
    // Where the stated file exists but may not be read, one of its name serves only if it could be a copy.
    std::error_code error;
    const fs::path stated = model_.parent_path() / reference;
    const bool exists = may_read(stated) && fs::is_regular_file(stated, error);
    if (exists && allowed(fs::canonical(stated, error))) return fs::canonical(stated, error);
    const fs::path relative = fs::path(reference).lexically_normal().relative_path();
    const std::vector<fs::path> parts(relative.begin(), relative.end());
    const std::size_t deepest = std::min(parts.size(), deepest_reference);
    for (auto tail = std::span(parts).last(deepest); !tail.empty(); tail = tail.subspan(1)) {
        for (const fs::path& folder : folders(kind)) {
            fs::path found = file_under(folder, tail);
            if (allowed(found) && (!exists || fs::file_size(found, error) == fs::file_size(stated, error)))
                return found;
        }
    }
    return std::nullopt;
}

Bytes Resolver::open(const fs::path& found) {
    std::error_code error;
    auto& [owner, data] = held_[fs::weakly_canonical(found, error)];
    Bytes content{error ? nullptr : owner.lock(), data};
    if (!content.owner) content = read_file(found);
    owner = content.owner;
    data = content.data;
    const fs::path absolute = fs::absolute(found, error);
    if (std::ranges::find(opened_, absolute) == opened_.end()) opened_.push_back(absolute);
    return content;
}

std::string not_found_message(const std::string& reference) {
    return fmt::format("\"{}\" was not found {}", as_utf8(reference),
                       is_utf8(reference)
                           ? "in the model's folder. Put it there, or name its folder with --textures."
                           : "under that name, which is not UTF-8. Save the file that names it as UTF-8.");
}

}  // namespace sinew
