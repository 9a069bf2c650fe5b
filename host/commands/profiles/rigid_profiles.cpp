#include "commands/profiles/rigid_profiles.hpp"

#include <cctype>

#include "io/export/losses.hpp"
#include "io/export/writers.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/machine_notes.hpp"
#include "print/printing.hpp"

namespace sinew {
namespace {

/// A node for each piece, with nothing but its triangles.
Asset asset_of_solids(const Mesh& solids, const std::string& copyright) {
    Document document;
    document.json["asset"]["copyright"] = copyright;
    Json scene;
    for (const Piece& piece : solids.pieces) {
        const float* first = &solids.points[piece.first_point].x;
        std::vector<Triangle> triangles(piece.triangle_count);
        std::ranges::transform(
            std::span(solids.triangles).subspan(piece.first_triangle, piece.triangle_count), triangles.begin(),
            [base = piece.first_point](Triangle t) { return Triangle{t.a - base, t.b - base, t.c - base}; });
        Json primitive, mesh, node;
        primitive["attributes"]["POSITION"] =
            add_bounded_floats(document, {first, first + 3 * piece.point_count}, 3, ViewTarget::vertices);
        primitive["indices"] = add_triangles(document, std::move(triangles), piece.point_count);
        append(mesh, "primitives", std::move(primitive));
        node["name"] = piece.node_name;
        node["mesh"] = append(document.json, "meshes", std::move(mesh));
        append(scene, "nodes", append(document.json, "nodes", std::move(node)));
    }
    document.json["scene"] = append(document.json, "scenes", std::move(scene));
    return {std::make_shared<const Document>(std::move(document))};
}

/// OBJ ends a name at a space, and has no way to escape one.
std::string obj_word(std::string name) {
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
    return name;
}

/// Letters beyond ASCII stay, or two models with names in another script would share their materials.
std::string obj_file_prefix(const std::filesystem::path& output) {
    std::string stem = output.stem().string();
    std::ranges::replace_if(stem, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0 && c != '-'; }, '_');
    return stem + '.';
}

std::string pivot_file(const Machine& machine) {
    const auto triple = [](Vec3 v) { return Json::array({v.x, v.y, v.z}); };
    const auto name = [&](int joint) { return machine.skeleton.joints[joint].name; };
    Json file;
    file["format"] = "sinew-pivots/1";
    for (int k = 0; k < std::ssize(machine.motions); ++k) {
        const Articulation& motion = machine.motions[k];
        const Joint& joint = machine.skeleton.joints[k];
        Json item;
        item["name"] = joint.name;
        item["object"] = obj_word(joint.name);
        item["type"] = motion.type;
        item["pivot"] = triple(joint.position);
        if (joint.parent >= 0) item["parent"] = name(joint.parent);
        if (motion.type != "fixed") item["axis"] = triple(motion.axis);
        if (motion.type != "fixed" && motion.type != "wheel") item["range"] = Json::array({motion.least, motion.most});
        if (motion.driver >= 0) item["driver"] = name(motion.driver);
        if (motion.driver >= 0) item["ratio"] = motion.ratio;
        if (motion.target >= 0) item["target"] = name(motion.target);
        append(file, "joints", std::move(item));
    }
    return file.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

Asset finish_for_mechanism(Context& context, const Asset& asset, const Delivery& /*delivery*/, Report& report) {
    const Mesh mesh = flatten(context, asset);
    const Machine machine = stored_machine(context, asset, mesh);
    report.changes.emplace_back("Each part is a rigid mesh under its joint, and there is no skin.");
    // The notes are written again, since the model may have been resized.
    return with_rigid_parts(context, with_motions(asset, mesh, machine), mesh, machine);
}

Asset finish_for_print(Context& context, const Asset& asset, const Delivery& delivery, Report& report) {
    return asset_of_solids(
        printable_solids(context, asset, delivery.options.print, delivery.is("print-articulated"), report),
        copyright_of(asset.document->json));
}

void report_mechanism(Context& context, const Asset& asset, Report& report) {
    if (!is_mechanism(asset)) return;
    const Machine machine = stored_machine(context, asset, flatten(context, asset));
    report.plan = "mechanical";
    report.skeleton = machine.skeleton;
    report.articulations = machine.motions;
}

std::vector<EncodedFile> as_obj(Context& context, const Asset& asset, const Delivery& delivery,
                                std::vector<std::string>& dropped) {
    const Machine machine = stored_machine(context, asset, flatten(context, asset));
    std::vector<std::pair<std::string, std::string>> objects;
    objects.reserve(machine.skeleton.joints.size());
    for (const Joint& joint : machine.skeleton.joints) objects.emplace_back(joint.name, obj_word(joint.name));
    const std::filesystem::path& output = delivery.output;
    std::vector<EncodedFile> files;
    for (const auto& [name, content] : encode_obj(context, asset, objects, obj_file_prefix(output), dropped)) {
        files.push_back({name.empty() ? output : output.parent_path() / name, {content}});
    }
    files.push_back({std::filesystem::path(output).replace_extension(".pivots.json"), {bytes_of(pivot_file(machine))}});
    return files;
}

std::vector<EncodedFile> as_stl(Context& context, const Asset& asset, const Delivery& delivery,
                                std::vector<std::string>& dropped) {
    if (!copyright_of(asset.document->json).empty()) dropped.emplace_back("the copyright notice");
    return {{delivery.output, {bytes_of(stl_file(flatten(context, asset)))}}};
}

std::vector<EncodedFile> as_3mf(Context& context, const Asset& asset, const Delivery& delivery,
                                std::vector<std::string>& /*dropped*/) {
    return {{delivery.output, {bytes_of(three_mf_file(flatten(context, asset), copyright_of(asset.document->json)))}}};
}

}  // namespace sinew
