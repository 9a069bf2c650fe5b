#include <fmt/core.h>

#include <algorithm>

#include <cctype>
#include <map>
#include "io/export/export_scene.hpp"
#include "io/export/losses.hpp"
#include "io/export/unique_names.hpp"
#include "io/export/writers.hpp"
#include "io/gltf/document.hpp"
#include "io/gltf/skin/mechanism_notes.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {
namespace {

/// OBJ ends a name at a space, and has no way to escape one.
std::string obj_word(std::string name) {
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
    return name;
}

/// How many of each kind of line came before.
struct ObjCounts {
    std::size_t points = 0, uvs = 0, normals = 0;
};

void put_obj_points(std::string& obj, const ExportMesh& mesh, const NodeMatrix& world) {
    std::vector<std::size_t> vertex_of(mesh.points.size());
    for (std::size_t k = 0; k < mesh.corner_points.size(); ++k)
        vertex_of[mesh.corner_points[k]] = mesh.corner_vertices[k];
    for (std::size_t k = 0; k < mesh.points.size(); ++k) {
        const Vec3 point = world.point(mesh.points[k]);
        obj += fmt::format("v {} {} {}", point.x, point.y, point.z);
        for (std::size_t part = 0; mesh.shows_colours && part < 3; ++part)
            obj += fmt::format(" {:.4f}", srgb_from_linear(mesh.colours[4 * vertex_of[k] + part]));
        obj += '\n';
    }
}

void put_obj_mesh(std::string& obj, const ExportMesh& mesh, const NodeMatrix& world,
                  const std::vector<std::string>& materials, ObjCounts& before) {
    const std::size_t uvs = mesh.uv_sets.empty() ? 0 : mesh.uv_sets[0].size() / 2;
    const NodeMatrix normal_map = normal_matrix(world);
    put_obj_points(obj, mesh, world);
    for (const Vec3 stored : mesh.normals) {
        const Vec3 normal = normalized(normal_map.vector(stored));
        obj += fmt::format("vn {} {} {}\n", normal.x, normal.y, normal.z);
    }
    for (std::size_t k = 0; k < uvs; ++k)
        obj += fmt::format("vt {} {}\n", mesh.uv_sets[0][2 * k], mesh.uv_sets[0][2 * k + 1]);
    std::size_t corner = 0;
    for (std::size_t face = 0; face < mesh.face_sizes.size(); ++face) {
        if (face == 0 || mesh.face_slots[face] != mesh.face_slots[face - 1]) {
            obj += "usemtl " + materials[mesh.materials[mesh.face_slots[face]]] + '\n';
        }
        obj += 'f';
        for (int k = 0; k < mesh.face_sizes[face]; ++k, ++corner) {
            const std::size_t vertex = mesh.corner_vertices[corner] + 1;
            obj += fmt::format(" {}", before.points + mesh.corner_points[corner] + 1);
            if (uvs > 0) obj += fmt::format("/{}", before.uvs + vertex);
            if (!mesh.normals.empty()) obj += fmt::format("{}/{}", uvs > 0 ? "" : "/", before.normals + vertex);
        }
        obj += '\n';
    }
    before = {before.points + mesh.points.size(), before.uvs + uvs, before.normals + mesh.normals.size()};
}

/// The images that the materials use, and then the MTL file, with the common extension for PBR.
std::vector<NamedBytes> mtl_files(const ExportScene& scene, const std::vector<std::string>& names,
                                  const std::string& prefix) {
    std::map<std::string, Bytes> images;
    std::string mtl;
    for (std::size_t k = 0; k < names.size(); ++k) {
        const ExportMaterial& material = scene.materials[k];
        const auto [r, g, b, alpha] = material.colour;
        mtl += fmt::format("newmtl {}\nKd {} {} {}\nd {}\nKe {} {} {}\nPr {}\nPm {}\n", names[k], r, g, b, alpha,
                           material.emissive[0], material.emissive[1], material.emissive[2], material.roughness,
                           material.metallic);
        const auto put = [&](const std::string& keyword, const ExportTexture& map) {
            if (map.image < 0) return;
            const ExportImage& image = scene.images[map.image];
            mtl += fmt::format("{} {}{}\n", keyword, prefix, image.name);
            images[prefix + image.name] = image.content;
        };
        put("map_Kd", material.colour_map);
        if (!material.opaque) put("map_d", material.colour_map);
        put(fmt::format("map_Bump -bm {}", material.normal_scale), material.normal_map);
        put("map_Ke", material.emissive_map);
        put("map_Pr", material.roughness_map);
        put("map_Pm", material.metallic_map);
        put("map_Ka", material.occlusion_map);
    }
    std::vector<NamedBytes> files;
    files.reserve(images.size() + 1);
    for (const auto& [name, content] : images) files.push_back({name, content});
    files.push_back({prefix + "mtl", bytes_of(std::move(mtl))});
    return files;
}

void note_obj_losses(const ExportScene& scene, std::vector<std::string>& dropped) {
    if (!scene.clips.empty()) dropped.emplace_back("the clips");
    for (const ExportMesh& mesh : scene.meshes) {
        if (!mesh.shapes.empty()) note_dropped(dropped, "the morph targets");
        if (mesh.uv_sets.size() > 1) note_dropped(dropped, "the UV sets after the first");
    }
    for (const ExportMaterial& material : scene.materials) {
        if (material.cutoff > 0) note_dropped(dropped, "the alpha cutoffs of materials");
    }
}

}  // namespace

std::vector<NamedBytes> encode_obj(Context& context, const Asset& asset, const Machine& machine,
                                   const std::string& prefix, std::vector<std::string>& dropped) {
    ExportScene scene = export_scene(context, asset, 1, dropped);
    split_packed_maps(scene, dropped);
    note_obj_losses(scene, dropped);
    UniqueNames unique;
    std::vector<std::string> materials;
    for (ExportMaterial& material : scene.materials) {
        std::ranges::replace_if(material.name, [](char c) { return c == ' ' || c == '#' || c == '\\'; }, '_');
        materials.push_back(unique.claim(material.name));
    }
    const std::vector<Joint>& objects = machine.skeleton.joints;
    std::vector<NodeMatrix> world;
    std::vector<std::size_t> object_of;
    for (const ExportNode& node : scene.nodes) {
        world.push_back((node.parent < 0 ? NodeMatrix{} : world[node.parent]) * matrix_of(node.rest));
        const auto named = std::ranges::find(objects, node.name, &Joint::name);
        const std::size_t inherited = node.parent < 0 ? 0 : object_of[node.parent];
        object_of.push_back(named == objects.end() || node.mesh >= 0 ? inherited : named - objects.begin());
    }
    std::string obj = "mtllib " + prefix + "mtl\n";
    // A backslash at the end of a line would join the next one to it.
    if (!scene.copyright.empty()) obj.insert(0, "# Copyright: " + name_or(scene.copyright, "") + " \n\n");
    ObjCounts counts;
    for (std::size_t object = 0; object < objects.size(); ++object) {
        std::string heading = "o " + obj_word(objects[object].name) + '\n';
        for (const ExportMesh& mesh : scene.meshes) {
            if (object_of[mesh.node] != object) continue;
            obj += std::exchange(heading, "");
            put_obj_mesh(obj, mesh, world[mesh.node], materials, counts);
        }
    }
    std::vector<NamedBytes> files = mtl_files(scene, materials, prefix);
    files.insert(files.begin(), {"", bytes_of(std::move(obj))});
    return files;
}

std::string encode_pivots(const Machine& machine) {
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

}  // namespace sinew
