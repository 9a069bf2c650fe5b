// sinew._engine, which only the package itself calls. sinew/_engine.pyi has its types.
#include "sinew/animate.hpp"
#include "sinew/version.hpp"
#include "tools/python/call.hpp"

namespace sinew::python {
namespace {

const char* exception_name(ErrorKind kind) {
    switch (kind) {
        case ErrorKind::bad_input:
            return "BadInputError";
        case ErrorKind::nothing_to_rig:
            return "NothingToRigError";
        case ErrorKind::backend:
            return "BackendError";
        case ErrorKind::cancelled:
            return "CancelledError";
        case ErrorKind::internal:
            break;
    }
    return "InternalError";
}

void raise_in_python(std::exception_ptr thrown) {
    try {
        if (thrown) std::rethrow_exception(thrown);
    } catch (const Error& error) {
        const py::object type = py::module_::import("sinew._errors").attr(exception_name(error.kind()));
        const py::object file = py::module_::import("os").attr("fsdecode")(py::bytes(error.file()));
        PyErr_SetObject(type.ptr(), type(file, lenient_text(error.cause()), lenient_text(error.remedy())).ptr());
    }
}

std::string run_from_python(const std::string& request, const py::object& progress) {
    Call call(progress);
    std::string json;
    call.run([&] { json = tools::json_of(tools::run_request(request, call.caller, tools::Scope::all_commands)); });
    return json.empty() ? "null" : json;
}

py::list clips_for(const std::string& rigged) {
    std::vector<std::string> clips;
    Call().run([&] { clips = list_clips(rigged); });
    return texts_of(clips);
}

}  // namespace
}  // namespace sinew::python

PYBIND11_MODULE(_engine, module) {
    using namespace sinew;
    pybind11::register_local_exception_translator(python::raise_in_python);
    module.attr("version") = version();
    module.def("run", python::run_from_python);
    module.def("list_clips", python::clips_for);
    module.def("text_from_bytes", [](const std::string& bytes) { return tools::text_from_bytes(bytes); });
    python::define_methods(module);
    python::define_stages(module);
}
