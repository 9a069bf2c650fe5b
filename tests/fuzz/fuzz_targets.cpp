#include "tests/fuzz/fuzz_targets.hpp"

#include <array>
#include <fstream>
#include <sstream>

#include "animation/motion_files.hpp"
#include "io/gltf/scene/asset_summary.hpp"
#include "io/gltf/skin/mechanism_notes.hpp"
#include "io/gltf/skin/rig_notes.hpp"
#include "io/gltf/skin/skin_audit.hpp"
#include "io/import/bvh_file.hpp"
#include "io/import/helper/fbx/takes.hpp"
#include "io/import/helper/preparation.hpp"
#include "io/import/helper/three_mf_reader.hpp"
#include "io/json/control_files.hpp"
#include "io/json/skeleton_file.hpp"
#include "io/model.hpp"
#include "io/model_format.hpp"
#include "io/zip_archive.hpp"
#include "quality/compare/rignet.hpp"
#include "quality/compare/weight_tables.hpp"
#include "sinew/rig.hpp"
#include "tools/common/request.hpp"
#include "tools/farm/batch_assets.hpp"
#include "tools/farm/journal.hpp"
#include "tools/server/archives.hpp"
#include "tools/server/guard.hpp"
#include "tools/server/job_plan.hpp"

namespace sinew::fuzz {
namespace {

namespace fs = std::filesystem;

struct Trial {
    const std::string& input;
    const fs::path& folder;

    [[nodiscard]] bool has(std::string_view words) const { return input.find(words) != std::string::npos; }

