// The tetrahedron, compressed by each library's own encoder.
#pragma once

#include <draco/compression/encode.h>
#include <meshoptimizer.h>

#include "io/encodings.hpp"
#include "tests/io/model_files.hpp"

namespace sinew::test {

/// With a colour of three bytes, which needs padding once it is decoded.
inline std::string draco_tetrahedron() {
    draco::Mesh mesh;
    mesh.set_num_points(4);
    const auto add = [&](draco::GeometryAttribute::Type type, draco::DataType number, const void* data, int stride) {
        draco::GeometryAttribute layout;
        layout.Init(type, nullptr, 3, number, false, stride, 0);
        mesh.attribute(mesh.AddAttribute(layout, true, 4))->buffer()->Write(0, data, 4 * stride);
    };
    const std::uint8_t colours[] = {0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255};
    add(draco::GeometryAttribute::POSITION, draco::DT_FLOAT32, corners.data(), 12);
    add(draco::GeometryAttribute::COLOR, draco::DT_UINT8, colours, 3);
    for (const Triangle& t : faces)
        mesh.AddFace({draco::PointIndex(t.a), draco::PointIndex(t.b), draco::PointIndex(t.c)});
    draco::Encoder encoder;
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
    draco::EncoderBuffer packed;
    EXPECT_TRUE(encoder.EncodeMeshToBuffer(mesh, &packed).ok());

    Document document{.json = Json::parse(R"({"nodes": [{"mesh": 0}],
        "extensionsUsed": ["KHR_draco_mesh_compression"], "extensionsRequired": ["KHR_draco_mesh_compression"],
        "accessors": [{"componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 2, 3]},
                      {"componentType": 5121, "count": 4, "type": "VEC3", "normalized": true},
                      {"componentType": 5123, "count": 12, "type": "SCALAR"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 1}, "indices": 2, "extensions": {
            "KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0, "COLOR_0": 1}}}}]}]})")};
    add_view(document, bytes_of(std::string(packed.data(), packed.size())));
    return whole(encode_glb(document));
}

/// With the exponential filter on its positions.
inline std::string meshopt_tetrahedron() {
    std::array<float, 12> filtered{};
    meshopt_encodeFilterExp(filtered.data(), 4, 12, 15, &corners[0].x);
    std::vector<unsigned char> vertices(1000), indices(1000);
    vertices.resize(meshopt_encodeVertexBuffer(vertices.data(), vertices.size(), filtered.data(), 4, 12));
    indices.resize(meshopt_encodeIndexBuffer(indices.data(), indices.size(), &faces[0].a, 12));

    Json json = Json::parse(whole(encode_gltf(tetrahedron())));
    const char* name = "EXT_meshopt_compression";
    json["extensionsUsed"] = json["extensionsRequired"] = {name};
    json["buffers"][0].erase("uri");
    json["buffers"][0]["extensions"][name]["fallback"] = true;
    const auto add = [&](int view, const std::vector<unsigned char>& packed, Json compression) {
        const std::string uri = "data:application/octet-stream;base64," + to_base64(bytes_of(packed).data);
        compression["buffer"] = append(json, "buffers", {{"byteLength", packed.size()}, {"uri", uri}});
        compression["byteLength"] = packed.size();
        json["bufferViews"][view]["extensions"][name] = std::move(compression);
    };
    add(0, vertices, {{"mode", "ATTRIBUTES"}, {"filter", "EXPONENTIAL"}, {"count", 4}, {"byteStride", 12}});
    add(1, indices, {{"mode", "TRIANGLES"}, {"count", 12}, {"byteStride", 2}});
    return json.dump();
}

}  // namespace sinew::test
