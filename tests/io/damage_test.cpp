#include <random>

#include "tests/io/compressed_models.hpp"
#include "tests/io/foreign_models.hpp"

namespace sinew::test {
namespace {

class Damage : public ModelFiles {
protected:
    struct Intact {
        std::string name, content;
        bool imported = true;  ///< Each try starts a process.
    };

    static std::vector<Intact> intact_files() {
        std::vector<Intact> files{{"skinned.glb", whole(encode_glb(skinned_tetrahedron())), false},
                                  {"meshopt.gltf", meshopt_tetrahedron(), false},
                                  {"draco.glb", draco_tetrahedron()},
                                  {"binary.stl", binary_stl()},
                                  {"binary.ply", binary_ply()}};
        for (const std::string format : {"obj", "stl", "ply", "dae", "3mf", "fbx"}) {
            files.push_back({"sample." + format, sample("tetrahedron." + format)});
        }
        return files;
    }

    /// The file is either refused by name, or goes through every stage and gives files that can be read again.
    void try_file(const std::string& file) {
        try {
            const Asset asset = read(file);
            const Mesh mesh = flatten(context, asset);
            std::vector results{with_skin(context, asset, mesh, skeleton, ramp(mesh), dropped)};
            if (stored_skeleton(context, asset)) {
                results.push_back(with_weights(context, asset, mesh, stored_weights(context, asset, mesh)));
            }
            for (const Asset& result : results) {
                write_asset(context, result, scratch / "result.glb");
                EXPECT_EQ(mesh_of(scratch / "result.glb").triangles.size(), mesh.triangles.size());
                context.file = file;
            }
            ++survived;
        } catch (const Error& error) {
            EXPECT_EQ(error.kind(), ErrorKind::bad_input) << error.what();
            EXPECT_EQ(error.file(), file) << error.what();
            ++refused;
        }
    }

    /// OBJ is left out, since it has no mark of its end: cut between lines, it is a smaller model.
    void cut_short(int tries) {
        for (const Intact& file : intact_files()) {
            constexpr std::size_t signature = 20;  // Bytes, short of which a file is not known for a model at all.
            const std::size_t trailer = file.name.ends_with("fbx") ? 200 : file.name == "sample.stl" ? 7 : 2;
            if (file.name.ends_with("obj")) continue;
            const std::size_t first = file.name.ends_with("dae") || file.name == "binary.stl" ? 200 : signature;
            for (int k = 0; k < tries; ++k) {
                const std::size_t size = first + random() % (file.content.size() - first - trailer);
                SCOPED_TRACE(file.name + " at " + std::to_string(size));
                expect_refused(scratch.write(file.name, file.content.substr(0, size)), "cut short");
            }
        }
    }

    void change_bytes(int tries) {
        for (const Intact& file : intact_files()) {
            for (int k = 0; k < (file.imported ? tries : 30 * tries); ++k) {
                SCOPED_TRACE(file.name + ", try " + std::to_string(k));
                std::string content = file.content;
                for (int change = 0; change <= k % 3; ++change) {
                    content[random() % content.size()] = static_cast<char>(k % 2 ? '0' + random() % 10 : random());
                }
                try_file(scratch.write(file.name, content));
            }
        }
    }

    /// Changes of bytes seldom leave the JSON valid, so these replace whole values.
    void change_values(int tries) {
        const Json strange =
            Json::parse(R"([null, -1, 0, 1, 2, 3, 4, 5, 0.5, 1e30, 4294967296, "", [], {}, [0], true])");
        Document rich = skinned_tetrahedron();
        first_primitive(rich)["targets"][0]["POSITION"] = add_morph_offsets(rich, std::vector<float>(12));
        first_primitive(rich)["attributes"]["NORMAL"] = 0;
        rich.json["nodes"][3]["scale"] = {-1, 2, 1};
        rich.json["nodes"][4] = {{"mesh", 0}, {"weights", {1}}};
        rich.json["nodes"][4]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 0;
        const Json intact = Json::parse(whole(encode_gltf(rich)));
        for (int k = 0; k < tries; ++k) {
            Json json = intact;
            for (int change = 0; change <= k % 2; ++change) {
                Json* value = &json;
                do {
                    value = &*std::next(value->begin(), static_cast<int>(random() % value->size()));
                } while (value->is_structured() && !value->empty() && random() % 8 > 0);
                *value = strange[random() % strange.size()];
            }
            SCOPED_TRACE(Json::diff(intact, json).dump());
            try_file(scratch.write("values.gltf", json.dump()));
        }
    }

    std::mt19937 random{7};
    int survived = 0, refused = 0;
};

TEST_F(Damage, AFileThatIsCutShortIsSaidToBe) {
    cut_short(4);
}

TEST_F(Damage, ABinaryFbxThatATextEditorSavedIsSaidToBe) {
    expect_refused(scratch.write("a.fbx", replaced(sample("tetrahedron.fbx"), std::string(1, '\0'), " ")),
                   "text editor");
}

TEST_F(Damage, ChangedBytesAreRefusedOrSurvived) {
    change_bytes(5);
    EXPECT_GT(std::min(survived, refused), 20);
}

TEST_F(Damage, ChangedValuesAreRefusedOrSurvived) {
    change_values(500);
    EXPECT_GT(std::min(survived, refused), 20);
}

using LongDamage = Damage;

TEST_F(LongDamage, ThousandsOfFilesAreRefusedOrSurvived) {
    cut_short(60);
    change_bytes(150);
    change_values(15'000);
    EXPECT_GT(std::min(survived, refused), 1000);
}

}  // namespace
}  // namespace sinew::test
