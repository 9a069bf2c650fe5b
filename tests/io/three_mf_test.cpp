#include "io/encodings.hpp"
#include "io/zip_archive.hpp"
#include "tests/io/model_files.hpp"

namespace sinew::test {
namespace {

class ThreeMf : public ModelFiles {
protected:
    /// `corners` with Z up, as object 1. `first` is added to its first triangle.
    static std::string object(const std::string& attributes = "", const std::string& first = "") {
        return "<object id='1' " + attributes +
               "><mesh><vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/><vertex x='0' y='0' z='2'/>"
               "<vertex x='0' y='-3' z='0'/></vertices><triangles><triangle v1='0' v2='2' v3='1' " +
               first +
               "/><triangle v1='0' v2='1' v3='3'/><triangle v1='0' v2='3' v3='2'/><triangle v1='1' v2='2' v3='3'/>"
               "</triangles></mesh></object>";
    }

    static std::string model(const std::string& resources, const std::string& items = "<item objectid='1'/>",
                             const std::string& attributes = "unit='meter'") {
        return "<model " + attributes + "><resources>" + resources + "</resources><build>" + items + "</build></model>";
    }

    void add_part(const std::string& name, const std::string& content) { parts.push_back({name, bytes_of(content)}); }

    std::string package(const std::string& root) {
        std::vector<NamedBytes> all = parts;
        all.push_back({"3D/3dmodel.model", bytes_of(root)});
        return scratch.write("a.3mf", std::string(encode_zip(all, ZipLayout::deflated).data));
    }

    std::vector<NamedBytes> parts;
};

TEST_F(ThreeMf, TheUnitAndTheUpAxisCount) {
    for (const auto& [unit, metres] : {std::pair("", 0.001F), {"unit='inch'", 0.0254F}, {"unit='meter'", 1}}) {
        expect_points(mesh_of(package(model(object(), "<item objectid='1'/>", unit))).points,
                      {{0, 0, 0}, {metres, 0, 0}, {0, 2 * metres, 0}, {0, 0, 3 * metres}}, 1e-7F);
    }
}

TEST_F(ThreeMf, TransformsMayShearAndMirror) {
    const Mesh mesh = mesh_of(package(model(object() + "<object id='2'><components><component objectid='1' "
                                                       "transform='1 0 0 0 1 0 1 0 1 0 0 5'/></components></object>",
                                            "<item objectid='2' transform='-1 0 0 0 1 0 0 0 1 10 0 0'/>")));
    expect_points(mesh.points, {{10, 5, 0}, {9, 5, 0}, {8, 7, 0}, {10, 5, 3}});
    EXPECT_NEAR(volume_of(mesh), 1, 1e-4);
}

TEST_F(ThreeMf, ASlicersPartsAreFollowedAndItsModifiersLeftOut) {
    add_part("3D/Objects/my part.model", model(object() + replaced(object(), "id='1'", "id='2'"), ""));
    add_part("Metadata/model_settings.config",
             "<config><object id='1'><part id='1' subtype='normal_part'><metadata key='name' value='Left Arm'/></part>"
             "<part id='2' subtype='modifier_part'/></object></config>");
    const Mesh mesh = mesh_of(
        package(model("<object id='1'><components><component q:path='/3D/Objects/my%20part.model' objectid='1'/>"
                      "<component q:path='/3d/objects/my part.model' objectid='2'/></components></object>")));
    expect_tetrahedron(mesh);
    EXPECT_EQ(mesh.pieces.at(0).node_name, "Left Arm");

    parts.clear();
    add_part(
        "Metadata/Slic3r_PE_model.config",
        "<config><object id='1'><volume firstid='1' lastid='3'><metadata key='volume_type' value='SupportBlocker'/>"
        "</volume></object></config>");
    EXPECT_EQ(mesh_of(package(model(object()))).triangles.size(), 1U);
    EXPECT_EQ(context.warnings.size(), 2U);
}

TEST_F(ThreeMf, MaterialsColoursAndTexturesAreKept) {
    const std::string png = *from_base64(
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==");
    add_part("3D/skin.png", png);
    const std::string groups =
        "<basematerials id='2'><base name='a' displaycolor='#000000'/><base name='red PLA' "
        "displaycolor='#FF0000'/></basematerials>"
        "<m:colorgroup id='3'><m:color color='#00FF00'/><m:color color='#0000FFFF'/></m:colorgroup>"
        "<m:texture2d id='4' path='/3D/skin.png'/><m:texture2dgroup id='5' texid='4'><m:tex2coord u='0.5' "
        "v='0.25'/></m:texture2dgroup>"
        "<m:multiproperties id='6' pids='2 5'><m:multi pindices='1 0'/></m:multiproperties>"
        "<m:compositematerials id='7' matid='2' matindices='0 1'><m:composite values='3 1'/></m:compositematerials>";
    Asset asset;
    const auto values_on_first = [&](const std::string& first, const char* attribute) {
        asset = written(read(package(model(groups + object("pid='2' pindex='1'", first)))));
        for (const Json& primitive : asset.document->json["meshes"][0]["primitives"]) {
            if (primitive["attributes"].contains(attribute))
                return read_floats(*asset.document, primitive["attributes"][attribute]);
            const Json& material = asset.document->json["materials"][primitive["material"].get<int>()];
            EXPECT_EQ(material["name"], "red PLA");
            EXPECT_EQ(material["pbrMetallicRoughness"]["baseColorFactor"], Json({1, 0, 0, 1}));
        }
        return std::vector<float>();
    };
    EXPECT_TRUE(values_on_first("", "COLOR_0").empty());
    EXPECT_EQ(values_on_first("pid='3' p1='0' p2='1'", "COLOR_0"),
              (std::vector<float>{0, 1, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1}));
    EXPECT_FLOAT_EQ(values_on_first("pid='7' p1='0'", "COLOR_0").at(0), 0.25F);
    for (const char* first : {"pid='5' p1='0'", "pid='6' p1='0'"}) {
        EXPECT_EQ(values_on_first(first, "TEXCOORD_0"), (std::vector<float>{0.5, 0.75, 0.5, 0.75, 0.5, 0.75}));
        EXPECT_EQ(asset.document->views[asset.document->json.at("images").at(0)["bufferView"]].data, png);
    }
}

TEST_F(ThreeMf, EachFaultIsNamed) {
    expect_refused(package(model(object(), "<item objectid='9'/>")), "the resource \"9\"");
    expect_refused(package(model(object(), "<item objectid='1' p:path='/gone.model'/>")), "\"/gone.model\"");
    expect_refused(package(model(replaced(object(), "v3='3'", "v3='4'"))), "out of range");
    expect_refused(package(model(replaced(object(), "z='2'", "z='2,5'"))), "\"2,5\" where a number belongs");
    expect_refused(package(model(object(), "", "requiredextensions='b' xmlns:b='beamlattice'")), "\"beamlattice\"");
    expect_refused(package(model("<object id='1'><components><component objectid='1'/></components></object>")),
                   "more than 2000 levels");
}

}  // namespace
}  // namespace sinew::test
