// Files that are valid, but arranged or saved in the ways that trip up other riggers.
#include <map>

#include "io/asset.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/document.hpp"
#include "io/gltf/file/gltf_file.hpp"
#include "io/gltf/hierarchy.hpp"
#include "kernels/vec_math.hpp"
#include "tests/commands/workbench.hpp"

namespace sinew::test {

class OddFiles : public Workbench {
protected:
    static Document document_in(const std::string& file) {
        Context context{.file = file};
        return *read_asset(context, file, {}).document;
    }

    std::string saved(const Document& document, const std::string& name = "odd.glb") const {
        std::string file;
        for (const Bytes& part : encode_glb(document)) file += part.data;
        return scratch.write(name, file);
    }

    static Json& node_named(Document& document, const std::string& name) {
        for (Json& node : document.json["nodes"]) {
            if (text_member(node, "name") == name) return node;
        }
        throw std::invalid_argument(name);
    }

    StoredRig made_by(const std::string& command, const std::string& file,
                      const std::string& flag = "--threads=1") const {
        succeeds({command, file, "-o", output, flag});
        return check_rig(output, file);
    }

    /// The greatest distance between two rigs' joints, and the mean difference of a point's weights.
    static void expect_alike(const StoredRig& found, const StoredRig& wanted, float joints_within,
                             float weights_within) {
        ASSERT_EQ(found.skeleton.joints.size(), wanted.skeleton.joints.size());
        for (std::size_t k = 0; k < found.skeleton.joints.size(); ++k) {
            const Joint& joint = found.skeleton.joints[k];
            EXPECT_EQ(joint.role, wanted.skeleton.joints[k].role);
            EXPECT_LE(distance(joint.position, wanted.skeleton.joints[k].position), joints_within) << joint.name;
        }
        ASSERT_EQ(found.weights.values.size(), wanted.weights.values.size());
        std::map<std::pair<std::size_t, int>, float> gaps;
        for (std::size_t at = 0; at < found.weights.values.size(); ++at) {
            gaps[{at / 4, found.weights.joints[at]}] += found.weights.values[at];
            gaps[{at / 4, wanted.weights.joints[at]}] -= wanted.weights.values[at];
        }
        float sum = 0;
        for (const auto& [place, gap] : gaps) sum += std::abs(gap);
        EXPECT_LE(sum / found.mesh.points.size(), weights_within);
    }

    /// The bare model where it was, but with its vertices stored in the space of nodes that have these poses.
    Document hung_under(const std::vector<NodePose>& poses) const {
        Document document = document_in(input);
        Json& json = document.json;
        json["nodes"] = Json::array();
        json["scenes"][0]["nodes"] = {0};
        NodeMatrix world;
        for (const NodePose& pose : poses) {
            const int node = append(json, "nodes", {{"children", {json["nodes"].size() + 1}}});
            set_pose(json["nodes"][node], pose);
            world = world * matrix_of(pose);
        }
        append(json, "nodes", {{"mesh", 0}});
        visit(json, "meshes/*/primitives/*", [&](Json& primitive) {
            std::vector<float> stored, old = read_floats(document, primitive["attributes"]["POSITION"]);
            for (std::size_t at = 0; at < old.size(); at += 3) {
                const Vec3 point = inverse(world).point({old[at], old[at + 1], old[at + 2]});
                stored.insert(stored.end(), {point.x, point.y, point.z});
            }
            primitive["attributes"] = {{"POSITION", add_bounded_floats(document, stored, 3, ViewTarget::vertices)}};
        });
        return document;
    }

    Document skinned() const { return document_in(make("skinned.glb", small, datasets::Skin::known)); }
};

TEST_F(OddFiles, TheNodesAboveAMeshDoNotChangeItsRig) {
    const StoredRig plain = made_by("rig", input);
    const std::map<std::string, std::vector<NodePose>> cases = {
        {"a moved empty", {{.translation = {30, -2, 7}}}},
        {"nested rotations", {{.rotation = {0.6, 0, 0, 0.8}}, {{0, 1, 0}, {0.5, 0.5, 0.5, 0.5}}}},
        {"a mirror", {{.scale = {-1, 1, 1}}}},
        {"centimetres", {{.rotation = {std::sqrt(0.5), 0, 0, std::sqrt(0.5)}, .scale = {0.01, 0.01, 0.01}}}}};
    for (const auto& [name, poses] : cases) {
        SCOPED_TRACE(name);
        const float slack = name == "a mirror" ? 2 : 1;  // The network reads other points of a mirror image.
        expect_alike(made_by("rig", saved(hung_under(poses))), plain, 0.005F * slack, 0.02F * slack);
    }
}

TEST_F(OddFiles, EachNodeThatShowsAMeshGetsItsOwnWeights) {
    Document document = document_in(input);
    document.json["nodes"] = Json::parse(R"([{"mesh": 0, "translation": [2, 0, 0]},
                                             {"mesh": 0, "translation": [-2, 0, 0], "scale": [-1, 1, 1]}])");
    document.json["scenes"][0]["nodes"] = {0, 1};
    const std::string skeleton = scratch.write("two.json", R"({"format": "sinew-skeleton/1", "joints": [
        {"name": "root", "position": [0, 0, 0], "deforms": false},
        {"name": "left", "parent": "root", "position": [2, 0.4, 0], "tip": [2, 0.8, 0]},
        {"name": "right", "parent": "root", "position": [-2, 0.4, 0], "tip": [-2, 0.8, 0]}]})");
    const StoredRig rig = made_by("bind", saved(document), "--skeleton=" + skeleton);
    for (std::size_t point = 0; point < rig.mesh.points.size(); ++point) {
        ASSERT_EQ(rig.skeleton.joints[rig.weights.joints[4 * point]].name,
                  rig.mesh.points[point].x > 0 ? "left" : "right");
        ASSERT_EQ(rig.weights.values[4 * point], 1);
    }
}

