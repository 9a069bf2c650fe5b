// sinew._engine, which only the package itself calls. sinew/_engine.pyi has its types.
#include <array>

#include "tools/python/call.hpp"

namespace sinew::python {
namespace {

/// In the order of `ErrorKind`.
constexpr std::array exception_names{"InternalError", "BadInputError", "NothingToRigError", "BackendError",
                                     "CancelledError"};

void raise_in_python(std::exception_ptr thrown) {
    try {
        if (thrown) std::rethrow_exception(thrown);
    } catch (const Error& error) {
        const char* const name = exception_names.at(static_cast<std::size_t>(error.kind()));
        const py::object type = py::module_::import("sinew._errors").attr(name);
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
