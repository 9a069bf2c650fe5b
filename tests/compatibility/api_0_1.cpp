// A program as a user of version 0.1 could write it. It calls every public function, and names every member of every
// struct, in order. A change that needs an edit here would break such users: add to it, and change nothing.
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

bool has(const Words& list, const std::string& word) {
    return std::ranges::count(list, word) > 0;
}

bool has_fields(const std::string& json, const Words& keys) {
    return std::ranges::all_of(keys, [&](const std::string& key) { return has(json, '"' + key + "\":"); });
}

float length(sinew::Vec3 v) {
    return std::hypot(v.x, v.y, v.z);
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
    return {.backend = sinew::BackendChoice::cpu,
            .device = 0,
            .threads = 1,
            .many_jobs = false,
            .on_progress = [](const sinew::Progress& at) { return !at.stage.empty() && at.fraction < 1; }};
}

void look() {
    EXPECT(has(sinew::version(), "."));
    const sinew::Choices offered = sinew::choices();
    EXPECT(has(offered.plans, "biped") && has(offered.names, "vrm") && has(offered.methods, "heat"));
    EXPECT(has(offered.input_formats, ".fbx") && has(offered.output_formats, ".usdz"));
    const sinew::ProfileChoice& profile = offered.profiles.at(0);
    EXPECT(!profile.name.empty() && !profile.formats.empty() && has(offered.clips.at("biped"), "walk"));

    const sinew::Devices found = sinew::find_devices();
    EXPECT(found.threads > 0 && !found.instruction_set.empty() && found.gpus.empty() != found.problem.empty());
    const sinew::Device card{.index = 0, .name = "card", .capability = "9.0", .memory_bytes = 1, .problem = ""};
    EXPECT(has_fields(sinew::to_json(sinew::Devices{.driver = "13.0", .gpus = {card}}),
                      {"index", "name", "capability", "memory_bytes"}));

    const sinew::Survey seen = sinew::survey("body.glb", {.texture_folders = {"."}, .threads = 1});
    EXPECT(seen.sources.size() == 1 && seen.joints == 0 && seen.warnings.empty() && has(seen.thumbnail, "PNG"));

    const sinew::Checkup c = sinew::check("artists/body.glb", {.run = running(), .texture_folders = {}, .body = {}});
    EXPECT(c.input == "artists/body.glb" && c.backend == "cpu" && c.plan == "biped" && c.confidence > 0);
    EXPECT(!c.reason.empty() && c.up.y > 0.9F && c.forward.z > 0.9F && c.size.x > 0 && c.symmetry > 0.5F);
    EXPECT(!c.pose.empty() && c.vertices > 0 && c.triangles == seen.triangles && c.shells > 0 && c.joints > 0);
    EXPECT(!c.materials.empty() && c.rig_seconds > 0 && c.rig_bytes > 0 && has(sinew::to_json(c), "sinew-check/1"));
    const sinew::PlanFit& best = c.plans.at(0);
    EXPECT(best.plan == "biped" && best.score > 0 && best.reason != c.plans.back().reason);
    const sinew::Finding& f = c.findings.at(0);
    EXPECT(!f.kind.empty() && !f.place.empty() && length(f.position) < 2 && f.message != f.remedy);
    EXPECT(f.severity == sinew::Severity::warning && sinew::name_of(sinew::Severity::note) == std::string("note"));
    EXPECT(sinew::name_of(sinew::Severity::error) == std::string("error"));
}

