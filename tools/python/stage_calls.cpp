// sinew/stage.hpp for Python. Options come as JSON, and are read by the option table.
#include <nlohmann/json.hpp>

#include "sinew/stage.hpp"
#include "tools/python/call.hpp"

namespace sinew::python {
namespace {

using options::options_of;

/// The stages that take these as arguments have no public struct for them.
struct PlainOptions {
    RunOptions run;
};
struct VoxelizeOptions : PlainOptions {
    int resolution = 0;
};

options::Options options_of(PlainOptions& it) {
    return options_of(it.run);
}

options::Options options_of(VoxelizeOptions& it) {
    // The stage has its own, lower limit.
    return options::Options{options::number("--resolution", it.resolution, 0, 100'000, "")} + options_of(it.run);
}

template <typename Settings, typename Work>
auto run_stage(const std::string& name, const std::string& json, const py::object& progress, const Work& work) {
    Settings settings;
    tools::take_options(name, options_of(settings), nlohmann::json::parse(json));
    Call call(progress);
    settings.run.on_progress = call.caller.on_progress;
    decltype(work(settings)) result;
    call.run([&] { result = work(settings); });
    return result;
}

/// For each command and stage, and each of its keys: the type, and whether it is a path.
py::dict option_tables() {
    py::dict tables;
    const auto add = [&](const char* name, const options::Options& rows) {
        constexpr std::array types{"flag", "integer", "number", "text", "list", "pairs"};
        tables[name] = py::dict();
        for (const options::Option& row : rows) {
            if (row.has(options::terminal_only)) continue;
            tables[name][row.key().c_str()] =
                py::make_tuple(types.at(static_cast<std::size_t>(row.type)), row.path != options::Path::none);
        }
    };
    for (const options::Command& command : options::commands()) add(command.name, options::Invocation(command).options);
    const auto add_stage = [&](const char* name, auto settings) { add(name, options_of(settings)); };
    add_stage("read", PlainOptions{});
    add_stage("voxelize", VoxelizeOptions{});
    add_stage("fit", stage::FitOptions{});
    add_stage("weigh", stage::WeighOptions{});
    return tables;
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
    module.def("option_tables", option_tables);
    module.def("read", [](Text file, Text json, Object progress) {
        const auto mesh =
            run_stage<PlainOptions>("read", json, progress, [&](auto& it) { return stage::read(file, it.run); });
        return py::make_tuple(bytes_of(mesh.points), bytes_of(mesh.triangles));
    });
    module.def("read_skeleton", [](Text file) {
        stage::Fitted fitted;
        Call().run([&] { fitted = stage::read_skeleton(file); });
        return fitted_of(fitted);
    });
    module.def("weld", [](Object given, Text json, Object progress) {
        const auto mesh = mesh_in(given);
        const auto welded =
            run_stage<PlainOptions>("weld", json, progress, [&](auto& it) { return stage::weld(mesh, it.run); });
        return py::make_tuple(bytes_of(welded.mesh.points), bytes_of(welded.mesh.triangles), bytes_of(welded.index));
    });
    module.def("voxelize", [](Object given, Text json, Object progress) {
        const auto mesh = mesh_in(given);
        return voxels_of(run_stage<VoxelizeOptions>(
            "voxelize", json, progress, [&](auto& it) { return stage::voxelize(mesh, it.resolution, it.run); }));
    });
    module.def("fit", [](Object given, Text json, Object progress) {
        const auto mesh = mesh_in(given);
        return fitted_of(
            run_stage<stage::FitOptions>("fit", json, progress, [&](auto& it) { return stage::fit(mesh, it); }));
    });
    module.def("geodesics", [](Object given, Object joints, Text json, Object progress) {
        const auto mesh = mesh_in(given);
        const Skeleton skeleton = skeleton_in(joints);
        return bytes_of(run_stage<PlainOptions>("geodesics", json, progress,
                                                [&](auto& it) { return stage::geodesics(mesh, skeleton, it.run); }));
    });
    module.def("weigh", [](Object given, Object joints, Text json, Object progress) {
        const auto mesh = mesh_in(given);
        const Skeleton skeleton = skeleton_in(joints);
        const auto weighed = run_stage<stage::WeighOptions>("weigh", json, progress,
                                                            [&](auto& it) { return stage::weigh(mesh, skeleton, it); });
        return py::make_tuple(bytes_of(weighed.weights.joints), bytes_of(weighed.weights.values),
                              texts_of(weighed.warnings));
    });
}

}  // namespace sinew::python
