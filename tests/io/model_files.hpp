// Small models whose every number is known, and the fixture that saves and reads them.
#pragma once

#include <gtest/gtest.h>

#include "io/asset.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/file/gltf_file.hpp"
#include "kernels/vec_math.hpp"
#include "tests/support/check_rig.hpp"
#include "tests/support/peers.hpp"
#include "tests/support/scratch.hpp"

namespace sinew::test {

inline const std::vector<Vec3> corners{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
inline const std::vector<Triangle> faces{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};

inline int add_floats(Document& document, std::vector<float> values, std::size_t width,
                      ViewTarget target = ViewTarget::none) {
    return add_bounded_floats(document, std::move(values), width, target);
}

inline Json& first_primitive(Document& document) {
    return document.json["meshes"][0]["primitives"][0];
}

/// `corners` and `faces`, which enclose a volume of 1, as mesh 0. `patch` is merged into the JSON.
inline Document tetrahedron(const char* patch = "{}") {
    Document document{.json = Json::parse(R"({"nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}], "scene": 0})")};
    const int positions = add_floats(document, {0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3}, 3, ViewTarget::vertices);
    const int indices = add_triangles(document, faces, corners.size());
    first_primitive(document) = {{"attributes", {{"POSITION", positions}}}, {"indices", indices}};
    document.json.merge_patch(Json::parse(patch));
    return document;
}

inline void add_channel(Document& document, const char* clip_name, int node, const std::string& path) {
    Json& clips = document.json["animations"];
    if (clips.empty() || clips.back()["name"] != Json(clip_name)) clips.push_back({{"name", clip_name}});
    const int times = add_floats(document, {0, 1}, 1);
    const int values =
        path == "weights" ? add_floats(document, {0, 1}, 1) : add_floats(document, {1, 1, 1, 2, 2, 2}, 3);
    const int sampler = append(clips.back(), "samplers", {{"input", times}, {"output", values}});
    append(clips.back(), "channels", {{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
}

/// The tetrahedron on "hip" (node 2, at the origin) and "knee" (node 3, at y = 1), which holds corner 2 and a quarter
/// of corner 3. The skin lists the child first. The clip "bend" moves the knee.
inline Document skinned_tetrahedron() {
    Document document = tetrahedron(R"({"scenes": [{"nodes": [0, 1]}], "skins": [{"joints": [3, 2]}], "nodes": [
        {"name": "body", "mesh": 0, "skin": 0}, {"name": "old armature", "children": [2]},
        {"name": "hip", "children": [3]}, {"name": "knee", "translation": [0, 1, 0], "children": [4]},
        {"name": "knee_End", "translation": [0, 1, 0]}]})");
    const std::vector<std::uint8_t> joints{1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0};
    Json& attributes = first_primitive(document)["attributes"];
    attributes["JOINTS_0"] = add_accessor(document, bytes_of(joints), Component::u8, 4, ViewTarget::vertices);
    attributes["WEIGHTS_0"] = add_floats(document, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0.25, 0.75, 0, 0}, 4);
    document.json["skins"][0]["inverseBindMatrices"] = add_floats(
        document, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
        16);
    add_channel(document, "bend", 3, "translation");
    return document;
}

inline std::string whole(const std::vector<Bytes>& parts) {
    std::string file;
    for (const Bytes& part : parts) file += part.data;
    return file;
}

inline std::string replaced(std::string text, const std::string& old, const std::string& fresh) {
    EXPECT_NE(text.find(old), std::string::npos) << old;
    for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += fresh.size()) {
        text.replace(at, old.size(), fresh);
    }
    return text;
}

inline std::string sample(const std::string& name) {
    return content_of(in_source("tests/io/samples/" + name));
}

/// Negative when the triangles face inward.
inline float volume_of(const Mesh& mesh) {
    float volume = 0;
    for (const Triangle& t : mesh.triangles) volume += dot(mesh.points[t.a], cross(mesh.points[t.b], mesh.points[t.c]));
    return volume / 6;
}

inline void expect_points(const std::vector<Vec3>& found, const std::vector<Vec3>& wanted, float tolerance = 1e-5F) {
    ASSERT_EQ(found.size(), wanted.size());
    for (std::size_t k = 0; k < found.size(); ++k) {
        EXPECT_LE(distance(found[k], wanted[k]), tolerance)
            << "point " << k << " is " << found[k].x << ", " << found[k].y << ", " << found[k].z;
    }
}

/// In any order of vertices.
inline void expect_tetrahedron(const Mesh& mesh) {
    EXPECT_EQ(mesh.triangles.size(), 4U);
    EXPECT_NEAR(volume_of(mesh), 1, 1e-3);
    for (const Vec3 point : mesh.points) {
        EXPECT_TRUE(std::ranges::any_of(corners, [&](Vec3 corner) { return distance(corner, point) < 1e-3F; }))
            << point.x << ", " << point.y << ", " << point.z;
    }
}

class ModelFiles : public ::testing::Test {
protected:
    std::string save(const Document& document) { return scratch.write("model.glb", whole(encode_glb(document))); }

    Asset read(const std::string& file, const std::vector<std::filesystem::path>& texture_folders = {}) {
        context.file = file;
        return read_asset(context, file, texture_folders);
    }
    Mesh mesh_of(const std::string& file) { return flatten(context, read(file)); }

    /// Writes the asset, and has the Khronos validator check it when the test ends.
    Asset written(const Asset& asset, const std::string& extension = ".glb") {
        outputs.push_back(scratch / ("out" + std::to_string(outputs.size()) + extension));
        write_asset(context, asset, outputs.back());
        return read(outputs.back());
    }

    /// On "base" and "top", with each point's weight on "top" rising with its index.
    Asset rigged(const Asset& asset) {
        const Mesh mesh = flatten(context, asset);
        Asset result = written(with_skin(context, asset, mesh, skeleton, ramp(mesh), dropped));
        check_rig(outputs.back());
        expect_points(flatten(context, result).points, mesh.points);
        return result;
    }

    /// Points in one place get the same weights.
    static Weights ramp(const Mesh& mesh) {
        Weights weights{.influences = 2};
        for (const Vec3 point : mesh.points) {
            const auto first = std::ranges::find(mesh.points, point) - mesh.points.begin();
            const float share = static_cast<float>(first % 7 + 1) / 16;
            weights.joints.insert(weights.joints.end(), {0, 1});
            weights.values.insert(weights.values.end(), {1 - share, share});
        }
        return weights;
    }

    void expect_refused(const std::string& file, const std::string& words) {
        try {
            mesh_of(file);
            ADD_FAILURE() << "read a file that should be refused with: " << words;
        } catch (const Error& error) {
            EXPECT_EQ(error.kind(), ErrorKind::bad_input) << error.what();
            EXPECT_EQ(error.file(), file);
            EXPECT_FALSE(error.remedy().empty());
            EXPECT_NE(std::string(error.what()).find(words), std::string::npos) << error.what() << "\nlacks: " << words;
        }
    }

    void TearDown() override {
        if (!outputs.empty()) check_valid_gltf(outputs);
    }

    Scratch scratch;
    Context context;
    std::vector<std::string> outputs, dropped;
    Skeleton skeleton{{{.name = "base", .role = "hips", .position = {0, 0.5F, 0}, .orientation = {0.6F, 0, 0, 0.8F}},
                       {.name = "top", .parent = 0, .position = {0, 1, 1}, .tip = Vec3{0, 2, 1}}}};
};

}  // namespace sinew::test
