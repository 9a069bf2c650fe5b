// What the tests of transfer, eval and compare share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "datasets/creature.hpp"
#include "quality/compare/rigged_model.hpp"
#include "sinew/sinew.hpp"
#include "tests/support/programs.hpp"
#include "tests/support/scratch.hpp"

namespace sinew::test {

using testing::HasSubstr;
using testing::Not;

class Study : public testing::Test {
protected:
    static const datasets::Creature& person() {
        static const datasets::Creature creature = datasets::make_creature({.plan = "biped", .triangles = 2500});
        return creature;
    }

    [[nodiscard]] std::string saved(const datasets::Creature& creature, const std::string& name) const {
        std::filesystem::create_directories(std::filesystem::path(scratch / name).parent_path());
        write_glb(creature, scratch / name, datasets::Skin::known);
        return scratch / name;
    }

    static MeasuredModel loaded(const std::string& file) {
        Context context{.file = file};
        return read_skinned_model(context);
    }

    static std::string replaced(std::string text, const std::string& from, const std::string& to) {
        for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
            text.replace(at, from.size(), to);
        }
        return text;
    }

    /// The sample's mesh, with this text as its rig.
    [[nodiscard]] std::string strip_with(const std::string& rig) const {
        scratch.write("strip.obj", content_of(in_source("tests/commands/research/samples/obj/strip.obj")));
        return scratch.write("strip_rig.txt", rig);
    }

    /// The message of the `Error` that `work` throws.
    static std::string refusal(const std::function<void()>& work) {
        try {
            work();
        } catch (const Error& error) {
            EXPECT_EQ(error.kind(), ErrorKind::bad_input);
            return error.what();
        }
        return "nothing was refused";
    }

    Scratch scratch;
    const std::string strip = in_source("tests/commands/research/samples/rig_info/strip.txt");
    const std::string strip_text = content_of(strip);
};

}  // namespace sinew::test
