#include "tests/io/compressed_models.hpp"
#include "tests/io/foreign_models.hpp"
#include "tests/io/past_limits.hpp"

namespace sinew::test {
namespace {

class Limits : public PastLimits {
protected:
    std::string with_list(const std::string& key, const std::string& items) {
        return scratch.write("a.gltf", R"({"asset": {}, ")" + key + "\": [" + items + "]}");
    }

    /// `count` instances, whose places are all zero.
    static void instance(Document& document, std::size_t count) {
        document.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
            append(document.json, "accessors", {{"componentType", 5126}, {"type", "VEC3"}, {"count", count}});
    }
};

TEST_F(Limits, AFileIsMeasuredBeforeItIsRead) {
    expect_past(grown("a.obj", "v 0 0 0\n", (std::size_t{2} << 30) + 1), "more than 2147483648 bytes");
}

TEST_F(Limits, ALargeFileIsJudgedByItsHeader) {
    constexpr std::uint32_t count = 30'000'001;
    expect_past(grown("a.stl", binary_stl().replace(80, 4, raw(count)), 84 + std::size_t{50} * count),
                "more than 30000000 triangles");
    expect_past(grown("a.ply", replaced(binary_ply(), "face 4", "face 30000001"), 400'000'000),
                "more than 30000000 triangles");
    expect_past(grown("a.ply", replaced(binary_ply(), "vertex 4", "vertex 60000001"), 800'000'000),
                "more than 60000000 vertices");
    Document document = tetrahedron();
    document.json["accessors"][1]["count"] = 3 * count;
    expect_past(grown("a.glb", whole(encode_glb(document)), 400'000'000), "more than 30000000 triangles");
}

TEST_F(Limits, JsonIsMeasuredBeforeItsTreeIsBuilt) {
    expect_past(with_list("extras", std::string(128, '[')), "more than 128 levels of nested JSON");
    expect_past(with_list("nodes", repeated("{},", 4'000'000) + "{}"), "more than 200000 nodes");
    expect_past(with_list("images", repeated("{},", 10'000) + "{}"), "more than 10000 images");
    expect_past(with_list("scenes", repeated("{},", 1'000) + "{}"), "more than 1000 scenes");
    expect_past(with_list("scenes", repeated("{},", 999) + "{}"), "no triangles");
    expect_past(with_list("extras", repeated(repeated("0,", 10'000), 2'000) + "0"), "more than 20000000 JSON values");
}

TEST_F(Limits, JointsAndTheDepthOfNodes) {
    Document document = tetrahedron();
    for (int node = 1; node <= 10'001; ++node)
        append(document.json["skins"][node % 2], "joints", append(document.json, "nodes", Json::object()));
    expect_past(save(document), "more than 10000 joints");
    document.json.erase("skins");
    for (int node = 1; node < 2'000; ++node) document.json["nodes"][node - 1]["children"] = {node};
    expect_tetrahedron(mesh_of(save(document)));
    document.json["nodes"][1'999]["children"] = {2'000};
    expect_past(save(document), "more than 2000 levels of nested nodes");
}

TEST_F(Limits, EachInstanceCounts) {
    const auto instanced = [&](std::size_t count, const char* pointer, const Json& value) {
        Document document = tetrahedron();
        instance(document, count);
        document.json[Json::json_pointer(pointer)] = value;
        return save(document);
    };
    expect_past(instanced(200'001, "/scene", 0), "more than 200000 instances");
    expect_past(instanced(3'001, "/accessors/1/count", 30'000), "more than 30000000 triangles");
    expect_past(instanced(60'001, "/accessors/0/count", 1'000), "more than 60000000 vertices");
    expect_past(instanced(60'000, "/meshes/0/name", std::string(100'000, 'a')), "JSON values, counting each instance");
    Document document = tetrahedron();
    instance(document, 1'000);
    document.json["accessors"][0]["count"] = 50'000;
    first_primitive(document)["targets"] = std::vector<Json>(21, {{"POSITION", 0}});
    expect_past(save(document), "more than 1000000000 morph target offsets");
}

TEST_F(Limits, EachUseOfSharedDataCounts) {
    Document document = skinned_tetrahedron();
    Json& clip = document.json["animations"][0];
    document.json["accessors"][clip["samplers"][0]["output"].get<int>()]["count"] = 200'000;
    clip["channels"] = std::vector<Json>(1'000, clip["channels"][0]);
    expect_past(save(document), "more than 500000000 numbers in its clips");

    document = skinned_tetrahedron();
    document.json["accessors"][document.json["skins"][0]["inverseBindMatrices"].get<int>()]["count"] = 10'000;
    document.json["skins"] = std::vector<Json>(201, document.json["skins"][0]);
    expect_past(save(document), "more than 2000000 bind matrices");

    grown("large.png", "\x89PNG", 40'000'000);
    const std::string named = R"({"uri": "large.png"})";
    expect_past(with_list("images", repeated(named + ',', 100) + named), "bytes of decompressed data");
    expect_past(with_list("buffers", repeated(named + ',', 100) + named), "bytes of decompressed data");
}

TEST_F(Limits, CompressedDataIsNotBelieved) {
    Json json = Json::parse(meshopt_tetrahedron());
    Json& count = json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"];
    count = 300'000'000;
    expect_past(scratch.write("a.gltf", json.dump()), "more than 3221225472 bytes of decompressed data");
    count = 200'000'000;
    expect_past(scratch.write("a.gltf", json.dump()), "cannot be decoded");

    std::string draco = draco_tetrahedron();
    constexpr std::size_t first_count = 12;  // Bytes into an Edgebreaker stream.
    draco.replace(draco.find("DRACO") + first_count, 8, "\x80\x80\x80\x10\x80\x80\x80\x20");
    expect_past(scratch.write("a.glb", draco), "claims far more than it declares");

    std::string fbx = sample("tetrahedron.fbx"), archive = sample("tetrahedron.3mf");
    expect_past(scratch.write("a.fbx", fbx.replace(fbx.find("Verticesd") + 9, 4, raw(300'000'000))),
                "claims more data than it can hold");
    expect_past(scratch.write("a.3mf", archive.replace(archive.rfind("PK\1\2") + 24, 4, raw(2'000'000'000))),
                "claims more data than it can hold");
}

TEST_F(Limits, AnImageThatIsTooLargeOrLacksItsPixelsIsLeftOut) {
    scratch.write("a.mtl", "newmtl skin\nmap_Kd skin.tga\n");
    const std::string model = scratch.write("a.obj", "mtllib a.mtl\nusemtl skin\n" + sample("tetrahedron.obj"));
    const auto is_left_out = [&](std::uint16_t width, std::uint16_t height, std::size_t size) {
        grown("skin.tga", std::string("\0\0\2", 3) + std::string(9, '\0') + raw(width) + raw(height) + "\x18", size);
        context.warnings.clear();
        return !read(model).document->json.contains("images") && context.warnings.size() == 1;
    };
    EXPECT_FALSE(is_left_out(16'384, 1, 100'000));
    EXPECT_TRUE(is_left_out(16'385, 1, 100'000));
    EXPECT_TRUE(is_left_out(16'384, 16'384, 100));
}

}  // namespace
}  // namespace sinew::test