void rig_a_creature(const fs::path& samples) {
    sinew::RigOptions options{
        .run = running(),
        .files = {.texture_folders = {"."}, .report = "report.json"},
        .delivery = {.profile = "game", .height = 1.8, .ground = true, .print = {}, .author = "", .license = ""},
        .body = {.plan = "biped", .up = "+y", .forward = "+z", .fingers = 0},
        .control = {.names = "unity",
                    .skeleton = {},
                    .landmarks = {},
                    .max_joints = 30,
                    .leave_out = {"fingers"},
                    .chains = {},
                    .rest_pose = "",
                    .separate = false,
                    .briefs = {}},
        .weights = {.method = "heat",
                    .influences = 3,
                    .parameters = {{"heat", 2}},
                    .rigid = {{.part = "sphere:0,0.95,0,0.1", .joint = "head"}}},
        .proof = {.thresholds = {{"collapse", {.warn = 0.001F, .fail = 0.002F}}},
                  .repairs = {},
                  .preview = {},
                  .test_clip = false},
        .refine = false,
        .joints = {},
        .motion = {.clips = {"idle"}, .takes = {}, .map = {}, .speed = 2, .frame_rate = 10, .root_motion = false},
        .controls = true,
        .replace = true,
        .force = false,
        .save_skeleton = "skeleton.json"};
    const sinew::Report r = sinew::rig("artists/body.glb", "rigged.glb", options);
    EXPECT(r.command == "rig" && r.input == r.sources.at(0) && fs::exists(r.output) && fs::exists("report.json"));
    EXPECT(r.plan == "biped" && r.backend == "cpu" && r.backend_note.empty() && r.threads == 1 && r.vertices > 0);
    EXPECT(r.triangles > 0 && r.method == "heat" && r.influences == 3 && r.profile == "game" && !r.changes.empty());
    EXPECT(r.clips == Words{"idle"} && !r.dropped.empty() && !has(r.warnings, "") && !r.print);
    const sinew::StageTime& first = r.stages.at(0);
    EXPECT(first.name == "read" && first.seconds <= r.seconds && has(sinew::to_json(r), "sinew-report/1"));
    EXPECT(r.skeleton.joints.size() <= 31 && r.diagnosis && !r.diagnosis->full);

    const sinew::Report tested =
        sinew::test_rig("rigged.glb", {.run = running(),
                                       .files = {},
                                       .proof = {.thresholds = options.proof.thresholds, .repairs = {"helpers"}},
                                       .influences = 4,
                                       .output = "mended.glb"});
    const sinew::Diagnosis& d = tested.diagnosis.value();
    EXPECT(d.full && d.verdict == sinew::Verdict::fail && sinew::Verdict::pass < sinew::Verdict::warn);
    const sinew::RigFinding& f = d.findings.at(0);
    EXPECT(f.severity == d.verdict && !f.symptom.empty() && !f.joint.empty() && length(f.position) < 3);
    EXPECT(!f.pose.empty() && f.value > f.limit && f.description != f.cause && !f.remedy.empty() && f.turn &&
           !f.setting);
    const sinew::JointMeasures& j = d.joints.at(0);
    EXPECT(!j.joint.empty() && j.volume_lost + j.twist_volume_lost + j.far_skin < 3 && j.stretch >= j.squash);
    const sinew::PoseMeasures& p = d.poses.at(0);
    EXPECT(!p.pose.empty() && p.strain >= 0 && p.stretch >= p.squash);
    EXPECT(std::max({j.flipped, j.intersecting, p.flipped, p.intersecting}) < r.triangles);
    const sinew::RepairOutcome& m = tested.repairs.at(0);
    EXPECT(m.repair == "helpers" && !m.joint.empty() && m.measure == "volume_lost" && m.after != m.before);

    sinew::apply_brief(samples / "brief-1.json", options);
    EXPECT(options.control.names == "unreal");
}

void use_a_rig(const fs::path& samples) {
    const fs::path rig = "artists/body.glb";
    EXPECT(sinew::bind(rig, "out.glb",
                       {.run = running(),
                        .files = {},
                        .delivery = {},
                        .weights = {},
                        .skeleton = {},
                        .replace = false,
                        .only = {"forearm_*"},
                        .locked_joints = {"hand_l"},
                        .locked_parts = {"sphere:0,0.95,0,0.1"}})
               .command == "bind");
    EXPECT(has(sinew::list_clips(rig), "wave"));
    EXPECT(
        sinew::animate(rig, "out.glb", {.run = running(), .files = {}, .delivery = {}, .motion = {.clips = {"wave"}}})
            .clips == Words{"wave"});
    EXPECT(sinew::pose(rig, samples / "pose-1.json", "out.glb",
                       {.run = running(), .files = {}, .delivery = {}, .frame_rate = 4})
               .clips == Words{"kick"});
    EXPECT(fs::exists(sinew::convert(rig, "out.fbx", {.run = running(), .files = {}, .delivery = {}}).output));
    EXPECT(sinew::transfer(rig, "body.glb", "out.glb",
                           {.run = running(),
                            .files = {},
                            .delivery = {},
                            .influences = sinew::max_influences,
                            .clips = false,
                            .replace = false})
               .influences == 8);
    sinew::export_weights(rig, "weights.npy");
    EXPECT(fs::exists("weights.npy"));
    const sinew::Evaluation e = sinew::evaluate("out.glb", rig, {.run = running(), .poses = {.clip = "", .count = 2}});
    EXPECT(e.rig == "out.glb" && e.artist == rig && e.measures.at("l1") < 0.01 && e.poses == 2 && e.random_poses);
    EXPECT(!has(e.warnings, "") && has(sinew::to_json(e), "sinew-eval/1"));
}

