// The option table, and what derives from it.
#include <set>

#include "commands/options/commands.hpp"
#include "tests/commands/workbench.hpp"

namespace sinew::test {
namespace {

using options::Option;
using OptionTable = Workbench;

std::string refusal_of(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::bad_input) return error.what();
    }
    return "nothing was refused";
}

void for_each_row(const std::function<void(const Option&)>& visit) {
    for (const options::Command& command : options::commands()) {
        const options::Invocation call(command);
        for (const Option& row : call.options) {
            SCOPED_TRACE(command.name + (" " + row.name));
            visit(row);
        }
    }
}

}  // namespace

TEST_F(OptionTable, KeysAreUniqueAndTheHelpShowsEveryRow) {
    for (const options::Command& command : options::commands()) {
        const std::string help = run_sinew({command.name, "--help"}).out;
        std::set<std::string> keys;
        const options::Invocation call(command);
        for (const Option& row : call.options) {
            EXPECT_TRUE(row.has(options::terminal_only) || keys.insert(row.key()).second) << row.name;
            EXPECT_NE(help.find(row.description()), std::string::npos) << command.name << ' ' << row.name;
        }
    }
}

TEST_F(OptionTable, EveryPathSaysWhetherItIsReadOrWritten) {
    for_each_row([](const Option& row) {
        for (const char* word : {"FILE", "DIR", "LIBRARY"}) {
            if (row.form.find(word) == std::string::npos) continue;
            EXPECT_NE(row.path, options::Path::none);
        }
        // The service runs strangers' briefs.
        EXPECT_FALSE(row.has(options::in_brief) &&
                     (row.path == options::Path::written || row.has(options::terminal_only)));
    });
}

TEST_F(OptionTable, EveryRowTakesItsDefaultItsLimitsAndItsChoicesAndNoMore) {
    for_each_row([](const Option& row) {
        for (const std::string& word : row.values) row.take(word);
        for (const std::string& word : row.choices) row.take(word);
        std::vector<std::string> wrong;
        if (!row.choices.empty()) wrong = {"nonsense"};
        if (row.type == options::Type::integer || row.type == options::Type::number) {
            row.take(std::to_string(row.least));
            row.take(std::to_string(row.most));
            wrong = {std::to_string(row.least - 1), std::to_string(row.most + 1), "nan", "2x"};
        }
        if (row.type == options::Type::integer) wrong.emplace_back("1.5");
        for (const std::string& word : wrong) {
            EXPECT_NE(refusal_of([&] { row.take(word); }).find(row.name + " cannot be"), std::string::npos) << word;
        }
    });
}

TEST_F(OptionTable, ABriefSetsTheMembersAndAnchorsItsPaths) {
    RigOptions set{.control = {.leave_out = {"ears"}}, .force = true};
    apply_brief(scratch.write("a.json", R"({"format": "sinew-brief/1", "influences": 2.0, "up": "z", "force": false,
        "leave_out": "tail", "names": "maps\\ours.json", "param": {"blend": 1.5}, "rigid": ["a=b=head"]})"),
                set);
    EXPECT_EQ(set.weights.influences, 2);
    EXPECT_EQ(set.body.up, "z");
    EXPECT_FALSE(set.force);
    EXPECT_EQ(set.control.leave_out, (std::vector<std::string>{"ears", "tail"}));
    EXPECT_EQ(set.control.names, scratch / "maps/ours.json");
    EXPECT_EQ(set.weights.parameters.at("blend"), 1.5);
    EXPECT_EQ(set.weights.rigid.at(0).part, "a=b");

    const std::string bad = scratch.write("b.json", R"({"format": "sinew-brief/1", "up": "y", "influences": 9})");
    EXPECT_TRUE(refusal_of([&] { apply_brief(bad, set); }).starts_with(bad));
    EXPECT_EQ(set.body.up, "z");
}

TEST_F(OptionTable, HoldsCallersInCppToTheSameLimits) {
    const stage::TriangleMesh mesh = stage::read(input);
    const std::pair<const char*, std::function<void()>> calls[] = {
        {"--fingers", [&] { check(input, {.body = {.fingers = 6}}); }},
        {"--repair", [&] { rig(input, output, {.proof = {.repairs = {"twist,loops"}}}); }},
        {"--max-joints", [&] { rig(input, output, {.control = {.max_joints = -1}}); }},
        {"--influences", [&] { sinew::bind(input, output, {.weights = {.influences = 0}}); }},
        {"--influences", [&] { test_rig(input, {.influences = 9}); }},
        {"--speed", [&] { animate(input, output, {.motion = {.clips = {"idle"}, .speed = NAN}}); }},
        {"--fps", [&] { pose(input, input, output, {.frame_rate = 0}); }},
        {"--height", [&] { convert(input, output, {.delivery = {.height = -1}}); }},
        {"--influences", [&] { transfer(input, input, output, {.influences = 0}); }},
        {"--poses", [&] { evaluate(input, input, {.poses = {.count = 0}}); }},
        {"--repeats", [&] { compare(scratch.folder(), scratch / "results", {.repeats = 0}); }},
        {"--plan", [&] { stage::fit(mesh, {.body = {.plan = "bipod"}}); }},
        {"--influences", [&] { stage::weigh(mesh, stage::fit(mesh).skeleton, {.weights = {.influences = 9}}); }},
    };
    for (const auto& [name, call] : calls) {
        const std::string said = refusal_of(call);
        EXPECT_NE(said.find(name + std::string(" cannot be")), std::string::npos) << said;
    }
    EXPECT_EQ(scratch.names(), std::vector<std::string>{"in.glb"});
}

}  // namespace sinew::test
