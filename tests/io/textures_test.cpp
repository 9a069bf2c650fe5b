#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include "io/resolver.hpp"
#include "tests/io/model_files.hpp"

namespace sinew::test {
namespace {

using Colour = std::array<std::uint8_t, 4>;

class Textures : public ModelFiles {
protected:
    /// One pixel, as PNG or TGA by the name.
    std::string paint(const std::string& name, Colour colour) {
        std::string file = scratch / name;
        std::filesystem::create_directories(std::filesystem::path(file).parent_path());
        EXPECT_TRUE(name.ends_with(".png") ? stbi_write_png(file.c_str(), 1, 1, 4, colour.data(), 0)
                                           : stbi_write_tga(file.c_str(), 1, 1, 4, colour.data()));
        return file;
    }

    Asset with_material(const std::string& lines, const std::vector<std::filesystem::path>& folders = {}) {
        scratch.write("the hide.mtl", "\xEF\xBB\xBFnewmtl hide\r\n" + lines);
        const std::string start = "mtllib The Hide.MTL\nusemtl hide\nvt 0.25 0.125\n";
        const std::string body =
            replaced(replaced(sample("tetrahedron.obj"), "f 1 3 2", "f 1/1 3/1 2/1"), "o body", "");
        return written(read(scratch.write("a.obj", start + body), folders));
    }

    static std::string_view image_in(const Asset& asset, const std::string& slot) {
        const Json& json = asset.document->json;
        const int texture = json.at(Json::json_pointer("/materials/0/" + slot + "/index"));
        return asset.document->views[json["images"][json["textures"][texture]["source"].get<int>()]["bufferView"]].data;
    }

    static Colour colour_in(const Asset& asset, const std::string& slot) {
        const std::string_view file = image_in(asset, slot);
        int width = 0, height = 0, channels = 0;
        stbi_uc* pixels = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                                                static_cast<int>(file.size()), &width, &height, &channels, 4);
        const Colour colour = pixels ? Colour{pixels[0], pixels[1], pixels[2], pixels[3]} : Colour{};
        stbi_image_free(pixels);
        return colour;
    }

