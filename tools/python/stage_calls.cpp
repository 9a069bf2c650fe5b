// sinew/stage.hpp for Python. Options come as JSON, and are read by the command line's own declarations.
#include "sinew/stage.hpp"
#include "tools/cli/job_runner.hpp"
#include "tools/python/call.hpp"

namespace sinew::python {
namespace {

/// Every option that some stage takes.
struct StageOptions {
    RunOptions run;
    BodyOptions body;
    WeightOptions weights;
    bool force = false;
    int resolution = 0;
};

cli::Arguments stage_arguments(const std::string& name, StageOptions& options) {
    constexpr int most_resolution = 100'000;  // The stage has its own, lower limit.
    cli::Arguments arguments;
    if (name == "voxelize") arguments.number("--resolution", options.resolution, 0, most_resolution, "");
    if (name == "fit") cli::declare_options(arguments, options.body);
    if (name == "fit") arguments.flag("--force", options.force, "");
    if (name == "weigh") cli::declare_options(arguments, options.weights);
    cli::declare_options(arguments, options.run);
    std::erase_if(arguments.options, [](const cli::Option& option) { return option.key() == "plugin"; });
    return arguments;
}

template <typename Work>
auto run_stage(const std::string& name, const std::string& json, const py::object& progress, const Work& work) {
    StageOptions options;
    cli::take_options(name, stage_arguments(name, options), json);
    Call call(progress);
    options.run.on_progress = call.caller.on_progress;
    decltype(work(options)) result;
    call.run([&] { result = work(options); });
    return result;
}

stage::TriangleMesh mesh_in(const py::object& mesh) {
    return {items_in<Vec3>(mesh.attr("points").attr("ravel")()),
            items_in<Triangle>(mesh.attr("triangles").attr("ravel")())};
}

py::tuple fitted_of(const stage::Fitted& fitted) {
    return py::make_tuple(joints_of(fitted.skeleton), lenient_text(fitted.plan), texts_of(fitted.warnings));
}

}  // namespace

void define_stages(py::module_& module) {
    using Text = const std::string&;
    using Object = const py::object&;
    using Options = const StageOptions&;
    module.def("stage_options", [](Text name) {
        StageOptions unused;
        return described(stage_arguments(name, unused).options);
    });
    module.def("read", [](Text file, Text json, Object progress) {
        const auto mesh = run_stage("read", json, progress, [&](Options it) { return stage::read(file, it.run); });
        return py::make_tuple(bytes_of(mesh.points), bytes_of(mesh.triangles));
    });
    module.def("read_skeleton", [](Text file) {
        stage::Fitted fitted;
        Call().run([&] { fitted = stage::read_skeleton(file); });
        return fitted_of(fitted);
    });
    module.def("weld", [](Object given, Text json, Object progress) {
        const auto mesh = mesh_in(given);
        const auto welded = run_stage("weld", json, progress, [&](Options it) { return stage::weld(mesh, it.run); });
        return py::make_tuple(bytes_of(welded.mesh.points), bytes_of(welded.mesh.triangles), bytes_of(welded.index));
    });
    module.def("voxelize", [](Object given, Text json, Object progress) {
        const auto mesh = mesh_in(given);
        return voxels_of(run_stage("voxelize", json, progress,
                                   [&](Options it) { return stage::voxelize(mesh, it.resolution, it.run); }));
    });
    module.def("fit", [](Object given, Text json, Object progress) {
        const auto mesh = mesh_in(given);
        return fitted_of(run_stage("fit", json, progress,
                                   [&](Options it) { return stage::fit(mesh, {it.run, it.body, it.force}); }));
    });
    module.def("geodesics", [](Object given, Object joints, Text json, Object progress) {
        const auto mesh = mesh_in(given);
        const Skeleton skeleton = skeleton_in(joints);
        return bytes_of(run_stage("geodesics", json, progress,
                                  [&](Options it) { return stage::geodesics(mesh, skeleton, it.run); }));
    });
    module.def("weigh", [](Object given, Object joints, Text json, Object progress) {
        const auto mesh = mesh_in(given);
        const Skeleton skeleton = skeleton_in(joints);
        const auto weighed = run_stage("weigh", json, progress,
                                       [&](Options it) { return stage::weigh(mesh, skeleton, {it.run, it.weights}); });
        return py::make_tuple(bytes_of(weighed.weights.joints), bytes_of(weighed.weights.values),
                              texts_of(weighed.warnings));
    });
}

}  // namespace sinew::python
