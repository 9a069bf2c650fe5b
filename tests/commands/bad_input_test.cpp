#include <cmath>
#include <cstring>

#include "sinew/version.hpp"
#include "tests/commands/workbench.hpp"

namespace sinew::test {

using Usage = Workbench;
using BadInput = Workbench;
using BadOutput = Workbench;

TEST_F(Usage, HelpAndVersionGoToStdout) {
    EXPECT_EQ(run_sinew({"--version"}).out, std::string("sinew ") + version() + "\n");
    const Outcome help = run_sinew({"rig", "--help"}), nothing = run_sinew({});
    EXPECT_TRUE(help.status == 0 && help.out.find("--save-skeleton") != std::string::npos) << help.out;
    EXPECT_TRUE(nothing.status == 2 && nothing.err.find("bind") != std::string::npos) << nothing.err;
}

TEST_F(Usage, AMistakeIsNamed) {
    refuses({"rigg", input}, {"\"rigg\" is not a command"});
    refuses({"rig", input}, {"--output", "sinew rig --help"});
    refuses({"rig", input, "-o", ""}, {"--output"});
    refuses({"rig", input, "-o", output, "--fast"}, {"--fast"});
    refuses({"rig", input, "-o", output, "--influences", "9"}, {"from 1 to 8"});
    refuses({"rig", input, "-o", output, "--threads", "2x"}, {"--threads", "2x"});
    refuses({"rig", input, "-o", output, "--backend", "metal"}, {"auto, cpu, cuda"});
    refuses({"rig", input, "-o", output, "--method", "magic"}, {"magic", "auto"});
}

TEST_F(BadInput, IsRefusedByNameAndLeavesNothing) {
    const std::string whole = content_of(input);
    datasets::Creature torn = make_creature(small);
    torn.mesh.triangles[5].b = 60'000;
    write_glb(torn, scratch / "index.glb");
    std::string with_nan = whole;
    const float nan = std::nanf("");
    std::memcpy(&with_nan[whole.find("BIN") + 16], &nan, sizeof nan);
    std::filesystem::create_directory(scratch / "folder.glb");

    for (const std::string& file :
         {scratch / "missing.glb", scratch / "folder.glb", scratch / "index.glb", scratch.write("empty.glb", ""),
          scratch.write("cut.glb", whole.substr(0, whole.size() / 2)), scratch.write("nan.glb", with_nan),
          scratch.write("letter.glb", "Dear reader, this is no model.\n"),
          scratch.write("bare.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{}]})")}) {
        for (const char* command : {"rig", "bind"}) {
            refuses({command, file, "-o", output, "--report", report}, {file, "Nothing was written."});
        }
    }
}

TEST_F(BadOutput, IsNeverAnInput) {
    std::filesystem::create_symlink(input, scratch / "soft.glb");
    std::filesystem::create_hard_link(input, scratch / "hard.glb");
    for (const std::string& alias : {input, scratch / "./in.glb", scratch / "soft.glb", scratch / "hard.glb"}) {
        refuses({"rig", input, "-o", alias}, {"overwrite the input"});
        refuses({"rig", input, "-o", output, "--report", alias}, {"overwrite the input"});
        refuses({"rig", input, "-o", output, "--save-skeleton", alias}, {"overwrite the input"});
    }
    const std::string skeleton = scratch.write("skeleton.json", "{}");
    refuses({"bind", input, "-o", output, "--skeleton", skeleton, "--report", skeleton}, {"overwrite the input"});
}

TEST_F(BadOutput, IsNeverAFileThatTheInputRefersTo) {
    const std::string model = scratch.write("model.gltf", R"({"asset": {"version": "2.0"},
        "buffers": [{"uri": "data.bin", "byteLength": 4}], "bufferViews": [{"buffer": 0, "byteLength": 4}]})");
    refuses({"rig", model, "-o", output, "--report", scratch.write("data.bin", "1234")}, {"overwrite the input"});
}

TEST_F(BadOutput, StopsEveryOtherFileToo) {
    const std::string nowhere = scratch / "no/such.glb";
    refuses({"rig", input, "-o", nowhere, "--report", report}, {nowhere, "folder does not exist"});
    refuses({"rig", input, "-o", output, "--report", nowhere}, {nowhere});
    refuses({"rig", input, "-o", output, "--save-skeleton", scratch.folder()}, {"is a folder"});
    refuses({"rig", input, "-o", output, "--report", report, "--save-skeleton", report}, {report, "two outputs"});
    refuses({"rig", input, "-o", scratch / "out.png", "--report", report}, {"out.png", ".glb"});
}

TEST_F(BadOutput, AWriteThatFailsMidwayKeepsTheOldFile) {
    scratch.write("out.glb", "old");
    is_refusal([&] { return run_program({"prlimit", "--fsize=20000", in_build("sinew"), "rig", input, "-o", output}); },
               {output, "cannot be written"});
    EXPECT_EQ(content_of(output), "old");
}

}  // namespace sinew::test
