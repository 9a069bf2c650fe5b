#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "datasets/creature.hpp"
#include "tests/support/check_rig.hpp"
#include "tests/support/programs.hpp"
#include "tests/support/scratch.hpp"

namespace sinew::test {

/// A folder with one small, bare biped in it.
class Workbench : public testing::Test {
protected:
    std::string make(const std::string& name, const datasets::Recipe& recipe,
                     datasets::Skin skin = datasets::Skin::bare) const {
        write_glb(make_creature(recipe), scratch / name, skin);
        return scratch / name;
    }

    static void succeeds(const std::vector<std::string>& words) {
        const Outcome outcome = run_sinew(words);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
    }

    /// Exit 2, with one message that holds each of `mentions` and a remedy, and the folder as it was.
    void is_refusal(const std::function<Outcome()>& run, const std::vector<std::string>& mentions) const {
        const std::vector<std::string> names = scratch.names();
        const std::string model = content_of(input);
        const Outcome outcome = run();
        SCOPED_TRACE(outcome.err);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_EQ(outcome.out, "");
        EXPECT_TRUE(outcome.err.starts_with("sinew: "));
        EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 2);
        for (const std::string& mention : mentions) EXPECT_NE(outcome.err.find(mention), std::string::npos) << mention;
        EXPECT_EQ(scratch.names(), names);
        EXPECT_TRUE(content_of(input) == model);
    }

    void refuses(const std::vector<std::string>& words, const std::vector<std::string>& mentions) const {
        is_refusal([&] { return run_sinew(words); }, mentions);
    }

    static nlohmann::json json_in(const std::string& file) { return nlohmann::json::parse(content_of(file)); }

    const datasets::Recipe small{.triangles = 3'000};
    Scratch scratch;
    std::string input = make("in.glb", small), output = scratch / "out.glb", report = scratch / "report.json";
};

}  // namespace sinew::test
