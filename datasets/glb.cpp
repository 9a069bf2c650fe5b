#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <span>
#include <stdexcept>

#include "core/box.hpp"
#include "core/rotation.hpp"
#include "datasets/creature.hpp"

namespace sinew::datasets {
namespace {

// glTF's component types and buffer targets.
constexpr int unsigned_short = 5123, unsigned_int = 5125, single_float = 5126;
constexpr const char* vertex_target = R"(,"target":34962)";
constexpr const char* index_target = R"(,"target":34963)";

/// Adds an item to the inside of a JSON array or object.
void append(std::string& list, const std::string& item) {
    list += (list.empty() ? "" : ",") + item;
}

std::string json_of(Vec3 v) {
    // As doubles, so that an accessor's bounds read back as exactly the floats in the buffer.
    return fmt::format("[{},{},{}]", static_cast<double>(v.x), static_cast<double>(v.y), static_cast<double>(v.z));
}

/// One buffer, with a view for each accessor.
struct Arrays {
    std::string bytes, views, accessors;
    int count = 0;

    template <typename Item>
    int add(const std::vector<Item>& items, std::size_t elements, int component, const char* type, const char* target,
            const std::string& more = "") {
        const std::size_t size = items.size() * sizeof(Item);
        append(views, fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})", bytes.size(), size, target));
        append(accessors, fmt::format(R"({{"bufferView":{},"count":{},"componentType":{},"type":"{}"{}}})", count,
                                      elements, component, type, more));
        bytes.append(reinterpret_cast<const char*>(items.data()), size);
        bytes.resize((bytes.size() + 3) / 4 * 4);
        return count++;
    }
};

std::vector<std::uint16_t> linear_colours(const std::vector<Vec3>& colours) {
    std::vector<std::uint16_t> channels;
    for (const Vec3 colour : colours) {
        for (const float value : {colour.x, colour.y, colour.z, 1.0F}) {
            channels.push_back(static_cast<std::uint16_t>(std::lround(std::pow(value, 2.2F) * 0xFFFF)));
        }
    }
    return channels;
}

int add_indices(const Mesh& mesh, Arrays& arrays) {
    const std::size_t count = 3 * mesh.triangles.size();
    if (mesh.points.size() >= 0xFFFF) return arrays.add(mesh.triangles, count, unsigned_int, "SCALAR", index_target);
    std::vector<std::uint16_t> narrow;
    for (const Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t corner : {triangle.a, triangle.b, triangle.c}) narrow.push_back(corner);
    }
    return arrays.add(narrow, count, unsigned_short, "SCALAR", index_target);
}

/// Adds the joints as nodes 1 and onward, then their tips, and returns the skin.
std::string add_skeleton(const Skeleton& skeleton, std::string& nodes, Arrays& arrays) {
    const std::vector<Joint>& joints = skeleton.joints;
    std::string tips, members;
    std::vector<float> inverse_binds;
    std::size_t next_tip = joints.size() + 1;
    for (std::size_t k = 0; k < joints.size(); ++k) {
        const Joint &joint = joints[k], parent = joint.parent < 0 ? Joint{} : joints[joint.parent];
        const Affine to_joint = inverse(rigid_transform(joint.orientation, joint.position));
        for (const Vec3 column : {to_joint.x, to_joint.y, to_joint.z, to_joint.origin}) {
            inverse_binds.insert(inverse_binds.end(), {column.x, column.y, column.z, 0});
        }
        inverse_binds.back() = 1;

        std::string children;
        for (std::size_t other = k + 1; other < joints.size(); ++other) {
            if (joints[other].parent == static_cast<int>(k)) append(children, std::to_string(other + 1));
        }
        if (joint.tip) {
            append(children, std::to_string(next_tip++));
            append(tips, fmt::format(R"({{"name":"{}_end","translation":{}}})", joint.name,
                                     json_of(map_point(to_joint, *joint.tip))));
        }
        if (!children.empty()) children = fmt::format(R"(,"children":[{}])", children);
        const Quat back = inverse(parent.orientation), rotation = back * joint.orientation;
        append(nodes, fmt::format(R"({{"name":"{}","translation":{},"rotation":[{},{},{},{}]{}}})", joint.name,
                                  json_of(rotate(back, joint.position - parent.position)), rotation.x, rotation.y,
                                  rotation.z, rotation.w, children));
        append(members, std::to_string(k + 1));
    }
    if (!tips.empty()) append(nodes, tips);
    return fmt::format(R"("skins":[{{"joints":[{}],"inverseBindMatrices":{}}}],)", members,
                       arrays.add(inverse_binds, joints.size(), single_float, "MAT4", ""));
}

void write_container(const std::filesystem::path& file, std::string json, const std::string& bytes) {
    json.resize((json.size() + 3) / 4 * 4, ' ');
    std::ofstream stream(file, std::ios::binary);
    const auto number = [](std::size_t value) {
        const auto word = static_cast<std::uint32_t>(value);
        return std::string(reinterpret_cast<const char*>(&word), sizeof word);
    };
    stream << "glTF" << number(2) << number(28 + json.size() + bytes.size());
    stream << number(json.size()) << "JSON" << json << number(bytes.size()) << "BIN" << '\0' << bytes;
    if (!stream.flush()) throw std::runtime_error(file.string() + " cannot be written");
}

}  // namespace

void write_glb(const Creature& creature, const std::filesystem::path& file, Skin skin) {
    const bool skinned = skin == Skin::known;
    if (skinned && creature.skeleton.joints.empty()) throw std::invalid_argument("an object has no skeleton");
    const std::size_t count = creature.mesh.points.size();
    const Box box = bounding_box(creature.mesh.points);

    Arrays arrays;
    std::string attributes;
    const auto attribute = [&](const char* name, const auto& items, int component, const char* type,
                               const std::string& more) {
        append(attributes,
               fmt::format(R"("{}":{})", name, arrays.add(items, count, component, type, vertex_target, more)));
    };
    attribute("POSITION", creature.mesh.points, single_float, "VEC3",
              fmt::format(R"(,"min":{},"max":{})", json_of(box.low), json_of(box.high)));
    attribute("NORMAL", creature.normals, single_float, "VEC3", "");
    attribute("COLOR_0", linear_colours(creature.colours), unsigned_short, "VEC4", R"(,"normalized":true)");
    const int indices = add_indices(creature.mesh, arrays);

    std::string nodes = fmt::format(R"({{"name":"{}","mesh":0{}}})", creature.plan, skinned ? R"(,"skin":0)" : "");
    std::string skins;
    if (skinned) {
        attribute("JOINTS_0", creature.weights.joints, unsigned_short, "VEC4", "");
        attribute("WEIGHTS_0", creature.weights.values, single_float, "VEC4", "");
        skins = add_skeleton(creature.skeleton, nodes, arrays);
    }
    write_container(
        file,
        fmt::format(
            R"({{"asset":{{"version":"2.0","generator":"sinew-creature"}},"scene":0,"scenes":[{{"nodes":[{}]}}],)"
            R"("nodes":[{}],{}"meshes":[{{"primitives":[{{"attributes":{{{}}},"indices":{},"material":0}}]}}],)"
            R"("materials":[{{"name":"skin","pbrMetallicRoughness":{{"metallicFactor":0,"roughnessFactor":0.6}}}}],)"
            R"("accessors":[{}],"bufferViews":[{}],"buffers":[{{"byteLength":{}}}]}})",
            skinned ? "0,1" : "0", nodes, skins, attributes, indices, arrays.accessors, arrays.views,
            arrays.bytes.size()),
        arrays.bytes);
}

}  // namespace sinew::datasets
