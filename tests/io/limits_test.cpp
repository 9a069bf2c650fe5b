#include "tests/io/compressed_models.hpp"
#include "tests/io/foreign_models.hpp"

namespace sinew::test {
namespace {

class Limits : public ModelFiles {
protected:
    /// Followed by zeros, which take no room on the disk.
    std::string grown(const std::string& name, const std::string& start, std::size_t size) {
        std::filesystem::resize_file(scratch.write(name, start), size);
        return scratch / name;
    }

    static std::string repeated(const std::string& text, std::size_t count) {
        std::string all;
        while (count-- > 0) all += text;
        return all;
    }

    /// The sample's scene gains `nodes`.
    std::string dae_with(const std::string& nodes, const std::string& library = "") {
        const std::string scene = "<library_visual_scenes><visual_scene id=\"scene\">";
        return scratch.write("a.dae", replaced(sample("tetrahedron.dae"), scene,
                                               "<library_nodes>" + library + "</library_nodes>" + scene + nodes));
    }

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
    expect_refused(grown("a.obj", "v 0 0 0\n", (std::size_t{2} << 30) + 1), "more than 2147483648 bytes");
}

TEST_F(Limits, TheListsAndTheDepthOfJson) {
    expect_refused(with_list("extras", std::string(128, '[')), "more than 128 levels");
    expect_refused(with_list("nodes", repeated("{},", 200'000) + "{}"), "more than 200000 nodes");
    expect_refused(with_list("images", repeated("{},", 10'000) + "{}"), "more than 10000 images");
    expect_refused(with_list("scenes", repeated("{},", 1'000) + "{}"), "more than 1000 scenes");
    expect_refused(with_list("scenes", repeated("{},", 999) + "{}"), "no triangles");
}

TEST_F(Limits, TheTrianglesAndTheDepthOfImportedFiles) {
    expect_refused(scratch.write("a.dae", replaced(sample("tetrahedron.dae"), "<triangles count=\"4",
                                                   "<triangles count=\"30000001")),
                   "more than 30000000 triangles");
    expect_refused(dae_with(repeated("<node>", 2'001) + repeated("</node>", 2'001)), "more than 2000 levels");
}

using LongLimits = Limits;

TEST_F(LongLimits, LargeFiles) {
    constexpr std::uint32_t count = 30'000'001;
    const std::string words = "more than 30000000 triangles";
    expect_refused(grown("a.stl", binary_stl().replace(80, 4, raw(count)), 84 + std::size_t{50} * count), words);
    expect_refused(grown("a.ply", replaced(binary_ply(), "face 4", "face 30000001"), 400'000'000), words);
    expect_refused(scratch.write("a.obj", "v 0 0 0\n" + repeated("f 1 2" + repeated(" 3", 1'000) + '\n', 30'001)),
                   words);
    expect_refused(with_list("extras", repeated(repeated("0,", 10'000), 2'000) + "0"),
                   "more than 20000000 JSON values");
}

TEST_F(LongLimits, AFewNodesThatStandForBillionsAreStopped) {
    std::string library;
    for (int k = 0; k < 40; ++k) {
        const std::string next = "<instance_node url=\"#n" + std::to_string(k + 1) + "\"/>";
        library += "<node id=\"n" + std::to_string(k) + "\">" + repeated(next, 2) + "</node>";
    }
    expect_refused(dae_with(R"(<node><instance_node url="#n0"/></node>)", library), "the limit for its size");
}

TEST_F(Limits, JointsAndTheDepthOfNodes) {
    Document document = tetrahedron();
    for (int node = 1; node <= 10'001; ++node)
        append(document.json["skins"][node % 2], "joints", append(document.json, "nodes", Json::object()));
    expect_refused(save(document), "more than 10000 joints");
    document.json.erase("skins");
    for (int node = 1; node < 2'000; ++node) document.json["nodes"][node - 1]["children"] = {node};
    expect_tetrahedron(mesh_of(save(document)));
    document.json["nodes"][1'999]["children"] = {2'000};
    expect_refused(save(document), "more than 2000 levels of nested nodes");
}

TEST_F(Limits, EachInstanceCounts) {
    const auto instanced = [&](std::size_t count, const char* pointer, const Json& value) {
        Document document = tetrahedron();
        instance(document, count);
        document.json[Json::json_pointer(pointer)] = value;
        return save(document);
    };
    expect_refused(instanced(200'001, "/scene", 0), "more than 200000 instances");
    expect_refused(instanced(3'001, "/accessors/1/count", 30'000), "more than 30000000 triangles");
    expect_refused(instanced(60'001, "/accessors/0/count", 1'000), "more than 60000000 vertices");
    expect_refused(instanced(60'000, "/meshes/0/name", std::string(100'000, 'a')),
                   "JSON values, counting each instance");
    Document document = tetrahedron();
    instance(document, 1'000);
    document.json["accessors"][0]["count"] = 50'000;
    first_primitive(document)["targets"] = std::vector<Json>(21, {{"POSITION", 0}});
    expect_refused(save(document), "more than 1000000000 morph target offsets");
}

TEST_F(Limits, EachUseOfSharedDataCounts) {
    Document document = skinned_tetrahedron();
    Json& clip = document.json["animations"][0];
    document.json["accessors"][clip["samplers"][0]["output"].get<int>()]["count"] = 200'000;
    clip["channels"] = std::vector<Json>(1'000, clip["channels"][0]);
    expect_refused(save(document), "more than 500000000 numbers in its clips");

    document = skinned_tetrahedron();
    document.json["accessors"][document.json["skins"][0]["inverseBindMatrices"].get<int>()]["count"] = 10'000;
    document.json["skins"] = std::vector<Json>(201, document.json["skins"][0]);
    expect_refused(save(document), "more than 2000000 bind matrices");

    grown("large.png", "\x89PNG", 40'000'000);
    const std::string named = R"({"uri": "large.png"})";
    expect_refused(with_list("images", repeated(named + ',', 100) + named), "bytes of decompressed data");
    expect_refused(with_list("buffers", repeated(named + ',', 100) + named), "bytes of decompressed data");
}

TEST_F(Limits, CompressedDataIsNotBelieved) {
    Json json = Json::parse(meshopt_tetrahedron());
    Json& count = json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"];
    count = 300'000'000;
    expect_refused(scratch.write("a.gltf", json.dump()), "more than 3221225472 bytes of decompressed data");
    count = 200'000'000;
    expect_refused(scratch.write("a.gltf", json.dump()), "cannot be decoded");

    std::string fbx = sample("tetrahedron.fbx");
    EXPECT_THROW(read(scratch.write("a.fbx", fbx.replace(fbx.find("Verticesd") + 9, 4, raw(300'000'000)))), Error);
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
