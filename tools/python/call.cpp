#include "tools/python/call.hpp"

#include <utility>

namespace sinew::python {
namespace {

thread_local Call* thread_call = nullptr;

}  // namespace

Call::Call(py::object progress) : progress_(std::move(progress)) {
    caller.on_progress = [this](const Progress& told) { return tell(told); };
}

void Call::run(const std::function<void()>& work) {
    Call* const outer = std::exchange(thread_call, this);
    std::exception_ptr failure;
    // Not a guard object: at exit, Python ends a daemon thread by unwinding it from where it asks for the GIL, and a
    // destructor would turn that into an abort.
    PyThreadState* const state = PyEval_SaveThread();
    try {
        work();
    } catch (const std::exception&) {
        failure = std::current_exception();
    }
    PyEval_RestoreThread(state);
    thread_call = outer;
    if (raised_) std::rethrow_exception(raised_);
    // Ctrl-C in a terminal also ends the importer, whose death is then no fault of the file's.
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    if (failure) std::rethrow_exception(failure);
}

void Call::interrupt() {
    if (thread_call != nullptr) thread_call->raised_ = std::current_exception();
}

bool Call::tell(const Progress& progress) {
    const py::gil_scoped_acquire gil;
    try {
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
        return progress_.is_none() || !progress_(lenient_text(progress.stage), progress.fraction).is(py::bool_(false));
    } catch (const py::error_already_set&) {
        raised_ = std::current_exception();
        return false;
    }
}

}  // namespace sinew::python
