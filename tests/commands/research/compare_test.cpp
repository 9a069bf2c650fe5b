#include "tests/commands/research/study.hpp"

namespace sinew::test {
namespace {

/// Two rigs, one in RigNet's format, and a model with no skin.
class Compare : public Study {
protected:
    Compare() {
        std::filesystem::copy(in_source("tests/commands/research/samples"), rigs,
                              std::filesystem::copy_options::recursive);
        write_glb(person(), scratch / "rigs/bare.glb");
        std::filesystem::create_directory(other);
    }
    const std::string rigs = scratch / "rigs", other = scratch / "other", out = scratch / "out";
};

TEST_F(Compare, AgreesWithBindAndEvalAndTakesOtherToolsWeights) {
    const std::string artist = saved(person(), "rigs/people/person.glb");
    sinew::bind(artist, scratch / "bound.glb");
    export_weights(scratch / "bound.glb", scratch / "other/person.npy");
    scratch.write("other/strip_rig.txt", strip_text);
    scratch.write("other/seconds.csv", "model,seconds\npeople/person.glb,3\nstrip,1\n");

    const Comparison result = compare(rigs, out, {.contenders = {{"auto"}, {.weights = other}}});
    ASSERT_EQ(result.trials.size(), 4U);
    EXPECT_EQ(result.skipped, std::vector<std::string>{"bare.glb"});
    const double deform = evaluate(scratch / "bound.glb", artist).measures.at("deform");
    EXPECT_GT(deform, 0.001);
    EXPECT_NEAR(result.trials[0].measures.at("deform"), deform, 1e-4);
    EXPECT_NEAR(result.trials[1].measures.at("deform"), deform, 1e-4);
    EXPECT_EQ(result.trials[3].measures.at("l1"), 0);
    EXPECT_EQ(result.standings[0].finished, 2U);
    EXPECT_EQ(result.standings[1].means.at("seconds"), 2);
    EXPECT_NEAR(result.standings[1].means.at("deform"), deform / 2, 1e-4);

    EXPECT_EQ(content_of(out + "/results.json"), to_json(result));
    EXPECT_THAT(to_json(result), HasSubstr("\"format\": \"sinew-compare/1\""));
    EXPECT_THAT(content_of(out + "/results.csv"), HasSubstr("\nrig_info/strip.txt,other,6,2,true,0,0,0,0,0,1,1,"));
    const std::string page = content_of(out + "/index.html");
    for (const char* part : {"<circle", "Errors of other on people/person.glb", "base64,iVBOR", "logical cores"}) {
        EXPECT_THAT(page, HasSubstr(part));
    }
}

TEST_F(Compare, CountsFailuresAndKeepsNamesAsText) {
    scratch.write("rigs/=<script>.glb", "glTF, cut short");
    const Outcome outcome =
        run_sinew({"compare", rigs, "-o", out + "/", "--method", "envelope", "--weights", "<b>=" + other, "--json"});
    EXPECT_EQ(outcome.status, 4);
    EXPECT_THAT(outcome.out, HasSubstr("\"failed\":1,\"finished\":1"));
    EXPECT_THAT(outcome.out, HasSubstr("\"failed\":2,\"finished\":0"));
    EXPECT_THAT(content_of(out + "/results.csv"), HasSubstr("\n'=<script>.glb,"));
    const std::string page = content_of(out + "/index.html");
    EXPECT_THAT(page, HasSubstr("it has no weights for rig_info/strip.txt"));
    EXPECT_THAT(page, Not(testing::AnyOf(HasSubstr("<script"), HasSubstr("<b>"))));
}

TEST_F(Compare, RunsTheExampleMethodFromItsLibrary) {
    const std::string artist = saved(person(), "people/person.glb"), library = in_build("libblurred.so");
    const Outcome outcome = run_sinew(
        {"compare", scratch / "people", "-o", out, "--method", "blurred:width=0.7", "--plugin", library, "--json"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr(R"("parameters":{"resolution":96.0,"width":0.7})"));
    EXPECT_THAT(content_of(out + "/index.html"), HasSubstr("blurred:width=0.7"));

    ASSERT_EQ(run_sinew({"bind", artist, "-o", scratch / "b.glb", "--plugin", library, "--method", "blurred"}).status,
              0);
    EXPECT_LT(evaluate(scratch / "b.glb", artist).measures.at("l1"), 0.6);
}

TEST_F(Compare, MistakesAndCancellingWriteNothing) {
    for (const auto& [words, message] : std::vector<std::pair<std::vector<std::string>, std::string>>{
             {{other}, "holds no rigged model"},
             {{scratch / "missing"}, "cannot be listed"},
             {{rigs, "--method", "best"}, "no weighting method \"best\""},
             {{rigs, "--method", "auto:depth"}, "lacks a number"},
             {{rigs, "--method", "auto:nonsense=1"}, "no parameter \"nonsense\""},
             {{rigs, "--method", "auto", "--method", "auto"}, "twice"},
             {{rigs, "--weights", scratch / "missing"}, "no folder"},
             {{rigs, "--plugin", strip}, "cannot be loaded"}}) {
        std::vector<std::string> line{"compare", "-o", out};
        line.insert(line.end(), words.begin(), words.end());
        const Outcome outcome = run_sinew(line);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
    EXPECT_THROW(compare(rigs, out, {.run = {.on_progress = [](const Progress&) { return false; }}}), Error);
    EXPECT_FALSE(std::filesystem::exists(out));
}

}  // namespace
}  // namespace sinew::test