TEST_F(OddFiles, ASkinSavedInAPoseIsTakenAsItStands) {
    Document document = skinned();
    const StoredRig bound = made_by("bind", saved(document));
    Json& forearm = node_named(document, "forearm_l");
    NodePose bend{.rotation = {0.28, 0, 0, 0.96}};
    set_pose(forearm, pose_of(matrix_of(stored_pose(forearm)) * matrix_of(bend)));
    const std::string file = saved(document);
    const auto hand = [](const StoredRig& rig) {
        return std::ranges::find(rig.skeleton.joints, "hand_l", &Joint::name)->position;
    };

    EXPECT_NE(run_sinew({"test", file, "--json"}).out.find("rest_offset"), std::string::npos);
    const StoredRig rebound = made_by("bind", file);
    EXPECT_EQ(run_sinew({"test", output, "--json"}).out.find("rest_offset"), std::string::npos);
    const float moved = distance(hand(rebound), hand(bound));
    EXPECT_GT(moved, 0.05F);
    expect_alike(rebound, bound, 3 * moved, 0.05F);
    EXPECT_LT(distance(hand(made_by("rig", file, "--replace")), hand(rebound)), moved / 2);
}

TEST_F(OddFiles, TwoJointsMayShareAName) {
    Document document = skinned();
    const StoredRig plain = made_by("bind", saved(document));
    const int status = run_sinew({"test", output}).status;
    node_named(document, "shin_r")["name"] = "shin_l";
    const std::string twins = saved(document);
    for (const std::string& model : {twins, input}) {
        succeeds({"bind", model, "-o", output, model == input ? "--skeleton=" + twins : "--threads=1"});
        EXPECT_EQ(run_sinew({"test", output}).status, status);
        // Both keep their name, which `check_rig` allows in no rig of our own making.
        Document bound = document_in(output);
        node_named(bound, "shin_l")["name"] = "one shin";
        node_named(bound, "shin_l")["name"] = "the other";
        expect_alike(check_rig(saved(bound, "renamed.glb")), plain, 1e-5F, 0.01F);
    }
}

TEST_F(OddFiles, TwoJointsMayShareAPosition) {
    const std::string start = R"({"format": "sinew-skeleton/1", "joints": [{"name": "hips", "position": [0, 0.5, 0]},)";
    const std::string twins = scratch.write("twins.json", start + R"(
        {"name": "twin", "parent": "hips", "position": [0, 0.5, 0]},
        {"name": "chest", "parent": "twin", "position": [0, 0.7, 0], "tip": [0, 0.9, 0]}]})");
    const std::string single = scratch.write("single.json", start + R"(
        {"name": "chest", "parent": "hips", "position": [0, 0.7, 0], "tip": [0, 0.9, 0]}]})");
    const auto on_chest = [&](const std::string& skeleton) {
        const StoredRig rig = made_by("bind", input, "--skeleton=" + skeleton);
        float sum = 0;
        for (std::size_t at = 0; at < rig.weights.values.size(); ++at) {
            if (rig.skeleton.joints[rig.weights.joints[at]].name == "chest") sum += rig.weights.values[at];
        }
        return sum / rig.mesh.points.size();
    };
    const float wanted = on_chest(single);
    EXPECT_GT(wanted, 0.1F);
    EXPECT_NEAR(on_chest(twins), wanted, 0.02F);
}

TEST_F(OddFiles, JsonIsReadHoweverItWasSaved) {
    const std::string latin =
        "{\"format\": \"sinew-skeleton/1\",\r\n\"joints\": [{\"name\": \"\xE9paule\", \"position\": [0, 1, 0]}]}\r\n";
    std::string little = "\xFF\xFE", big = "\xFE\xFF", marked = "\xEF\xBB\xBF" + latin;
    for (const char letter : latin) little += {letter, '\0'};
    for (const char letter : latin) big += {'\0', letter};
    marked.replace(marked.find('\xE9'), 1, "é");
    for (const std::string& text : {little, big, marked}) {
        const StoredRig rig = made_by("bind", input, "--skeleton=" + scratch.write("my bones é.JSON", text));
        EXPECT_EQ(rig.skeleton.joints.at(0).name, "épaule");
    }
}

TEST_F(OddFiles, JsonThatCannotBeUsedSaysWhy) {
    const auto refuses_brief = [&](const std::string& members, const std::string& words) {
        const std::string file = scratch.write("brief.json", R"({"format": "sinew-brief/1", )" + members + "}");
        refuses({"rig", input, "-o", output, "--brief", file}, {file, words});
    };
    refuses_brief(R"("skeleton": "my\old.json")", "in a path as /");
    refuses_brief("\n\"skeleton\": \"\xE9paule.json\"", "line 2 is not UTF-8");
    refuses_brief(R"("chain": )" + std::string(32, '['), "nested too deeply");
    std::string many = R"("joints": [)";
    for (int k = 0; k < 1'000'000; ++k) many += "{},";
    refuses_brief(many, "more than 1000000 JSON values");
    refuses({"rig", input, "-o", output, "--brief", scratch.write("brief.json", "\r\n")}, {"the file is empty"});
    std::filesystem::resize_file(scratch / "brief.json", (64 << 20) + 1);
    refuses({"rig", input, "-o", output, "--brief", scratch / "brief.json"}, {"more than 67108864 bytes"});
}

}  // namespace sinew::test
