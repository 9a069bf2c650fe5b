// sinew-import: converts one model to GLB for the library. importer.hpp says how it is called.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>

#include <map>
#include "io/gltf/file/gltf_file.hpp"
#include "io/import/helper/conversion.hpp"
#include "io/import/helper/draco_meshes.hpp"
#include "io/import/helper/fbx/convert.hpp"
#include "io/import/helper/pixels.hpp"
#include "io/import/helper/preparation.hpp"
#include "io/import/helper/three_mf_reader.hpp"
#include "io/import/importer.hpp"
#include "io/import/sandbox.hpp"
#include "io/io_limits.hpp"
#include "io/naming_file.hpp"
#include "io/posix.hpp"

namespace sinew {
namespace {

void send_note(char kind, const std::string& text) {
    write_all(import_call::notes_descriptor, kind + text.substr(0, text.find('\0')) + '\0');
}

rlimit limits_on(int resource) {
    rlimit limits{};
    ::getrlimit(resource, &limits);
    return limits;
}

/// Never more than the user has allowed.
void set_limits(ImportLimits limits) {
    static const std::map<int, rlimit> inherited{{RLIMIT_CPU, limits_on(RLIMIT_CPU)},
                                                 {RLIMIT_AS, limits_on(RLIMIT_AS)}};
    const auto set = [](int resource, rlim_t most) {
        const rlimit wanted{std::min(inherited.at(resource).rlim_cur, most), inherited.at(resource).rlim_max};
        ::setrlimit(resource, &wanted);
    };
    set(RLIMIT_CPU, limits.seconds);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // A sanitizer reserves terabytes of addresses.
    set(RLIMIT_AS, limits.bytes);
#endif
}

void confine(const std::vector<std::filesystem::path>& folders, ImportLimits limits) {
    constexpr rlimit no_core_dump{};
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::setrlimit(RLIMIT_CORE, &no_core_dump);
    enter_sandbox(folders);
    set_limits(limits);
}

Document converted(const std::string& format, Resolver& resolver, ImportLimits limits,
                   std::vector<std::string>& warnings) {
    if (format == "3mf") return read_three_mf(resolver.open(resolver.model()), warnings);
    if (format == "gltf") {
        Document document = parse_gltf(resolver.open(resolver.model()), resolver, warnings);
        decode_draco_meshes(document);
        return document;
    }
    Bytes model = resolver.open(resolver.model());
    std::optional<fbx::File> file;
    const fbx::NodeTree tree = format == "fbx" ? fbx::node_tree(file.emplace(model)) : fbx::NodeTree();
    model = file ? fbx::meshes_for_assimp(*file, tree) : prepared(format, model);
    // The document borrows embedded images from the scene, which therefore lasts as long as the process.
    static const aiScene* const scene = read_assimp_scene(format, std::move(model), resolver, warnings).release();
    set_limits({limits.seconds * limit::conversion_factor, limits.bytes * limit::conversion_factor});
    Conversion conversion{.scene = *scene, .format = format, .resolver = resolver, .warnings = warnings};
    file ? fbx::convert_scene(conversion, *file, tree) : convert_scene(conversion);
    const auto note_left_out = [&](bool in_scene, std::string_view type, const char* things) {
        const auto is_one = [&](const fbx::Object& object) { return object.kind == type || object.subclass == type; };
        if (in_scene || (file && std::ranges::any_of(file->all, is_one)))
            warnings.push_back(std::string("Its ") + things + " were left out.");
    };
    note_left_out(scene->HasCameras(), "Camera", "cameras");
    note_left_out(scene->HasLights(), "Light", "lights");
    note_left_out(false, "Constraint", "constraints");
    note_left_out(false, "NurbsSurface", "NURBS surfaces");
    if (conversion.document.json.dump().find("\uFFFD") != std::string::npos) {
        warnings.emplace_back("Some names are not UTF-8, so they have lost letters. Save the model with UTF-8 names.");
    }
    return std::move(conversion.document);
}

void convert(const std::string& format, Resolver& resolver, ImportLimits limits) {
    std::vector<std::string> warnings;
    for (const Bytes& part : encode_glb(converted(format, resolver, limits, warnings))) {
        if (!write_all(import_call::model_descriptor, part.data)) throw std::bad_alloc();
    }
    for (const std::string& warning : warnings) send_note(import_call::warning, warning);
    for (const std::filesystem::path& source : resolver.opened()) send_note(import_call::source, source);
    send_note(import_call::done, "");
}

Bytes raw_pixels(const Pixels& image) {
    std::string content = raw_bytes<std::uint32_t>(image.width) + raw_bytes<std::uint32_t>(image.height);
    content.append(reinterpret_cast<const char*>(image.values.data()), image.values.size() * sizeof(Pixel));
    return bytes_of(std::move(content));
}

int convert_image(Bytes (*encode)(const Pixels&), ImageChannel channel) {
    constexpr int file = import_call::model_descriptor;
    std::optional<Pixels> image = decode_image(read_descriptor(file, "", limit::data_bytes));
    if (!image || ::ftruncate(file, 0) != 0 || ::lseek(file, 0, SEEK_SET) != 0) return 2;
    if (channel.index >= 0) keep_channel(*image, channel.index, channel.scale, channel.bias);
    if (!write_all(file, encode(*image).data)) return 1;
    send_note(import_call::done, "");
    return 0;
}

int run(const std::vector<std::string>& arguments) {
    if (arguments.size() < 3 || ::fcntl(import_call::notes_descriptor, F_GETFD) < 0) {
        write_all(STDERR_FILENO, "sinew-import is a part of sinew, and is not run by hand. Try `sinew --help`.\n");
        return 2;
    }
    const ImportLimits limits{.seconds = std::stoull(arguments[1]), .bytes = std::stoull(arguments[2])};
    if (arguments[0] == "image" || arguments[0] == "pixels") {
        confine({}, limits);
        if (arguments[0] == "pixels") return convert_image(raw_pixels, {});
        return convert_image(encode_png,
                             {std::stoi(arguments.at(3)), std::stof(arguments.at(4)), std::stof(arguments.at(5))});
    }
    if (arguments.size() < 4) return 2;
    Resolver resolver(arguments[3], {arguments.begin() + 4, arguments.end()});
    confine(resolver.folders(Resolver::Kind::image), limits);
    try {
        naming_file("", [&] {
            try {
                convert(arguments[0], resolver, limits);
            } catch (const std::bad_alloc&) {
                refuse_model("reading it takes more memory than the limit for its size",
                             "It is damaged or too complex. Simplify it, and export it again, as GLB if you can.");
            }
        });
        return 0;
    } catch (const Error& error) {
        send_note(import_call::cause, error.cause());
        send_note(import_call::remedy, error.remedy());
    }
    return 2;
}

}  // namespace
}  // namespace sinew

int main(int count, char** arguments) {
    try {
        return sinew::run({arguments + std::min(count, 1), arguments + count});
    } catch (...) {
        return 1;
    }
}