    [[nodiscard]] fs::path saved(const std::string& name) const { return saved(name, input); }
    [[nodiscard]] fs::path saved(const std::string& name, std::string_view content) const {
        std::ofstream(folder / name, std::ios::binary) << content;
        return folder / name;
    }
};

void require(bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
}

[[noreturn]] void pass_over() {
    throw Error(ErrorKind::bad_input, "", "it is not for this target", "Try another.");
}

void sample_clips(Context& context, const Asset& asset) {
    for (const Clip& clip : read_clips(context, asset)) sample_clip(context, asset, clip, even_times(clip, 3));
}

/// What we write, we must read again.
void check_written(Context& context, const Asset& asset, const Mesh* same_mesh, const fs::path& file) {
    write_asset(context, asset, file);
    try {
        const Asset again = read_asset(context, file, {});
        if (same_mesh == nullptr) return;
        require(flatten(context, again).triangles.size() == same_mesh->triangles.size(),
                "the output has other triangles than the input");
    } catch (const Error& error) {
        throw std::logic_error(error.what());
    }
}

/// The containers, the JSON, meshopt, accessors, skins, clips and our own notes, and the edits that trust them.
void try_gltf(const Trial& trial) {
    constexpr std::size_t most_points = 10'000;  // A few bytes can ask for millions, which is allowed, but slow.
    if (trial.has("draco") || model_format("model.glb", bytes_of(trial.input)) != "gltf") pass_over();
    Context context{.file = trial.saved("model.glb")};
    const Asset asset = read_asset(context, context.file, {});
    const Mesh mesh = flatten(context, asset);
    if (mesh.points.size() > most_points) return;
    summarize_asset(context, asset);
    scene_objects(asset, mesh);
    const Skeleton skeleton{{{.name = "base"}, {.name = "top", .parent = 0, .position = {0, 1, 0}}}};
    const Weights weights{1, std::vector<std::uint16_t>(mesh.points.size()), std::vector<float>(mesh.points.size(), 1)};
    std::vector<std::string> dropped;
    check_written(context, with_skin(context, asset, mesh, skeleton, weights, dropped), &mesh,
                  trial.folder / "out.glb");
    if (is_mechanism(asset)) stored_machine(context, with_temporary_skin(asset), mesh);
    if (!stored_skeleton(context, asset)) return;
    audit_skin(context, asset, 4);
    const Asset bound = with_weights(context, asset, mesh, stored_weights(context, asset, mesh));
    // Joints that were outside the scene are brought into it, with any meshes that hang on them.
    check_written(context, bound, nullptr, trial.folder / "out.glb");
    stored_notes(context, asset);
    sample_clips(context, asset);
}

void try_fbx(const Bytes& bytes) {
    const fbx::File file(bytes);
    const fbx::NodeTree tree = fbx::node_tree(file);
    fbx::meshes_for_assimp(file, tree);
    for (const fbx::Object& object : file.all) {
        if (object.kind != "AnimationStack") continue;
        const fbx::Take take(file, tree, object);
        for (int node = 1; node < std::ssize(tree.nodes); ++node) std::ignore = take.pose(node, take.end / 2);
    }
}

/// What checks and tidies OBJ, MTL, STL, PLY, FBX, DAE and 3MF before Assimp sees them.
void try_foreign(const Trial& trial) {
    const char* name = trial.has("\nf ") ? "model.obj" : "model.stl";
    if (trial.input.starts_with("PK")) name = "model.3mf";
    if (trial.input.starts_with("Kaydara") || trial.input.starts_with("ply")) name = "model";
    // Exactly as long as the input, so that the sanitizer sees a read past its end.
    const Bytes file = bytes_of(std::vector<char>(trial.input.begin(), trial.input.end()));
    std::vector<std::string> warnings;
    if (trial.input.starts_with("<model")) {
        // A mutated archive seldom passes its checksums, so the XML of a 3MF file is also tried alone.
        read_three_mf(encode_zip(std::array{NamedBytes{"3D/3dmodel.model", file}}, ZipLayout::aligned), warnings);
        return;
    }
    const std::string format = model_format(name, file);
    if (format == "3mf") return static_cast<void>(read_three_mf(file, warnings));
    if (format == "fbx") return try_fbx(file);
    prepared(format, file);
}

void try_bvh(const Trial& trial) {
    Context context{.file = trial.saved("clip.bvh")};
    sample_clips(context, animation::read_bvh(context, context.file));
}

/// Weights as CSV and as NumPy's arrays, and RigNet's rigs and meshes.
void try_tables(const Trial& trial) {
    const fs::path file = trial.saved("rig.txt");
    const MeasuredModel strip{{.mesh = {.points = std::vector<Vec3>(6), .triangles = {{0, 1, 2}, {3, 4, 5}}}},
                              {{{.name = "shoulder"}, {.name = "elbow", .parent = 0}}}};
    if (trial.has("NUMPY")) {
        read_npy_weights(file, strip);
    } else if (trial.has("joints ")) {
        read_rignet_model(file, strip.mesh);
    } else if (trial.has("\nf ")) {
        std::string rig = "joints a 0 0 0\n";
        for (const char vertex : std::string_view("012345")) rig.append("skin ").append(1, vertex).append(" a 1\n");
        fs::rename(file, trial.folder / "rig.obj");
        read_rignet_model(trial.saved("rig.txt", rig));
    } else {
        read_csv_weights(file, strip);
    }
}

Rig small_biped() {
    Skeleton skeleton;
    const auto add = [&](const std::string& role, int parent, Vec3 position) {
        skeleton.joints.push_back({.name = role, .role = role, .parent = parent, .position = position});
        return static_cast<int>(skeleton.joints.size()) - 1;
    };
    const int chest = add("spine_1", add("hips", -1, {0, 1, 0}), {0, 1.3F, 0});
    add("head", add("neck_1", chest, {0, 1.5F, 0}), {0, 1.6F, 0});
    for (const float x : {0.2F, -0.2F}) {
        const std::string side = x > 0 ? "_l" : "_r";
        add("foot" + side, add("shin" + side, add("thigh" + side, 0, {x, 1, 0}), {x, 0.5F, 0.1F}), {x, 0, 0});
        const int arm = add("upper_arm" + side, chest, {x, 1.4F, 0});
        add("hand" + side, add("forearm" + side, arm, {2 * x, 1.4F, -0.1F}), {3 * x, 1.4F, 0});
    }
    return analysed({.skeleton = skeleton, .plan = Plan::biped, .oriented = true});
}

/// The JSON files that users write.
void try_json(const Trial& trial) {
    static const Rig biped = small_biped();
    const fs::path file = trial.saved("file.json");
    if (RigOptions options; trial.has("sinew-brief")) {
        apply_brief(file, options);
    } else if (trial.has("sinew-names")) {
        read_standard(file);
    } else if (trial.has("sinew-pose")) {
        read_pose_file(file, biped, animation::ik_limbs(biped));
    } else if (Rig target = biped; trial.has("sinew-bone-map")) {
        read_bone_map(file, target);
    } else if (read_landmarks(file).whole_skeleton) {
        const std::string once = skeleton_json(read_skeleton_file(file));
        const Skeleton again = read_skeleton_file(trial.saved("again.json", once)).skeleton;
        require(again.joints.size() == read_skeleton_file(file).skeleton.joints.size(), "a saved skeleton changed");
    }
}

/// A batch's lists and journals, and jobs as JSON. None of them is run.
void try_lists(const Trial& trial) {
    require(tools::bytes_from_text(tools::text_from_bytes(trial.input)) == trial.input, "a name changed in JSON");
    if (trial.has("sinew-journal")) {
        require(farm::Journal(trial.saved("journal.jsonl").parent_path(), "").find("").size() != 1, "half a record");
    } else if (trial.has("\"command\"")) {
        if (trial.has("brief")) pass_over();  // It would be opened, wherever it is.
        tools::check_request(trial.input);
    } else {
        for (const farm::BatchAsset& asset :
             farm::find_assets(trial.saved("list.txt"), trial.folder / "out", ".glb").assets) {
            const fs::path output = fs::path(asset.output).lexically_normal();
            require(output.is_relative() && *output.begin() != "..", "an output lies outside the output folder");
        }
    }
}

void try_archive(const Trial& trial) {
    fs::remove_all(trial.folder / "unpacked");
    server::unpack_archive(trial.saved("upload.zip"), trial.folder / "unpacked", 1'000'000);
}

/// A store with one upload, which holds model.glb and maps/skin.png.
struct SmallStore {
    explicit SmallStore(const fs::path& home) : folder(home), store(home / "store", 0) {
        server::Draft draft(store.versions());
        fs::create_directories(draft.path() / "maps");
        for (const char* name : {"model.glb", "maps/skin.png"}) std::ofstream(draft.path() / name) << "bytes";
        upload = store.add_upload(draft, {.files = draft.seal(), .main = "model.glb"}, {});
    }

