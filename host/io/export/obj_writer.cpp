#include <fmt/core.h>

#include <algorithm>

#include "io/export/flat_scene.hpp"
#include "io/export/writers.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {
namespace {

/// How many of each kind of line came before.
struct ObjCounts {
    std::size_t points = 0, uvs = 0, normals = 0;
};

void put_obj_mesh(std::string& obj, const FlatMesh& mesh, const NodeMatrix& world, ObjCounts& before) {
    const auto put = [&](const char* kind, Vec3 v) { obj += fmt::format("{} {} {} {}\n", kind, v.x, v.y, v.z); };
    const std::size_t uvs = mesh.uv_sets.empty() ? 0 : mesh.uv_sets[0].size() / 2;
    const NodeMatrix turn = normal_matrix(world);
    for (const Vec3 point : mesh.points) put("v", world.point(point));
    for (const Vec3 normal : mesh.normals) put("vn", normalized(turn.vector(normal)));
    for (std::size_t k = 0; k < uvs; ++k)
        obj += fmt::format("vt {} {}\n", mesh.uv_sets[0][2 * k], mesh.uv_sets[0][2 * k + 1]);
    std::size_t corner = 0;
    for (std::size_t face = 0; face < mesh.face_sizes.size(); ++face) {
        if (face == 0 || mesh.face_slots[face] != mesh.face_slots[face - 1]) {
            obj += fmt::format("usemtl material_{}\n", mesh.materials[mesh.face_slots[face]] + 1);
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

}  // namespace

std::vector<NamedBytes> encode_obj(Context& context, const Asset& asset,
                                   const std::vector<std::pair<std::string, std::string>>& objects,
                                   const std::string& prefix) {
    const FlatScene scene = flat_scene(context, asset, 1);
    std::vector<NodeMatrix> world;
    std::vector<std::size_t> object_of;
    for (const FlatNode& node : scene.nodes) {
        world.push_back((node.parent < 0 ? NodeMatrix{} : world[node.parent]) * matrix_of(node.rest));
        const auto named = std::ranges::find(objects, node.name, [](const auto& object) { return object.first; });
        const std::size_t inherited = node.parent < 0 ? 0 : object_of[node.parent];
        object_of.push_back(named == objects.end() || node.mesh >= 0 ? inherited : named - objects.begin());
    }
    std::string obj = "mtllib " + prefix + "mtl\n", materials;
    ObjCounts counts;
    for (std::size_t object = 0; object < objects.size(); ++object) {
        std::string heading = "o " + objects[object].second + '\n';
        for (const FlatMesh& mesh : scene.meshes) {
            if (object_of[mesh.node] != object) continue;
            obj += std::exchange(heading, "");
            put_obj_mesh(obj, mesh, world[mesh.node], counts);
        }
    }
    std::vector<NamedBytes> files{{"", bytes_of(std::move(obj))}};
    std::vector<bool> written(scene.images.size());
    int number = 0;
    for (const FlatMaterial& material : scene.materials) {
        const auto [r, g, b, alpha] = material.colour;
        materials +=
            fmt::format("newmtl material_{}\nKd {} {} {}\nd {}\n", ++number, r, g, b, material.opaque ? 1 : alpha);
        const int image = material.colour_map.image;
        if (image < 0) continue;
        materials += fmt::format("map_Kd {}{}\n", prefix, scene.images[image].name);
        if (!written[image]) files.push_back({prefix + scene.images[image].name, scene.images[image].content});
        written[image] = true;
    }
    files.push_back({prefix + "mtl", bytes_of(std::move(materials))});
    return files;
}

}  // namespace sinew
