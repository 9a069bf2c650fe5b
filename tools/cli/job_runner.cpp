#include "tools/cli/job_runner.hpp"

#include <array>
#include <atomic>
#include <charconv>
#include <csignal>

#include "sinew/error.hpp"
#include "sinew/method.hpp"
#include "sinew/weights.hpp"
#include "tools/cli/progress_bar.hpp"
#include "tools/cli/request.hpp"
#include "tools/cli/terminal.hpp"

namespace sinew::cli {
namespace {

/// Well above any machine, to catch a mistyped number.
constexpr int most_threads = 4096, most_devices = 1024;

std::atomic<int> caught_signal = 0;

void catch_interrupts() {
    struct sigaction catching = {};
    catching.sa_handler = [](int number) { caught_signal = number; };
    catching.sa_flags = SA_RESETHAND | SA_RESTART;
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction before = {};
        sigaction(number, nullptr, &before);
        // nohup and background jobs start with some of these ignored, and must stay so.
        if (before.sa_handler != SIG_IGN) sigaction(number, &catching, nullptr);
    }
    // A write past the limit on file size then fails, and is cleaned up like any other.
    std::signal(SIGXFSZ, SIG_IGN);
}

double value_of_parameter(const std::string& word) {
    const std::size_t sign = word.find('=');
    const char* const end = word.data() + word.size();
    double value = 0;
    const auto [past, fault] = std::from_chars(sign == std::string::npos ? end : &word[sign + 1], end, value);
    if (fault != std::errc{} || past != end) {
        throw Error(ErrorKind::bad_input, "", "--param " + word + " is not a name and a number",
                    "Write it as in --param blend=1.5.");
    }
    return value;
}

}  // namespace

void declare_models(Arguments& arguments, Models& models) {
    arguments.required_file("input", models.input, "The model: glTF, GLB, VRM, FBX, OBJ, STL, PLY, DAE or 3MF");
    arguments.required_file("-o,--output", models.output,
                            "The model to write; its extension picks the format, such as .glb or .fbx");
}

void declare_options(Arguments& arguments, BodyOptions& options) {
    arguments.text("--plan", options.plan,
                   "biped, quadruped, hexapod, octopod, avian, serpentine, aquatic, other or mechanical (default: from "
                   "its shape)");
    arguments.text("--up", options.up, "The axis that is the creature's up, such as +y (default: from its shape)");
    arguments.text("--forward", options.forward, "The axis that it faces, such as -z (default: from its shape)");
    arguments.choice(
        "--fingers", {"0", "1", "2", "3", "4", "5"},
        [&options](std::size_t count) { options.fingers = static_cast<int>(count); },
        "How many on each hand, with the thumb (default: as many as the mesh has)");
}

void declare_options(Arguments& arguments, WeightOptions& options) {
    arguments.text("--method", options.method,
                   "auto (the default), heat, biharmonic, geodesic, envelope, or a plugin's");
    declare_plugins(arguments);
    arguments.number("--influences", options.influences, 1, max_influences,
                     "The most joints that move one vertex, 1 to 8 (default: 4)");
    arguments.each(
        "--param", "NAME=VALUE",
        [&options](const std::string& word) {
            options.parameters.insert_or_assign(word.substr(0, word.find('=')), value_of_parameter(word));
        },
        "Set one of the method's parameters; may be repeated");
    arguments.each(
        "--rigid", "PART[=JOINT]",
        [&options](const std::string& word) {
            const std::size_t sign = word.rfind('=');
            options.rigid.push_back({word.substr(0, sign), sign == std::string::npos ? "" : word.substr(sign + 1)});
        },
        "Move a part as one piece, with this joint or its nearest; may be repeated");
}

void declare_options(Arguments& arguments, DeliveryOptions& options) {
    arguments.text("--profile", options.profile,
                   "What the output is for, such as game, film, web, avatar, mechanism or print");
    arguments.number("--height", options.height, 1e-4, 1e5, "Resize the model to be this tall, in metres");
    arguments.flag("--ground", options.ground, "Stand the model upright on the origin");
    arguments.text("--author", options.author, "Of an avatar: who made it");
    arguments.text("--license", options.license, "Of an avatar: cc0, cc-by, or the address of its terms");
    arguments.number("--size", options.print.size, 1, 1e4, "Of a print: its longest side in mm (default: 100)");
    arguments.text("--pose", options.print.pose, "Of a print: a test pose, or CLIP@SECONDS (default: at rest)");
    arguments.number("--wall", options.print.wall, 0.01, 100,
                     "Of a print: warn of walls under so many mm (default: 0.8)");
    arguments.number("--clearance", options.print.clearance, 0.01, 5,
                     "Of a print: mm between its solids (default: 0.4)");
}

void declare_options(Arguments& arguments, FileOptions& options) {
    arguments.folders("--textures", options.texture_folders, "Also look for textures here; may be repeated");
    arguments.file("--report", options.report, "Write a JSON report");
}

void declare_options(Arguments& arguments, RunOptions& options) {
    static constexpr std::array backends = {BackendChoice::automatic, BackendChoice::cpu, BackendChoice::cuda};
    arguments.choice(
        "--backend", {"auto", "cpu", "cuda"}, [&options](std::size_t place) { options.backend = backends[place]; },
        "Where to compute (default: auto)");
    arguments.number("--device", options.device, 0, most_devices, "Which GPU (default: 0)");
    arguments.number("--threads", options.threads, 0, most_threads, "The most threads to use (default: 0, every core)");
}

void declare_options(Arguments& arguments, PoseOptions& options) {
    constexpr int most_poses = 10'000;
    arguments.text("--clip", options.clip, "Measure in this clip of the artist's (default: all of them)");
    arguments.number("--poses", options.count, 1, most_poses, "The most poses from one clip (default: 24)");
}

void declare_plugins(Arguments& arguments) {
    arguments.each("--plugin", "LIBRARY", load_methods, "Load weighting methods from a shared library");
}

void with_progress(RunOptions& run, const std::function<void()>& work) {
    if (const Caller* caller = current_caller()) {
        run.many_jobs = caller->many_jobs;
        run.on_progress = caller->on_progress;
        return work();
    }
    catch_interrupts();
    ProgressBar bar;
    run.on_progress = [&bar](const Progress& progress) {
        bar.update(progress);
        return caught_signal == 0;
    };
    work();
}

Status run_job(RunOptions& run, const std::function<Report()>& job) {
    Report report;
    with_progress(run, [&] { report = job(); });
    if (Caller* caller = current_caller()) {
        caller->document = to_json(report);
        caller->sources = report.sources;
    } else {
        print_summary(report);
    }
    return Status::done;
}

void pass_on_interrupt() {
    if (caught_signal != 0) std::raise(caught_signal);
}

}  // namespace sinew::cli
