#include "tests/io/compressed_models.hpp"

namespace sinew::test {
namespace {

using Compression = ModelFiles;

TEST_F(Compression, DracoBecomesPlainAccessors) {
    const Asset asset = written(read(scratch.write("a.glb", draco_tetrahedron())));
    const Mesh mesh = flatten(context, asset);
    expect_tetrahedron(mesh);
    const Json& json = asset.document->json;
    const std::vector<float> colours =
        read_floats(*asset.document, json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"]);
    for (std::size_t k = 0; k < 4; ++k) EXPECT_NEAR(colours[3 * k + 2], mesh.points[k].z / 3, 1e-3);
    EXPECT_FALSE(json.contains("extensionsRequired"));
    EXPECT_EQ(json["bufferViews"].size(), 3U);
    expect_refused(scratch.write("b.glb", replaced(draco_tetrahedron(), "DRACO", "DRAKO")), "Draco data");
}

TEST_F(Compression, MeshoptBecomesPlainViews) {
    const Asset asset = written(read(scratch.write("a.gltf", meshopt_tetrahedron())));
    expect_tetrahedron(flatten(context, asset));
    EXPECT_FALSE(asset.document->json.contains("extensionsRequired"));
    const std::string claim =
        replaced(meshopt_tetrahedron(), "\"count\":4,\"filter\"", "\"count\":200000000,\"filter\"");
    expect_refused(scratch.write("b.gltf", claim), "meshopt data");
}

}  // namespace
}  // namespace sinew::test
