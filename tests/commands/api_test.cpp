#include <thread>

#include "sinew/sinew.hpp"
#include "tests/commands/workbench.hpp"

namespace sinew::test {

class Api : public Workbench {
protected:
    static ErrorKind failure_of(const std::function<void()>& work) {
        try {
            work();
        } catch (const Error& error) {
            return error.kind();
        }
        throw std::logic_error("nothing was thrown");
    }
};

TEST_F(Api, TellsOfEachStageInRisingOrder) {
    std::vector<Progress> told;
    RigOptions options;
    options.run.on_progress = [&](const Progress& progress) {
        told.push_back(progress);
        return true;
    };
    const Report done = rig(input, output, options);
    EXPECT_EQ(check_rig(output, input).skeleton.joints.size(), done.skeleton.joints.size());
    for (const StageTime& stage : done.stages) EXPECT_GT(std::ranges::count(told, stage.name, &Progress::stage), 0);
    EXPECT_TRUE(std::ranges::is_sorted(told, {}, &Progress::fraction));
    EXPECT_TRUE(told.at(0).fraction == 0 && told.back().fraction > 0.5F && told.back().fraction < 1);
}

TEST_F(Api, StagesRefuseArraysThatCannotBeUsed) {
    const stage::TriangleMesh mesh = stage::read(input);
    const Skeleton skeleton = stage::fit(mesh).skeleton;
    EXPECT_EQ(stage::weigh(mesh, skeleton).weights.values.size(), 4 * mesh.points.size());

    stage::TriangleMesh beyond = mesh, infinite = mesh;
    beyond.triangles.back().c = static_cast<std::uint32_t>(mesh.points.size());
    infinite.points.back().y = std::numeric_limits<float>::infinity();
    for (const stage::TriangleMesh& bad : {beyond, infinite, stage::TriangleMesh{}}) {
        EXPECT_EQ(failure_of([&] { stage::weld(bad); }), ErrorKind::bad_input);
    }
    Skeleton looped = skeleton;
    looped.joints[0].parent = 1;
    for (const Skeleton& bad : {looped, Skeleton{}}) {
        EXPECT_EQ(failure_of([&] { stage::geodesics(mesh, bad); }), ErrorKind::bad_input);
    }
}

TEST_F(Api, ACancelledJobLeavesNoFile) {
    for (const char* stage : {"read", "weights", "write"}) {
        RigOptions options{.files = {.report = report}, .save_skeleton = scratch / "skeleton.json"};
        options.run.on_progress = [&](const Progress& progress) { return progress.stage != stage; };
        EXPECT_EQ(failure_of([&] { rig(input, output, options); }), ErrorKind::cancelled);
        EXPECT_EQ(scratch.names(), std::vector<std::string>{"in.glb"});
    }
}

TEST_F(Api, RefusesOptionsThatCannotBeMet) {
    EXPECT_EQ(failure_of([&] { rig(input, output, {.weights = {.influences = 0}}); }), ErrorKind::bad_input);
    EXPECT_EQ(failure_of([&] { rig(input, output, {.run = {.threads = -1}}); }), ErrorKind::bad_input);
    EXPECT_EQ(failure_of([&] { rig(input, ""); }), ErrorKind::bad_input);
    EXPECT_EQ(failure_of([&] { rig("", output); }), ErrorKind::bad_input);
}

TEST_F(Api, JobsRunSideBySide) {
    {
        const std::jthread other([&] { rig(input, scratch / "other.glb"); });
        rig(input, output);
    }
    check_rig(output, input);
    EXPECT_TRUE(content_of(output) == content_of(scratch / "other.glb"));
}

}  // namespace sinew::test