    const std::string base = "pbrMetallicRoughness/baseColorTexture";
};

TEST_F(Textures, APathFromWindowsIsFoundAndTheBytesAreKept) {
    const std::string file = paint("Maps/peau é.png", {1, 2, 3, 255});
    const Asset asset = with_material("map_Kd C:\\art\\maps\\Peau é.PNG\r\n");
    EXPECT_EQ(image_in(asset, base), content_of(file));
    const Json& attributes = asset.document->json["meshes"][0]["primitives"][0]["attributes"];
    EXPECT_EQ(read_floats(*asset.document, attributes.at("TEXCOORD_0")).at(1), 0.875F);
    EXPECT_TRUE(context.warnings.empty());
    EXPECT_THROW(write_asset(context, read(scratch / "a.obj"), file), Error);
}

TEST_F(Textures, AMissingOneIsNamedUntilItsFolderIs) {
    paint("far/hide.tga", {10, 20, 30, 255});
    const Asset bare = with_material("Kd 0.5 0.25 1\nmap_Kd hide.tga\nmap_Ks hide.tga\n");
    EXPECT_EQ(bare.document->json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"], Json({0.5, 0.25, 1, 1}));
    ASSERT_EQ(context.warnings.size(), 1U);
    EXPECT_NE(context.warnings[0].find("\"hide.tga\" was not found"), std::string::npos);
    const Asset found = with_material("map_Kd hide.tga\n", {scratch / "far"});
    EXPECT_TRUE(image_in(found, base).starts_with("\x89PNG"));
    EXPECT_EQ(colour_in(found, base), (Colour{10, 20, 30, 255}));
}

TEST_F(Textures, AFileThatIsNoImageIsNeverCopied) {
    scratch.write("notes.png", "Private notes.");
    with_material("map_Kd notes.png\n");
    EXPECT_EQ(content_of(outputs[0]).find("Private"), std::string::npos);
    EXPECT_NE(context.warnings.at(0).find("cannot be read"), std::string::npos);
}

TEST_F(Textures, AnUnrelatedPictureOfTheSameNameIsNotTakenForOneOutside) {
    for (const char* folder : {"images", "pack"}) std::filesystem::create_directory(scratch / folder);
    scratch.write("images/skin.png", "the stated picture");
    scratch.write("pack/skin.png", "another");
    const std::string model = scratch.write("pack/a.obj", "");
    EXPECT_FALSE(Resolver(model, {}).find("../images/skin.png", Resolver::Kind::image));
    EXPECT_EQ(content_of(
                  Resolver(model, {scratch / "images"}).find("../images/skin.png", Resolver::Kind::image).value_or("")),
              "the stated picture");
}

TEST_F(Textures, APictureOutsideTheModelsFoldersIsNeverTaken) {
    namespace fs = std::filesystem;
    const std::string picture = paint("Pictures/me.png", {1, 2, 3, 255});
    scratch.write("Pictures/me.mtl", "newmtl hide\nKd 1 0 0\n");
    fs::create_directories(scratch / "Downloads/pack");
    fs::create_symlink(picture, scratch / "Downloads/pack/link.png");
    fs::create_symlink(scratch / "Pictures/me.mtl", scratch / "Downloads/pack/link.mtl");
    for (const char* link : {"Downloads/pack/textures", "Downloads/textures", "Downloads/pack/b.fbm"}) {
        fs::create_directory_symlink(scratch / "Pictures", scratch / link);
    }
    const auto obj = [&](const std::string& library) {
        return scratch.write("Downloads/pack/b.obj",
                             "mtllib " + library + "\nusemtl hide\n" + sample("tetrahedron.obj"));
    };
    for (const std::string& name :
         std::vector<std::string>{"../../Pictures/me.png", "..\\..\\Pictures\\me.png", picture, "file://" + picture,
                                  "link.png", "textures/me.png", "me.png"}) {
        SCOPED_TRACE(name);
        Document document = tetrahedron();
        document.json["images"][0]["uri"] = name;
        scratch.write("Downloads/pack/a.mtl", "newmtl hide\nmap_Kd " + name + '\n');
        for (const std::string& model :
             {scratch.write("Downloads/pack/a.glb", whole(encode_glb(document))), obj("a.mtl")}) {
            EXPECT_EQ(std::ranges::count(source_files(read(model)), fs::path(picture)), 0);
            EXPECT_NE(context.warnings.back().find("--textures"), std::string::npos);
            if (name == "link.png") continue;
            EXPECT_EQ(std::ranges::count(source_files(read(model, {scratch / "Pictures"})), fs::path(picture)), 1);
        }
    }
    for (const char* library : {"../../Pictures/me.mtl", "link.mtl"}) {
        EXPECT_EQ(source_files(read(obj(library))).size(), 1U) << library;
    }
}

TEST_F(Textures, TheUsualFoldersBesideTheModelsAreSearched) {
    const std::string picture = paint("pack/Textures/skin/hide.png", {1, 2, 3, 255});
    paint("pack/source/skin/hide.png", {4, 5, 6, 255});
    scratch.write("pack/source/a.mtl", "newmtl hide\nmap_Kd ..\\Textures\\skin\\hide.png\n");
    const std::string model =
        scratch.write("pack/source/a.obj", "mtllib a.mtl\nusemtl hide\n" + sample("tetrahedron.obj"));
    std::filesystem::create_symlink(model, scratch / "link.obj");
    for (const std::string& name : {model, scratch / "link.obj"})
        EXPECT_EQ(image_in(read(name), base), content_of(picture));
}

TEST_F(Textures, SeparateMapsAreCombinedAsGltfWantsThem) {
    paint("textures/hide.png", {10, 20, 30, 255});
    paint("mask.tga", {40, 40, 40, 255});
    paint("metal.png", {50, 50, 50, 255});
    paint("rough.png", {60, 60, 60, 255});
    const Asset asset =
        with_material("map_Kd hide.tif\nmap_d mask.tga\nmap_Pm metal.png\nmap_Pr rough.png\nbump mask.tga\n");
    EXPECT_EQ(colour_in(asset, base), (Colour{10, 20, 30, 40}));
    EXPECT_EQ(colour_in(asset, "pbrMetallicRoughness/metallicRoughnessTexture"), (Colour{255, 60, 50, 255}));
    EXPECT_EQ(colour_in(asset, "normalTexture"), (Colour{128, 128, 255, 255}));
    EXPECT_EQ(asset.document->json["materials"][0]["alphaMode"], "BLEND");
}

TEST_F(Textures, AGltfFilesImagesMoveIntoTheOutput) {
    const std::string file = paint("maps/a b.png", {1, 2, 3, 4});
    const Document document = tetrahedron(R"({"images": [{"uri": "maps/a%20b.png"}], "textures": [{"source": 0}],
        "materials": [{"emissiveTexture": {"index": 0}}]})");
    EXPECT_EQ(image_in(rigged(read(save(document))), "emissiveTexture"), content_of(file));
    std::filesystem::remove(file);
    EXPECT_EQ(read(save(document)).document->json["images"][0]["uri"], "maps/a%20b.png");
    EXPECT_NE(context.warnings.at(0).find("was not found"), std::string::npos);
}

}  // namespace
}  // namespace sinew::test
