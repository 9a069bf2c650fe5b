#include <sys/stat.h>

#include <thread>

#include "io/gltf/skin/likely_output.hpp"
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

TEST_F(Files, WhatWasWrittenAheadIsKeptOnlyWhereItIsRight) {
    const auto part = [](const char* text) { return bytes_of(std::string(text)); };
    const std::vector<Bytes> guess{part("head"), part("body"), part("tail"), part("and more")};
    using Parts = std::vector<std::string_view>;
    for (const Parts& parts : {Parts{"HEAD", guess[1].data, "tail", "and more", "!"}, Parts{"head", "BODY"},
                               Parts{"he", guess[1].data, guess[2].data}, Parts{"headbo", "dy", "", "tail"}, Parts{}}) {
        Draft draft = draft_of(scratch / "a.bin", guess);
        EXPECT_TRUE(scratch.names().empty());
        write_file(scratch / "a.bin", parts, std::move(draft));
        std::string whole;
        for (const std::string_view text : parts) whole += text;
        EXPECT_EQ(content_of(scratch / "a.bin"), whole);
        fs::remove(scratch / "a.bin");
    }
    EXPECT_TRUE(draft_of(scratch / "absent/a.bin", guess).parts.empty());
}

TEST_F(Files, ALargeBufferStaysWhereItWasExpectedWhenTheJsonGrows) {
    Document document = tetrahedron();
    EXPECT_TRUE(likely_glb_parts({std::make_shared<const Document>(document)}, SIZE_MAX).empty());
    document.json["extensionsUsed"] = {"EXT_unknown"};  // So that the unused view is kept.
    document.json["bufferViews"].push_back(Json::object());
    document.views.push_back(bytes_of(std::string(large_glb_bytes, 'x')));
    const Asset asset{std::make_shared<const Document>(document)};
    const std::vector<Bytes> likely = likely_glb_parts(asset, SIZE_MAX);
    EXPECT_EQ(likely_glb_parts(asset, large_glb_bytes).size(), likely.size() - 1);
    document.json["extras"] = std::string(20'000, 'j');
    const std::vector<Bytes> parts = encode_glb(document);
    ASSERT_EQ(parts.size(), likely.size());
    EXPECT_EQ(parts.front().data.size(), likely.front().data.size());
    EXPECT_EQ(parts.back().data.data(), likely.back().data.data());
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
