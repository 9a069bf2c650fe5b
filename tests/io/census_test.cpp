// Formats that state no totals. A file that is grown is too large to hold, so only a count made in pieces refuses it.
#define ZLIB_CONST
#include <zlib.h>

#include "tests/io/foreign_models.hpp"
#include "tests/io/past_limits.hpp"

namespace sinew::test {
namespace {

class Census : public PastLimits {
protected:
    static constexpr const char* many_triangles = "more than 30000000 triangles";
    static constexpr const char* many_copies = "more than 200000 nodes, counting each instance";
    static constexpr const char* too_deep = "more than 2000 levels of nested nodes";

    void expect_counted(const std::string& name, const std::string& start, const std::string& words) {
        expect_past(grown(name, start, 400'000'000), words);
    }

    /// `link(0, 1)`, `link(1, 2)` and so on, one after another.
    template <typename Link>
    static std::string chain(int count, const Link& link) {
        std::string all;
        for (int at = 0; at < count; ++at) all += link(std::to_string(at + 1'000), std::to_string(at + 1'001));
        return all;
    }

    /// Raw Deflate data that may be followed by more.
    static std::string deflated(const std::string& data) {
        std::string packed(data.size() + 64, '\0');
        z_stream state{};
        deflateInit2(&state, 1, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
        state.next_in = reinterpret_cast<const Bytef*>(data.data());
        state.avail_in = data.size();
        state.next_out = reinterpret_cast<Bytef*>(packed.data());
        state.avail_out = packed.size();
        deflate(&state, Z_FULL_FLUSH);
        packed.resize(state.total_out);
        deflateEnd(&state);
        return packed;
    }

    static std::string size_of(const std::string& data) { return raw(static_cast<std::uint32_t>(data.size())); }

    static std::string fbx_text(const std::string& text) { return 'S' + size_of(text) + text; }

    static std::string fbx_array(char type, std::uint32_t count, const std::string& packed) {
        return type + raw(count) + raw(1) + size_of("\x78\1" + packed) + "\x78\1" + packed;
    }

    static std::string fbx_record(const std::string& name, int count, const std::string& properties) {
        return raw(-1) + raw(count) + size_of(properties) + static_cast<char>(name.size()) + name + properties;
    }

    static std::string fbx_geometry(const std::string& kind) {
        return sample("tetrahedron.fbx").substr(0, 27) +
               fbx_record("Geometry", 3, 'L' + raw(1L) + fbx_text("body") + fbx_text(kind));
    }

    static std::string as_3mf(const std::string& packed, std::uint32_t size) {
        const std::string name = "3D/3dmodel.model";
        const std::string fields =
            raw(20) + raw(short{8}) + raw(0L) + size_of(packed) + raw(size) + size_of(name) /* and no extra fields */;
        const std::string entry = "PK\3\4" + fields + name + packed;
        const std::string index = "PK\1\2" + raw(short{20}) + fields + std::string(14, '\0') + name;
        return entry + index + "PK\5\6" + raw(0) + raw(short{1}) + raw(short{1}) + size_of(index) + size_of(entry) +
               raw(short{0});
    }

    static std::string dae_with(const std::string& nodes) {
        return replaced(sample("tetrahedron.dae"), "<library_visual_scenes>",
                        "<library_nodes>" + nodes + "</library_nodes><library_visual_scenes>");
    }
};

TEST_F(Census, ObjFaces) {
    const std::string fan = "f 1 2" + repeated(" 3", 1'000), start = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    expect_past(grown("a.obj", start + repeated(fan + "\r\n", 30'000) + "f 1 2 3\n", 400'000'000),
                "more than 30000000 triangles");
    expect_past(grown("a.obj", repeated("s 1\n" + fan + "\n", 30'001), 400'000'000), "more than 30000000 triangles");
    // Corners in a comment are not counted.
    expect_refused(scratch.write("a.obj", "v 0 0 x\n" + repeated(fan + " # 4 5\n", 30'000)), "where a number belongs");
}

TEST_F(Census, BinaryFbxArrays) {
    const auto corners = [](const std::string& polygon, int thousands) {
        const std::string packed = repeated(deflated(repeated(polygon, 1'000)), thousands);
        return fbx_geometry("Mesh") +
               fbx_record("PolygonVertexIndex", 1, fbx_array('i', 250 * polygon.size() * thousands, packed));
    };
    const std::string triangle = raw(0) + raw(1) + raw(~2), fan = repeated(raw(3), 99) + triangle;
    expect_counted("a.fbx", corners(triangle, 30'001), many_triangles);
    expect_counted("a.fbx", corners(fan, 301), many_triangles);
    expect_refused(scratch.write("a.fbx", corners(fan, 300)), "cut short");

    const std::string points = fbx_record("Vertices", 1, fbx_array('d', 180'000'003, std::string(2'000'000, 'x')));
    expect_counted("a.fbx", fbx_geometry("Mesh") + points, "more than 60000000 vertices");
    expect_refused(scratch.write("a.fbx", fbx_geometry("Shape") + points), "cut short");
}

TEST_F(Census, TextFbxArrays) {
    const std::string mesh =
        "; FBX 7.4.0 project file\r\nObjects:  {\r\n\tGeometry: 1, \"Geometry::\", \"Mesh\" {\r\n\t\t";
    expect_counted("a.fbx", mesh + "Vertices: *180000003 {\r\n", "more than 60000000 vertices");
    expect_counted("a.fbx", mesh + "PolygonVertexIndex: *90000003 {\r\n", many_triangles);
    expect_counted("a.fbx", mesh + "PolygonVertexIndex: *30000005 {\r\na: 0,1,-3,\r\n0,1,-3\r\n}\r\n", many_triangles);
}

TEST_F(Census, FbxNodes) {
    const auto model = [](const std::string& id, const std::string& /*next*/) {
        return "\tModel: " + id + ", \"Model::a\", \"Null\" {\n\t}\n";
    };
    const auto link = [](const std::string& parent, const std::string& child) {
        return "\tC: \"OO\"," + child + ',' + parent + '\n';
    };
    const std::string models = "; FBX 7.4.0 project file\n" + chain(2'001, model);
    expect_counted("a.fbx", models + chain(2'000, link), too_deep);
    expect_counted("a.fbx", models + repeated(chain(40, link), 2), many_copies);
    expect_counted("a.fbx", models + chain(3, link) + link("1003", "1001"), "one of its nodes is inside itself");

    std::string binary = fbx_geometry("Mesh");
    for (long id = 1; id <= 2'001; ++id) binary += fbx_record("Model", 1, 'L' + raw(id));
    for (long id = 1; id <= 2'000; ++id)
        binary += fbx_record("C", 3, fbx_text("OO") + 'L' + raw(id + 1) + 'L' + raw(id));
    expect_counted("a.fbx", binary, too_deep);
}

TEST_F(Census, DaeTriangles) {
    const std::string dae = sample("tetrahedron.dae"), many = R"(<triangles count="30000001">)";
    expect_counted("a.dae", replaced(dae, R"(<triangles count="4">)", many), many_triangles);
    // Long enough to come in several pieces.
    const auto fans = [&](int count) {
        const std::string last = "</mesh></geometry></library_geometries>";
        return replaced(dae, last, "<polylist><vcount>" + repeated("52 ", count) + "</vcount></polylist>" + last);
    };
    expect_counted("a.dae", fans(600'000), many_triangles);
    expect_refused(scratch.write("a.dae", replaced(fans(599'999), "</COLLADA>", "")), "cut short");
    EXPECT_EQ(
        mesh_of(scratch.write("a.dae", dae_with("<!-- <a> " + many + " --><![CDATA[" + many + "]]>"))).triangles.size(),
        4U);
}

TEST_F(Census, DaeNodes) {
    const auto twice = [](const std::string& id, const std::string& next) {
        return "<node id=\"" + id + "\">" + repeated("<instance_node url=\"#" + next + "\"/>", 2) + "</node>";
    };
    expect_counted("a.dae", dae_with(repeated("<node>", 2'001) + repeated("</node>", 2'001)), too_deep);
    expect_counted("a.dae", dae_with(repeated("<node/>", 200'000)), "more than 200000 nodes");
    expect_counted("a.dae", dae_with(chain(40, twice)), many_copies);
    expect_counted("a.dae", dae_with(twice("a", "b") + twice("b", "b")), "one of its nodes is inside itself");
    // Nodes that close themselves are not nested, and an id that is used twice makes no loop.
    const std::string harmless = repeated("<node/>", 2'001) + twice("a", "b") + twice("b", "b") + R"(<node id="b"/>)";
    EXPECT_EQ(mesh_of(scratch.write("a.dae", dae_with(harmless))).triangles.size(), 4U);
}

TEST_F(Census, ThreeMfParts) {
    const auto twice = [](const std::string& id, const std::string& next) {
        return "<object id=\"" + id + "\">" + repeated("<component objectid=\"" + next + "\"/>", 2) + "</object>";
    };
    const std::string objects = chain(40, twice), triangles = repeated("<triangle/>", 10'000);
    expect_past(scratch.write("a.3mf", as_3mf(deflated(objects), objects.size())), many_copies);
    expect_past(scratch.write("a.3mf", as_3mf(repeated(deflated(triangles), 3'001), 3'001 * triangles.size())),
                many_triangles);
}

}  // namespace
}  // namespace sinew::test
