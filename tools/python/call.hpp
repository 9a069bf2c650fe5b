// One call from Python into the engine: the GIL, progress and Ctrl-C.
#pragma once

#include <exception>
#include <functional>

#include "tools/common/request.hpp"
#include "tools/python/values.hpp"

namespace sinew::python {

class Call {
public:
    /// `progress` is None, or takes a stage and a fraction.
    explicit Call(py::object progress = py::none());
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

    /// Runs `work` without the GIL. What a callback or a signal handler raised meanwhile is thrown in place of the
    /// cancellation that it caused.
    void run(const std::function<void()>& work);

    /// Keeps the exception in flight for the `run` that this thread is in, if there is one. It needs the GIL.
    static void interrupt();

    /// Its `on_progress` reaches Python.
    options::Caller caller;

private:
    bool tell(const Progress& progress);

    py::object progress_;
    std::exception_ptr raised_;
};

void define_methods(py::module_& module);
void define_stages(py::module_& module);

}  // namespace sinew::python
