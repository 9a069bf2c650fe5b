#include <sys/stat.h>

#include <thread>

#include "io/import/sandbox.hpp"
#include "io/output_file.hpp"
#include "tests/io/model_files.hpp"

namespace sinew::test {
namespace {

namespace fs = std::filesystem;
using Files = ModelFiles;

TEST_F(Files, AReplacedFileKeepsItsPermissionsAndItsLinks) {
    const std::string file = scratch.write("a.json", "old");
    fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("a.json", scratch / "link.json");
    write_file(scratch / "link.json", "new");
    EXPECT_EQ(content_of(file), "new");
    EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_EQ(scratch.names(), (std::vector<std::string>{"a.json", "link.json"}));
}

TEST_F(Files, ASandboxAllowsOnlyReadingAndOnlyInItsFolders) {
    fs::create_directory(scratch / "in");
    const std::string inside = scratch.write("in/a", "a"), outside = scratch.write("b", "b");
    const auto opens = [](const std::string& file, int mode) {
        return Descriptor(::open(file.c_str(), mode)).number() >= 0;
    };
    std::vector<bool> opened;
    std::thread([&] {
        if (!enter_sandbox({"absent", fs::path(inside).parent_path()})) return;
        opened = {opens(inside, O_RDONLY), opens(inside, O_WRONLY), opens(outside, O_RDONLY)};
    }).join();
    if (opened.empty()) GTEST_SKIP() << "this kernel has no Landlock";
    EXPECT_EQ(opened, (std::vector{true, false, false}));
}

TEST_F(Files, TheInputIsKnownUnderAnyName) {
    const std::string file = save(tetrahedron()), content = content_of(file);
    fs::create_symlink(file, scratch / "soft.glb");
    fs::create_hard_link(file, scratch / "hard.glb");
    const Asset asset = read(file);
    for (const char* name : {"model.glb", "./model.glb", "soft.glb", "hard.glb"}) {
        EXPECT_THROW(write_asset(context, asset, scratch / name), Error) << name;
    }
    EXPECT_EQ(content_of(file), content);
}

TEST_F(Files, AnOutputThatCannotBeWrittenLeavesNothing) {
    const Asset asset = read(save(tetrahedron()));
    fs::create_directory(scratch / "folder.glb");
    for (const char* name : {"absent/a.glb", "folder.glb", "model.glb/a.glb", "a.xyz"}) {
        EXPECT_THROW(write_asset(context, asset, scratch / name), Error) << name;
    }
    EXPECT_EQ(scratch.names(), (std::vector<std::string>{"folder.glb", "model.glb"}));
}

TEST_F(Files, APipeIsRefusedWithoutWaitingForIt) {
    ASSERT_EQ(::mkfifo((scratch / "pipe.glb").c_str(), S_IRWXU), 0);
    expect_refused(scratch / "pipe.glb", "not a file");
    EXPECT_THROW(write_file(scratch / "pipe.glb", "text"), Error);
}

}  // namespace
}  // namespace sinew::test