/// Printing is slow, and tests/mechanism does it, so the measures of a print are only written out here.
void rig_a_mechanism() {
    const sinew::StatedJoint stated{.name = "top",
                                    .part = "*",
                                    .cut = sinew::Plane{.point = {0, 0.7F, 0}, .normal = {0, 1, 0}},
                                    .type = "hinge",
                                    .parent = "base",
                                    .pivot = sinew::Vec3{0, 0.7F, 0},
                                    .axis = sinew::Vec3{1, 0, 0},
                                    .range = std::array<float, 2>{0, 5},
                                    .driver = "",
                                    .target = "",
                                    .ratio = 1};
    sinew::Report r =
        sinew::rig("body.glb", "out.glb", {.run = running(), .body = {.plan = "mechanical"}, .joints = {stated}});
    const auto top = std::ranges::find(r.skeleton.joints, "top", &sinew::Joint::name);
    const sinew::Articulation& a = r.articulations.at(top - r.skeleton.joints.begin());
    EXPECT(sinew::list_clips("out.glb") == sinew::choices().clips.at("mechanical"));
    EXPECT(a.type == "hinge" && a.axis.x == 1 && a.least == 0 && a.most == 5 && a.driver == a.target && a.ratio == 1);

    EXPECT(sinew::PrintOptions{.size = 100, .wall = 0.8, .clearance = 0.4, .pose = ""} == sinew::PrintOptions{});
    const sinew::PrintedJoint pin{
        .name = "pin", .type = "hinge", .range = 5, .gap = 1, .pivot = {}, .axis = {}, .bend = {0, 5}};
    r = {};
    r.print = sinew::PrintMeasures{.size = {}, .solids = 2, .volume = 1, .thin = 0, .gap = 1, .joints = {pin}};
    EXPECT(has_fields(sinew::to_json(r), {"gap", "type", "range", "pivot", "axis", "bend"}));
}

void take_the_stages() {
    namespace stage = sinew::stage;
    const stage::TriangleMesh mesh = stage::read("body.glb", running());
    const stage::Welded welded = stage::weld(mesh, running());
    const sinew::Triangle t = welded.mesh.triangles.at(0);
    EXPECT(welded.index.size() == mesh.points.size() && t.a != t.b && t.b != t.c);
    const sinew::VoxelBody solid = stage::voxelize(mesh, 16, running());
    EXPECT(solid.spacing > 0 && solid.centres.size() == solid.depths.size());
    const stage::Fitted fitted = stage::fit(mesh, {.run = running(), .body = {}, .force = false});
    EXPECT(fitted.plan == stage::read_skeleton("skeleton.json").plan && !has(fitted.warnings, ""));
    const sinew::Joint spine{.name = "spine",
                             .role = "hips",
                             .parent = -1,
                             .position = {.x = 0, .y = 0.5F, .z = 0},
                             .orientation = {.x = 0, .y = 0, .z = 0, .w = 1},
                             .tip = sinew::Vec3{0, 0.9F, 0},
                             .deforms = true};
    EXPECT(stage::geodesics(mesh, {.joints = {spine}}, running()).size() == mesh.points.size());
    const stage::Weighed weighed = stage::weigh(mesh, fitted.skeleton, {.run = running(), .weights = {}});
    const sinew::Weights& w = weighed.weights;
    EXPECT(w.joints.size() == mesh.points.size() * w.influences && w.values.at(0) > 0 && weighed.warnings.empty());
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
    const sinew::Comparison c = sinew::compare(
        "artists", "comparison",
        {.run = running(),
         .contenders = {{.method = "nearer", .parameters = {{"power", 4}}, .weights = {}, .label = "mine"}},
         .poses = {.count = 1},
         .influences = 2,
         .repeats = 1,
         .heat_maps = 0});
    EXPECT(c.folder == "artists" && c.engine == sinew::version() && !c.hardware.empty() && c.threads == 1);
    EXPECT(c.influences == 2 && c.repeats == 1 && c.poses.count == 1 && c.skipped.empty() && c.warnings.empty());
    const sinew::Standing& s = c.standings.at(0);
    const sinew::Trial& t = c.trials.at(0);
    EXPECT(s.contender.label == t.contender && s.finished == 1 && s.failed == 0 && s.means == t.measures);
    EXPECT(t.model == "body.glb" && t.vertices > t.joints && t.random_poses && t.backend == "cpu" && t.failure.empty());
    EXPECT(has(sinew::to_json(c), "sinew-compare/1"));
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
    rig_a_mechanism();
    take_the_stages();
    compare_a_method();
    fail();
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
}