    fs::path folder;
    server::Store store;
    std::string upload;
};

/// The input's lines are a URL, the Host, Origin and Authorization headers, and a body. @ is the id of an upload.
void try_request(const Trial& trial) {
    static std::optional<SmallStore> small;
    if (!small || small->folder != trial.folder) small.emplace(trial.folder);
    std::string text, target, body;
    for (const char letter : trial.input) text += letter == '@' ? small->upload : std::string(1, letter);
    std::istringstream lines(text);
    server::Request request;
    std::getline(lines, target);
    for (const char* name : {"host", "origin", "authorization"}) std::getline(lines, request.headers[name]);
    std::getline(lines, body, '\0');
    std::erase_if(request.headers, [](const auto& header) { return header.second.empty(); });
    server::read_target(target, request);
    if (request.headers.contains("authorization")) {
        server::check_token(request, "0123456789abcdef");
    } else {
        server::check_same_origin(request);
    }
    if (std::ranges::count(body, '[') + std::ranges::count(body, '{') > 100)
        pass_over();  // The route bounds its depth.
    const std::string command = request.path.substr(request.path.rfind('/') + 1);
    const farm::Json asked =
        body.empty() ? server::request_in_query(command, request.query) : farm::Json::parse(body, nullptr, false);
    const farm::Json planned = server::plan_job(asked, "result", small->store).request;
    for (const char* key : {"input", "rigged", "output", "preview", "skeleton", "names"}) {
        const fs::path path = planned.value(key, "");
        require(path.is_relative() && std::ranges::count(path, "..") == 0, "a job's file lies outside the store");
    }
}

/// What the service parses for itself: URLs, the headers that admit a client, jobs, and the entries of a ZIP file.
void try_service(const Trial& trial) {
    try {
        trial.input.starts_with("PK") ? try_archive(trial) : try_request(trial);
    } catch (const server::Problem& problem) {
        if (problem.status / 100 != 4) throw;
        throw Error(ErrorKind::bad_input, "", problem.what(), problem.remedy);
    }
}

constexpr std::pair<std::string_view, void (*)(const Trial&)> targets[] = {
    {"gltf", try_gltf}, {"foreign", try_foreign}, {"bvh", try_bvh},         {"tables", try_tables},
    {"json", try_json}, {"lists", try_lists},     {"service", try_service},
};

}  // namespace

bool accepts(std::string_view target, const std::string& input, const fs::path& folder) {
    for (const auto& [name, run] : targets) {
        if (name != target) continue;
        try {
            run({input, folder});
            return true;
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::bad_input || error.cause().empty() || error.remedy().empty()) throw;
            return false;
        }
    }
    throw std::invalid_argument("there is no fuzz target " + std::string(target));
}

}  // namespace sinew::fuzz
