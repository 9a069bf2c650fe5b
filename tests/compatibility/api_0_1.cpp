// A program that follows the docs of version 0.1. It uses the C++ names that they show, and a change that needs an edit
// here would break their readers. Other public names may change.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <sinew/sinew.hpp>

#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)

namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

int failures = 0;

void expect(bool holds, const char* claim, int line) {
    if (!holds) failures += std::fprintf(stderr, "line %d: not so: %s\n", line, claim) > 0;
}

bool has(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

template <typename Call>
sinew::Error refusal(const Call& call) {
    try {
        call();
    } catch (const sinew::Error& error) {
        return error;
    }
    return {sinew::ErrorKind::internal, "", "nothing was refused", ""};
}

sinew::RunOptions running() {
    return {.backend = sinew::BackendChoice::cpu, .many_jobs = false, .on_progress = [](const sinew::Progress& at) {
                return !at.stage.empty();
            }};
}

void look() {
    EXPECT(has(sinew::version(), "."));
    EXPECT(std::ranges::count(sinew::choices().plans, "biped") == 1);
    EXPECT(has(sinew::to_json(sinew::find_devices()), "sinew-devices/1"));
    EXPECT(has(sinew::survey("body.glb").thumbnail, "PNG"));
    const auto checkup = sinew::check("artists/body.glb");
    EXPECT(has(sinew::to_json(checkup), "sinew-check/1"));
    EXPECT(sinew::name_of(checkup.findings.at(0).severity) == std::string("warning"));
}

void rig_a_creature(const fs::path& samples) {
    sinew::RigOptions options{.run = running(),
                              .delivery = sinew::DeliveryOptions{.profile = "game", .height = 1.8, .ground = true},
                              .body = {.plan = "biped", .up = "+y", .forward = "+z", .fingers = 0},
                              .control = {.names = "unity",
                                          .skeleton = {},
                                          .landmarks = {},
                                          .max_joints = 30,
                                          .leave_out = {"fingers"},
                                          .chains = {},
                                          .rest_pose = "",
                                          .separate = false}};
    options.weights.influences = 3;
    const sinew::Report report = sinew::rig("body.glb", "rigged.glb", options);
    EXPECT(has(sinew::to_json(report), "\"influences\": 3") && report.skeleton.joints.size() <= 30 &&
           report.seconds > 0);
    sinew::apply_brief(samples / "brief-1.json", options);
    EXPECT(options.control.names == "unreal");
}

void use_a_rig(const fs::path& samples) {
    const fs::path rig = "artists/body.glb";
    EXPECT(has(sinew::to_json(sinew::test_rig("rigged.glb")), "verdict"));
    EXPECT(has(sinew::to_json(sinew::bind(rig, "out.glb")), "\"bind\""));
    const Words clips = sinew::list_clips(rig);
    EXPECT(has(sinew::to_json(sinew::animate(rig, "out.glb", {.motion = {.clips = {clips.at(0)}}})), clips.at(0)));
    EXPECT(has(sinew::to_json(sinew::pose(rig, samples / "pose-1.json", "out.glb")), "kick"));
    EXPECT(has(sinew::to_json(sinew::transfer(rig, "body.glb", "out.glb")), "\"transfer\""));
    EXPECT(has(sinew::to_json(sinew::evaluate("out.glb", rig)), "sinew-eval/1"));
    sinew::convert(rig, "out.fbx");
    sinew::export_weights(rig, "weights.npy");
    EXPECT(fs::exists("out.fbx") && fs::exists("weights.npy"));
}

void take_the_stages() {
    namespace stage = sinew::stage;
    const auto mesh = stage::read("body.glb");
    EXPECT(stage::weld(mesh).index.size() == mesh.points.size());
    EXPECT(stage::voxelize(mesh, 16).spacing > 0);
    const auto fitted = stage::fit(mesh);
    EXPECT(fitted.plan == stage::read_skeleton("rigged.glb").plan);
    EXPECT(stage::geodesics(mesh, fitted.skeleton).size() == mesh.points.size() * fitted.skeleton.joints.size());
    EXPECT(stage::weigh(mesh, fitted.skeleton).weights.values.size() == 4 * mesh.points.size());
}

std::vector<float> nearer_bones(sinew::MethodContext& body) {
    const sinew::MatrixEntry two{.row = 0, .column = 0, .value = 2};
    const double one = 1;
    EXPECT(std::abs(body.solve({&two, 1}, {&one, 1}, 1, false).at(0) - 0.5F) < 1e-5F);
    EXPECT(!body.triangles().empty() && body.voxelize(16).spacing > 0);
    std::vector<float> weights = body.geodesics(body.nearest_voxels(body.points()));
    EXPECT(weights.size() == body.points().size() * body.skeleton().joints.size());
    const auto power = static_cast<float>(body.parameter("power"));
    for (float& weight : weights) weight = std::pow(weight + 0.01F, -power);
    return weights;
}

void compare_a_method() {
    sinew::add_method({.name = "nearer",
                       .summary = "Nearer bones.",
                       .parameters = {{.name = "power", .meaning = "Of distance.", .preset = 2, .least = 1, .most = 8}},
                       .weigh = nearer_bones});
    const auto results = sinew::compare("artists", "comparison", {.contenders = {{.method = "nearer"}}});
    EXPECT(has(sinew::to_json(results), "nearer") && !has(sinew::to_json(results), "\"failure\""));
}

void fail() {
    using sinew::ErrorKind;
    const sinew::Error gone = refusal([] { sinew::load_methods("gone.so"); });
    EXPECT(gone.kind() == ErrorKind::bad_input && gone.file() == "gone.so");
    EXPECT(has(gone.what(), gone.cause()) && !gone.remedy().empty());
    EXPECT(refusal([] { sinew::rig("rock.glb", "out.glb"); }).kind() == ErrorKind::nothing_to_rig);
    const sinew::RunOptions stopping{.backend = sinew::BackendChoice::automatic,
                                     .on_progress = [](auto&) { return false; }};
    EXPECT(refusal([&] { sinew::check("body.glb", {.run = stopping}); }).kind() == ErrorKind::cancelled);
    const sinew::RunOptions no_card{.backend = sinew::BackendChoice::cuda, .device = 999};
    EXPECT(refusal([&] { sinew::check("body.glb", {.run = no_card}); }).kind() == ErrorKind::backend);
}

}  // namespace

/// Takes the folder of sample files, and runs in one that has the models: interfaces_test.py makes it.
int main(int count, char** words) try {
    if (count != 2) return EXIT_FAILURE;
    look();
    rig_a_creature(words[1]);
    use_a_rig(words[1]);
    take_the_stages();
    compare_a_method();
    fail();
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
}
