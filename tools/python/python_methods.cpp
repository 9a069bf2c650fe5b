// Weighting methods that are written in Python.
#include <memory>
#include <mutex>

#include "tools/python/call.hpp"

namespace sinew::python {
namespace {

/// Python may keep this for ever, and share it between threads. A `MethodContext` allows neither.
class LentContext {
public:
    explicit LentContext(MethodContext& context) : context_(&context) {}

    /// Runs `work` on the context, without the GIL.
    template <typename Work>
    auto use(const Work& work) {
        const py::gil_scoped_release released;
        const std::scoped_lock lock(mutex_);
        if (context_ == nullptr) {
            throw Error(ErrorKind::bad_input, "", "a method's context was used after the method had returned",
                        "Keep the arrays that it gives, and not the context.");
        }
        return work(*context_);
    }

    void take_back() {
        const std::scoped_lock lock(mutex_);
        context_ = nullptr;
    }

private:
    std::mutex mutex_;
    MethodContext* context_;
};

std::vector<float> call_method(const py::handle& weigh, MethodContext& context) {
    struct Loan {
        std::shared_ptr<LentContext> lent;
        ~Loan() { lent->take_back(); }
    } const loan{std::make_shared<LentContext>(context)};
    const py::gil_scoped_acquire gil;
    try {
        return items_in<float>(
            weigh(loan.lent, bytes_of(context.points()), bytes_of(context.triangles()), joints_of(context.skeleton())));
    } catch (const py::error_already_set& raised) {
        if (raised.matches(PyExc_Exception)) throw std::runtime_error(std::string(py::str(raised.value())));
        Call::interrupt();  // Ctrl-C or sys.exit, which is no failure of one model.
        throw Error(ErrorKind::cancelled, "", "the work was cancelled", "Run it again to finish it.");
    }
}

void add_python_method(const std::string& name, const std::string& summary, const py::list& parameters,
                       const py::function& weigh) {
    Method method{name, summary};
    for (const py::handle given : parameters) {
        const auto number = [&](const char* member) { return given.attr(member).cast<double>(); };
        method.parameters.push_back({given.attr("name").cast<std::string>(), given.attr("meaning").cast<std::string>(),
                                     number("preset"), number("least"), number("most")});
    }
    method.weigh = [function = py::handle(weigh)](MethodContext& context) { return call_method(function, context); };
    add_method(method);
    weigh.inc_ref();  // The table of methods outlives the interpreter, so it must never let go.
}

}  // namespace

void define_methods(py::module_& module) {
    py::class_<LentContext, std::shared_ptr<LentContext>>(module, "Context")
        .def("parameter",
             [](LentContext& lent, const std::string& name) {
                 return lent.use([&](MethodContext& context) { return context.parameter(name); });
             })
        .def("voxelize",
             [](LentContext& lent, int resolution) {
                 return voxels_of(lent.use([&](MethodContext& context) { return context.voxelize(resolution); }));
             })
        .def("nearest_voxels",
             [](LentContext& lent, const py::buffer& array) {
                 const auto places = items_in<Vec3>(array);
                 return bytes_of(lent.use([&](MethodContext& context) { return context.nearest_voxels(places); }));
             })
        .def("geodesics",
             [](LentContext& lent, const py::buffer& array) {
                 const auto voxels = items_in<std::uint32_t>(array);
                 return bytes_of(lent.use([&](MethodContext& context) { return context.geodesics(voxels); }));
             })
        .def("solve", [](LentContext& lent, const py::buffer& entries, const py::buffer& sides, std::uint32_t columns,
                         bool bounded) {
            const auto matrix = items_in<MatrixEntry>(entries);
            const auto right_sides = items_in<double>(sides);
            return bytes_of(
                lent.use([&](MethodContext& context) { return context.solve(matrix, right_sides, columns, bounded); }));
        });
    module.def("add_method", add_python_method);
    module.def("load_methods", [](const std::string& library) { load_methods(library); });
}

}  // namespace sinew::python
